#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The main job. On the host it compiles a kernel and boots a guest with a chip of each generation.
# There the Q7s add two tensors in HBM; then Q7 0 reads the next core's SBUF, which the fence denies.
# shellcheck disable=SC2016 # "show" expands its command
set -eu

class=/sys/class/neuron_tpb

show()
{
	echo "\$ $1"
	eval "$1"
}

on_the_host()
{
	PATH=$(tools/testing/rig/path toolkit):$PATH
	mkdir -p build/demo
	show 'neuron-tpb-cc -O2 -o build/demo/add.elf tools/examples/kernels/add.c'
	exec tools/testing/vm --device sunda --device cayman --device mariana \
		--copy build/demo/add.elf --copy "$0" -- sh demo.sh guest </dev/null
}

in_the_guest()
{
	for core in "$class"/tpb*c0; do
		printf '\n# %s: inside "neuron-tpb claim %s"\n' "$(cat "$core/arch")" "${core##*/}"
		neuron-tpb claim "${core##*/}" -- sh "$0" claim
	done
}

in_a_claim()
{
	neighbour=$(neuron-tpb info "${NEURON_TPB_CORE%0}1" | awk '$1 == "sbuf" { print $2 }')

	show 'neuron-tpb hbm alloc 64M'
	show 'neuron-tpb mem write hbm:0 $(seq 1 1024) $(seq 1000 1000 1024000)'
	show 'neuron-tpb window set pool 9 --at 0x84000000 --size 64M --to hbm:0'
	[ "$(cat "$class/$NEURON_TPB_CORE/arch")" = sunda ] || show 'neuron-tpb cam load pool'
	show "neuron-tpb run add.elf 1024 $neighbour"
	show 'neuron-tpb events --idle 1 | grep -E "index=[0-7] |exit|fault|deny"'

	sum=$(neuron-tpb mem read hbm:0+8K 4K --json)
	if [ "$sum" != "{\"words\":[$(seq -s , 1001 1001 1025024)]}" ]; then
		echo "The sum is wrong: $sum" >&2
		exit 1
	fi
	echo '# All 1024 elements of the sum are right.'

	cd "$class/$NEURON_TPB_CORE/pool/csr"
	echo "\$ cd $PWD"
	if [ -d hw_decode ]; then
		show 'grep . q7/release_run_stall hw_decode/control'
	else
		show 'grep . nx/release_run_stall nx/engine_base_address_lo'
	fi
}

case ${1-} in
guest) in_the_guest ;;
claim) in_a_claim ;;
*) on_the_host ;;
esac
