/* SPDX-License-Identifier: GPL-2.0-only */
/* The one list of addresses that a claim may use. Windows and the fence both follow it. */
#ifndef NEURON_TPB_REACH_H
#define NEURON_TPB_REACH_H

#include "core/fence.h"
#include "hw/arch.h"

/* Each range takes one entry of the fence. These follow the ones that core/fence.h names. */
#define TPB_RANGE_FRONT	  (TPB_RANGE_FIRMWARE + 1)
#define TPB_FRONT_RANGES  4
#define TPB_RANGE_IMPORTS (TPB_RANGE_FRONT + TPB_FRONT_RANGES)
#define TPB_REACH_RANGES  NEURON_TPB_FENCE_ENTRIES

/* The list. As in the fence, the first range that holds an address decides. */
struct tpb_reach {
	struct tpb_range ranges[TPB_REACH_RANGES]; /* with gaps */
	unsigned int count; /* the array is unused from here on */
};

/* Whether one range holds all @size bytes, at least one, from @addr */
static inline bool tpb_reach_covers(const struct tpb_reach *reach, u64 addr, u64 size)
{
	const struct tpb_range *range, *firmware = &reach->ranges[TPB_RANGE_FIRMWARE];

	for (range = reach->ranges; range < reach->ranges + reach->count; range++) {
		u64 offset = addr - range->addr;

		if (offset < range->size)
			return size <= range->size - offset && range != firmware;
	}
	return false;
}

u64 tpb_reach_round_front(u64 start, u64 end, u64 step, u64 limit);

/* These return a bit for each range that they have set. */
u32 tpb_reach_set_front(struct tpb_reach *reach, struct tpb_range firmware, u64 end);
u32 tpb_reach_add_import(struct tpb_reach *reach, u64 addr, u64 size);

#endif
