/* SPDX-License-Identifier: MIT */
/* Ranges of this process's addresses that the driver knows by another name. */
#ifndef NTPB_RANGES_H
#define NTPB_RANGES_H

#include <stdbool.h>

#include "neuron-tpb.h"

/* A mapping of SBUF or of an HBM buffer, or registered memory */
struct ntpb_range {
	uintptr_t start;
	size_t size;
	struct ntpb_core *core;
	enum neuron_tpb_space space;
	uint32_t index;
	bool read_only;
};

/* Ranges that do not overlap. Zeros are an empty set, and any thread may use it. */
struct ntpb_ranges {
	void *root;
	bool inherited; /* or else a child starts with none: pinned pages stay the parent's */
	unsigned int forks;
};

/* The mappings of SBUF and HBM that the library has made, for all cores */
extern struct ntpb_ranges ntpb_chip_mappings;

/* Gives -EEXIST if it overlaps another, or -ENOMEM. Neither sets the thread's error message. */
int ntpb_ranges_add(struct ntpb_ranges *ranges, const struct ntpb_range *range);
/* Finds the range that holds all of those bytes. */
bool ntpb_ranges_find(struct ntpb_ranges *ranges, const void *addr, size_t size,
		      struct ntpb_range *range);
/* Removes the range that starts there, if there is one, and copies it to range, or NULL. */
bool ntpb_ranges_remove(struct ntpb_ranges *ranges, const void *start, struct ntpb_range *range);
/* Removes any one range, for a caller that has the set to itself. */
bool ntpb_ranges_pop(struct ntpb_ranges *ranges, struct ntpb_range *range);

static inline struct neuron_tpb_place ntpb_range_place(const struct ntpb_range *range,
						       const void *addr)
{
	return (struct neuron_tpb_place){ range->space, range->index,
					  (uintptr_t)addr - range->start };
}

#endif
