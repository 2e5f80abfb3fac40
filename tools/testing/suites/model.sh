#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The device model and tools/soc on the host; then the QEMU device in a guest.

output=$PWD/build/model-unit
status=0

make -s -j"$(nproc)" -C tools/testing/firmware O="$output" || exit
make -s -j"$(nproc)" -C tools/testing/model/unit O="$output" \
	KSRC="$(tools/testing/rig/path source)" || exit
for source in tools/testing/model/unit/*_test.c; do
	(cd "$output" && "./$(basename "$source" .c)") || status=1
done

tools/testing/vm --no-driver --timeout 300 --device sunda --device sunda,id=7264,msix=one \
	--device cayman --device mariana,msix=none --device mariana,id=7565,msix=dead \
	--copy tools/testing/rig/tap.sh --copy tools/testing/model/guest.sh \
	-- sh guest.sh </dev/null || status=1
exit $status
