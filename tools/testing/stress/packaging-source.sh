#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Installing from a clone, with make and with DKMS, in a chroot with no udev, network or device.
# needs: mmdebstrap uidmap
# shellcheck disable=SC2016

. tools/testing/packaging/root.sh

# installs PATTERN
installs()
{
	follow_in_clone "$1" && module_is_installed && in_root 'getent group neuron_tpb' &&
		examples_build clone/tools/examples && kernel_compiles
}

# The group stays, and would hide that the next way of installing makes none.
uninstalls()
{
	pretend_a_chip_persists && follow_in_clone 'make uninstall' && nothing_is_left &&
		in_root 'groupdel neuron_tpb'
}

# make_in_root ARGUMENTS
make_in_root()
{
	in_root "as member make -C clone $*"
}

refuses_without_headers()
{
	in_root 'make -C clone install KDIR=/absent' 2>&1 | grep 'no kernel headers'
	((PIPESTATUS[0] && !PIPESTATUS[1])) && nothing_is_left
}

stages()
{
	make_in_root install "DESTDIR='../a stage'" PREFIX=/usr && nothing_is_left && in_root '
		cd "a stage"
		ls "lib/modules/$release/updates/neuron_tpb.ko" usr/bin/neuron-tpb \
			usr/lib/udev/rules.d/60-neuron-tpb.rules
		grep -x prefix=/usr usr/lib/pkgconfig/neuron-tpb.pc
		! getent group neuron_tpb'
}

sysusers_makes_the_group()
{
	in_root 'mkdir -p image/etc image/usr/lib; cp -r "a stage/usr/lib/sysusers.d" image/usr/lib
		systemd-sysusers --root=/mnt/image; grep ^neuron_tpb: image/etc/group'
}

unstages()
{
	make_in_root uninstall "DESTDIR='/mnt/a stage'" PREFIX=/usr &&
		! find "$scratch/a stage" ! -type d | grep .
}

new_system source
add_kernel_headers

tap_check "the source can be cloned" clone
tap_check "DKMS and make install-tools install a clone" installs install-tools
tap_check "removing those leaves nothing" uninstalls
tap_check "without headers, make install says so and writes nothing" refuses_without_headers
tap_check "a user's make install writes only below a relative DESTDIR" stages
tap_check "the sysusers file makes the group in an image" sysusers_makes_the_group
tap_check "make uninstall empties DESTDIR" unstages
tap_check "make install installs the module, the group and the library" installs 'make install'
tap_check "make uninstall leaves nothing" uninstalls
tap_check "the page has no more for these ways" in_root page_is_finished
tap_done
