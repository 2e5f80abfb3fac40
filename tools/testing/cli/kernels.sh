#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# run, and ELF files elsewhere, in the guest of guest.sh. kernel.elf and large.elf are built
# from kernel.c, and large.elf does not fit Sunda. nx.elf is the toolkit's.
# shellcheck disable=SC2317,SC2016 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

line_of()
{
	grep -n "/\* $1 \*/" cli/kernel.c | cut -d: -f1
}

expect_crashes()
{
	qmp qom-set "{\"path\":\"${core%c*}\",\"property\":\"expect-crashes\",\"value\":$1}"
}

a_bad_file_writes_nothing()
{
	refuses 2 'nx.elf is for an NX, not for a Q7' run nx.elf
	refuses 2 'nx.elf is for an NX, not for a Q7' load pool --q7-iram nx.elf
	refuses 2 'kernel.elf is for a Q7, not for an NX' load sp kernel.elf
	refuses 2 'two different ELF files' load pool --q7-iram kernel.elf --q7-dram large.elf
	[ "$arch" != sunda ] || refuses 2 'too large for sunda*a Q7 has 65536' run large.elf
	shows_json '"loaded":\[\]' status pool
}

# Each Q7 prints more than its ring holds.
lines_come_whole_and_in_order()
{
	tpb run kernel.elf lines 120 >printed
	same 960 "$(awk '$0 == sprintf("q7:%d: line %d of Q7 %d, with some more to fill the ring",
		$6, seen[$6 + 0]++, $6) { good++ } END { print good == NR ? NR : "mixed" }' printed)"
}

another_run_keeps_what_the_owner_set_up()
{
	tpb hbm alloc 16M
	tpb window set pool 1 --at 0x05000000 --size 16M --to hbm:0
	printf 'set 5 55\nevent set 6\n' | tpb sem batch || exit
	tpb mem write hbm:0 10
	tpb mem write sbuf 20
	prints 'q7:2: 11 21 55 1' run --q7 4 kernel.elf count
	refuses 3 "neuron_tpb/$arch/nosuch/pool_" run --set nosuch
	shows 'q7:1 *not started*q7:2  released*exited with 0*q7:3 *not started' status pool
	# Its arguments pass through the word of SBUF that it counts in.
	prints 'q7:2: 12 22 55 1' run --q7 4 --set kernel count
	[ "$arch" = sunda ] || return 0
	neuron-tpb run --q7 2 kernel.elf count 2>stderr
	same 1 $?
	contains 'q7:1 faulted in *kernel.c:*clear it, and use window 9' "$(cat stderr)"
}

explain_knows_that_a_kernel_sets_up_no_mpu()
{
	shows '"lands":true*"target":"q7_iram"' explain 0x100 --json
	shows 'leaves the MPU open*STOP  no valid window' explain 0x20000
	shows 'STOP  a write is assumed to fault' explain 0 --access write
}

failures_are_reported_in_each_place()
{
	tpb events --timeout 0 >/dev/null
	expect_crashes true
	refuses 1 "q7:2 faulted in load at *kernel.c:$(line_of LOAD): unaligned load or store*
neuron-tpb: q7:2   called from misalign at *kernel.c:$(line_of MISALIGN)
neuron-tpb: q7:2   called from main at *kernel.c:$(line_of MAIN)" run --q7 0xf kernel.elf fail
	expect_crashes false
	contains "q7:0 faulted in *: bad address (cause 0x103, address 0x30000000)*
neuron-tpb: q7:0   called from print_wild at *kernel.c:$(line_of WILD)
neuron-tpb: q7:0   called from main at *kernel.c:$(line_of MAIN_WILD)" "$(cat stderr)"
	contains 'q7:1 exited with -3' "$(cat stderr)"
	contains "q7:3 faulted in divide at *kernel.c:$(line_of DIVIDE): division by zero*
neuron-tpb: q7:3   called from main at *kernel.c:$(line_of MAIN_DIVIDE)" "$(cat stderr)"

	shows "q7:1*exited with -3*q7:2*faulted in load at *kernel.c:$(line_of LOAD): unal" status
	shows_json '"state":"exited","dropped":0,"code":-3*"cause":"0x102"*"function":"load"*"callers":\[{*"function":"misalign"' \
		status "$core" pool
	contains "large.elf differs*faulted in ? at pc 0x" "$(tpb status --elf large.elf 2>&1)"

	tpb events --idle 0.3 >records
	contains 'exit q7=1 code=-3' "$(cat records)"
	contains 'fault q7=2 cause=0x102 reason="unaligned load or store"' "$(cat records)"
}

an_elf_file_is_loaded_and_released_in_steps()
{
	tpb load pool --q7-iram kernel.elf
	tpb up sp --from nx.elf
	tpb release pool
	eventually sh -c '[ "$(neuron-tpb status pool | grep -c "exited with 0")" = 8 ]'
	contains 'Q7s cannot be halted*reset' "$(neuron-tpb halt pool 2>&1)"
	contains "does not wait for Q7s" "$(neuron-tpb wait pool 2>&1)"
}

only_q7_images_name_what_is_missing()
{
	mkdir "$arch" || exit
	printf '\006\377\377' >"$arch/pool_q7_iram.bin"
	printf x >"$arch/pool_q7_dram.bin"
	if [ "$arch" = sunda ]; then
		refuses 3 "pool_nx_iram.bin is missing*nx.elf*only with the NX" up --from "$arch"
		tpb load pool --q7-iram "$arch/pool_q7_iram.bin" --q7-dram "$arch/pool_q7_dram.bin"
		refuses 5 'only with the NX, which has no firmware' release pool
	else
		refuses 3 "start the Q7s alone with 'neuron-tpb load pool --q7-iram" up --from "$arch"
	fi
	rm "$arch"/* && cp kernel.elf "$arch/pool_q7.elf" || exit
	refuses 3 "alone with 'neuron-tpb up --from $arch/pool_q7.elf'" up --from "$arch"
}

a_window_in_the_way_is_refused()
{
	if [ "$arch" = sunda ]; then
		index=8
		tpb window set pool 8 --to "$(tpb hbm alloc 64M)"
	else
		index=31
		tpb window set pool 31 --at 1G --size 1M --to hbm:0
	fi
	refuses 2 "needs pool's window $index" run kernel.elf
}

in_a_claim()
{
	core=$NEURON_TPB_CORE
	read -r arch <"/sys/class/neuron_tpb/$core/arch"
	run_tests "$arch: " a_bad_file_writes_nothing only_q7_images_name_what_is_missing \
		an_elf_file_is_loaded_and_released_in_steps lines_come_whole_and_in_order \
		another_run_keeps_what_the_owner_set_up explain_knows_that_a_kernel_sets_up_no_mpu \
		failures_are_reported_in_each_place a_window_in_the_way_is_refused
	tap_done
}

a_free_core_is_one_that_the_kernel_fits()
{
	prints 'q7:7: [large.elf][a b][][-c]' run --q7 0x80 large.elf 'a b' '' -- -c
	refuses 3 'neuron_tpb/sunda/nosuch/pool_' run --set nosuch
}

output_is_safe_for_a_terminal()
{
	prints 'q7:0: \x1b[2J\x00	é\xc2\x9b\xff
q7:0: '"
q7:0: last" run --q7 1 kernel.elf bytes
}

as_a_user()
{
	refuses 4 "CAP_SYS_RAWIO*neuron-tpb install" run kernel.elf
	prints 'q7:5: [kernel]' run --q7 0x20 --set kernel
	refuses 1 "q7:3 faulted in divide at *kernel.c:$(line_of DIVIDE):*gave up: q7:4 did not end" \
		run --q7 0x18 --set kernel fail
}

# The last run also shows that a Q7 that waits for a failed one is given up.
a_set_needs_no_privilege()
{
	echo 'user:x:1235:1235::/:/bin/sh' >>/etc/passwd
	chmod 755 . && chmod 666 stdout stderr /dev/tpb0c* || exit
	su user -c "sh $0 as_a_user" && chmod 660 /dev/tpb0c*
}

# On Sunda the engines follow SBUF, and only a privileged claim's fence lets them through.
explain_has_the_fence_of_the_claim_not_of_the_observer()
{
	shows '"wall":"none","target":"sbuf"' explain tpb0c1 sbuf --json
	contains '"wall":"none"' "$(tpb claim tpb0c1 -- neuron-tpb explain 0x82900000 --json)"
	mkfifo -m 666 begun seen && chmod 666 /dev/tpb0c1 || exit
	su user -c 'neuron-tpb claim tpb0c1 -- sh -c ": >begun; : <seen"' &
	: <begun
	answer=$(neuron-tpb explain tpb0c1 0x82900000 --json)
	: >seen
	wait && chmod 660 /dev/tpb0c1
	contains '"wall":"user_remapper","target":"engines"' "$answer"
}

interrupt_a_run()
{
	neuron-tpb run --q7 1 kernel.elf wait >printed 2>stderr &
	eventually grep -q waiting printed
	refuses 5 "another 'neuron-tpb run'" run kernel.elf
	kill -INT $!
	wait $!
	same '130 q7:0: unfinished' "$? $(tail -n 1 printed)"
	same 0 $(($(tpb sem get 254) & 0xff))

	# While nobody reads its pipe, it shows the Q7s that it is alive, and can still be stopped.
	mkfifo pipe && exec 7<>pipe || exit
	neuron-tpb run --q7 1 kernel.elf lines 2000000000 >pipe &
	eventually sh -c '[ $(($(neuron-tpb sem get 254) & 0x100ff)) = $((0x10001)) ]'
	kill $!
	wait $!
	same 143 $?
}

an_interrupt_ends_the_last_line_and_the_listening()
{
	tpb claim tpb2c2 -- sh "$0" interrupt_a_run
}

a_time_out_and_a_closed_pipe_end_a_run()
{
	neuron-tpb run --q7 6 --timeout 0.1 kernel.elf wait >printed 2>stderr
	same '6 neuron-tpb: timed out: q7:1, q7:2 did not end' "$? $(cat stderr)"
	{ neuron-tpb run --q7 1 kernel.elf lines 2000000000; echo $? >status; } 2>stderr | head -n 1
	same 141 "$(cat status stderr)"
}

run_beside_events()
{
	neuron-tpb events --json >records &
	prints 'q7:0: [kernel.elf]' run --q7 1 kernel.elf
	eventually grep -q '"type":"exit","seq":[0-9]*,"q7":0,"code":0' records
	kill $!
	tpb sem set 243 0xe7030064
	tpb events --idle 0.3 --trace trace.json
	contains '"name":"fault","args":{"seq":*"q7":3,"cause":"0x64","reason":"stack overflow"' \
		"$(cat trace.json)"
	cat records trace.json >>answers.json
}

run_takes_no_record_from_events()
{
	tpb claim tpb1c2 -- sh "$0" run_beside_events
}

# large.elf is also built with --const16. As standard input, it has no path to look up.
callers_are_found_without_l32r()
{
	core=tpb3c1
	expect_crashes true
	refuses 1 "called from print_wild*called from main at *kernel.c:$(line_of MAIN_WILD)" \
		claim $core -- neuron-tpb run --q7 1 - fail <large.elf
	expect_crashes false
}

run_needs_neither_interrupts_nor_notifications()
{
	same 200 "$(tpb claim tpb3c2 -- neuron-tpb run --q7 1 kernel.elf lines 200 | wc -l)"
}

# A test runs part of itself in another setting.
[ $# = 0 ] || { "$1"; exit; }

neuron-tpb install kernel.elf --set kernel >/dev/null || exit
failed=0
for core in tpb0c1 tpb1c1 tpb2c1; do
	neuron-tpb claim $core -- sh "$0" in_a_claim || failed=1
done
run_tests '' a_free_core_is_one_that_the_kernel_fits output_is_safe_for_a_terminal \
	a_set_needs_no_privilege explain_has_the_fence_of_the_claim_not_of_the_observer \
	an_interrupt_ends_the_last_line_and_the_listening \
	a_time_out_and_a_closed_pipe_end_a_run run_takes_no_record_from_events \
	callers_are_found_without_l32r run_needs_neither_interrupts_nor_notifications
tap_done && exit $failed
