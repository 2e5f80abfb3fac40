#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The uAPI has no hidden padding, and one layout for 32-bit and 64-bit callers.
# shellcheck source=tools/testing/rig/tap.sh
. tools/testing/rig/tap.sh

header=include/uapi/linux/neuron_tpb.h
objects=$(mktemp -d)
trap 'rm -r "$objects"' EXIT

# Debian's asm/ headers for x86 serve both widths.
compile()
{
	gcc -m"$1" -Wpadded -Werror -g -fno-eliminate-unused-debug-types \
		-idirafter /usr/include/x86_64-linux-gnu -x c -c "$header" -o "$objects/$1.o"
}

layout()
{
	pahole --prefix_filter neuron_tpb_ --suppress_aligned_attribute "$objects/$1.o"
}

same_layouts()
{
	(($(layout 64 | grep -c '^struct ') == $(grep -c '^struct .* {$' "$header"))) &&
		diff <(layout 32) <(layout 64)
}

tap_check "no hidden padding for 64-bit callers" compile 64
tap_check "no hidden padding for 32-bit callers" compile 32
tap_check "every struct is the same for both" same_layouts
tap_done
