# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Puts QEMU's command line together, runs it in the current directory, and judges its logs.

# Each root port takes a slot of the root bus; slots 0, 1 and 31 are in use.
MAX_DEVICES=29

# Large BARs go above 4 GiB, where each device's window takes up to 512 GiB. Later machine
# types then move high RAM to 1 TiB, and kmemleak walks every page number of the gap.
machine=(
	-nodefaults -no-user-config -display none -no-reboot -M pc-q35-7.0
	-cpu "max,phys-bits=46" -global q35-pcihost.pci-hole64-size=32T
	-serial file:console
)
device_count=0

add_iommu()
{
	machine+=(-device "intel-iommu,intremap=on,aw-bits=48")
}

# add_device ARCH[,OPTION...] [MMIO-LOG]: device N is tpbN, behind portN, on bus N + 1.
# Above 5 GT/s, Linux waits after a bus reset for a link-up bit that QEMU's port leaves clear.
add_device()
{
	local n=$((device_count++)) log=${2:-} words option device

	((n < MAX_DEVICES)) || die "a guest takes at most $MAX_DEVICES devices"
	IFS=, read -ra words <<<"${1,,}"
	[[ ${words[0]:-} =~ ^(sunda|cayman|mariana)$ ]] ||
		die "--device $1: the generation is sunda, cayman or mariana"
	device="neuron-tpb,id=tpb$n,bus=port$n,arch=${words[0]}"
	IFS=, read -ra words <<<"$1"
	for option in "${words[@]:1}"; do
		case $option in
		id=0[xX]*) device+=",device-$option" ;;
		id=*) device+=",device-id=0x${option#id=}" ;;
		mmio-log=*) log=$(realpath -m -- "${option#*=}") ;;
		gdb=*) device+=",gdb=$(realpath -m -- "${option#*=}" | sed 's/,/,,/g')" ;;
		*=*) device+=",$option" ;;
		?*) device+=",$option=on" ;;
		esac
	done
	[[ ! $log ]] || device+=",mmio-log=${log//,/,,}"
	machine+=(
		-device "pcie-root-port,id=port$n,x-speed=5,chassis=$((n + 1)),io-reserve=0,addr=$(printf %x $((n + 2)))"
		-device "$device"
	)
	printf '0000:%02x:00.0 tpb%d %s\n' $((n + 1)) "$n" "$1"
}

# add_port NAME CHARDEV
add_port()
{
	machine+=(-chardev "$2,id=$1" -device "virtserialport,name=$1,chardev=$1")
}

# add_ports TERMINAL OUTPUT...: QEMU holds back what a full pipe cannot take and loses it at
# power-off, so the outputs are files.
add_ports()
{
	local name

	machine+=(-device "virtio-serial-pci,addr=1,max_ports=8")
	if [[ $1 ]]; then
		machine+=(-chardev "stdio,id=terminal,signal=off" -device "virtconsole,chardev=terminal")
	else
		add_port stdin stdio
	fi
	machine+=(-chardev "socket,id=monitor,path=qmp,server=on,wait=off" -mon "monitor,mode=control")
	add_port qmp socket,path=qmp
	for name in "${@:2}" status; do
		add_port "$name" "file,path=$name"
	done
}

# run_machine QEMU-TREE MODEL SECONDS TERMINAL: returns as timeout(1) does.
run_machine()
{
	local launch=(
		timeout --foreground -k 5 "$3" env LD_PRELOAD="$2" "$1/build/qemu-system-x86_64"
		-L "$1/usr/share/seabios" -L "$1/usr/share/qemu" "${machine[@]}"
	)
	local pid

	SECONDS=0
	if [[ $4 ]]; then
		"${launch[@]}" 2>qemu.log
		return
	fi
	# QEMU would change the modes of our own standard input.
	mkfifo stdin
	cat <&0 >stdin 2>/dev/null &
	"${launch[@]}" <stdin >/dev/null 2>qemu.log &
	pid=$!
	touch stdout stderr
	{ tail -c +1 -f -s 0.02 --pid=$pid stdout || { touch unread && kill $pid; }; } &
	local relays=($!)
	tail -c +1 -f -s 0.02 --pid=$pid stderr >&2 &
	relays+=($!)
	wait $pid || local result=$?
	wait "${relays[@]}"
	return "${result:-0}"
}

show_console()
{
	tr -d '\r' <console | "$@" >&2 || true
}

# judge RESULT SECONDS: exit with the command's status, unless something else went wrong.
judge()
{
	[[ ! -e unread ]] || exit 141 # as for SIGPIPE: our reader has gone
	head -n 40 qemu.log >&2
	# DMA debugging takes this for a leak, but a user may name one page in any number of copies.
	[[ ! -e console ]] || sed -i '/DMA-API: exceeded 7 overlapping mappings/,/WARNING:/d' console
	if grep -Eqs "$KERNEL_REPORT" console; then
		show_console grep -E -m 1 -B 10 -A 200 "$KERNEL_REPORT"
		die "the guest's kernel reported a problem"
	fi
	! grep -q '^neuron-model: complaint:.* at pc ' qemu.log ||
		say "if a program is meant to crash, use --device ARCH,expect-crashes"
	! grep -q '^neuron-model: complaint:' qemu.log || die "the device model complained"
	[[ ! -s status ]] || (($1)) || exit "$(<status)"

	[[ ! -e console ]] || show_console tail -n 40
	# 137 is SIGKILL, which may as well come from a host that is short of memory.
	if (($1 == 124 || ($1 == 137 && $2 && SECONDS >= $2))); then
		say "the guest was stopped after $2 seconds; --timeout allows more"
		exit 124
	fi
	(($1 == 0)) || die "QEMU failed, with status $1"
	die "the guest stopped before its command had finished"
}
