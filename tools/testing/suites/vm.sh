#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every guest test relies on vm to pass its results on, and to notice what went wrong.
# shellcheck disable=SC2016,SC2317,SC2329 # the guest expands, and tap_check calls
. tools/testing/rig/tap.sh

vm=tools/testing/vm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

streams_pass_unchanged()
{
	local text=$'it\'s "$two"\nlines'

	head -c 4M /dev/urandom >"$scratch/in"
	$vm -- sh -c 'cat; printf %s "$0" >&2; exit 3' "$text" \
		<"$scratch/in" >"$scratch/out" 2>"$scratch/errors"
	(($? == 3)) && cmp "$scratch/in" "$scratch/out" && [[ $(<"$scratch/errors") == *"$text" ]]
}

# fails_with STATUS TEXT VM-ARGUMENT...
fails_with()
{
	tap_ends_with "$1" "$2" $vm "${@:3}"
}

warn='echo "<4>WARNING: staged" >/dev/kmsg'
# The chip takes only 32-bit accesses.
read_one_byte='devmem "$(head -c 18 /sys/bus/pci/devices/0000:01:00.0/resource)" 8'

tap_check "streams, arguments and status pass unchanged" streams_pass_unchanged
tap_check "a kernel warning fails the run" \
	fails_with 125 'WARNING: staged' -- sh -c "$warn"
tap_check "so does one that the console did not show" \
	fails_with 125 'WARNING: staged' --append quiet -- sh -c "$warn"
tap_check "a model complaint fails the run" \
	fails_with 125 'model complained' --no-driver -- sh -c "$read_one_byte"
tap_check "a time-out fails the run" fails_with 124 'was stopped' --timeout 1 -- sleep 1000
tap_check "a guest that stops early fails the run" fails_with 125 'stopped before' -- poweroff -f
tap_check "so does a QEMU that fails" fails_with 125 'QEMU failed' --device sunda,msix=two -- true
tap_done
