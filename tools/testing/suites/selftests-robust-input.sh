#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Bad arguments, files and records, greedy users, and allocations that fail.
# needs: gcc-12-multilib
exec tools/testing/selftests/run-robust -- abi "abi32 -v cayman" blob garbage limits \
	"allocation -F vectors -v sunda" "pinning -T a_stop_suspends_the_mapping -v sunda" reload
