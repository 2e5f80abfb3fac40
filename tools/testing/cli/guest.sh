#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The command in a guest whose devices are a sunda, a cayman, a mariana and a cayman that lacks
# MSI-X and the assumed blocks.
# shellcheck disable=SC2317,SC2016 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

class=/sys/class/neuron_tpb

# Leaves the claim with a child, whose PID is in $holder, after its opener has gone.
hold()
{
	holder=$(tpb claim "$1" -- sh -c 'sleep 600 >/dev/null 2>&1 & echo $!') || exit
	trap 'kill "$holder" 2>/dev/null' EXIT
}

claim_passes_on_the_status()
{
	refuses 42 '' claim 1C0 -- sh -c 'exit 42'
	prints '-x tpb1c0' claim /dev/tpb1c0 sh -c 'echo "$0" $NEURON_TPB_CORE' -x
	refuses 127 'cannot run nosuch' claim TPB1C0 -- nosuch
	refuses 3 'no such core' claim tpb1c8 -- true
	refuses 3 'no such core; "neuron-tpb list" shows those' info tpb1c9
	prints 5 claim tpb1c0 -- \
		sh -c 'exec 3<&- 4<&-; neuron-tpb sem set 1 5; neuron-tpb sem get 1'
}

claim_finds_free_cores()
{
	prints 'tpb0c0 tpb0c1: 0 7' claim any --cores 2 --arch Sunda -- sh -c 'set -- $NEURON_TPB_FDS
		NEURON_TPB_FD=$2 neuron-tpb sem set 1 7
		echo $NEURON_TPB_CORES: $(neuron-tpb sem get 1) $(NEURON_TPB_FD=$2 neuron-tpb sem get 1)'
	hold tpb0c0
	prints tpb0c1 claim any --arch sunda -- sh -c 'echo $NEURON_TPB_CORE'
	refuses 5 'no chip has that many free' claim any --cores 2 --arch sunda -- true
	refuses 3 'no chip has that many that' claim any --cores 3 --arch sunda -- true
	refuses 2 "write 'any' for 'tpb0c1'" claim tpb0c1 --cores 2 -- true
}

inspect_opens_a_shell_only_after_a_failure()
{
	echo 'neuron-tpb sem get 1' >shell-input
	prints '' claim tpb1c0 --inspect -- true <shell-input
	output=$(neuron-tpb claim tpb1c0 --inspect -- sh -c 'neuron-tpb sem set 1 9; exit 3' \
		<shell-input)
	same '3 9' "$? $output"
}

fail_in_a_script_on_standard_input()
{
	echo 'neuron-tpb sem set 1 9; exit 3' | neuron-tpb claim tpb1c0 --inspect -- sh
}

inspect_reads_the_terminal_after_a_piped_script()
{
	mkfifo typed || exit
	# script gives up at the end of its input, so the FIFO stays open.
	exec 7<>typed
	echo 'echo "seen $(neuron-tpb sem get 1)"; exit' >&7
	contains 'seen 9' "$(./script -qc "sh $0 fail_in_a_script_on_standard_input" /dev/null <&7)"
}

a_busy_core_names_its_holder()
{
	hold tpb0c0
	refuses 5 "process $holder (*) holds the claim" claim tpb0c0 -- true
	shows 'tpb0c0   0000:01:00.0  sunda    claimed*uid 0' list
	shows_json '"name":"tpb0c0","node":"/dev/tpb0c0","state":"claimed"*"owner":{"pid":' list
	shows_json '"arch":"sunda"*"windows":11' info tpb0c0
	refuses 5 "process $holder*in use" unbind tpb0
	[ -e $class/tpb0c0 ] || fail "the chip is gone"
}

a_small_ring_reports_its_loss()
{
	yes 'inc 1' | head -n 200 >batch.txt
	tpb claim tpb1c0 --ring 128 -- sh -c 'read -r before <$0 && neuron-tpb sem batch batch.txt
		until grep -qx $((before + 200)) $0; do sleep 0.1; done
		neuron-tpb events --count 97 --timeout 60 --json' \
		$class/tpb1c0/counters/records >records
	contains '"value":96,*{"type":"lost","seq":96,"count":104,"hardware":false' "$(cat records)"
	cat records >>answers.json
}

an_interrupted_trace_is_whole()
{
	neuron-tpb events tpb1c0 --trace stopped.json &
	eventually sh -c 'ls stopped.json.* >/dev/null 2>&1'
	[ ! -e stopped.json ] || fail "the unfinished trace has its name"
	kill $!
	wait $! || exit
	same ']}' "$(tail -n 1 stopped.json)"
	cat stopped.json >>answers.json
}

a_trace_under_nohup_outlasts_a_hang_up()
{
	(trap '' HUP && exec neuron-tpb events tpb1c1 --count 1 --timeout 60 --trace kept.json) &
	eventually sh -c 'ls kept.json.* >/dev/null 2>&1'
	kill -HUP $!
	tpb claim tpb1c1 -- neuron-tpb sem set 4 2
	wait $! || exit
	contains '"name":"sem 4"' "$(cat kept.json)"
}

load_in_steps()
{
	firmware=/lib/firmware/neuron_tpb/cayman/default
	echo '0xa0 0xff 7' | tpb cam build - --cam cam.bin --table table.bin || exit
	tpb load pool --q7-iram $firmware/pool_q7_iram.bin --q7-dram $firmware/pool_q7_dram.bin
	tpb load pool --set idle --only nx
	tpb cam load pool --cam cam.bin --table table.bin --hw-decode on
	tpb cam load pe
	shows 'disable_hw_decode=1*disable_hw_decode=0' csr pe pool hw_decode/control
	tpb release pool --q7 0x06 --start
	tpb sem wait 2 --timeout 60
	shows 'q7:0  stalled*q7:1  released*q7:2  released*q7:3  stalled' status pool
	tpb up act --from $firmware
	shows_json '"engine":"act","state":"idle"*"q7":\[{"stalled":true' status
}

firmware_comes_from_files_and_in_steps()
{
	tpb claim tpb1c0 -- sh "$0" load_in_steps
}

switch_fault()
{
	qmp qom-set "{\"path\":\"tpb0\",\"property\":\"$1\",\"value\":$2}" || exit
}

wait_behind_a_long_reset()
{
	trap 'switch_fault reset-hangs false' EXIT
	switch_fault reset-hangs true
	neuron-tpb reset 2>progress &
	eventually grep -qs 'tpb0c0: waiting for the reset' progress
	refuses 6 'timed out*the core is being reset' sem wait 0 --timeout 0.1
	switch_fault reset-hangs false
	wait $!
}

a_long_reset_shows_progress()
{
	neuron-tpb claim tpb0c0 -- sh "$0" wait_behind_a_long_reset
}

a_silent_chip_is_not_called_missing()
{
	trap 'switch_fault all-ones false' EXIT
	switch_fault all-ones true
	refuses 8 'tpb0c0: its chip does not answer' claim tpb0c0 -- true
}

see_two_nodes()
{
	mkdir nodes && cp -a /dev/tpb1c0 /dev/tpb1c5 /dev/null nodes || exit
	mount --bind nodes /dev || exit
	same 'CORE tpb1c0 tpb1c5' "$(tpb list | grep -v 'no node' | cut -d' ' -f1 | xargs)"
	mount -t tmpfs none /sys || exit
	same 'CORE tpb1c0 tpb1c5' "$(tpb list | cut -d' ' -f1 | xargs)"
	shows 'tpb1c5   0000:02:00.0  cayman' list
	prints 0 claim tpb1c0 -- neuron-tpb sem get 1
	shows 'run_stall=1' csr tpb1c5 sp nx/release_run_stall
	shows '"name":"tpb1",*\[{"path":"/dev/tpb1c0"},{"path":"/dev/tpb1c5"}\]*"all"' cdi
	refuses 3 'no such core' claim tpb1c1 -- true
}

two_nodes_and_no_sysfs_are_enough()
{
	unshare -m sh "$0" see_two_nodes
}

be_an_outsider()
{
	shows 'tpb2c7   0000:03:00.0  mariana' list
	refuses 4 'join the group neuron_tpb' claim tpb2c0 -- true
	refuses 4 'as root' unbind tpb2
}

an_outsider_can_list_but_not_claim()
{
	echo 'outsider:x:1234:1234::/:/bin/sh' >>/etc/passwd
	chmod 755 . && : >stdout && : >stderr && chmod 666 stdout stderr || exit
	su outsider -c "sh $0 be_an_outsider"
}

cdi_names_cores_devices_and_all()
{
	tpb cdi --output cdi.json
	same '[31,26]' "$(jq -c '.devices | [length, (last.containerEdits[] | length)]' cdi.json)"
}

every_answer_was_valid_json()
{
	[ "$(jq -s length answers.json)" -gt 100 ]
}

# A test runs part of itself in another setting.
[ $# = 0 ] || { "$1"; exit; }

failed=0
for core in tpb0c0 tpb1c0 tpb2c0; do
	neuron-tpb claim $core -- sh cli/in-claim.sh || failed=1
done
run_tests '' claim_passes_on_the_status claim_finds_free_cores \
	inspect_opens_a_shell_only_after_a_failure inspect_reads_the_terminal_after_a_piped_script \
	a_busy_core_names_its_holder a_small_ring_reports_its_loss an_interrupted_trace_is_whole \
	a_trace_under_nohup_outlasts_a_hang_up \
	firmware_comes_from_files_and_in_steps a_long_reset_shows_progress \
	a_silent_chip_is_not_called_missing two_nodes_and_no_sysfs_are_enough \
	an_outsider_can_list_but_not_claim cdi_names_cores_devices_and_all \
	every_answer_was_valid_json
tap_done || failed=1
sh cli/instance.sh || failed=1
sh cli/hand-over.sh && exit $failed
