#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# All the HBM of each generation, and 100,000 buffers, on little of the host's memory.
# needs: time
. tools/testing/rig/tap.sh

peak=$(mktemp)
trap 'rm -f "$peak"' EXIT

fills()
{
	KERNEL=stock /usr/bin/time -f %M -o "$peak" tools/testing/selftests/run-robust \
		--device "$1" --memory 512M -- "capacity -v $1"
}

# In KiB. With less than the guest's kernel takes, QEMU was not measured.
stays_small()
{
	kib=$(tail -n 1 "$peak")
	echo "the peak was $kib KiB"
	[ "$kib" -gt 100000 ] && [ "$kib" -lt 1048576 ]
}

for generation in sunda cayman mariana; do
	tap_check "$generation: all of HBM, and 100,000 buffers" fills "$generation"
	tap_check "$generation: QEMU has needed less than 1 GiB" stays_small
done
tap_done
