#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# top and gres, in a guest whose devices are a sunda, a cayman and a mariana.
# shellcheck disable=SC2317,SC2329,SC2016 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./checks.sh

class=/sys/class/neuron_tpb

# model DEVICE PROPERTY [VALUE]
model()
{
	command=get value=
	[ $# = 2 ] || command=set value=",\"value\":$3"
	qmp "qom-$command" "{\"path\":\"$1\",\"property\":\"$2\"$value}" || exit
}

# answers JSON FILTER ARGUMENT...
answers()
{
	expected=$1 filter=$2
	shift 2
	same "$expected" "$(tpb top --json --interval 10ms "$@" | jq -c "$filter")"
}

as_outsider()
{
	su outsider -c "sh $0 $1"
}

# Holds a claim with 300 events, a deny, 32 MiB and two copies, under a name that is meant to do harm.
own()
{
	tpb hbm alloc 32M >/dev/null
	head -c 3000001 /dev/zero >tensor
	tpb mem write hbm:0+1 --input tensor
	tpb mem read hbm:0 1001 --output /dev/null
	yes 'inc 100' | head -n 300 | tpb sem batch -
	tpb up pool
	tpb events --count 309 --timeout 120 >/dev/null
	printf 'a"b\\n\033[J\377}\nc' >/proc/$$/comm
	echo $$ >owner
	while [ ! -e go ]; do sleep 0.2; done
	while :; do tpb sem inc 100; done
}

health_shows_for_each_generation()
{
	answers '[["sunda",[43.21],3,null],["cayman",[0,100],5,"pending"],["mariana",[null,0],5,"failed"]]' \
		'[.devices[] | [.arch, .power_percent, (.ecc | length), .hbm_repair]]'
	answers '{"corrected":5,"uncorrected":2}' '.devices[0].ecc.hbm3' tpb1
	shows 'tpb0     0000:01:00.0  sunda    43%  * 1  * 0  -
tpb1     0000:02:00.0  cayman   0% 100%  * 5  * 2  pending
tpb2     0000:03:00.0  mariana  [?] 0%  * 3+[?]  * [?]  failed' top --interval 10ms
}

a_claim_shows_with_its_owner_and_its_work()
{
	read -r pid <owner
	records=$(cat $class/tpb1c5/counters/records)
	answers "[\"claimed\",$pid,0,\"a\\\"b\\\\n?[J?}\",true,33554432,3001002,$records,1,0]" \
		'.devices[].cores[] | [.state, .owner[], .exact, .hbm_used, .bytes_copied, .events,
			.denies, .per_second.events]' tpb1c5
	shows "tpb1c5   claimed     32.0M  12.0G   2.9M  * uid 0, $pid (a\"b\\\\n[?]\\[J[?]})" \
		top --once --interval 10ms /dev/tpb1c5
}

see_little()
{
	answers '[0,false,33554432,2097152,256,1,null]' \
		'.devices[].cores[] | [.owner.uid, .exact, .hbm_used, .bytes_copied, .events,
			.denies, .per_second.events]' 1C5
	shows 'sunda    43%*tpb1c5~  claimed*tpb1c6   *~ Another' top --interval 10ms
	shows 'power_ratio{chip="tpb0",die="0"} 0.43
' top --prometheus
}

an_outsider_gets_rounded_figures_and_touches_no_core()
{
	before="$(model tpb0 mmio-writes) $(model tpb0 tpb1-accesses)"
	as_outsider see_little || exit
	same "$before" "$(model tpb0 mmio-writes) $(model tpb0 tpb1-accesses)"
}

# The host gives these lines to Prometheus's parser.
prometheus_text_goes_to_a_file()
{
	prints '' top --prometheus --output metrics
	contains 'neuron_tpb_denies_total{chip="tpb1",core="tpb1c5"} 1' "$(cat metrics)"
}

# Three samples are at least two intervals apart, and at most as long as the command took.
a_rate_is_the_rise_of_its_count_in_a_second()
{
	touch go
	eventually sh -c "[ \$(cat $class/tpb1c5/counters/records) -gt 320 ]"
	start=$(cut -d' ' -f1 /proc/uptime)
	tpb top --json --count 2 --interval 0.5 tpb1c5 >reports
	same true "$(jq -s "[.[].devices[].cores[]] | (.[1].events - .[0].events) as \$rise |
		.[1].per_second.events | . * 0.5 <= \$rise + 0.01 and
			. * ($(cut -d' ' -f1 /proc/uptime) - $start - 0.4) >= \$rise" reports)"
	same true "$(jq -s 'any(.[].devices[].cores[]; .per_second.events > 0)' reports)"
}

# In a claim of tpb2c0. At this rate the copy would take half a minute.
watch_a_slow_copy()
{
	tpb hbm alloc 32M >/dev/null
	model tpb2 dma-mb-per-s 1
	doorbells=$(model tpb2 dma-doorbells)
	tpb mem read hbm:0 32M --output /dev/null &
	eventually rung_since "$doorbells"
	meanwhile=$(bytes_copied)
	model tpb2 dma-mb-per-s 0
	wait $! || exit
	[ "$meanwhile" -lt $((32 << 20)) ] || fail "top has waited for the copy"
	same $((32 << 20)) "$(bytes_copied)"
}

rung_since()
{
	[ "$(model tpb2 dma-doorbells)" != "$1" ]
}

bytes_copied()
{
	tpb top --prometheus tpb2c0 | sed -n 's/^neuron_tpb_copied_bytes_total.* //p'
}

top_does_not_wait_for_a_copy()
{
	tpb claim tpb2c0 -- sh "$0" watch_a_slow_copy
}

the_manuals_commands_work()
{
	sed -n '/^Slurm/q; s/^    \(neuron-tpb\|cat\|grep\) /\1 /p' watching.rst >page.sh
	same 6 "$(wc -l <page.sh)"
	sed 's/ top/& --interval 10ms/' page.sh | sh -e && [ -s neuron_tpb.prom ]
}

last_report_has()
{
	[ "$(tail -n 1 reports | grep -o '"name":"tpb0c' | wc -l)" = "$1" ]
}

chips_may_come_and_go()
{
	tpb claim tpb0c0 -- sh -c 'neuron-tpb sem inc 1 && neuron-tpb events --count 1' >/dev/null
	neuron-tpb top --json --count 0 --interval 50ms tpb0 >reports &
	trap 'kill $!' EXIT
	eventually last_report_has 2
	echo 0000:01:00.0 >/sys/bus/pci/drivers/neuron_tpb/unbind
	eventually last_report_has 0
	echo 0000:01:00.0 >/sys/bus/pci/drivers/neuron_tpb/bind
	eventually last_report_has 2

	# Here top misses the gap, and sees a count fall.
	tpb claim tpb0c0 -- sh -c 'neuron-tpb sem inc 1 && neuron-tpb events --count 1' >/dev/null
	eventually sh -c 'tail -n 1 reports | grep -q "\"events\":[1-9]"'
	kill -STOP $!
	echo 0000:01:00.0 | tee /sys/bus/pci/drivers/neuron_tpb/unbind >/dev/null
	echo 0000:01:00.0 >/sys/bus/pci/drivers/neuron_tpb/bind
	kill -CONT $!
	eventually sh -c '! tail -n 1 reports | grep -q "\"events\":[1-9]"'
	same true "$(sed '$d' reports | jq -s 'all(.[].devices[].cores[]; .per_second.events < 1e6)')"
}

be_live()
{
	stty rows 10 cols 60
	modes=$(stty -g)
	TERM=vt100 neuron-tpb top --interval 100 && [ "$(stty -g)" = "$modes" ] && echo restored
}

a_terminal_gets_pages_until_q()
{
	mkfifo keys && exec 7<>keys || exit
	./script -qc "sh $0 be_live" /dev/null <&7 >screen &
	eventually grep -qs 'Page 1 of 3' screen
	! grep -q tpb1c5 screen || fail "the first page is too long"
	printf ' ' >&7
	eventually grep -q 'Page 2 of 3' screen
	printf q >&7
	wait $!
	contains 'tpb1c5 *restored' "$(cat screen)"
	! grep -q OWNER screen || fail "a line is wider than the terminal"
}

bad_requests_are_refused()
{
	refuses 2 "'pool' is not a core or a chip" top pool
	refuses 3 '/sys shows no tpb1c8' top tpb0 tpb1c8
	refuses 3 '/sys shows no tpb10' top tpb10
	refuses 2 '10ms or more' top --interval 0
	refuses 2 'not both' top --json --prometheus
	refuses 2 'not both' top --count 2 --prometheus
	refuses 2 'needs a --count above 0' top --count 0 --output never
	[ ! -e never ]
}

without_sysfs()
{
	mount -t tmpfs none /sys || exit
	same '{"devices":[]}' "$(tpb top --json --interval 10ms 2>stderr)"
	contains 'let this container see /sys' "$(cat stderr)"
	refuses 3 'run this on the host' gres --output never
	[ ! -e never ]
}

a_container_without_sysfs_is_told_so()
{
	unshare -m sh "$0" without_sysfs
}

gres_lists_cores_or_chips()
{
	shows 'Gres=gpu:sunda:2,gpu:cayman:8,gpu:mariana:8
Name=gpu Type=sunda File=/dev/tpb0c\[0,1\] Flags=no_gpu_env
Name=gpu Type=cayman File=/dev/tpb1c\[0,1,2,3,4,5,6,7\]' gres
	shows 'Gres=npu:sunda_chip:1,*Name=npu Type=sunda_chip MultipleFiles=/dev/tpb0c\[0,1\]
' gres --chips --name npu
	refuses 2 'must be a word' gres --name 'a File=b'
}

# A test runs part of itself in another setting.
[ $# = 0 ] || { "$1"; exit; }

echo 'outsider:x:1234:1234::/:/bin/sh' >>/etc/passwd
chmod 755 .
{
	model tpb0 power-die0 4321 && model tpb0 ecc-sram $((0x10000))
	model tpb1 power-die1 10000 && model tpb1 ecc-hbm3 $((0x50002)) && model tpb1 hbm-repair 1
	model tpb2 power-die0 10001 && model tpb2 hbm-repair 2
	model tpb2 ecc-sram $((0xdeadbeef)) && model tpb2 ecc-hbm0 $((0x30000))
} >/dev/null
run_tests '' health_shows_for_each_generation bad_requests_are_refused \
	a_container_without_sysfs_is_told_so gres_lists_cores_or_chips a_terminal_gets_pages_until_q

neuron-tpb claim tpb1c5 -- sh "$0" own &
eventually test -s owner
run_tests '' a_claim_shows_with_its_owner_and_its_work \
	an_outsider_gets_rounded_figures_and_touches_no_core prometheus_text_goes_to_a_file \
	a_rate_is_the_rise_of_its_count_in_a_second
kill $!
run_tests '' top_does_not_wait_for_a_copy the_manuals_commands_work chips_may_come_and_go
sed 's/^/# metrics: /' metrics
tap_done
