#!/bin/bash
# An emulated board, for board-test: its disk, its power, its USB receiver and a root shell on it.
# shellcheck disable=SC2154 # board-test sets arch and work.

case $arch in
arm64) kernel=linux-image-arm64 elf_machine='\xb7\x00' machine=(qemu-system-aarch64 -M virt -cpu cortex-a53) ;;
armhf) kernel=linux-image-armmp elf_machine='\x28\x00' machine=(qemu-system-arm -M "virt,highmem=off" -cpu cortex-a7) ;;
*)
    echo "usage: .ci/board-test [arm64|armhf] [PART...]" >&2
    exit 64
    ;;
esac

# Debian with the package's dependencies, kept until this function changes. It is all that needs the network.
make_base() {
    [ ! -e "$base/complete" ] || return 0
    rm -rf "$base"
    debian_in "$base" bookworm --arch="$arch" --foreign --include=systemd,systemd-sysv,dbus,udev
    if ! chroot "$base" /bin/true 2>/dev/null; then
        # This machine cannot run the board's programs, so qemu does while they are installed.
        mountpoint -q /proc/sys/fs/binfmt_misc || mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
        printf ':tally-board:M:18:%s::/usr/bin/qemu-%s-static:F' "$elf_machine" \
            "${machine[0]##*-}" >/proc/sys/fs/binfmt_misc/register
        trap 'echo -1 >/proc/sys/fs/binfmt_misc/tally-board' EXIT
    fi
    chroot "$base" /debootstrap/debootstrap --second-stage >/dev/null
    mount -t proc proc "$base/proc"
    mkdir -p "$base"/etc/initramfs-tools/conf.d "$base"/usr/share/initramfs-tools/modules.d
    printf 'MODULES=list\nRESUME=none\n' >"$base/etc/initramfs-tools/conf.d/board"
    printf '%s\n' virtio_pci virtio_blk ext4 crc32c_generic >"$base/usr/share/initramfs-tools/modules.d/board"
    echo '/dev/vda / ext4 defaults,noatime 0 1' >"$base/etc/fstab"
    DEBIAN_FRONTEND=noninteractive chroot "$base" apt-get install -qq -y --no-install-recommends \
        $kernel default-jre-headless libsodium23 adduser proj-data socat procps iproute2 sudo >/dev/null 2>&1
    chroot "$base" useradd --create-home --shell /bin/bash pi
    echo 'pi ALL=(ALL) NOPASSWD: ALL' >"$base/etc/sudoers.d/pi"
    chroot "$base" apt-get clean
    umount "$base/proc"
    touch "$base/complete"
}
base=/var/cache/tally-feeder-test/board-$arch-$(declare -f make_base | cksum | cut -d' ' -f1)

# Like Raspberry Pi OS, it keeps its journal in memory, and learns the time a minute after its services have started.
make_disk() {
    local root=$work/root
    cp -a "$base" "$root"
    rm -rf "$root/var/log/journal"
    echo board >"$root/etc/hostname"
    echo '127.0.0.1 localhost board' >"$root/etc/hosts"
    install -D -m 644 -t "$root/home/pi/packaging/target" packaging/target/tally-feeder_*.deb
    install -m 644 .ci/lib/steps.sh "$root/opt"
    start_at_boot "$root" shell 'until ip link set eth0 up; do sleep 1; done; ip addr add 10.0.2.15/24 dev eth0
        exec socat -t 9999 TCP-LISTEN:2000,reuseaddr,fork EXEC:bash,stderr'
    # shellcheck disable=SC2016 # The board expands it.
    start_at_boot "$root" clock 'while systemctl list-jobs | grep -q tally; do sleep 2; done
        sleep 60; date -s @$((switched_on + $(cut -d. -f1 /proc/uptime))); touch /run/clock-is-set'
    # shellcheck disable=SC2016 # The board expands it.
    start_at_boot "$root" decoder '[ -z "$busy_decoder" ] || { yes & yes & yes; } >/dev/null; exit 0'
    mke2fs -q -t ext4 -E lazy_itable_init=0 -d "$root" "$work/disk" 3G >/dev/null
    rm -rf --one-file-system "$root"
}

# start_at_boot ROOT NAME SCRIPT
start_at_boot() {
    printf '#!/bin/bash\n%s\n' "$3" | install -m 755 /dev/stdin "$1/opt/$2"
    printf '[Unit]\nStartLimitIntervalSec=0\n[Service]\nExecStart=/opt/%s\nPassEnvironment=switched_on busy_decoder\nRestart=on-failure\n' "$2" >"$1/etc/systemd/system/$2.service"
    ln -s "../$2.service" "$1/etc/systemd/system/multi-user.target.wants"
}

# The true time on the board, which the test may put ahead of this machine's.
ahead=0
true_time() { echo $((EPOCHSECONDS + ahead)); }

# switch_on [KERNEL_ARGUMENTS [QEMU_FLAG...]]
switch_on() {
    "${machine[@]}" -smp 2 -m 512 -nodefaults -no-reboot -display none -rtc base=1970-01-02T00:00:00,clock=vm \
        -kernel "$base"/boot/vmlinuz-* -initrd "$base"/boot/initrd.img-* \
        -append "root=/dev/vda ro fsck.repair=yes console=ttyAMA0 quiet net.ifnames=0 switched_on=$(true_time) ${1-}" \
        -chardev "file,id=console,path=$work/console,append=on" -serial chardev:console -drive "file=$work/disk,format=raw,if=virtio${card-}" \
        -netdev user,id=net,hostfwd=tcp:127.0.0.1:2000-:2000 -device virtio-net-pci,netdev=net,romfile= -device virtio-rng-pci -device qemu-xhci \
        -chardev "socket,id=radio,path=$work/radio,reconnect=1" -device usb-serial,chardev=radio,serial=RADIO \
        -chardev "socket,id=modem,path=$work/modem,reconnect=1" -device usb-serial,chardev=modem,serial=MODEM \
        "${@:2}" 2>>"$work/console" &
    emulator=$! boots=$((${boots-0} + 1))
}

answers() { [ "$(timeout 3 socat -t 3 - TCP:127.0.0.1:2000 <<<'echo up')" = up ]; }

boot() {
    switch_on "$@"
    expect "it boots${1:+ with $1}" within 400 answers
}

cut_power() {
    kill -9 "$emulator"
    wait "$emulator" 2>/dev/null || true
}

shut_down() {
    board systemctl poweroff >/dev/null || true
    wait "$emulator"
}

# Runs a command line as root on the board, which has steps.sh, and returns its status.
board() {
    local output
    output=$(socat -t 9999 - TCP:127.0.0.1:2000 <<<"source /opt/steps.sh; ($*) </dev/null; printf '\n%s' \$?")
    [[ $output == *$'\n'* ]] || return 255
    printf %s "${output%$'\n'*}"
    return "${output##*$'\n'}"
}

# The same as its owner, who needs sudo.
owner() { board "cd /home/pi && setpriv --reuid=pi --regid=pi --init-groups bash -c $(printf %q "$*")"; }

# The board sees an FTDI bridge for as long as its socket is open: plug_in radio|modem COMMAND
declare -A plugged
plug_in() {
    socat -lf /dev/null "UNIX-LISTEN:$work/$1,unlink-early,fork" "EXEC:bash -c $2!!/dev/null" &
    plugged[$1]=$!
}

unplug() {
    local listener=${plugged[$1]}
    # shellcheck disable=SC2046 # Each is a process id.
    kill "$listener" $(pgrep -P "$listener")
    wait "$listener" || true
}
