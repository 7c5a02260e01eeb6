#!/bin/bash
# What board-test tries. Each part begins and ends with the board on, and the feeder feeding the sink beside it.
# shellcheck disable=SC2016,SC2154 # The board expands what is in single quotes, and machine.sh sets the variables.

native=packaging/target/tally-feeder/bin/tally-feeder
state=/var/lib/tally-feeder
archive=/var/lib/tally-feeder-sink/archive
cuts=0
declare -A born_in

# The JSON of status, without the seconds that Java takes to start there: report SERVICE FILTER
report() { board "socat -u UNIX:/run/$1/status.sock -" | jq -e "$2"; }
feeds() { report tally-feeder '.state == "feeding" and .relays[0].sent_batches > 0' && report tally-feeder-sink '.state == "feeding" and .archive.batches > 0'; }
never_restarted() { [ "$(board systemctl show --value -p NRestarts tally-feeder tally-feeder-sink | xargs)" = "0 0" ]; }
clock_is_set() { within 90 board test -e /run/clock-is-set; }
history() { board tally-feeder status --history --json | jq -e "$1"; }

# Checks a copy of the archive on this machine, and notes in which boot each file appeared.
verify_archive() {
    local file
    rm -rf "$work/archive"
    # tar exits 1 if a file grows while it is read. The board's socat would then drop what it has not sent yet, hence the true.
    if ! socat -t 999 - TCP:127.0.0.1:2000 <<<"tar -C ${archive%/*} -c archive 2>/dev/null; true" | tar -C "$work" -xm; then
        echo "The copy of the archive from the board failed, so this says nothing about the archive itself." >&2
        return 1
    fi
    for file in "$work"/archive/*/*.tally; do
        born_in[$file]=${born_in[$file]-$boots}
    done
    $native verify --json "$work/archive" >"$work/verified" || { cat "$work/verified" && false; }
}
verified() { jq -e "$1" "$work/verified"; }

# Puts the true time forward, once the board knows it: let_pass SECONDS
let_pass() {
    clock_is_set
    ahead=$((ahead + $1))
    board date -s "@$(true_time)" >/dev/null
}

# The board cuts its own power, at most MILLISECONDS after a file appears: cut_at GLOB MILLISECONDS COMMAND
cut_at() {
    local pause
    pause=$(printf '%d.%03d' 0 $((RANDOM % ($2 + 1))))
    board "{ $3; } >/dev/null 2>&1 & until compgen -G '$1' >/dev/null; do ((SECONDS < 300)) || exit; done
        [ $pause = 0.000 ] || sleep $pause; echo b >/proc/sysrq-trigger" || true
    expect "cut $((++cuts)) came $pause s after $1 appeared" within 10 exits 1 kill -0 "$emulator"
    wait "$emulator"
}

new_owner() {
    boot
    expect "the package installs" exits 0 owner 'sudo apt install -y ./packaging/target/tally-feeder_*.deb'
    cut_at /usr 0 true
    boot
    cut_at "$state/.key*" 0 'tally-feeder key'
    boot
    key=$(owner sudo tally-feeder key)
    owner "printf '%s\n' 'accept = $key roof' 'beast-out = 127.0.0.1:10905' 'archive = $archive' | sudo tee -a /etc/tally-feeder-sink.conf; sync" >/dev/null
    expect "the sink's file is sound" exits 0 owner sudo tally-feeder check --sink
    cut_at "$state-sink/.key*" 100 'systemctl enable tally-feeder-sink && sync && systemctl start tally-feeder-sink'
    plug_in radio sky
    boot
    expect "the sink starts by itself" within 120 report tally-feeder-sink .key
    relay=127.0.0.1:10900=$(owner sudo tally-feeder key --sink)
    # The answers: both receivers as offered, a relay, no other, not metered, a place, exact, save.
    expect "setup finds the USB receiver" prints 'added source = /dev/serial/by-id/.*RADIO' \
        owner "printf '%s\n' '' '' $relay '' '' y 51.5 -0.1 100m '' '' | sudo tally-feeder setup"
    expect "the sandbox admits it, and the feeder feeds" within 120 feeds
    expect "status needs no root" owner tally-feeder status
    expect "the class archive outlasted a cut" board 'grep -q classes.jsa /proc/$(systemctl show --value -p MainPID tally-feeder)/maps'
    expect "the archive verifies" prints 'receptions in [1-9]' owner sudo tally-feeder verify $archive
}

usb() {
    expect "the kernel's FTDI driver has it" prints ftdi_sio board readlink /sys/class/tty/ttyUSB0/device/driver
    board adduser --quiet pi dialout
    expect "a second reader is kept out" prints 'resource busy' owner timeout 5 cat /dev/ttyUSB0
    expect "and so is a second feeder under root" prints 'another program has it open: java' \
        board timeout 40 tally-feeder run --state /run/second
    unplug radio
    expect "an unplug shows" within 20 report tally-feeder '.state == "degraded" and .sources[0].problem != null'
    plug_in radio sky
    expect "it is fed again" within 60 feeds
    unplug radio
    within 20 board test ! -e /dev/ttyUSB0
    plug_in modem sky
    expect "another device takes its number" within 30 board 'readlink /dev/serial/by-id/*MODEM* | grep ttyUSB0'
    plug_in radio sky
    expect "it is fed under the next one" within 60 feeds
    expect "and has left the other alone" prints '^/dev/ttyUSB1$' \
        board 'readlink /proc/$(systemctl show --value -p MainPID tally-feeder)/fd/* | grep ttyUSB | sort -u | xargs'
    unplug modem
    expect "with no restart" never_restarted
}

# cut_and_recover COMMAND..., which has to cut the power
cut_and_recover() {
    local before sealed from=$SECONDS remembered cut_time
    sealed=$(report tally-feeder .sealed_batches)
    verify_archive
    before=$(($(verified '.feeders[0].batches') - $(report tally-feeder '.relays[0].sent_batches')))
    remembered=$(board "cat $state/history 2>/dev/null || true" | awk '{ sum += $5 } END { print sum + 0 }')
    cut_time=
    "$@"
    sealed=$((sealed + ${cut_time:-$SECONDS} - from))
    boot
    expect "both services feed by themselves" within 180 feeds
    expect "under the same keys" test "$(report tally-feeder .key) $(report tally-feeder-sink .key)" = "\"$key\" \"${relay#*=}\""
    expect "with the settings whole" exits 0 report tally-feeder '.place.lat == 51.5 and .ceiling >= 128000'
    expect "and the history" test "$(board "cat $state/history* 2>/dev/null || true" | awk '{ sum += $5 } END { print sum + 0 }')" -ge "$remembered"
    expect "nothing was set aside or left half written" exits 1 board "compgen -G '$state/*.damaged' || compgen -G '$state/.h*'"
    expect "the archive verifies" verify_archive
    lost=$((before + sealed + $(report tally-feeder '.relays[0].sent_batches') - $(verified '.feeders[0].batches')))
    expect "and lacks $lost s at most" test $lost -le 60
}

cut_after() {
    sleep "$1"
    cut_power
    echo "cut $((++cuts)) came after $1 s more"
}

cut_while_booting() {
    cut_after 0
    cut_time=$SECONDS
    switch_on
    cut_after $((10 + RANDOM % 30))
}

power_cuts() {
    local limit
    for limit in 0 300; do
        cut_and_recover cut_at "$state/.history*" $limit 'systemctl restart tally-feeder'
        cut_and_recover cut_at '/etc/.tally-feeder.conf*' $limit "tally-feeder setup --ceiling $((130000 + limit))"
        let_pass 3600
        cut_and_recover cut_at "$archive/*/packing.tmp" $limit 'systemctl restart tally-feeder-sink'
    done
    cut_and_recover cut_after $((70 + RANDOM % 30))
    cut_and_recover cut_while_booting
    cut_and_recover cut_while_booting
    cut_and_recover cut_while_booting
    while ((cuts < 20)); do
        cut_and_recover cut_after $((RANDOM % 25))
    done
}

only_torn_files_wait() {
    verify_archive && [ "$(head -qc 16 "$work"/archive/*/*.tally | grep -ac 'archive 3')" -le "$(verified '(.torn_tails | length) + 1')" ]
}

no_clock() {
    local today file filler order=()
    verify_archive
    shut_down
    ahead=$((ahead + 2 * 86400))
    boot
    expect "it feeds before it knows the time" within 180 feeds
    expect "which is the same old date" test "$(board date +%s)" -lt $((EPOCHSECONDS - 86400))
    expect "and makes no day of that" exits 0 history "all(.days[]; .day >= \"$(date -u -d yesterday +%F)\")"
    expect "the time is set" clock_is_set
    sleep 10
    today=$(date -u -d "@$(true_time)" +%F)
    expect "the start counts for the true day" exits 0 history ".days[-1] | .day == \"$today\" and .starts >= 1 and .receptions > 0"
    expect "the sink believes the feeder's new time" exits 0 report tally-feeder-sink '.feeders[0] | .state == "feeding" and (.clock_error_s | fabs) < 5'
    expect "the archive verifies" verify_archive
    expect "a new receiver info gives the true day its place" prints '51.5, -0.1' $native verify "$work/archive" --from "$today"
    expect "and no batch is there twice" exits 0 verified '.feeders[0].repeated_batches == 0'
    let_pass 7200
    board systemctl restart tally-feeder-sink
    expect "the files of both dates are packed" within 180 only_torn_files_wait
    # A file that no sink wrote counts, and is never deleted. This one fills the limit, so all others go, oldest first.
    filler=$archive/$(basename "$work"/archive/*)/19990101T000000.000Z.tally
    board "truncate -s 1M $filler; echo archive-limit = 1 MB >>/etc/tally-feeder-sink.conf; systemctl restart tally-feeder-sink"
    expect "a limit deletes" within 60 prints 'to stay within archive-limit' board journalctl -u tally-feeder-sink
    board "rm $filler; sed -i '/^archive-limit/d' /etc/tally-feeder-sink.conf; systemctl restart tally-feeder-sink"
    for file in $(board journalctl -u tally-feeder-sink | sed -n "s,.* deleted $archive/\([^ ]*\) .*,\1,p"); do
        order+=("${born_in[$work/archive/$file]-$boots}")
    done
    expect "in the order of the boots: ${order[*]}" test "${order[0]}" -lt "$boots" -a "${order[*]}" = "$(printf '%s\n' "${order[@]}" | sort -n | xargs)"
    expect "it feeds on" within 120 feeds
}

peak() { board "echo \$((\$(cat /sys/fs/cgroup/system.slice/$1.service/memory.peak) >> 20)) MiB with its cache, \$((\$(awk '/VmHWM/ { print \$2 }' /proc/\$(systemctl show --value -p MainPID $1)/status) >> 10)) MiB RSS"; }

memory() {
    local reader
    expect "a memory cap is enforced" prints oom-kill board systemd-run --wait -p MemoryMax=16M tail /dev/zero
    expect "the units have theirs" test "$(board cat /sys/fs/cgroup/system.slice/tally-feeder{,-sink}.service/memory.max | xargs)" = "$((128 << 20)) $((256 << 20))"
    socat -lf /dev/null -U TCP-LISTEN:30005,bind=127.0.0.1,reuseaddr,fork 'EXEC:bash -c flood' &
    board 'cp /etc/tally-feeder.conf /root/usb.conf; tally-feeder setup --source 10.0.2.2:30005 --ceiling 600000' >/dev/null
    expect "it feeds a flood" within 120 feeds
    board systemctl stop tally-feeder-sink
    expect "the backlog fills until it overflows" within 400 report tally-feeder '.relays[0] | .missed_batches > 0 and .waiting_receptions > 1200000'
    board systemctl start tally-feeder-sink
    expect "and is delivered" within 400 feeds
    expect "the feeder peaked at $(peak tally-feeder)" never_restarted
    board systemctl stop tally-feeder-sink
    let_pass 7200
    board systemctl start tally-feeder-sink
    board 'timeout 400 socat -u TCP:127.0.0.1:10905 /dev/null' >/dev/null &
    reader=$!
    expect "the sink packs the backlog while it serves" within 400 report tally-feeder-sink \
        ".outputs[0].readers == 1 and .state == \"feeding\" and (.archive | .size_bytes - .bytes < 16000000)"
    expect "it peaked at $(peak tally-feeder-sink)" never_restarted
    expect "the archive verifies" verify_archive
    board cp /root/usb.conf /etc/tally-feeder.conf
    shut_down
    wait $reader || true
    boot cgroup_disable=memory
    expect "which leaves no cap" board test ! -e /sys/fs/cgroup/system.slice/memory.max
    expect "and both feed" within 180 feeds
}

slow_start() {
    shut_down
    card=,throttling.bps-total=10000000,throttling.iops-total=300 boot busy_decoder=1 -smp 1
    expect "on one core, a slow card and beside three busy loops, both come to feed" within 600 feeds
    expect "the loops are running" test "$(board pgrep -c -x yes)" = 3
    sleep 70
    board 'for unit in tally-feeder tally-feeder-sink; do systemctl show --value -p ExecMainStartTimestampMonotonic -p ActiveEnterTimestampMonotonic $unit | xargs; done' |
        awk '{ printf "ready after %d s\n", ($2 - $1) / 1e6 }'
    expect "with no timeout and no watchdog" never_restarted
    board pkill -x yes
}

# The answers: no feeders elsewhere and none to add, an archive, its folder. The input ends before anything is saved.
ask_for() { owner "printf '%s\n' n '' y $1 | sudo tally-feeder setup --sink"; }

# The board's own disk is no SD card to its kernel, so it gets a second one that is.
sd_warning() {
    local warning='folder is on the SD card'
    truncate -s 64M "$work/sd"
    mke2fs -q -t ext4 "$work/sd"
    shut_down
    boot '' -device sdhci-pci -drive "file=$work/sd,format=raw,if=none,id=sd" -device sd-card,drive=sd
    expect "the kernel's MMC driver has the card" within 60 board 'mkdir -p /opt/sd && mount /dev/mmcblk0 /opt/sd'
    expect "setup warns of an archive there" prints "$warning" ask_for /opt/sd/archive
    expect "and not of one on another disk" prints "The archive's folder[^W]*Its limit" ask_for /opt/archive
}

# On the board: the bytes that the feeder, and the whole board, write to the card in an hour.
written_in_an_hour() {
    local io process disk process2 disk2
    written() { echo "$(awk '/^write_bytes/ { print $2 }' "$io") $(($(awk '{ print $7 }' /sys/block/vda/stat) * 512))"; }
    systemctl stop '*.timer'
    until [ -e /run/clock-is-set ]; do sleep 10; done
    io=/proc/$(systemctl show --value -p MainPID tally-feeder)/io
    sleep 120 && sync && sleep 60
    read -r process disk < <(written)
    sleep 3600
    read -r process2 disk2 < <(written)
    echo $((process2 - process)) $((disk2 - disk))
}

# The emulator skips the time in which the board is idle, so the source has to be on the board. The sink keeps no archive.
card() {
    local process disk
    board "sed -i '/^archive/d' /etc/tally-feeder-sink.conf; sed -i 's/^source = .*/source = 127.0.0.1:30005/' /etc/tally-feeder.conf"
    board "echo $(printf %q "$(declare -f written_in_an_hour)") >>/opt/steps.sh; echo '. /opt/steps.sh; pause=3 sky' >/opt/sky"
    unplug radio
    shut_down
    boot '' -smp 1 -icount shift=0,sleep=off
    board "systemd-run --quiet socat -U TCP-LISTEN:30005,bind=127.0.0.1,fork 'EXEC:bash /opt/sky'"
    board "systemd-run --quiet bash -c '. /opt/steps.sh; written_in_an_hour >/run/written'"
    for _ in {1..120}; do
        sleep 10
        ! board test -s /run/written || break
    done
    read -r process disk < <(board cat /run/written) || true
    expect "it has fed for an hour" exits 0 report tally-feeder '.state == "feeding" and .relays[0].sent_receptions > 3000'
    expect "in which it wrote $process bytes" test "$process" -gt 0 -a "$process" -le 65536
    expect "and the whole board $disk" test "$disk" -le 262144
}
