#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Slurm of Debian 12 and of Debian 13 hands out cores by the file of "neuron-tpb gres", and
# their promtool checks "neuron-tpb top --prometheus".
# needs: mmdebstrap uidmap

. tools/testing/packaging/root.sh

declare -A PROMTOOL=([bookworm]=prometheus [trixie]=promtool)

need mmdebstrap uidmap
mkdir -p build/slurm
neuron-tpb-cc -O2 -o build/slurm/hello.elf -x c - <<<'int puts(const char *);
	int main(void) { return puts("hello") < 0; }'

status=0
for suite in trixie bookworm; do
	ROOT_PACKAGES=munge,passwd,slurm-client,slurmctld,slurmd,${PROMTOOL[$suite]}
	system=$(cached "slurm-$suite-$(digest <<<"$ROOT_PACKAGES")" \
		"making a Debian $suite system with Slurm, once (about a minute)" fill_system "$suite")
	tools/testing/vm --memory 2G --copy "$system/root.tar" --copy Documentation/watching.rst \
		--copy tools/testing/rig/tap.sh --copy tools/testing/cli/checks.sh \
		--copy tools/testing/peers/. --copy build/slurm/hello.elf \
		--device sunda --device cayman --timeout 1800 -- unshare -m sh slurm.sh </dev/null ||
		status=1
done
exit "$status"
