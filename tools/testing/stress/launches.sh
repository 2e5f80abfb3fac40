#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The library's tests of launches again: without MSI-X, and on the debug kernel behind its IOMMU.

set -euo pipefail

build=$PWD/build/launches
tools/testing/library/build "$build" launch{,_race,_share}_test

# in_guest MODEL-OPTIONS LAUNCH-TEST-OPTIONS [VM-OPTION...]
in_guest()
{
	tools/testing/vm --device "sunda$1" --device "cayman$1" --device "mariana$1" "${@:3}" \
		--copy "$build/tests/." -- \
		sh -c "exec 2>&1; ./launch_test $2 && ./launch_race_test && ./launch_share_test" </dev/null
}

in_guest ,msix=none ''
# That test needs seccomp, which this kernel lacks.
in_guest '' '-T a_whole_queue_is_filled_without_a_system_call_and_runs_in_order' --kernel debug
