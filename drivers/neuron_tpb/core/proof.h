/* SPDX-License-Identifier: GPL-2.0-only */
/* Testing assumed hardware by reading it, before anything is written there. */
#ifndef NEURON_TPB_CORE_PROOF_H
#define NEURON_TPB_CORE_PROOF_H

#include <linux/neuron_tpb.h>

struct tpb_core;

/* The outcome of a core's proofs, and when those that failed run again */
struct tpb_proofs {
	u8 verdicts[NEURON_TPB_PROOFS]; /* an enum neuron_tpb_verdict for each proof */
	bool done; /* the proofs have run */
	bool retry_due; /* they run again in the next scrub; under the gate */
	unsigned int failures; /* how often in a row one has failed */
	unsigned long failed_at; /* when that last happened, in jiffies */
};

#define TPB_NOT_YET_PROVED "the hardware is tested at the core's first claim"

void tpb_proof_plan_retry(struct tpb_core *core, bool wanted);
void tpb_proof_begin_retry(struct tpb_core *core);
int tpb_prove(struct tpb_core *core);
const char *tpb_proof_events_reason(const struct tpb_core *core);
const char *tpb_proof_fence_reason(const struct tpb_core *core);
enum neuron_tpb_event_mode tpb_proof_event_mode(const struct tpb_core *core);

/* copier_proof.c */
int tpb_proof_start_copier(struct tpb_core *core);
int tpb_prove_copier(struct tpb_core *core);
const char *tpb_proof_copies_reason(const struct tpb_core *core);

#endif
