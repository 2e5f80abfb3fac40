#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# usage: demo.sh [CORE...]
# The main job, by default on each chip of a guest: bring up POOL and hear its Q7s through the ring.
# Each Q7 of the firmware set "demo" stores a word in SBUF and posts its semaphore; then Q7 0
# reads the neighbouring core's SBUF, which the fence denies.
set -eu

class=/sys/class/neuron_tpb

show()
{
	echo "\$ $*"
	"$@"
}

if [ "${NEURON_TPB_CORE-}" ]; then
	cd "$class/$NEURON_TPB_CORE"
	show neuron-tpb load pool --set demo
	[ "$(cat arch)" = sunda ] || show neuron-tpb cam load pool --set demo
	show neuron-tpb window set pool 8 --at 0x80000000 --size 64M --to sbuf
	show neuron-tpb release pool
	show neuron-tpb events --count 9 --timeout 60
	show neuron-tpb mem read sbuf 32
	cd pool/csr
	echo "\$ cd $PWD"
	if [ -d hw_decode ]; then
		show grep . nx/release_run_stall q7/release_run_stall hw_decode/control
	else
		show grep . nx/release_run_stall nx/engine_base_address_lo
	fi
	exit
fi

[ $# -gt 0 ] || set -- "$class"/tpb*c0
for core; do
	core=${core##*/}
	printf '\n# %s: inside "neuron-tpb claim %s"\n' "$(cat "$class/$core/arch")" "$core"
	neuron-tpb claim "$core" -- sh "$0"
done
