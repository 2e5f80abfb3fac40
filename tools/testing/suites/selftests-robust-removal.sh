#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Owners that die, and devices that go away or stall. "make stress" has the full counts.
exec tools/testing/selftests/run-robust -- kill "rebind -V mariana" "recovery -v sunda" \
	"management -F patient -v sunda" crowd "wipe -F patient -v sunda" \
	"glitch -t in_the_close_of_the_last_ring -t in_an_open -V cayman -V mariana -t in_an_unbind"
