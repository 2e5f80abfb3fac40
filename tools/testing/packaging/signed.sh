#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest that enforces signatures: one module, unsigned and signed with two keys.

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh
# shellcheck source=tools/testing/packaging/reader.sh
. ./reader.sh

module=/lib/modules/$(uname -r)/neuron_tpb.ko

# sign_with FOLDER: it has the files that the page calls KEY and CERTIFICATE.
sign_with()
{
	cp unsigned.ko "$module" && cd "$1" && type_in <../page && ! cmp -s ../unsigned.ko "$module"
}

is_refused()
{
	insmod "$module" 2>&1 | grep 'Key was rejected' && [ ! -d /sys/module/neuron_tpb ]
}

is_refused_with_another_key()
{
	sign_with unknown && is_refused
}

# The taint E would mean that the signature was not checked.
loads_as_signed()
{
	sign_with trusted && insmod "$module" && [ "$(cat /sys/module/neuron_tpb/taint)" = O ]
}

cp "$module" unsigned.ko
ln -s /bin/busybox /sbin/modinfo
tap_check "an unsigned module is refused" is_refused
tap_check "a module signed with an unknown key is refused" is_refused_with_another_key
tap_check "a module signed with a trusted key loads" loads_as_signed
tap_check "it runs the main job" sh demo.sh guest
tap_done
