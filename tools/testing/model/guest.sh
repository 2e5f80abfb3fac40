#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The QEMU side of the model, seen from a guest with no driver and a device for each PCI id.

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh

CAYMAN=/sys/bus/pci/devices/0000:03:00.0
SEMAPHORE=0xd2701000 SET_SEMAPHORE=0xd2701400 SBUF=0xd0000000 HBM=0x1000000

# word BAR OFFSET [VALUE]
word()
{
	devmem $(($(sed -n "$(($1 + 1))s/ .*//p" $CAYMAN/resource) + $2)) 32 ${3:+"$3"}
}

set_property()
{
	qmp qom-set "{\"path\":\"tpb2\",\"property\":\"$1\",\"value\":$2}"
}

property()
{
	qmp qom-get "{\"path\":\"tpb2\",\"property\":\"$1\"}"
}

same()
{
	echo "wanted $1, got $2"
	[ "$1" = "$2" ]
}

eventually()
{
	for _ in $(seq 300); do
		"$@" && return
		sleep 0.1
	done
	false
}

identities()
{
	same "7164 1G 32G Count=8 7264 1G 32G Count=1 7364 4G 256G Count=8 7564 4G 256G 7565 4G 256G Count=8" \
		"$(lspci -nv -d 1d0f: 2>/dev/null |
			sed -En 's/.* 1d0f:(....).*/\1/p; s/.*size=(.*G)]/\1/p; s/.*(Count=.).*/\1/p' | xargs)"
}

hbm_is_behind_bar4()
{
	word 4 0x35fffffffc 0x600d && set_property peek-address $((0x8045fffffffc)) &&
		same $((0x600d)) "$(property peek)"
}

# Huge pages would take 128 MiB.
a_word_of_hbm_costs_the_host_one_page()
{
	before=$(property peak-host-kib)
	for place in $(seq 64); do
		word 4 $((0x10000000 + place * 0x200000)) 1 || return
	done
	echo "from $before KiB to $(property peak-host-kib)"
	[ $(($(property peak-host-kib) - before)) -lt 32768 ]
}

all_ones_covers_sbuf()
{
	word 0 $SBUF 1 && set_property all-ones true && same 0xFFFFFFFF "$(word 0 $SBUF)" &&
		set_property all-ones false && same 0x00000001 "$(word 0 $SBUF)"
}

# The second of these accesses is lost, and then the memories are plain RAM again.
a_glitch_covers_sbuf_and_hbm()
{
	word 4 $HBM 1 && set_property glitch-memory true && set_property glitch-at 2 &&
		word 0 $SBUF 2 && word 4 $HBM 2 && same 1 "$(property glitches)" &&
		same "0x00000002 0x00000001" "$(word 0 $SBUF) $(word 4 $HBM)"
}

accesses_to_memory_are_counted()
{
	set_property count-memory true && word 0 $SBUF 3 && word 4 $HBM 3 && word 4 $HBM &&
		set_property count-memory false && word 4 $HBM &&
		same "1 2" "$(property memory-reads) $(property memory-writes)"
}

# QEMU asks about a page only until it has it in its TLB, and each devmem starts afresh.
gaps_are_noticed()
{
	set_property expect-complaints true && word 0 $((SBUF + 0x37ffc)) 1 &&
		word 0 $((SBUF + 0x40000)) 1 && same 0 "$(property complaints)" &&
		word 0 $((SBUF + 0x38000)) && same 1 "$(property complaints)" &&
		word 0 $((SBUF + 0x1fffffc)) 1 && same 2 "$(property complaints)" &&
		set_property expect-complaints false
}

reset_by()
{
	echo "$1" >$CAYMAN/reset_method && word 0 $SET_SEMAPHORE 7 &&
		same 0x00000007 "$(word 0 $SEMAPHORE)" && echo 1 >$CAYMAN/reset &&
		same 0x00000000 "$(word 0 $SEMAPHORE)"
}

errors_reach_the_kernel()
{
	qmp human-monitor-command '{"command-line":"pcie_aer_inject_error tpb2 POISON_TLP"}' &&
		eventually grep -q "TOTAL_ERR_NONFATAL 1" $CAYMAN/aer_dev_nonfatal
}

bad_values_are_refused()
{
	tap_ends_with 1 "does not go that high" set_property tpb 8 &&
		tap_ends_with 1 "is read-only" set_property mmio-reads 0
}

unplug()
{
	qmp device_del '{"id":"tpb2"}' && eventually tap_ends_with 1 "not found" property complaints
}

# plug JSON-MEMBERS
plug()
{
	qmp device_add "{\"driver\":\"neuron-tpb\",\"id\":\"tpb2\",\"bus\":\"port2\",$1}"
}

bad_devices_are_refused()
{
	tap_ends_with 1 "arch and device-id must fit" plug '"arch":"sunda","device-id":29540' &&
		tap_ends_with 1 "msix must be" plug '"msix":"two"' &&
		tap_ends_with 1 "assumed must be" plug '"assumed":"gone"'
}

enable()
{
	echo 1 >$CAYMAN/enable
}

replug()
{
	plug '"serial":4660' && eventually enable && same 0x00001234 "$(word 0 0x06c84038)"
}

tap_check "five ids, with their BARs and vectors" identities
tap_check "the end of HBM is behind BAR4" hbm_is_behind_bar4
tap_check "a word of HBM costs the host one page" a_word_of_hbm_costs_the_host_one_page
tap_check "all-ones covers SBUF" all_ones_covers_sbuf
tap_check "a glitch covers SBUF and HBM" a_glitch_covers_sbuf_and_hbm
tap_check "accesses to SBUF and HBM can be counted" accesses_to_memory_are_counted
tap_check "the gaps of SBUF draw complaints, and the rest does not" gaps_are_noticed
tap_check "function-level reset" reset_by flr
tap_check "D3hot resets" reset_by pm
tap_check "bus reset" reset_by bus
tap_check "an injected PCIe error reaches the kernel" errors_reach_the_kernel
tap_check "bad property values are refused" bad_values_are_refused
tap_check "unplug" unplug
tap_check "bad devices are refused" bad_devices_are_refused
tap_check "replug" replug
tap_done
