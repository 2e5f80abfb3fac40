/* SPDX-License-Identifier: GPL-2.0-only */
/* Testing assumed hardware by reading it, before anything is written there. */
#ifndef NEURON_TPB_PROOF_H
#define NEURON_TPB_PROOF_H

struct tpb_core;

int tpb_prove(struct tpb_core *core);
const char *tpb_proof_events_reason(const struct tpb_core *core);
const char *tpb_proof_fence_reason(const struct tpb_core *core);

#endif
