#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The cost of a copy rises smoothly with its size, through each interface.
. tools/testing/rig/tap.sh

for guest in {sunda,cayman,mariana}{,_iommu}; do
	tap_check "no curve bends on $guest" tools/testing/bench/sweep "$guest"
done
tap_done
