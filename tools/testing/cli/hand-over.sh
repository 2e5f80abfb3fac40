#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# bind and unbind beside the stand-in for AWS's driver, in a guest whose four chips are all ours.
# Each test starts where the last one ended.
# shellcheck disable=SC2317,SC2329 source-path=SCRIPTDIR
# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=checks.sh
. ./cli/checks.sh

first=0000:01:00.0 second=0000:02:00.0 third=0000:03:00.0
modules=/lib/modules/$(uname -r)
parameters=/sys/module/neuron/parameters
loading=/etc/modprobe.d/neuron-tpb-bind.conf

# drivers_are LETTERS: for each chip, t for ours, a for AWS's or - for none. A capital, or + for
# none, says that the chip has a driver_override.
drivers_are()
{
	found=''
	for chip in /sys/bus/pci/devices/0000:0[1-4]:00.0; do
		letters=-+
		[ ! -e "/sys/bus/pci/drivers/neuron_tpb/${chip##*/}" ] || letters=tT
		[ ! -e "/sys/bus/pci/drivers/neuron-driver/${chip##*/}" ] || letters=aA
		read -r override <"$chip/driver_override"
		[ "$override" = '(null)' ] && found=$found${letters%?} || found=$found${letters#?}
	done
	same "$1" "$found"
}

persistent_files()
{
	find /etc -name '*neuron-tpb-bind*' | sort | xargs
}

# tells PATTERN ARGUMENT...: succeeds, and says this on standard error.
tells()
{
	expected=$1
	shift
	tpb "$@" >stdout 2>stderr
	contains "$expected" "$(cat stderr)"
}

unbind_says_when_there_is_nobody_to_give_a_chip_to()
{
	eventually sh -c '! grep -qv none /sys/class/neuron_tpb/*/owner_uid'
	tells "AWS's driver is not loaded" unbind TPB0
	same "$first: no driver" "$(cat stdout)"
	shows "$first  sunda    no driver has it" list
	drivers_are -ttt
}

bind_loads_the_module_for_the_named_chip_alone()
{
	rmmod neuron_tpb || exit
	refuses 3 'neuron_tpb is not loaded' cdi
	refuses 3 'no such core; load neuron_tpb' info tpb1c0
	prints "$first: neuron_tpb" bind $first
	drivers_are T---
	tpb unbind all
	drivers_are ----
}

a_chip_of_the_other_driver_is_pointed_out()
{
	rmmod neuron_tpb && insmod neuron.ko dup_helper_enable=7 || exit
	shows "$first  sunda    AWS's driver has it" list
	shows "\"pci\":\"$first\",\"arch\":\"sunda\",\"driver\":\"neuron-driver\"" list --json
	refuses 3 "AWS's driver has it; 'neuron-tpb bind $first'" claim tpb0c0 -- true
	refuses 3 "AWS's driver has it; 'neuron-tpb bind $first'" doctor
}

bind_does_not_unload_what_it_could_not_load_again()
{
	refuses 3 'modprobe cannot find it' bind $first
	drivers_are aaaa
	cp neuron.ko "$modules" && echo neuron.ko: >>"$modules/modules.dep"
}

bind_changes_nothing_while_any_chip_of_the_other_driver_is_in_use()
{
	exec 7</dev/neuron2
	refuses 5 'has a node of AWS*in use' bind 01:00.0 --persist
	drivers_are aaaa
	same '' "$(persistent_files)"
	[ ! -e /sys/module/neuron_tpb ] || fail "it loaded the module"
}

bind_takes_one_chip_of_several_and_tells_the_cost()
{
	tells 'resets its 3 other chips*span chips' bind 01:00.0
	same "$first: neuron_tpb" "$(cat stdout)"
	drivers_are Taaa
	same 7 "$(cat $parameters/dup_helper_enable)"
	prints 0 claim tpb0c1 -- neuron-tpb sem get 0
	shows '"aws_driver":"0-standin"' doctor --no-probe --json
}

a_chip_that_is_in_place_costs_no_reload()
{
	exec 7</dev/neuron2
	prints "$first: neuron_tpb" bind tpb0 $first --persist
	prints "$second: neuron-driver" unbind $second
	refuses 5 'in use' unbind $first --persist
	drivers_are Taaa
	same "$loading /etc/udev/rules.d/70-neuron-tpb-bind-$first.rules" "$(persistent_files)"
}

a_failed_unbind_is_undone()
{
	tpb bind $second
	printf %s $second >$parameters/refuse
	refuses 8 "$second should be with neuron-driver*back where it was" \
		unbind $first $second --persist
	drivers_are TTaa
	contains "chips=$first" "$(cat $loading)"
}

a_chip_that_the_other_driver_drops_is_named()
{
	printf %s 0000:04:00.0 >$parameters/refuse
	refuses 8 '0000:04:00.0 should be with neuron-driver*so did undoing it' bind $third --persist
	drivers_are TTa-
	rmmod neuron && modprobe neuron
}

a_failed_bind_is_undone()
{
	mount --bind /dev/full /sys/bus/pci/drivers/neuron_tpb/bind || exit
	trap 'umount /sys/bus/pci/drivers/neuron_tpb/bind' EXIT
	refuses 8 "cannot move $third*back where it was" bind $third --persist
	drivers_are TTaa
	same "$loading /etc/udev/rules.d/70-neuron-tpb-bind-$first.rules" "$(persistent_files)"
}

hand_overs_at_the_same_time_take_turns()
{
	neuron-tpb bind $third --persist &
	tpb unbind $second
	wait $! || exit
	drivers_are TaTa
	contains "chips=$first,$third" "$(cat $loading)"
}

a_signal_does_not_leave_the_other_driver_unloaded()
{
	mkdir impatient && PATH=$PWD/impatient:$PATH || exit
	cat >impatient/modprobe <<-'END'
		#!/bin/sh
		[ "$1" != neuron ] || kill $PPID
		exec /bin/modprobe "$@"
	END
	chmod +x impatient/modprobe
	tells 'returns to neuron_tpb at the next boot' unbind $third
	drivers_are Taaa
}

unbind_gives_chips_back_for_good()
{
	tpb unbind $third --persist
	same "options neuron_tpb chips=$first" "$(grep chips= $loading)"
	prints "$first: neuron-driver" unbind tpb0 --persist
	drivers_are aaaa
	same '' "$(persistent_files)"
}

bind_takes_all_chips()
{
	tpb bind all
	drivers_are TTTT
	! dmesg | grep 'duplicate routing id'
}

run_tests '' unbind_says_when_there_is_nobody_to_give_a_chip_to \
	bind_loads_the_module_for_the_named_chip_alone a_chip_of_the_other_driver_is_pointed_out \
	bind_does_not_unload_what_it_could_not_load_again \
	bind_changes_nothing_while_any_chip_of_the_other_driver_is_in_use \
	bind_takes_one_chip_of_several_and_tells_the_cost a_chip_that_is_in_place_costs_no_reload \
	a_failed_unbind_is_undone a_chip_that_the_other_driver_drops_is_named a_failed_bind_is_undone \
	hand_overs_at_the_same_time_take_turns a_signal_does_not_leave_the_other_driver_unloaded \
	unbind_gives_chips_back_for_good bind_takes_all_chips
tap_done
