/* SPDX-License-Identifier: GPL-2.0-only */
/* The one list of addresses that a claim may use. Windows and the fence both follow it. */
#ifndef NEURON_TPB_REACH_H
#define NEURON_TPB_REACH_H

#include "hw/arch.h"

/* Each range takes one entry of the fence */
#define TPB_REACH_RANGES NEURON_TPB_FENCE_ENTRIES

/* The list */
struct tpb_reach {
	struct tpb_range ranges[TPB_REACH_RANGES]; /* with gaps; only Sunda's first two overlap */
	unsigned int count; /* the array is unused from here on */
};

/* Whether one range holds all @size bytes, at least one, from @addr */
static inline bool tpb_reach_covers(const struct tpb_reach *reach, u64 addr, u64 size)
{
	for (unsigned int i = 0; i < reach->count; i++) {
		const struct tpb_range *range = &reach->ranges[i];
		u64 offset = addr - range->addr;

		if (offset < range->size && size <= range->size - offset)
			return true;
	}
	return false;
}

u64 tpb_reach_find_gap(const struct tpb_reach *reach, u64 from, u64 size);
int tpb_reach_add(struct tpb_reach *reach, struct tpb_range range, u32 *emptied);

#endif
