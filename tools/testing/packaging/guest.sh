#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Installs the Debian packages under a real udev, and follows the manual as other users.
# Compiling takes too long here, so the module is the one that DKMS built in the chroot.

enter_debian()
{
	mkdir /debian
	tar -C /debian -xf system.tar
	rm system.tar
	mkdir -p /debian/usr/lib/firmware
	for folder in dev proc sys usr/lib/firmware; do
		mount --rbind /$folder /debian/$folder
	done
	mv guest /debian/srv
	SYSTEMD_IGNORE_CHROOT=1 exec chroot /debian /usr/bin/env -C /srv/guest sh guest.sh
}

if [ ! -e /etc/debian_version ]; then
	set -e
	enter_debian
fi

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh
# shellcheck source=tools/testing/packaging/reader.sh
. ./reader.sh

PAGE=page
CAYMAN=0000:01:00.0 SUNDA=0000:02:00.0 MARIANA=0000:03:00.0

settle()
{
	udevadm settle --timeout=300
}

has_access()
{
	stat -c '%n %U:%G %a' "$1" && [ "$(stat -c '%U:%G %a' "$1")" = "$2" ]
}

# leads_to LINK NODE
leads_to()
{
	ls -l "/dev/tpb/$1" && [ "$(realpath "/dev/tpb/$1")" = "/dev/$2" ]
}

# links_lead_to CAYMAN-DEVICE SUNDA-DEVICE
links_lead_to()
{
	leads_to "by-path/pci-$CAYMAN-c5" "$1c5" && leads_to by-id/5eed000000000001-c5 "$1c5" &&
		leads_to "by-path/pci-$SUNDA-c1" "$2c1" && leads_to by-id/00000000000000b2-c1 "$2c1"
}

load_before_packages()
{
	install -D -t "/lib/modules/$(uname -r)/updates/dkms" neuron_tpb.ko* && depmod &&
		follow modprobe && settle && has_access /dev/tpb0c0 'root:root 600'
}

install_packages()
{
	dpkg -i ./*.deb && settle && has_access /dev/tpb0c0 'root:neuron_tpb 660'
}

# shows PATTERN TEXT: the page's commands up to that one succeed, and print this.
shows()
{
	follow "$1" >output || return
	cat output
	grep -q "$2" output
}

member_runs_the_job()
{
	follow usermod && as member neuron-tpb claim /dev/tpb/by-id/5eed000000000001-c0 -- sh -ec '
		neuron-tpb load pool --set demo
		neuron-tpb cam load pool --set demo
		neuron-tpb window set pool 8 --at 0x80000000 --size 64M --to sbuf
		neuron-tpb release pool
		neuron-tpb events --count 9 --timeout 120 --json' >events || return
	cat events
	[ "$(grep -c '"type": *"sem"' events)" = 8 ] && grep '"type": *"deny"' events
}

# examples_run DEVICE CORES: the commands of "Writing a runtime", with no other chip in sight.
examples_run()
{
	mkdir /dev/hidden && find /dev -maxdepth 1 -name 'tpb*c*' ! -name "$1c*" -exec mv -t /dev/hidden {} +
	sed "s/all_reduce 8/all_reduce $2/" runtime | (cd examples && type_in) >output
	status=$?
	mv /dev/hidden/* /dev && rmdir /dev/hidden && cat output && [ $status = 0 ] &&
		grep -xFf products output && grep -x "8 outputs equal the host's" output &&
		grep "^$2 cores have the host's sum" output
}

outsider_is_refused()
{
	as member env LC_ALL=C head -c 0 /dev/tpb0c0 2>&1 | grep 'Permission denied' &&
		as member neuron-tpb claim tpb0c0 -- true 2>&1 | grep 'join the group'
}

no_serial_no_link()
{
	leads_to "by-path/pci-$MARIANA-c0" tpb2c0 && [ -z "$(find /dev/tpb/by-id -lname '*/tpb2c*')" ]
}

probe_in_another_order()
{
	rmmod neuron_tpb && settle && [ ! -e /dev/tpb ] &&
		echo none >/sys/bus/pci/devices/$CAYMAN/driver_override &&
		modprobe neuron_tpb && follow ' bind ' && settle && links_lead_to tpb0 tpb1
}

give_back_and_unload()
{
	follow unbind && [ ! -e /sys/bus/pci/devices/$CAYMAN/driver ] &&
		follow rmmod && [ ! -e /sys/module/neuron_tpb ]
}

page_has_real_links()
{
	take /dev/tpb/by-id >links && [ "$(xargs realpath <links | uniq)" = /dev/tpb0c5 ]
}

give_cores_to_a_team()
{
	groupadd --users member team && take SUBSYSTEM >/etc/udev/rules.d/70-team.rules &&
		udevadm control --reload && udevadm trigger /dev/tpb0c3 /dev/tpb0c4 && settle &&
		has_access /dev/tpb0c3 'root:team 660' && has_access /dev/tpb0c4 'root:neuron_tpb 660'
}

run_extracted_firmware()
{
	install -D -t /opt/aws/neuron/lib libnrtucode_extisa.so &&
		export SHELL=/bin/bash SHELLOPTS=errexit && shows '^exit' '^sp .*idle'
}

write_cdi_spec()
{
	follow 'cdi --output' && grep '"/dev/tpb0c5"' /etc/cdi/*.json
}

drivers()
{
	for chip in $CAYMAN $SUNDA $MARIANA; do
		basename "$(readlink "/sys/bus/pci/devices/$chip/driver" || echo none)"
	done | xargs
}

persist_beside_aws()
{
	install -t "/lib/modules/$(uname -r)/updates/dkms" neuron.ko && depmod && rmmod neuron_tpb &&
		modprobe neuron && neuron-tpb bind $SUNDA --persist && udevadm control --reload
}

# At boot, udev hears of each PCI function.
coldplug()
{
	udevadm trigger --action=add /sys/bus/pci/devices/$SUNDA && settle
}

# boot_with STEP...: from no module and no override, the steps leave us just the persistent chip.
boot_with()
{
	rmmod neuron neuron_tpb && echo >/sys/bus/pci/devices/$SUNDA/driver_override || return
	for step; do
		$step || return
	done
	drivers | grep -x 'neuron-driver neuron_tpb neuron-driver' || ! drivers
}

remove_packages()
{
	dpkg --remove neuron-tpb neuron-tpb-cc neuron-tpb-dkms libneuron-tpb1 libneuron-tpb-dev &&
		! grep -r neuron-tpb /etc/udev/rules.d /etc/modprobe.d &&
		udevadm control --reload && rmmod neuron neuron_tpb && insmod neuron_tpb.ko* && settle &&
		has_access /dev/tpb0c0 'root:root 600' && [ ! -e /dev/tpb ]
}

/lib/systemd/systemd-udevd --daemon 2>/dev/null
tap_check "without the packages, the nodes are root's alone" load_before_packages

# The first rule is like that of AWS's package, and the second matches our class too.
mkdir -p /etc/udev/rules.d
printf '%s=="neuron*", MODE="0666"\n' KERNEL SUBSYSTEM >/etc/udev/rules.d/99-neuron.rules
tap_check "installing gives the nodes to the group, despite a rule for neuron*" install_packages
tap_check "anyone can list the cores" shows ' list' tpb2c7
tap_check "an outsider gets EACCES" outsider_is_refused
tap_check "links name cores by address and by serial number" links_lead_to tpb0 tpb1
tap_check "a device with no serial number has links by address only" no_serial_no_link
tap_check "names and links survive another order of probing" probe_in_another_order
tap_check "a chip can be given back, and the module unloaded" give_back_and_unload
modprobe neuron_tpb && settle
tap_check "a member runs the main job, through a link" member_runs_the_job
tap_check "the runtime page's examples run on cayman" examples_run tpb0 8
tap_check "they run on sunda" examples_run tpb1 2
tap_check "they run on mariana" examples_run tpb2 8
tap_check "the page's links lead to its core" page_has_real_links
tap_check "a later rule can choose another group" give_cores_to_a_team
tap_check "doctor runs its probe, with no compiler there" shows doctor '^  ill  *passed  *passed'
tap_check "a core comes up with the firmware of AWS's library" run_extracted_firmware
tap_check "cdi writes a spec" write_cdi_spec
tap_check "the page has no more for this guest" page_is_finished
tap_check "a chip can be taken from AWS's driver for good" persist_beside_aws
tap_check "it is ours if AWS's module is asked for first" boot_with 'modprobe neuron'
tap_check "no other is ours if our module is first" boot_with 'modprobe neuron_tpb' 'modprobe neuron'
tap_check "it is ours if udev is first" boot_with coldplug 'modprobe neuron'
tap_check "it is ours if AWS's module came from an initramfs" boot_with 'insmod neuron.ko' coldplug
rm /etc/udev/rules.d/99-neuron.rules /etc/udev/rules.d/70-team.rules
tap_check "after removal, the nodes are root's alone again" remove_packages
tap_done
