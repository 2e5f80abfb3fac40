/* SPDX-License-Identifier: GPL-2.0-only */
/* The one list of addresses that a core may use. Windows and the fence both follow it. */
#ifndef NEURON_TPB_REACH_H
#define NEURON_TPB_REACH_H

#include <linux/types.h>

struct tpb_core;

/* A guard is assumed to have this many entries, and each range takes one */
#define TPB_REACH_RANGES 16
/* The two that every core has */
#define TPB_REACH_SBUF	  0
#define TPB_REACH_EVT_SEM 1

/**
 * struct tpb_range - SoC addresses
 * @addr: the first, aligned to @size
 * @size: a power of two, or 0 for none
 */
struct tpb_range {
	u64 addr;
	u64 size;
};

/**
 * struct tpb_reach - the list
 * @ranges: ranges, with gaps between them in the array. Only Sunda's first two overlap
 * @count: the array is unused from here on
 */
struct tpb_reach {
	struct tpb_range ranges[TPB_REACH_RANGES];
	unsigned int count;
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

void tpb_reach_init(struct tpb_core *core);
u64 tpb_reach_find_gap(const struct tpb_reach *reach, u64 from, u64 size);
int tpb_reach_add(struct tpb_reach *reach, struct tpb_range range, u32 *emptied);

#endif
