#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest's own mount namespace: enters the Debian system in root.tar, and runs containers.
# shellcheck disable=SC2317,SC2329 source-path=SCRIPTDIR # run_tests calls

CORE=neuron-tpb.local/core

# shown PATTERN: the commands in the manual that start with it
shown()
{
	sed -n "s/^    \($1.*\)/\1/p" first-steps.rst
}

# The image is this guest's own programs, without the firmware.
pack_image()
{
	tar -C / -cf image.tar bin lib lib64 usr/bin usr/lib64 usr/lib/x86_64-linux-gnu
}

if [ ! -e /etc/debian_version ]; then
	set -e
	shown 'sudo .*cdi' | sed 's/^sudo //' | sh -e
	pack_image
	# shellcheck source=debian.sh
	. ./debian.sh
	enter_debian podman.sh /etc/cdi
fi

# shellcheck source=../rig/tap.sh
. ./tap.sh
# shellcheck source=../cli/checks.sh
. ./checks.sh

# The guest has no network, systemd or overlayfs. The nodes become what the udev rule makes them.
set_up()
{
	printf '%s\n' '[containers]' 'netns = "none"' '[engine]' 'cgroup_manager = "cgroupfs"' \
		'events_logger = "none"' >/etc/containers/containers.conf &&
		groupadd neuron_tpb && chgrp neuron_tpb /dev/tpb* && chmod 660 /dev/tpb* &&
		useradd --create-home --groups neuron_tpb member
}

podman()
{
	setpriv --reuid="$user" --regid="$user" --init-groups --reset-env \
		podman --storage-driver vfs --runtime "$runtime" "$@"
}

# By default it prints the nodes that it has.
the_image_is_imported()
{
	podman import --change 'CMD ["/bin/sh", "-c", "cd /dev && echo tpb*"]' image.tar image
}

with_two_cores()
{
	podman run --device $CORE=tpb0c2 --device $CORE=tpb0c5 "$@"
}

# run_on_both_cores OPTION...: on each, eight Q7s post their semaphores and one is denied.
run_on_both_cores()
{
	# shellcheck disable=SC2016
	output=$(with_two_cores --security-opt mask=/sys "$@" image sh -ec '
		test ! -e /sys/class
		cd /dev && echo tpb*
		for core in tpb*; do
			neuron-tpb claim $core -- sh -ec "
				neuron-tpb up pool
				neuron-tpb events --count 9 --timeout 120"
		done') || exit
	same 'tpb0c2 tpb0c5' "$(echo "$output" | head -n 1)"
	same 16 "$(echo "$output" | grep -c ' sem .*value=1')"
	same 2 "$(echo "$output" | grep -c ' deny ')"
}

the_line_in_the_manual_gives_one_core()
{
	same tpb0c5 "$(eval "$(shown 'podman run .*IMAGE' | sed s/IMAGE/image/)")"
}

a_device_gives_its_cores()
{
	same 'tpb1c0 tpb1c1' "$(podman run --device $CORE=tpb1 image)"
}

all_gives_every_core()
{
	same "$(cd /dev && echo tpb*)" "$(podman run --device $CORE=all image)"
}

# The spec opens the device cgroup to the named cores, not to the driver's other minors.
a_node_made_for_another_core_does_not_open()
{
	contains 'head: /dev/tpb0c3: Operation not permitted' "$(with_two_cores --cap-add mknod image \
		sh -ec "mknod /dev/tpb0c3 c $(stat -c '%Hr %Lr' /dev/tpb0c3); head /dev/tpb0c3" 2>&1)"
}

two_cores_work_without_root_capabilities_or_sysfs()
{
	run_on_both_cores --user 1000 --cap-drop all
}

two_cores_work_with_keep_groups()
{
	run_on_both_cores --group-add keep-groups
}

a_claim_is_refused_without_keep_groups()
{
	contains 'join the group' "$(with_two_cores image neuron-tpb claim tpb0c5 -- true 2>&1)"
}

set_up || exit
user=root runtime=crun
version=$(podman --version)
run_tests "$version, crun: " the_image_is_imported the_line_in_the_manual_gives_one_core \
	a_device_gives_its_cores all_gives_every_core a_node_made_for_another_core_does_not_open \
	two_cores_work_without_root_capabilities_or_sysfs

runtime=runc
run_tests "$version, runc: " two_cores_work_without_root_capabilities_or_sysfs

# Only crun can keep groups.
user=member runtime=crun
run_tests "$version, rootless: " the_image_is_imported two_cores_work_with_keep_groups \
	a_claim_is_refused_without_keep_groups
tap_done
