// SPDX-License-Identifier: GPL-2.0-only
/* Starting, ringing, watching and stopping a DMA engine's queue. */

#include <linux/bitfield.h>
#include <linux/iopoll.h>

#include "hw/dma.h"
#include "hw/dma_regs.h"

/* The pairs that a side has begun take microseconds. */
#define STOP_POLL_US  20
#define STOP_LIMIT_US 50000

static u32 tpb_dma_reg(enum tpb_dma_side side, u32 reg)
{
	return side * DESTINATION + QUEUE(0) + reg;
}

static u32 tpb_dma_read(const struct tpb_dma *dma, enum tpb_dma_side side, u32 reg)
{
	return tpb_read(&dma->regs, tpb_dma_reg(side, reg));
}

static void tpb_dma_set(const struct tpb_dma *dma, enum tpb_dma_side side, u32 reg, u32 value)
{
	tpb_dma_write(&dma->regs, tpb_dma_reg(side, reg), value);
}

bool tpb_dma_answers(const struct tpb_dma *dma)
{
	return tpb_dma_read(dma, TPB_DMA_SOURCE, QUEUE_LENGTH) != TPB_NO_ANSWER;
}

/* True from tpb_dma_start() until the engine is reset */
bool tpb_dma_has_rings(const struct tpb_dma *dma)
{
	return tpb_dma_read(dma, TPB_DMA_SOURCE, QUEUE_LENGTH) == TPB_DMA_RING_PAIRS;
}

static void tpb_dma_start_side(const struct tpb_dma *dma, enum tpb_dma_side side, u64 rings)
{
	u64 ring = rings + offsetof(struct tpb_dma_rings, side[side]);
	bool source = side == TPB_DMA_SOURCE;

	tpb_dma_set(dma, side, QUEUE_CONFIG, QUEUE_DISABLED);
	tpb_dma_set(dma, side, source ? QUEUE_SOURCE_CONTROL : QUEUE_DESTINATION_CONTROL,
		    CONTROL_RESET);
	tpb_dma_set(dma, side, QUEUE_BASE_LO, lower_32_bits(ring));
	tpb_dma_set(dma, side, QUEUE_BASE_HI, upper_32_bits(ring));
	tpb_dma_set(dma, side, QUEUE_LENGTH, TPB_DMA_RING_PAIRS);
	tpb_dma_set(dma, side, source ? QUEUE_SOURCE_RECORDS : QUEUE_DESTINATION_RECORDS, 0);
	tpb_dma_set(dma, side, QUEUE_CONFIG, QUEUE_ENABLED);
}

/* Resets the queue, and gives it the &struct tpb_dma_rings at the SoC address @rings. */
void tpb_dma_start(const struct tpb_dma *dma, u64 rings)
{
	tpb_dma_set(dma, TPB_DMA_SOURCE, QUEUE_SOURCE_RATE_MASK, HEED_MEMORY_BARRIERS);
	tpb_dma_start_side(dma, TPB_DMA_SOURCE, rings);
	tpb_dma_start_side(dma, TPB_DMA_DESTINATION, rings);
}

/* A doorbell that is dropped only holds the queue up, and tpb_dma_unheard() shows it. */
void tpb_dma_ring_side(const struct tpb_dma *dma, enum tpb_dma_side side, u32 pairs)
{
	/* For the descriptors, and for stores to the chip that wait in write-combining buffers */
	mb();
	if (!tpb_link_error(dma->regs.link))
		tpb_post(&dma->regs, tpb_dma_reg(side, QUEUE_DOORBELL), pairs);
}

void tpb_dma_ring(const struct tpb_dma *dma, u32 pairs)
{
	tpb_dma_ring_side(dma, TPB_DMA_DESTINATION, pairs);
	tpb_dma_ring_side(dma, TPB_DMA_SOURCE, pairs);
}

/* How many pairs there are from one of the queue's pointers up to the pair @end */
static u32 tpb_dma_behind(u32 pointer, u32 end)
{
	u32 lap = FIELD_GET(POINTER_RING_ID, pointer) - 1;

	return (end - lap * TPB_DMA_RING_PAIRS - FIELD_GET(POINTER_SLOT, pointer)) %
	       (4 * TPB_DMA_RING_PAIRS);
}

/* How many of the @end pairs since the queue's reset a side has had no doorbell for */
u32 tpb_dma_unheard(const struct tpb_dma *dma, enum tpb_dma_side side, u32 end)
{
	return tpb_dma_behind(tpb_dma_read(dma, side, QUEUE_TAIL), end);
}

/* How many of them have not landed */
u32 tpb_dma_unfinished(const struct tpb_dma *dma, u32 end)
{
	return tpb_dma_behind(tpb_dma_read(dma, TPB_DMA_DESTINATION, QUEUE_COMPLETED), end);
}

/* An abort stops all queues, and only a reset of the engine is known to end it. */
bool tpb_dma_aborted(const struct tpb_dma *dma)
{
	for (unsigned int side = 0; side < TPB_DMA_SIDES; side++) {
		u32 state = tpb_read(&dma->regs, side * DESTINATION + STATE);

		if (state >> 1 & ~state & STATE_FIELDS)
			return true;
	}
	return false;
}

/* The errors that the engine has latched: the destination's in the upper half */
u64 tpb_dma_causes(const struct tpb_dma *dma)
{
	u64 source = tpb_read(&dma->regs, SOURCE_ERRORS + GROUP_CAUSES);

	return (u64)tpb_read(&dma->regs, DESTINATION_ERRORS + GROUP_CAUSES) << 32 | source;
}

static bool tpb_dma_nothing_under_way(const struct tpb_dma *dma)
{
	u32 begun = tpb_dma_read(dma, TPB_DMA_SOURCE, QUEUE_CURRENT);

	return tpb_dma_read(dma, TPB_DMA_SOURCE, QUEUE_COMPLETED) == begun &&
	       tpb_dma_read(dma, TPB_DMA_DESTINATION, QUEUE_COMPLETED) == begun;
}

static bool tpb_dma_source_rests(const struct tpb_dma *dma)
{
	return !(tpb_dma_read(dma, TPB_DMA_SOURCE, QUEUE_STATUS) & STATUS_BUSY) &&
	       tpb_dma_nothing_under_way(dma);
}

static bool tpb_dma_destination_rests(const struct tpb_dma *dma)
{
	return !(tpb_dma_read(dma, TPB_DMA_DESTINATION, QUEUE_STATUS) & STATUS_BUSY);
}

static bool tpb_dma_disable(const struct tpb_dma *dma, enum tpb_dma_side side,
			    bool (*has_settled)(const struct tpb_dma *dma))
{
	struct tpb_link *link = dma->regs.link;
	bool settled;

	tpb_dma_set(dma, side, QUEUE_CONFIG, QUEUE_DISABLED);
	read_poll_timeout(has_settled, settled, settled || tpb_link_error(link), STOP_POLL_US,
			  STOP_LIMIT_US, false, dma);
	return settled && !tpb_link_error(link);
}

/* Returns whether each pair has then landed or not been begun, even in a queue that hangs. */
bool tpb_dma_pause(const struct tpb_dma *dma)
{
	return tpb_dma_disable(dma, TPB_DMA_SOURCE, tpb_dma_nothing_under_way);
}

void tpb_dma_unpause(const struct tpb_dma *dma)
{
	tpb_dma_set(dma, TPB_DMA_SOURCE, QUEUE_CONFIG, QUEUE_ENABLED);
}

/*
 * Returns whether the queue has let go of all memory. The destination goes last, since it takes the
 * data that is under way. The reply to the last read follows the engine's writes to the host.
 */
bool tpb_dma_stop(const struct tpb_dma *dma)
{
	return !tpb_dma_aborted(dma) &&
	       tpb_dma_disable(dma, TPB_DMA_SOURCE, tpb_dma_source_rests) &&
	       tpb_dma_disable(dma, TPB_DMA_DESTINATION, tpb_dma_destination_rests);
}
