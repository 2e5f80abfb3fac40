#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A model of 300 tensors and 1 GiB on each generation, with fewer than 10,000 accesses by the CPU.

set -euo pipefail

build=$PWD/build/tensors
tools/testing/library/build "$build" tensors_test
tools/testing/vm --device sunda --device cayman --device mariana --copy "$build/tests/." \
	-- sh -c 'TENSORS_MIB=1024 ./tensors_test 2>&1' </dev/null
