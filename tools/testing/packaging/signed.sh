#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# In a guest that enforces signatures: one module, unsigned and signed with two keys.

# shellcheck source=tools/testing/rig/tap.sh
. ./tap.sh

is_refused()
{
	insmod "modules/$1.ko" 2>&1 | grep 'Key was rejected' && [ ! -d /sys/module/neuron_tpb ]
}

# The taint E would mean that the signature was not checked.
loads_as_signed()
{
	insmod modules/trusted.ko && [ "$(cat /sys/module/neuron_tpb/taint)" = O ]
}

tap_check "an unsigned module is refused" is_refused unsigned
tap_check "a module signed with an unknown key is refused" is_refused unknown
tap_check "a module signed with a trusted key loads" loads_as_signed
tap_check "it runs the main job" sh demo.sh
tap_done
