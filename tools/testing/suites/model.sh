#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The device model, the reach model and the assembler on the host; then the QEMU device in a guest.

. tools/testing/rig/tap.sh

output=$PWD/build/model-unit
status=0

make -s -C tools/testing/firmware O="$output" || exit
make -s -j"$(nproc)" -C tools/testing/model/unit O="$output" \
	KSRC="$(tools/testing/rig/path source)" || exit
for source in tools/testing/model/unit/*_test.c; do
	(cd "$output" && "./$(basename "$source" .c)") || status=1
done

# shellcheck disable=SC2317,SC2329 # tap_check calls these
{
	assembles_alike()
	{
		cmp <(printf '%b' "$1" | "$output/q7asm") <(printf '%b' "$2" | "$output/q7asm") &&
			printf '%b' "$1" | "$output/q7asm" >/dev/null
	}

	refuses()
	{
		printf '%b' "$1" | tap_ends_with 1 "$2" "$output/q7asm"
	}
}

tap_check "q7asm: case, CRLF, blanks and radix do not matter" assembles_alike \
	'a: store r1+16, 10\njump a' '\r\nA:\r\n\tSTORE 0X20 + R1 - 16 , 010 # x\r\n\r\njump a\r\n'
tap_check "q7asm: unknown operation" refuses 'end\nstor 1, 2' "line 2: no such operation"
tap_check "q7asm: unknown label" refuses 'jump x\nend' "line 1: no such label"
tap_check "q7asm: two registers in a sum" refuses 'delay r1 + r2' "line 1: not a number"
tap_check "q7asm: missing operand" refuses 'post 1' "line 1: too few"
tap_check "q7asm: count out of range" refuses 'fill 0, 0, 0x100000000' "line 1: too large"
tap_check "q7asm: more than DRAM holds" refuses "$(yes end | head -n 3000)" "the image is full"
tap_done || status=1

tools/testing/vm --no-driver --timeout 300 --device sunda --device sunda,id=7264,msix=one \
	--device cayman --device mariana,msix=none --device mariana,id=7565,msix=dead \
	--copy tools/testing/rig/tap.sh --copy tools/testing/model/guest.sh \
	-- sh guest.sh </dev/null || status=1
exit $status
