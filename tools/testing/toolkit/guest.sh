#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest with a Sunda, a Cayman and a Mariana: the run-time.
# With arguments, it is one step inside a claim.
# shellcheck disable=SC2317,SC2329 # called by name

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh

# Semaphores, and offsets in a Q7's DRAM, from <neuron-tpb/abi.h>
SEM_END=240 SEM_READER=254 DROPPED=0xa4

# dram_word Q7 OFFSET
dram_word()
{
	neuron-tpb mem read "q7:$1+$2" 4 --output word && od -An -tu4 word | xargs
}

# start FILE: with no host to read its output
start()
{
	neuron-tpb load pool nx.elf && neuron-tpb load pool "$1" && neuron-tpb release pool
}

# ends_with PROCESSOR CODE
ends_with()
{
	neuron-tpb sem wait $((SEM_END + $1)) --timeout 100 &&
		[ $(($(neuron-tpb sem get $((SEM_END + $1))))) -eq $((0xe7020000 + $2)) ]
}

uses_the_device()
{
	buffer=$(neuron-tpb hbm alloc 32M --json | jq -r .address)
	for q7 in 0 1 2 3 4 5 6 7; do
		printf 'q7:%d: generation %d, sum 28, %d.%02d %d\n' \
			$q7 "$1" $((q7 / 4)) $((q7 % 4 * 25)) $((1 << (40 + q7)))
	done >expected
	neuron-tpb run device.elf $((buffer + 0x1000000)) >output && sort output | diff expected -
}

names_each_fault()
{
	neuron-tpb run faults.elf >output 2>&1 && return 1
	cat output
	grep -n '/\* q7:' faults.c | sed 's|:.*/\* \(.*\) \*/| \1|' >expected
	while read -r line q7 cause; do
		grep "$q7 faulted in main at .*faults.c:$line: $cause" output || return
	done <expected
	grep 'q7:1: .*faults.c:[0-9]*: main: assertion failed: zero$' output &&
		grep 'q7:7 faulted in recurse .*stack overflow' output
}

survives_stray_pointers()
{
	neuron-tpb run --q7 3 --timeout 100 stray.elf 2>&1 | head -n 20 >output
	cat output
	line=$(grep -n '/\* NULL \*/' stray.c | cut -d: -f1)
	[ "$(grep -c 'q7:0: once' output)" -eq 1 ] &&
		grep "q7:0 faulted in main at .*stray.c:$line: call through a null pointer" output &&
		grep 'q7:1: once' output && grep 'q7:1 faulted in main .*bad address' output &&
		[ $(($(neuron-tpb sem get $((SEM_END + 1))))) -eq $((0xe7030103)) ]
}

loses_no_output()
{
	seq 0 999 | xargs printf 'q7:5: line %4d\n' >expected
	neuron-tpb run --q7 0x20 flood.elf >output && cmp expected output
}

counts_what_nobody_reads()
{
	start flood.elf && ends_with 2 0 && [ "$(dram_word 2 $DROPPED)" -eq $((10000 - 4096)) ]
}

gives_up_on_a_dead_reader()
{
	neuron-tpb sem set $SEM_READER 4 && counts_what_nobody_reads
}

leaves_no_trace()
{
	neuron-tpb window list pool >before && start quiet.elf || return
	for q7 in 0 1 2 3 4 5 6 7; do
		until [ "$(dram_word $q7 4)" -eq $((0x51370000 + q7)) ]; do sleep 0.1; done
	done
	neuron-tpb window list pool | diff before - && ! neuron-tpb events --timeout 0 | grep .
}

runs_on_each_nx()
{
	number=0
	for engine in pe act pool dve sp; do
		[ $engine != pool ] || neuron-tpb load pool quiet.elf || return
		neuron-tpb load $engine on-nx.elf && neuron-tpb release $engine &&
			ends_with $((8 + number)) $((40 + number)) || return
		number=$((number + 1))
	done
}

nx_answers()
{
	start quiet.elf || return
	if [ "$1" -eq 2 ]; then
		neuron-tpb start pool && neuron-tpb status | grep '^pool.*running'
	else
		neuron-tpb start pool sbuf && neuron-tpb halt pool && neuron-tpb resume pool &&
			neuron-tpb status | grep '^pool.*running' &&
			[ $(($(neuron-tpb lr get pool 17))) -eq $((0x10002)) ]
	fi
}

if [ $# -gt 0 ]; then
	"$@"
	exit
fi

# check TITLE STEP: on $core
check()
{
	generation=$(($(echo "$core" | cut -c4) + 2))
	tap_check "$core: $1" neuron-tpb claim "$core" -- sh guest.sh "$2" "$generation"
}

for core in tpb0c1 tpb1c7 tpb2c7; do
	check "eight Q7s use the device header and printf at once" uses_the_device
done
# The run-time takes the same paths on Mariana as on Cayman.
for core in tpb0c0 tpb1c5; do
	check "each fault has its cause and line" names_each_fault
	check "so have a null call and an overrun of all variables" survives_stray_pointers
	check "a quiet program touches no window and no semaphore" leaves_no_trace
	check "a program runs on each NX" runs_on_each_nx
	check "the open NX firmware answers" nx_answers
done
core=tpb0c1
check "a reader gets more output than the ring holds" loses_no_output
check "without a reader, output is dropped and counted" counts_what_nobody_reads
check "and with one that has died" gives_up_on_a_dead_reader
tap_check "the manual's program runs" tap_ends_with 0 'q7:7: hello' sh -e page
tap_done
