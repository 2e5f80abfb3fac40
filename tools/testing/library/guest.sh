#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest with a Sunda, a Cayman and a Mariana: runs the examples, then the test programs.

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh

# prints EXPECTED EXAMPLE ARGUMENT...: the example succeeds with these lines, in any order.
prints()
{
	expected=$1 example=examples/$2
	shift 2
	"$example" "$@" >output || return
	echo "$expected" | sort >expected
	sort output | diff expected -
}

has_no_breakpoints()
{
	! examples/breakpoint "$1" 2>output && grep 'lacks the feature (the chip is sunda)' output
}

gives_the_manuals_message()
{
	neuron-tpb claim tpb1c0 -- neuron-tpb load pool --set absent 2>&1 | grep -Ff message
}

posts=$(for q7 in 0 1 2 3 4 5 6 7; do echo "semaphore $q7 is 1"; done)

# Each example in turn on all devices, so that a core is scrubbed while the others work.
on_each()
{
	for device in 0 1 2; do
		tap_check "$2 on tpb$device" prints "$1" "$2" "/dev/tpb${device}c0"
	done
}

on_each "$posts
denied: 1 reads, 0 writes" bring_up
on_each "$posts" no_library
on_each "sp saw the Q7s ready, and left the semaphore at 7" rendezvous
on_each "65536 bytes went from HBM to SBUF" tensor
on_each "100001 bytes came back twice" copies
on_each "semaphore 7 reached 1000" semaphores
for device in 0 1 2; do
	tap_check "kernel on tpb$device" prints "[examples/kernel.elf][a][b]
exit code 0" kernel "tpb${device}c1" examples/kernel.elf a b
	tap_check "saxpy.py on tpb$device" prints "all 5000 results are right" \
		saxpy.py examples/saxpy.elf "tpb${device}c0"
done

tap_check "breakpoint is refused on tpb0" has_no_breakpoints tpb0c0
for core in tpb1c0 tpb2c0; do
	tap_check "breakpoint on ${core%c0}" prints "breakpoint: before instruction 3
step: before instruction 4
finished: yes" breakpoint "$core"
done
tap_check "event_loop on all three" prints "tpb0c0: 8 posts
tpb1c0: 8 posts
tpb2c0: 8 posts" event_loop tpb0c0 tpb1c0 tpb2c0
tap_check "the manual shows a real message" gives_the_manuals_message

tap_done || failed=1
for test in tests/*_test; do
	"$test" 2>&1 || failed=1
done
[ -z "$failed" ]
