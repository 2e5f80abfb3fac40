#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Sixteen devices of mixed generations, with all 80 cores at work.
generations=(sunda cayman sunda mariana)
devices=()
for n in {1..16}; do
	devices+=(--device "${generations[n % 4]},serial=$n")
done
exec tools/testing/selftests/run-robust "${devices[@]}" -- crowd
