#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The RPM packages' files and scripts. The system is Debian's, so dependencies go unchecked.
# needs: ccache mmdebstrap rpm uidmap

. tools/testing/packaging/root.sh

rpm_in_root()
{
	CCACHE_DIR=/var/cache/ccache "${CONFINED[@]}" rpm --root "$root" --dbpath /var/lib/rpm \
		--define '_install_script_path /usr/lib/ccache:/usr/sbin:/usr/bin' --nodeps "$@"
}

# On this machine, which has rpm. An earlier version's package must not stay for the page's pattern.
builds_packages()
{
	install -D /dev/null build/packages/neuron-tpb-dkms-0-1.noarch.rpm &&
		in_root "take '^make rpm'" |
		PATH=/usr/lib/ccache:$PATH RPMFLAGS="--nodeps --define '_libdir /usr/lib'" sh -ex
}

# rpm stands in for dnf, with the files that the page gives it.
install_all()
{
	eval "rpm_in_root --upgrade --replacepkgs ${install_line#sudo dnf install }"
}

waits_for_headers()
{
	install_all 2>&1 | grep 'install kernel-devel' && in_root 'dkms status | grep ": added"'
}

builds_the_module()
{
	install_all && module_is_installed
}

erases()
{
	pretend_a_chip_persists && rpm_in_root --erase neuron-tpb{,-cc,-dkms,-libs,-devel} &&
		nothing_is_left
}

new_system rpm
tap_check "make rpm builds the packages" builds_packages
install_line=$(in_root "take 'dnf install'" 2>/dev/null)
tap_check "without kernel headers they install, and say what is missing" waits_for_headers
tap_check "the group exists" in_root 'getent group neuron_tpb'
tap_check "the packaged examples build" examples_build '/usr/share/doc/neuron-tpb-devel*'
tap_check "the compiler for the chip works" kernel_compiles
add_kernel_headers
tap_check "with headers, installing again builds the module" builds_the_module
tap_check "erasing leaves nothing" erases
tap_check "the page has no more for Amazon Linux" in_root page_is_finished
tap_done
