#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command against the driver, on each generation.
# needs: bsdutils

set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

tools/testing/cli/standin/build build/cli-standin

tools/testing/vm --device sunda --device cayman --device mariana \
	--device cayman,msix=none,assumed=absent --copy build/cli-standin/neuron.ko \
	--copy tools/testing/demo.sh --copy tools/testing/rig/tap.sh --copy tools/testing/cli \
	--copy "$(command -v script)" -- sh cli/guest.sh </dev/null
