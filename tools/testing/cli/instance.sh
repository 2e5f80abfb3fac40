#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# What the first user of an instance runs: doctor and extract. The guest is that of guest.sh.
# shellcheck disable=SC2317,SC2329,SC2016 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

# examine ARGUMENT...: leaves doctor's report in $output, and its stages in $stages as words like
# NAME=NX/Q7, without those that both passed.
examine()
{
	shows '"probe"' doctor "$@" --json
	stages=$(echo "$output" | jq -r '[.probe.stages[] | "\(.name)=\(.nx.verdict)/\(.q7.verdict)" |
		select(endswith("=passed/passed") | not)] | join(" ")') || exit
}

count()
{
	echo "$output" | grep -o "$1" | wc -l
}

doctor_confirms_what_the_model_has()
{
	for core in tpb0c1 tpb1c6 tpb2c7; do
		shows '"obstacle":null' doctor $core --json
		# Sunda has no tables for its DMA engine to write.
		[ $core = tpb0c1 ] && confirmed=22 || confirmed=23
		same "$core: $confirmed 0 24" \
			"$core: $(count '"confirmed"') $(count '"refuted"') $(count '"passed"')"
	done
}

doctor_refutes_what_is_absent()
{
	shows 'fence_reason*Refuted:*leaf*no MSI-X*Confirmed:*wrap_around' doctor tpb3c0
	contains 'dma_reason*cannot access the CAMs*Refuted:*dma_tables*Confirmed:*dma_iram' "$output"
	contains 'Could not tell:*threshold*q7_guard*deny_trigger*Probe' "$output"
	contains 'semaphore  passed       passed*fence      not_run      not_run*ill        passed' \
		"$output"
}

# probe_faults.h spoils the probes of this test and the next.
the_probe_names_what_goes_wrong_and_goes_on()
{
	examine tpb0c1 --probe inputs/broken --timeout 3
	same 'mul16=faulted/passed nsa=passed/faulted abs=failed/passed sbuf=passed/hung' "$stages"
	contains 'cause 0x314*on Q7 5"*got 0x0 and 0x0, not 0x1234fedc*"on Q7 3"' "$output"
}

each_stage_of_the_probe_can_fail()
{
	examine tpb0c1 --probe inputs/dead --timeout 3
	same 'start=hung/passed 11' "${stages%% *} $(echo "$stages" | grep -o =not_reached/failed | wc -l)"
	contains '"q7_guard","verdict":"refuted"' "$output"
}

be_a_member()
{
	shows 'Confirmed:*Probe*not run: it loads code, which needs root' doctor tpb0c1
}

doctor_says_why_the_probe_did_not_run()
{
	echo 'member:x:1235:1235::/:/bin/sh' >>/etc/passwd
	chmod 755 . && chown member /dev/tpb0c1 && su member -c "sh $0 be_a_member" || exit
	shows '"obstacle":"--no-probe*"nx":{"verdict":"not_run"' doctor tpb0c1 --no-probe --json
	cp /usr/bin/neuron-tpb . || exit
	contains 'not run: it is not installed' "$(./neuron-tpb doctor tpb0c1)"
	refuses 3 'absent/probe-nx.elf' doctor tpb0c1 --probe absent
}

# The third word of each blob is its core's number in the library, its region and its flavour.
bring_up_what_was_extracted()
{
	tpb up --set aws
	shows "$1" mem read q7:7+8 4
	shows '"engine":"pe","state":"idle"*"engine":"sp","state":"idle"' status --json
}

an_extracted_set_comes_up_on_each_generation()
{
	same 52 "$(tpb extract inputs/libnrtucode_extisa.so --set aws --revision b | wc -l)"
	tpb claim tpb0c0 -- sh "$0" bring_up_what_was_extracted 00060101
	tpb claim tpb1c0 -- sh "$0" bring_up_what_was_extracted 000d0101
	tpb claim tpb2c0 -- sh "$0" bring_up_what_was_extracted 001d0101
}

# A test runs part of itself in another setting.
[ $# = 0 ] || { "$@"; exit; }

run_tests '' doctor_confirms_what_the_model_has doctor_refutes_what_is_absent \
	the_probe_names_what_goes_wrong_and_goes_on each_stage_of_the_probe_can_fail \
	doctor_says_why_the_probe_did_not_run an_extracted_set_comes_up_on_each_generation
tap_done
