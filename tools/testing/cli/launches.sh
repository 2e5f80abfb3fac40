#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# launch, in the guest of guest.sh. The module is built from ../firmware/kernels/module.c.
# shellcheck disable=SC2317 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

module=/usr/share/kernels/module.elf

the_module_stays_loaded_and_leaves_no_buffer()
{
	tpb hbm alloc 16M
	before=$(tpb hbm list)
	prints 'q7:2: call 1, rank 0 of 1' launch --q7 4 $module count
	tpb launch $module mix hbm:0+8 0x10
	tpb launch $module mix hbm:0+8 1K
	shows '"words":\[1520\]' mem read hbm:0+8 4 --json
	prints 'q7:2: call 2, rank 0 of 1' launch $module count --q7 4
	same "$before" "$(tpb hbm list)"
}

arguments_are_converted_or_refused()
{
	prints 'q7:0: 1 -128 2 -3 4 -5 6 -9223372036854775808 18446744073709551615 -0.5 1e+100 4096 7 x 8 9' \
		launch --q7 1 $module types 1 -128 +2 -3 4 -0x5 6 -9223372036854775808 \
		0xffffffffffffffff -.5 1e100 hbm:0+0xfff000 7 120 8 9
	refuses 3 'no kernel "mox"; it has count, divide' launch $module mox
	refuses 2 'mix(struct ntpb_buffer word, uint32_t value) takes 2' launch $module mix hbm:0
	refuses 2 'argument 2 of mix*cannot hold -1' launch $module mix hbm:0 -1
	refuses 2 'hbm:999, which was freed or never allocated' launch $module mix hbm:999 1
	refuses 2 "'sbuf' is neither a number nor a buffer" launch $module mix sbuf 1
	refuses 2 'has main() and no NTPB_KERNEL' launch kernel.elf main
	refuses 2 'is a module and has no main()' run $module
}

a_fault_or_a_hang_is_named_and_the_next_launch_works()
{
	refuses 1 'q7:3 faulted in divide at *module.c:*by zero*kernel divide (launch 1) faulted on q7:3' \
		launch $module divide 3
	refuses 6 'kernel gate (launch 1) did not end in time; running on q7:1' \
		launch --q7 2 --timeout 2 $module gate 9
	tpb launch --set module mix hbm:0+8 1
	shows '"words":\[47121\]' mem read hbm:0+8 4 --json
}

as_a_user()
{
	prints 'q7:0: call 1, rank 0 of 1' launch --set module --q7 1 count
	prints 'q7:0: call 2, rank 0 of 1' launch --set module --q7 1 count
	tpb reset
	refuses 4 'have root make a set' launch $module count
}

a_set_needs_no_privilege()
{
	echo 'owner:x:1236:1236::/:/bin/sh' >>/etc/passwd
	chmod 755 . && chmod 666 stdout stderr /dev/tpb2c4 || exit
	su owner -c "neuron-tpb claim tpb2c4 -- sh $0 as_a_user" && chmod 660 /dev/tpb2c4
}

as_a_user_without_a_fence()
{
	refuses 4 'no fence to confine a module' launch --set module count
}

without_a_fence_a_set_needs_privilege()
{
	chmod 666 /dev/tpb3c4 || exit
	su owner -c "neuron-tpb claim tpb3c4 -- sh $0 as_a_user_without_a_fence" || exit
	chmod 660 /dev/tpb3c4
	prints 'q7:0: call 1, rank 0 of 1' claim tpb3c4 -- neuron-tpb launch --set module --q7 1 count
}

a_free_core_lists_the_kernels_and_loses_no_output()
{
	shows 'count()?divide(int by)' launch $module
	same 1208 "$(tpb launch $module lines 150 | wc -l)"
}

a_launch_ends_without_msi_x()
{
	prints 'q7:7: call 1, rank 0 of 1' claim tpb3c2 -- neuron-tpb launch --q7 0x80 $module count
}

in_a_claim()
{
	run_tests "$NEURON_TPB_CORE: " the_module_stays_loaded_and_leaves_no_buffer \
		arguments_are_converted_or_refused \
		a_fault_or_a_hang_is_named_and_the_next_launch_works
	tap_done
}

[ $# = 0 ] || { "$1"; exit; }

neuron-tpb install $module --set module >/dev/null || exit
failed=0
for core in tpb0c0 tpb1c3 tpb2c5; do
	neuron-tpb claim $core -- sh "$0" in_a_claim || failed=1
done
run_tests '' a_set_needs_no_privilege without_a_fence_a_set_needs_privilege \
	a_free_core_lists_the_kernels_and_loses_no_output a_launch_ends_without_msi_x
tap_done && exit $failed
