#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The commands that work inside a claim. The tests share one claim, and build on each other.
# shellcheck disable=SC2317 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

core=$NEURON_TPB_CORE
read -r arch <"/sys/class/neuron_tpb/$core/arch"
firmware=/lib/firmware/neuron_tpb/$arch

# Without the time and the sequence number
records()
{
	tpb events "$@" >records || exit
	sed 's/^.*\] [0-9]* //' records
}

# All that came before a marker of our own
drain()
{
	tpb sem inc 255
	until grep -q 'sem index=255' records; do
		tpb events --idle 0.05 >records
	done
	: >records
}

semaphores_and_events_take_each_operation()
{
	tpb sem set 010 0X10
	tpb SEM Inc 10
	tpb sem dec 0xa 3
	prints 14 sem get 10
	tpb event set 7
	shows_json '{"value":1}' event get 7
	prints "sem 10 14
event 7 1" sem list
	tpb event clear 7
	shows_json '{"value":14}' sem wait 10 14
	refuses 6 'timed out*reach 15; it is 14' sem wait 10 15 --timeout 10ms
}

events_goes_on_after_the_last_record_printed()
{
	shows_json '{"type":"sem","seq":0,"index":10,"value":16,"host_ns":*"device_time":' \
		events --count 1 --timeout 60
	same "sem index=10 value=17
sem index=10 value=14" "$(records --count 2 --timeout 60)"
	refuses 1 'cannot write*No space' events --count 1 --timeout 60 --trace /dev/full
	shows_json '"type":"event","seq":3,"index":7,"value":1*"seq":4,"index":7,"value":0' \
		events --count 2 --timeout 60
	prints '' events --timeout 0
	refuses 5 "give --ring to 'neuron-tpb claim'" events --ring 128
	refuses 6 'only 0 of 1 records' events --count 1 --timeout 0.01
}

a_batch_is_all_or_nothing()
{
	printf '\357\273\277SET 11 5\r\n\r\n#\r\nsem inc 0xB \r\nget 11\r\nevent get 7' >batch.txt
	prints "sem 11 6
event 7 0" sem batch batch.txt
	printf 'set 11 9\n\ninc 256\n' >batch.txt
	refuses 2 "batch.txt:3: index '256' is too large" sem batch batch.txt
	prints 6 sem get 11
}

memory_goes_in_and_out()
{
	prints hbm:0 hbm alloc 16MiB
	shows_json '"name":"hbm:0"*"size":16777216' hbm list
	head -c 70000 /dev/urandom >data
	tpb mem write hbm:0+1M --input data
	tpb mem read hbm:0+0x100000 70000 --output copy
	cmp data copy || exit
	tpb mem write sbuf+0x100 1 0xfeedf00d
	prints '000000fc: 00000000 00000001 feedf00d' mem read SBUF+252 12
	tpb mem write q7:7+8 42
	shows_json '{"words":\[0,42\]}' mem read q7:7+4 8
	refuses 2 'do not fit: 4 are left' mem write hbm:0+0xfffffc 1 2
	refuses 2 'past the end' mem read sbuf+32M
	refuses 2 'no buffer hbm:1' mem read hbm:1
}

buffers_are_freed_and_their_names_not_used_again()
{
	first=$(tpb hbm alloc --align 4K 1001)
	second=$(tpb hbm alloc 100k --align=1)
	shows "$first *4K*$second *100K" hbm list
	refuses 2 'no buffer hbm:999' hbm free "$first" hbm:999
	tpb hbm free "$first" "$first"
	same "hbm:0 $second" "$(tpb hbm list --json | jq -r '[.buffers[].name] | join(" ")')"
	refuses 2 "no buffer $first" hbm free "$first"
	refuses 2 "no buffer $first" mem read "$first" 4
	refuses 2 'is not a buffer' hbm free sbuf
	refuses 2 'power of two' hbm alloc --align 3K 1
	refuses 2 'add --align' hbm alloc 5G
	refuses 2 'not a dma-buf' hbm import 0
	tpb hbm free "$second"
}

nothing_is_written_between_partitions_of_sbuf()
{
	case $arch in
	sunda) last=sbuf+0x6fffc ;;
	cayman) last=sbuf+0x77ffc ;;
	mariana) tpb mem write sbuf+0x7fffc 1 2 && return ;;
	esac
	tpb mem write "$last" 7
	refuses 2 'in each 256K of SBUF; write one partition' mem write "$last" 1 2
	tpb mem read "$last" 8 --json >words 2>stderr
	same 7 "$(jq '.words[0]' words)"
	grep 'warning: .* in each 256K of SBUF' stderr
}

windows_are_set_listed_and_cleared()
{
	tpb window set pool 8 --at 0x80000000 --size 64MiB --to sbuf
	printf '1 0x05000000 16M hbm:0\r\n2 0x06000000 16m SBUF+16M\r\n' >batch.txt
	tpb window batch pool <batch.txt
	shows 'window 1   0x05000000-0x05ffffff  16M  for all   to hbm:0*to sbuf+0x1000000' \
		window list pool
	printf '1 clear\n# outside\n4 0x08000000 16M 0x100000000000\n' >batch.txt
	refuses 4 'batch.txt:3:*reach' window batch pool batch.txt
	shows_json '"index":1,"at":"0x5000000","size":16777216,"for":"all","to":"hbm:0"' \
		window list pool
	tpb window clear pool 2
	same '' "$(tpb window list pool | grep sbuf+)"
}

explain_names_the_target_or_the_wall()
{
	shows 'That is sbuf+0x104.' explain 0x80000104
	shows_json '"lands":true*"at":"hbm:0+0x10"' explain hbm:0+16
	shows 'every third miss' explain 0x0affff00
	shows_json '"movable":false' explain 0x0b000000
	shows_json '"lands":false,"wall":"mpu"' explain 0x20000
	shows_json '"wall":"user_remapper","target":"hbm"' explain hbm:0+16M --access write
	tpb fence off
	prints off fence
	shows_json '"lands":true' explain hbm:0+16M
	tpb fence ON
}

bad_firmware_is_named()
{
	refuses 3 "neuron_tpb/$arch/nosuch/pool_nx_iram.bin" up --set nosuch
	: >empty.bin
	refuses 2 'empty*empty.bin' load pe --iram "$firmware/idle/pe_nx_iram.bin" \
		--dram empty.bin
	refuses 3 './sp_nx_iram.bin is missing' up sp --from .
	refuses 5 'no firmware' release pe
}

the_q7s_are_heard_and_denied()
{
	drain
	tpb load pool --set demo
	tpb release pool
	same "$(for q7 in 0 1 2 3 4 5 6 7; do echo "sem index=$q7 value=1"; done)
deny guard=0 reads=1 writes=0 total_reads=1 total_writes=0" \
		"$(records --count 9 --timeout 60 | sort -s -t' ' -k1,1r -k2,2)"
	prints '0000001c: 51370007' mem read sbuf+28
	refuses 5 'already released' load pool --set demo
}

an_observer_sees_the_same_records()
{
	neuron-tpb events "/dev/$core" --count 1 --timeout 60 >observed &
	eventually grep -q "$core" /proc/$!/maps
	tpb sem set 12 34
	wait $! || exit
	contains '0 sem index=12 value=34' "$(cat observed)"
	same 'sem index=12 value=34' "$(records --count 1 --timeout 60)"
}

csr_shows_what_differs_from_reset()
{
	shows 'pool nx/release_run_stall  *0x00000000  [rv]*=0' csr pool --changed
	prints '' csr act nx --changed
	shows 'window 8   0x80000000-0x83ffffff  64M  for all   to sbuf' csr pool '*window/*'
	shows_json '"register":"release_run_stall","engine":"act"*"value":1,"fields":{"*":1}' \
		csr act "$core" nx/release_run_stall
	refuses 2 "'nosuch' is no engine and no register" csr nosuch
}

a_reset_keeps_the_claim()
{
	tpb reset
	shows 'pool    stalled' status pool
	same reset "$(records --count 1 --timeout 60)"
	shows hbm:0 hbm list
}

sunda_names_its_fixed_places()
{
	refuses 2 'window 9 of sunda is fixed at 0x84000000, size 64M' \
		window set pool 9 --at 0x80000000 --size 64M --to sbuf
	tpb window set pool 7 --to hbm:0
	shows 'window 7   0x0b000000-0x0bffffff  16M  for all   to hbm:0' window list pool
}

sunda_lacks_cams_and_breakpoints()
{
	refuses 7 sunda cam load pool
	refuses 7 sunda break sp sbuf
	refuses 7 sunda lr get sp 1
}

sunda_runs_a_program_where_its_firmware_chooses()
{
	tpb mem write sbuf+0x20000 0x10a6
	tpb up --set idle
	tpb start sp
	shows 'sp stopped' wait sp --timeout 60
	contains 'notify engine=sp' "$(records --count 2 --timeout 60)"
}

windows_are_free_and_private()
{
	tpb window set pool 39 --at 1G --size 1M --to hbm:0+3M --for Q7:3
	shows '0x40000000-0x400fffff   1M  for q7:3  to hbm:0+0x300000' window list pool
	refuses 2 'overlaps window 39' window set pool 0 --at 1G --size 16M --to sbuf
	refuses 2 'needs its address and size' window set pool 0 --to sbuf
	tpb window clear pool all
	prints '' window list
}

csr_knows_every_field()
{
	[ "$arch" = cayman ] && fields=84 || fields=88
	same "$fields" "$(tpb csr --fields | wc -l)"
	# The register's name without its index, with each field's name
	same "$fields" "$(tpb csr dve | awk '{ sub(/\[.*/, "", $2)
		for (i = 3; i <= NF; i++) if (sub(/=.*/, "", $i)) seen[$2, $i] }
		END { for (field in seen) count++; print count }')"
}

registers_are_written_and_decoded()
{
	tpb lr set dve 38 0x1234
	prints 4660 lr get dve 38
	tpb tensor dve 31 --step 1,2,3,4 --count 5,6,7,8
	tpb config dve --cam-search 4,5,6,7 --nx-interrupts 9
	shows 'en=9*byte_3=7*dim_1\[31\]*step_size_z=3 step_size_w=4*num_elem_x=5' csr dve --changed
}

atomics_are_read_only_on_request()
{
	if [ "$arch" = cayman ]; then
		refuses 7 cayman atomic read pool rdwr 5
		return
	fi
	tpb atomic write pool rdwr 5 77
	prints 77 atomic read pool RDWR 5
	shows 'atomic_rdwr\[0..63\]*not read' csr pool atomic_rdwr
}

a_script_debugs_a_program()
{
	same "sp stopped at sbuf+0x1080
2
sp stopped at sbuf+0x10c0
3
addr0   after sbuf+0x1040
4" "$(sh cli/debug-session.sh)"
	same 4 "$(tpb status | grep -cE '^(pe|act|pool|dve) +idle .* nx_iram nx_dram.* cam table')"
}

counters_pause_and_halt_stop_a_program()
{
	prints 'pe stopped at sbuf+0x1040' pause pe --from sbuf+0x1000 --timeout 60
	contains 'warning: 0x1000 is outside' "$(tpb break pool 0x1000 2>&1)"
	tpb break act --opcode 0xa0 --count 3
	tpb break act --opcode 0x11
	refuses 5 'both armed' break act --opcode 0x12
	shows_json '"count0":{"opcode":160,"mask":255,"count":3},"count1"' break list act
	tpb start act sbuf+0x1000
	shows_json '"state":"stopped"*"at":"sbuf+0x10c0"' wait act --timeout 60
	tpb mem write sbuf+0x2000 0x10f2
	tpb start dve sbuf+0x2000
	refuses 6 'still running' wait dve --timeout 0
	prints 'dve halted at sbuf+0x2000' halt dve
}

a_trace_has_tracks_slices_and_counters()
{
	drain
	tpb mem write sbuf+0x3000 0x310a0 0 0 0 0 0 0 0 0x1e130000
	tpb start sp sbuf+0x3000
	tpb events --count 4 --timeout 60 --trace trace.json
	contains '"tid":6,"name":"thread_name","args":{"name":"sp"}*"ph":"B","pid":1,"tid":6,' \
		"$(cat trace.json)"
	contains '"ph":"C"*"name":"sem 30","args":{"value":1}*"ph":"E",*"tid":6,*"ended":true' \
		"$(cat trace.json)"
	cat trace.json >>answers.json
}

# Three instructions report only a start, only an end and only a start; then the program stops.
a_slice_ends_though_its_instruction_does_not_say_so()
{
	tpb mem write sbuf+0x3000 0x110a4
	tpb mem write sbuf+0x3040 0x210a4
	tpb mem write sbuf+0x3080 0x110a4
	tpb start sp sbuf+0x3000
	tpb events --count 4 --timeout 60 --trace trace.json
	same 'B 192 E false i 193 B 194 E false i stopped' "$(sed -En \
		's/.*"ph":"([BEi])".*"(index|ended|state)":"?([a-z0-9]+).*/\1 \3/p' trace.json | xargs)"
	cat trace.json >>answers.json
}

: >records
run_tests "$arch: " semaphores_and_events_take_each_operation \
	events_goes_on_after_the_last_record_printed a_batch_is_all_or_nothing \
	memory_goes_in_and_out nothing_is_written_between_partitions_of_sbuf \
	windows_are_set_listed_and_cleared \
	explain_names_the_target_or_the_wall bad_firmware_is_named \
	buffers_are_freed_and_their_names_not_used_again
if [ "$arch" = sunda ]; then
	run_tests '' sunda_names_its_fixed_places sunda_lacks_cams_and_breakpoints
fi
run_tests "$arch: " the_q7s_are_heard_and_denied an_observer_sees_the_same_records \
	csr_shows_what_differs_from_reset
if [ "$arch" = sunda ]; then
	run_tests 'sunda: ' a_reset_keeps_the_claim
	run_tests '' sunda_runs_a_program_where_its_firmware_chooses
else
	run_tests "$arch: " a_reset_keeps_the_claim windows_are_free_and_private \
		csr_knows_every_field registers_are_written_and_decoded \
		atomics_are_read_only_on_request a_script_debugs_a_program \
		counters_pause_and_halt_stop_a_program a_trace_has_tracks_slices_and_counters \
		a_slice_ends_though_its_instruction_does_not_say_so
fi
tap_done
