#!/bin/bash
# Shared by the test scripts.

# Runs a command, and ends the script if it fails: expect WHAT COMMAND...
expect() {
    local what=$1
    shift
    if ! "$@"; then
        echo "FAILED: $what" >&2
        exit 1
    fi
    echo "ok: $what"
}

# Tries a command until it succeeds: within SECONDS COMMAND...
within() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || return 1
        sleep 0.3
    done
}

# Succeeds if a command's output matches, whatever its exit status: prints PATTERN COMMAND...
prints() {
    local pattern=$1 output
    shift
    output=$("$@" 2>&1) || true
    # A sentence may have been broken into indented lines, so it is also sought with those joined.
    grep -Eq -- "$pattern" <<<"$output"$'\n'"$(sed -z 's/\n  */ /g' <<<"$output")" || {
        echo "$output" >&2
        return 1
    }
}

# exits STATUS COMMAND...
exits() {
    local wanted=$1 status=0
    shift
    "$@" >/dev/null 2>&1 || status=$?
    [ "$status" = "$wanted" ]
}

# Makes a minimal Debian from this machine's mirror: debian_in FOLDER SUITE [FLAG...]
debian_in() {
    mkdir -p "$1"
    # shellcheck disable=SC2016 # apt expands it.
    debootstrap --variant=minbase "${@:3}" "$2" "$1" "$(apt-get indextargets --format '$(REPO_URI)' | grep -v security | sed -n 1p)" >/dev/null
}

# Drops every packet of the connections that are open to this port now, as a router that has forgotten them does.
forget_connections_to() {
    local port
    nft "add table inet fault; add chain inet fault in { type filter hook input priority 0; }"
    for port in $(ss -tnH dport = ":$1" | sed -E 's/^([^ ]+ +){3}[^ ]*:([0-9]+) .*/\2/'); do
        nft "add rule inet fault in tcp sport $port drop; add rule inet fault in tcp dport $port drop"
    done
}

# Runs a command while no new connection to this port opens: without_new_connections PORT COMMAND...
# The feeder replaces a forgotten connection so soon that its status would be degraded for a moment only.
without_new_connections() {
    local status=0
    nft "add table inet closed; add chain inet closed in { type filter hook input priority 0; }"
    nft "add rule inet closed in tcp dport $1 tcp flags == syn drop"
    "${@:2}" || status=$?
    nft delete table inet closed
    return $status
}

# Three real squitters of two aircraft, for ever, as AVR lines with a 12 MHz counter, $pause seconds apart.
sky() {
    local message
    while :; do
        for message in 8D4840D6202CC371C32CE0576098 8D40621D58C382D690C8AC2863A7 8D40621D58C386435CC412692AD6; do
            printf '@%012X%s;\n' $((${EPOCHREALTIME/[.,]/} * 12 % (1 << 48))) $message
        done
        sleep "${pause-0.1}"
    done
}

# One of them, up to 20,000 times a second.
flood() {
    local counter
    while :; do
        counter=$((${EPOCHREALTIME/[.,]/} * 12 % (1 << 48)))
        # shellcheck disable=SC2046 # Each is a number.
        printf '@%012X8D40621D58C382D690C8AC2863A7;\n' $(seq $counter 600 $((counter + 600 * 1999)))
        sleep 0.1
    done
}
