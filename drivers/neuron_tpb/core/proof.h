/* SPDX-License-Identifier: GPL-2.0-only */
/* Testing assumed hardware by reading it, before anything is written there. */
#ifndef NEURON_TPB_PROOF_H
#define NEURON_TPB_PROOF_H

#include <linux/types.h>

struct tpb_core;

/**
 * struct tpb_proof_retry - when failed proofs are tried again
 * @due: before the claim that waits for the core begins
 * @failures: how often in a row a proof has failed
 * @failed_at: when that last happened, in jiffies
 */
struct tpb_proof_retry {
	bool due;
	unsigned int failures;
	unsigned long failed_at;
};

int tpb_prove(struct tpb_core *core);
bool tpb_proof_worth_retrying(const struct tpb_core *core);
const char *tpb_proof_events_reason(const struct tpb_core *core);
const char *tpb_proof_fence_reason(const struct tpb_core *core);

#endif
