// SPDX-License-Identifier: GPL-2.0-only
/* Keeping the reach list short enough for the fence. */

#include <linux/errno.h>
#include <linux/kernel.h>

#include "claim/reach.h"

/* Returns the lowest address from @from on where an aligned range of @size would touch no other. */
u64 tpb_reach_find_gap(const struct tpb_reach *reach, u64 from, u64 size)
{
	u64 addr = ALIGN(from, size);
	unsigned int i = 0;

	while (i < reach->count) {
		const struct tpb_range *range = &reach->ranges[i++];

		if (range->size && range->addr < addr + size && addr < range->addr + range->size) {
			addr = ALIGN(range->addr + range->size, size);
			i = 0;
		}
	}
	return addr;
}

/**
 * tpb_reach_add() - add a range, and merge it with each neighbour that is the other half of a pair
 * @reach: the list
 * @range: one that touches no other
 * @emptied: output: a bit for each other entry that the merged range has swallowed
 *
 * Buffers are placed side by side, so merging lets hundreds share a few entries.
 *
 * Return: the entry that holds the merged range, or -ENOSPC with @reach unchanged.
 */
int tpb_reach_add(struct tpb_reach *reach, struct tpb_range range, u32 *emptied)
{
	unsigned int i = 0;

	*emptied = 0;
	while (i < reach->count) {
		struct tpb_range *buddy = &reach->ranges[i];

		if (buddy->size != range.size || buddy->addr != (range.addr ^ range.size)) {
			i++;
			continue;
		}
		range = (struct tpb_range){ range.addr & ~range.size, range.size * 2 };
		*buddy = (struct tpb_range){};
		*emptied |= BIT(i);
		i = 0;
	}

	for (i = 0; i < TPB_REACH_RANGES; i++) {
		if (reach->ranges[i].size)
			continue;
		reach->ranges[i] = range;
		reach->count = max(reach->count, i + 1);
		*emptied &= ~BIT(i);
		return i;
	}
	return -ENOSPC;
}
