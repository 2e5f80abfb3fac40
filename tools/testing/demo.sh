#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# The main job on each chip of a guest: bring up POOL and hear its Q7s through the ring.
# Each Q7 of the firmware set "demo" stores a word in SBUF and posts its semaphore; then Q7 0
# reads the neighbouring core's SBUF, which the fence denies.
set -eu

show() {
	echo "\$ $*"
	"$@"
}

inside_claim() {
	show neuron-tpb load pool --set demo
	[ "$(cat arch)" = sunda ] || show neuron-tpb cam load pool --set demo
	show neuron-tpb window set pool 8 --at 0x80000000 --size 64M --to sbuf
	show neuron-tpb release pool
	show neuron-tpb events --count 9 --timeout 60
	show neuron-tpb mem read sbuf 32
	show grep -H . fence counters/denied_reads pool/csr/*/release_run_stall
}

if [ "${1-}" = inside ]; then
	cd "/sys/class/neuron_tpb/$NEURON_TPB_CORE"
	inside_claim
	exit
fi

for core in /sys/class/neuron_tpb/tpb*c0; do
	printf '\n# %s, inside "neuron-tpb claim %s"\n' "$(cat "$core/arch")" "${core##*/}"
	neuron-tpb claim "${core##*/}" -- sh "$0" inside
done
