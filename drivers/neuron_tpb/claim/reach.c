// SPDX-License-Identifier: GPL-2.0-only
/* Describing stretches of HBM with the fence's few ranges, each an aligned power of two. */

#include <linux/kernel.h>
#include <linux/log2.h>

#include "claim/reach.h"

/* The largest range that starts at @start and does not pass @end */
static struct tpb_range tpb_range_from(u64 start, u64 end)
{
	u64 size = rounddown_pow_of_two(end - start);

	return (struct tpb_range){ start, BIT_ULL(__ffs64(start | size)) };
}

static unsigned int tpb_ranges_needed(u64 start, u64 end)
{
	unsigned int count = 0;

	for (; start < end; count++)
		start += tpb_range_from(start, end).size;
	return count;
}

/* Rounds @end up to @step, and further until the front's ranges suffice, as they do at @limit. */
u64 tpb_reach_round_front(u64 start, u64 end, u64 step, u64 limit)
{
	for (; ALIGN(end, step) < limit; step *= 2)
		if (tpb_ranges_needed(start, ALIGN(end, step)) <= TPB_FRONT_RANGES)
			return ALIGN(end, step);
	return limit;
}

/* Returns the range's bit if that has changed it. */
static u32 tpb_reach_set(struct tpb_reach *reach, unsigned int index, struct tpb_range range)
{
	if (reach->ranges[index].addr == range.addr && reach->ranges[index].size == range.size)
		return 0;
	reach->ranges[index] = range;
	reach->count = max(reach->count, index + 1);
	return BIT(index);
}

/**
 * tpb_reach_set_front() - let the front grow
 * @reach: the list
 * @firmware: what the management firmware keeps right below the share; if nothing, its start
 * @end: from tpb_reach_round_front()
 *
 * The front is described from the start of @firmware, which one range then takes out again. From
 * the share's own start it could need eleven.
 *
 * The first range that changes takes in all the old ones behind it. So a running Q7 is never
 * denied if the fence follows in rising order, and old ranges that are left over can stay.
 *
 * Return: a bit for each range that has changed.
 */
u32 tpb_reach_set_front(struct tpb_reach *reach, struct tpb_range firmware, u64 end)
{
	u32 changed = firmware.size ? tpb_reach_set(reach, TPB_RANGE_FIRMWARE, firmware) : 0;
	u64 start = firmware.addr;

	for (unsigned int i = TPB_RANGE_FRONT; start < end; i++) {
		changed |= tpb_reach_set(reach, i, tpb_range_from(start, end));
		start += reach->ranges[i].size;
	}
	return changed;
}

/* Adds exactly these bytes. If too few ranges are left, returns 0 with @reach unchanged. */
u32 tpb_reach_add_import(struct tpb_reach *reach, u64 addr, u64 size)
{
	struct tpb_reach trial = *reach;
	u64 end = addr + size;
	u32 added = 0;

	for (unsigned int i = TPB_RANGE_IMPORTS; i < TPB_REACH_RANGES && addr < end; i++) {
		if (trial.ranges[i].size)
			continue;
		added |= tpb_reach_set(&trial, i, tpb_range_from(addr, end));
		addr += trial.ranges[i].size;
	}
	if (addr < end)
		return 0;
	*reach = trial;
	return added;
}
