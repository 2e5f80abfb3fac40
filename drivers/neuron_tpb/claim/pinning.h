/* SPDX-License-Identifier: GPL-2.0-only */
/* The lasting memory of one call, from its first pin until all of it is mapped. */
#ifndef NEURON_TPB_PINNING_H
#define NEURON_TPB_PINNING_H

#include "claim/host.h"

struct tpb_pinning {
	struct tpb_pinner *pinner;
	struct tpb_core *core;
	unsigned long loss; /* its thread's entry in the pinner's losses, or 0 */
	u64 deaf_until; /* for tpb_host_must_yield() */
	u64 size; /* of all that it has been asked to add */
	struct list_head node; /* in the pinner's list from the first step of mapping to the last */
	struct list_head pinned; /* in order; the first may be mapped in part */
	struct list_head mapped;
};

/* Outside the gate */
void tpb_pinning_begin(struct tpb_pinning *pinning, struct tpb_pinner *pinner,
		       struct tpb_core *core);
int tpb_pinning_add(struct tpb_pinning *pinning, u64 addr, u64 size, bool writable);
void tpb_pinning_abandon(struct tpb_pinning *pinning, int err);

/* Inside */
int tpb_pinning_map_step(struct tpb_pinning *pinning);
void tpb_pinnings_unmap(struct tpb_pinner *pinner);

#endif
