#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Installing from a clone, with make and with DKMS, in a chroot with no udev, network or device.
# needs: ccache git mmdebstrap uidmap
# shellcheck disable=SC2016

. tools/testing/packaging/root.sh

# The clone has the working tree's files, committed or not.
clone()
{
	rsync -rlp --exclude=/.git --exclude=/build "$TOP/" "$scratch/origin" && in_root '
		git -C origin init -q
		git -C origin add .
		git -C origin -c user.name=test -c user.email=test@localhost commit -qm test
		git clone -q file:///mnt/origin clone'
}

dkms_installs()
{
	in_root 'dkms install -k "$release" ./clone' && module_is_installed
}

dkms_removes()
{
	in_root 'dkms remove "tpb/$version" --all; rm -r "/usr/src/tpb-$version"' && nothing_is_left
}

# make_in_root ARGUMENTS
make_in_root()
{
	in_root "make -j$JOBS -C clone KDIR=/lib/modules/$release/build $*"
}

refuses_without_headers()
{
	make_in_root install KDIR=/absent 2>&1 | grep 'no kernel headers'
	((PIPESTATUS[0] && !PIPESTATUS[1])) && nothing_is_left
}

stages()
{
	make_in_root install "DESTDIR='/mnt/a stage'" PREFIX=/usr && nothing_is_left && in_root '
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

installs()
{
	make_in_root install && module_is_installed && in_root 'getent group neuron_tpb'
}

uninstalls()
{
	make_in_root uninstall && nothing_is_left
}

new_system
add_kernel_headers

tap_check "the source can be cloned" clone
tap_check "dkms install takes the clone" dkms_installs
tap_check "dkms remove leaves nothing" dkms_removes
tap_check "without headers, make install says so and writes nothing" refuses_without_headers
tap_check "make install writes only below DESTDIR" stages
tap_check "the sysusers file makes the group in an image" sysusers_makes_the_group
tap_check "make uninstall empties DESTDIR" unstages
tap_check "make install installs the module and makes the group" installs
tap_check "a program builds with the installed library" program_links
tap_check "make uninstall leaves nothing" uninstalls
tap_done
