#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The toolkit's arithmetic at length, and ordinary C at each level of optimization.
. tools/testing/toolkit/checks.sh

tap_check "2,000,000 operands give the host's results" \
	agrees_with_the_host arithmetic.c -O2 -DCASES=2000000
for level in -O0 -O1 -O2 -O3 -Os -Og -flto; do
	tap_check "the C library with $level" agrees_with_the_host libc.c "$level"
	tap_check "the same with --const16" agrees_with_the_host libc.c "$level" --const16
done
tap_done
