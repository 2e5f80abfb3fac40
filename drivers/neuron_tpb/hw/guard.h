/* SPDX-License-Identifier: GPL-2.0-only */
/* One guard, which AWS calls a remapper. Its address is assumed: write none until proved. */
#ifndef NEURON_TPB_HW_GUARD_H
#define NEURON_TPB_HW_GUARD_H

#include "hw/io.h"

/* The counters of denies wrap around beyond these bits */
#define TPB_GUARD_COUNTER GENMASK_ULL(47, 0)

/* Counts of denied accesses */
struct tpb_denies {
	u64 reads;
	u64 writes;
};

bool tpb_guard_shows_signature(const struct tpb_block *regs);
void tpb_guard_write_entry(const struct tpb_block *regs, unsigned int index, struct tpb_range range,
			   bool passes);
void tpb_guard_set_closed(const struct tpb_block *regs, bool closed);
bool tpb_guard_try_to_close(const struct tpb_block *regs);
struct tpb_denies tpb_guard_read_denies(const struct tpb_block *regs);

#endif
