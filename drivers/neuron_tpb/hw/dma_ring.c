// SPDX-License-Identifier: GPL-2.0-only
/* Making the rings fit a queue that has been reset. */

#include <linux/minmax.h>
#include <linux/string.h>

#include "hw/dma_ring.h"

static void tpb_dma_reverse(struct tpb_dma_descriptor *ring, u32 count)
{
	for (u32 i = 0; i < count / 2; i++)
		swap(ring[i], ring[count - 1 - i]);
}

/* Moves the descriptor in the slot @first to the start, and the others along with it. */
static void tpb_dma_rotate(struct tpb_dma_descriptor *ring, u32 first)
{
	tpb_dma_reverse(ring, first);
	tpb_dma_reverse(ring + first, TPB_DMA_RING_PAIRS - first);
	tpb_dma_reverse(ring, TPB_DMA_RING_PAIRS);
}

/**
 * tpb_dma_rewind() - begin the first lap again
 * @rings: the rings of a queue that has stopped
 * @end: how many pairs have been written since they were last rewound
 * @keep: how many of the last of those become the first
 *
 * The rest are erased, or the engine might fetch one ahead and take it for new.
 */
void tpb_dma_rewind(struct tpb_dma_rings *rings, u32 end, u32 keep)
{
	u32 used = keep ? TPB_DMA_RING_PAIRS : min_t(u32, end, TPB_DMA_RING_PAIRS);

	for (unsigned int side = 0; side < TPB_DMA_SIDES; side++) {
		struct tpb_dma_descriptor *ring = rings->side[side];

		if (keep)
			tpb_dma_rotate(ring, (end - keep) % TPB_DMA_RING_PAIRS);
		for (u32 pair = 0; pair < keep; pair++) {
			ring[pair].control &= cpu_to_le64(~TPB_DMA_RING_ID);
			ring[pair].control |= cpu_to_le64(tpb_dma_ring_id(pair));
		}
		memset(ring + keep, 0, (used - keep) * sizeof(*ring));
	}
}
