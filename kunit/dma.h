/* SPDX-License-Identifier: GPL-2.0-only */
/* A DMA engine for the usual core, which works at the doorbell unless a test holds it. */
#ifndef NEURON_TPB_KUNIT_DMA_H
#define NEURON_TPB_KUNIT_DMA_H

#include "chip.h"

/* Queue 0 of each side, from the engine's base */
#define M2S 0x1000
#define S2M 0x21000

/**
 * struct fake_dma - the engine's state and its faults
 * @rung: the pairs that M2S and S2M have been told of since the queue's reset
 * @done: those that have landed
 * @pairs: likewise, over all resets
 * @allowance: how many more may land
 * @aborts: it aborts at the first pair beyond @allowance, instead of waiting there
 * @never_stops: M2S shows as busy
 * @outlives_reset: no reset covers it
 * @lost_from: writes from this SoC address on vanish
 * @lost_bytes: how many
 */
struct fake_dma {
	u32 rung[2];
	u32 done;
	u64 pairs;
	u64 allowance;
	bool aborts;
	bool never_stops;
	bool outlives_reset;
	u64 lost_from;
	u64 lost_bytes;
};

extern struct fake_dma dma;

/* Afterwards the engine runs, and counts as proved. */
void use_dma(struct fixture *f);
u32 chip_with_dma(struct kunit *test, u64 offset, u32 value);
void dma_allow(struct fixture *f, u64 pairs);
void dma_abort_after(u64 pairs);
const __le32 *dma_descriptor(struct fixture *f, u32 side, u32 pair);

/* A byte at a SoC address in the usual core, its HBM or the host */
u8 soc_get(struct fixture *f, u64 addr);
void soc_set(struct fixture *f, u64 addr, u8 value);

#endif
