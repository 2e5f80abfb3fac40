/* SPDX-License-Identifier: GPL-2.0-only */
/* The fence: all of a core's guards, with the same entries. */
#ifndef NEURON_TPB_CORE_FENCE_H
#define NEURON_TPB_CORE_FENCE_H

#include "hw/guard.h"

struct tpb_core;

/* The fence's first entries */
enum {
	TPB_RANGE_SBUF,
	TPB_RANGE_EVT_SEM,
	TPB_OWN_RANGES,
	TPB_RANGE_FIRMWARE = TPB_OWN_RANGES /* the one that denies */
};

/* The state of the guards */
struct tpb_fence {
	bool installed; /* they have been given entries, and their denies are watched */
	bool sealed; /* they have been closed ever since */
	u32 entries; /* a bit for each entry that may be valid */
	struct tpb_denies seen[TPB_MAX_GUARDS]; /* each guard's counters, as last read */
	/*
	 * A bit for each guard that signalled again while its counters were read. That signal may
	 * be for a deny which they already included
	 */
	u32 echoes;
};

bool tpb_fence_all(const struct tpb_core *core, bool (*test)(const struct tpb_block *regs));
void tpb_fence_own_ranges(const struct tpb_core *core, struct tpb_range ranges[TPB_OWN_RANGES]);
void tpb_fence_update(struct tpb_core *core, const struct tpb_range *ranges, unsigned long changed);
void tpb_fence_set_closed(struct tpb_core *core, bool closed);
void tpb_fence_install(struct tpb_core *core, const struct tpb_range *ranges, unsigned int count);
void tpb_fence_remove(struct tpb_core *core);
void tpb_fence_wipe(struct tpb_core *core);
bool tpb_fence_report_denies(struct tpb_core *core);

#endif
