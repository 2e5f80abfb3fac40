#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Run inside a claim on the model: brings up five engines, stops a program at a breakpoint, steps
# it, inspects it and lets it finish.
set -e

# Four instructions that each add 1 to semaphore 20. Zeros end the program.
for offset in 0x1000 0x1040 0x1080 0x10c0; do
	neuron-tpb mem write sbuf+$offset 0x10a0 0 0 0 0 0 0 0 0x14130000
done

neuron-tpb up --set idle
neuron-tpb break sp sbuf+0x1040
neuron-tpb start sp sbuf+0x1000
neuron-tpb wait sp --timeout 60
neuron-tpb sem get 20

neuron-tpb step sp --timeout 60
neuron-tpb sem get 20
neuron-tpb break list sp

neuron-tpb break clear sp
neuron-tpb resume sp
neuron-tpb wait sp --timeout 60 >/dev/null
neuron-tpb sem get 20
