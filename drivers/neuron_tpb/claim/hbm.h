/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's share of HBM, and the buffers that its owner has in it. */
#ifndef NEURON_TPB_HBM_H
#define NEURON_TPB_HBM_H

#include <linux/neuron_tpb.h>

#include "claim/reach.h"

/* A buffer's offset for mmap() is this plus its offset in the share */
#define TPB_MMAP_HBM BIT_ULL(32)

/**
 * struct tpb_hbm - the share; under the core's gate, or its scrub's
 * @addr: its SoC address
 * @size: its size
 * @bar_offset: its offset in BAR4
 * @abandoned: the claim that allocated the buffers has ended, and the scrub is to take them back
 * @wiped: how many bytes of the last buffer it has zeroed
 * @count: buffers allocated
 * @buffers: those buffers
 */
struct tpb_hbm {
	u64 addr;
	u64 size;
	u64 bar_offset;
	bool abandoned;
	u64 wiped;
	unsigned int count;
	struct tpb_range buffers[NEURON_TPB_MAX_HBM_BUFFERS];
};

void tpb_hbm_init(struct tpb_core *core);
phys_addr_t tpb_hbm_phys(const struct tpb_core *core, u64 addr);
int tpb_hbm_take_back(struct tpb_core *core);

#endif
