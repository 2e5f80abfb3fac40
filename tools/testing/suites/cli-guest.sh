#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command against the driver, on each generation.
# needs: bsdutils

set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

tools/testing/cli/standin/build build/cli-standin
tools/testing/cli/build-inputs build/cli-inputs

mkdir -p build/cli-kernels
neuron-tpb-cc -O2 -o build/cli-kernels/kernel.elf tools/testing/cli/kernel.c
neuron-tpb-cc -O2 -w --const16 -DBALLAST=100000 -o build/cli-kernels/large.elf tools/testing/cli/kernel.c
cp "$(dirname "$(command -v neuron-tpb-cc)")/nx.elf" build/cli-kernels

# shellcheck disable=SC2016 # the guest expands it
tools/testing/vm --device sunda --device cayman --device mariana \
	--device cayman,msix=none,assumed=absent,dma-lost-paths=32 \
	--copy build/cli-standin/neuron.ko \
	--copy build/cli-kernels/. --copy tools/testing/rig/tap.sh --copy tools/testing/cli \
	--copy build/cli-inputs:/root/inputs --copy "$(command -v script)" \
	-- sh -c 'sh cli/kernels.sh; failed=$?; sh cli/launches.sh || failed=1
		sh cli/copies.sh || failed=1; sh cli/guest.sh && exit $failed' </dev/null
