/* SPDX-License-Identifier: GPL-2.0-only */
/* How much work a core does, for those who watch it. */
#ifndef NEURON_TPB_USAGE_H
#define NEURON_TPB_USAGE_H

#include <linux/types.h>

struct tpb_claim;
struct tpb_core;

/* The counts are since binding. */
struct tpb_usage {
	u64 time_ns; /* when it was taken */
	u64 hbm_used; /* by the present claim */
	u64 bytes_copied;
	u64 records;
	u64 denies;
};

/* With the gate held */
struct tpb_usage tpb_usage_exact(const struct tpb_core *core, u64 now_ns);
struct tpb_usage tpb_usage_public(struct tpb_claim *claim, u64 now_ns);

#endif
