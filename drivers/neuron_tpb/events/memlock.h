/* SPDX-License-Identifier: GPL-2.0-only */
/* Memory that cannot be swapped, counted against RLIMIT_MEMLOCK over all of a user's processes. */
#ifndef NEURON_TPB_MEMLOCK_H
#define NEURON_TPB_MEMLOCK_H

#include <linux/types.h>

/* A charge; all zero for none */
struct tpb_memlock {
	struct user_struct *user; /* who pays, referenced */
	unsigned long pages; /* how much */
};

bool tpb_memlock_charge(struct tpb_memlock *charge, size_t bytes);
void tpb_memlock_uncharge(struct tpb_memlock *charge);

#endif
