#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages: built, checked, installed and removed in a chroot, and used in a guest,
# all with the manual's commands.
# needs: lintian mmdebstrap uidmap
# shellcheck disable=SC2016,SC2317,SC2329 # the chroot expands, and tap_check calls

. tools/testing/packaging/root.sh

# The guest has no use for the compiler, and would take long to unpack it.
pack_for_guest()
{
	tar -C "$root" --one-file-system -cf "$scratch/system.tar" --exclude-from=- . <<-'END'
		./mnt/*
		./usr/bin/git*
		./usr/bin/x86_64-*
		./usr/bin/xtensa-*
		./usr/include
		./usr/lib*/gcc
		./usr/lib/file
		./usr/lib/git-core
		./usr/lib/udev/hwdb.*
		./usr/lib/x86_64-linux-gnu/*.a
		./usr/lib/x86_64-linux-gnu/gconv
		./usr/lib/x86_64-linux-gnu/lib*san.*
		./usr/lib/x86_64-linux-gnu/libicu*
		./usr/lib/x86_64-linux-gnu/libperl*
		./usr/lib/x86_64-linux-gnu/perl
		./usr/lib/xtensa-*
		./usr/share/auto*
		./usr/share/doc/*
		./usr/share/groff
		./usr/share/man/*
		./usr/share/perl
		./var/cache/*
	END
}

# The page installs by a pattern, which an earlier version's package must not match.
builds_packages()
{
	clone && in_root '
		as member install -D /dev/null clone/build/packages/libneuron-tpb1_0_amd64.deb' &&
		follow_in_clone '^make deb' && cp "$scratch"/clone/build/packages/*.deb "$scratch/guest"
}

lintian_is_silent()
{
	lintian --allow-root --fail-on error,warning "$scratch"/guest/*.deb
}

dkms_signed_it()
{
	in_root 'modinfo -k "$release" -F signer neuron_tpb | grep -x "Test key"
		cp "$(modinfo -k "$release" -n neuron_tpb)" guest'
}

# AWS's scripts would take such a line for their own driver.
dkms_status_avoids_neuron()
{
	in_root 'dkms status >status; grep ": installed" status; ! grep neuron status'
}

purge()
{
	pretend_a_chip_persists && follow_in_clone 'apt purge' && nothing_is_left
}

new_system debian
pack_for_guest
add_kernel_headers
openssl req -x509 -newkey rsa:2048 -nodes -subj '/CN=Test key' -outform DER \
	-keyout "$root/var/lib/dkms/mok.key" -out "$root/var/lib/dkms/mok.pub" 2>/dev/null
mkdir "$scratch/guest"

tap_check "each block of the first steps has a test" each_section_has_a_test
tap_check "make deb builds the packages" builds_packages
tap_check "lintian finds no error or warning" lintian_is_silent
tap_check "they install with no udev, network or device" follow_in_clone 'apt install'
tap_check "DKMS has built and installed the module" module_is_installed
tap_check "DKMS has signed it with the machine's key" dkms_signed_it
tap_check "dkms status does not say neuron" dkms_status_avoids_neuron
tap_check "the group exists" in_root 'getent group neuron_tpb'
tap_check "the packaged examples build" examples_build /usr/share/doc/libneuron-tpb-dev/examples
tap_check "the compiler for the chip works" kernel_compiles
tap_check "purging leaves nothing" purge
tap_check "the page has no more for Debian" in_root page_is_finished
status=0
tap_done || status=1

cp -r "$scratch"/{examples,reader.sh} tools/testing/{packaging/guest.sh,rig/tap.sh} "$scratch/guest"
examples Documentation/runtime.rst | grep -vE "$BUILDS" >"$scratch/guest/runtime"
grep -oP '^It prints ``\K[^`]*' Documentation/runtime.rst >"$scratch/guest/products"
cc -shared -fPIC -o "$scratch/guest/libnrtucode_extisa.so" tools/testing/cli/libnrtucode.c
tools/testing/cli/standin/build build/packaging-standin
cp build/packaging-standin/neuron.ko "$scratch/guest"
# The page's chip is the guest's first.
page_for guest | sed 's/0000:10:1c\.0/0000:01:00.0/' >"$scratch/guest/page"
tools/testing/vm --no-driver --device cayman,serial=0x5eed000000000001 --device sunda,serial=0xb2 \
	--device mariana,serial=0 --copy "$scratch/system.tar" --copy "$scratch/guest" \
	-- sh guest/guest.sh </dev/null
exit "$status"
