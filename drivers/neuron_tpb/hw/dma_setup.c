// SPDX-License-Identifier: GPL-2.0-only
/* Setting up a DMA engine. No source says which of AWS's settings matter, so all are made. */

#include "hw/dma.h"
#include "hw/dma_regs.h"

/* Some registers cannot be read, and others are written with one value after another. */
void tpb_dma_write(const struct tpb_block *regs, u32 reg, u32 value)
{
	tpb_twice(regs->link)
		tpb_post(regs, reg, value);
}

static void tpb_dma_set_up_transfers(const struct tpb_block *regs, const struct tpb_dma_kind *kind)
{
	tpb_dma_write(regs, SOURCE_DATA_FIFO, kind->data_fifo);
	tpb_dma_write(regs, LIMITS, kind->source_limits);
	tpb_dma_write(regs, BUS_TIMEOUT, 100000000); /* cycles: about 118 ms */
	tpb_dma_write(regs, SOURCE_ACK_TIMEOUT, 0);
	tpb_dma_write(regs, SOURCE_PACKET_LENGTH, 0x010fffff); /* any, and 0 stands for 64 KiB */
	tpb_dma_write(regs, SOURCE_STREAM, 0x102); /* pass data on after one beat */
	/* All upper address bits come from the descriptors. */
	for (unsigned int q = 0; q < QUEUES; q++)
		tpb_dma_write(regs, ADDRESS_SELECT(q, 0), U32_MAX);
	tpb_dma_write(regs, SOURCE_DATA_BURSTS, 0x00010008);

	tpb_dma_write(regs, DESTINATION_ACK_TIMEOUT, 0);
	for (unsigned int q = 0; q < QUEUES; q++)
		for (unsigned int n = 1; n <= 3; n++)
			tpb_dma_write(regs, ADDRESS_SELECT(q, n), U32_MAX);
	tpb_dma_write(regs, DESTINATION + LIMITS, kind->destination_limits);
	tpb_dma_write(regs, DESTINATION_WRITES, 0x40804080);
	if (kind->write_limit)
		tpb_update(regs, DESTINATION_WRITES_2, WRITE_LIMIT, kind->write_limit);
	tpb_update(regs, SPARE, SPARE_HIDES_COMPLETIONS, 0);
}

/* Makes one side's errors abort the engine, except those in the masks. */
static void tpb_dma_abort_on_errors(const struct tpb_block *regs, u32 group, u32 mask,
				    u32 parity_mask, u32 summary_mask)
{
	tpb_dma_write(regs, group + GROUP_CONTROL, EDGES_WITHOUT_MESSAGES);
	tpb_dma_write(regs, SUMMARY + GROUP_CONTROL, EDGES_WITHOUT_MESSAGES);
	tpb_dma_write(regs, group + GROUP_ABORT_MASK, mask);
	tpb_dma_write(regs, PARITY_ERRORS + GROUP_ABORT_MASK, parity_mask);
	tpb_dma_write(regs, group + GROUP_UNMASK, mask);
	tpb_dma_write(regs, PARITY_ERRORS + GROUP_UNMASK, parity_mask);
	tpb_dma_write(regs, SUMMARY + GROUP_UNMASK, summary_mask);
}

static void tpb_dma_set_up_fetching(const struct tpb_block *regs)
{
	tpb_dma_write(regs, DESTINATION_COMPLETIONS, 0x1004); /* records would have four words */
	tpb_dma_write(regs, SOURCE_FETCH_PACKET, 0x00010041);
	tpb_dma_write(regs, FETCH_THRESHOLD, 0x4181);
	tpb_dma_write(regs, DESTINATION + FETCH_THRESHOLD, 0x4181);
	tpb_dma_write(regs, FETCH_BURSTS, 0x00010008);
	tpb_dma_write(regs, DESTINATION + FETCH_BURSTS, 0x00010008);
}

static void tpb_dma_abort_on_bus_errors(const struct tpb_block *regs)
{
	static const u8 detected[] = { 1, 2, 3, 9, 10, 11 };

	for (unsigned int m = 0; m < BUS_MASTERS; m++)
		for (unsigned int i = 0; i < ARRAY_SIZE(detected); i++)
			tpb_dma_write(regs, MASTER_DETECT(m, detected[i]), 0xf);
	for (unsigned int m = 0; m < BUS_MASTERS; m++) {
		for (unsigned int q = 0; q < QUEUES; q++) {
			tpb_dma_write(regs, MASTER_TABLE_ROW(m), 8 * q + 7);
			tpb_dma_write(regs, MASTER_TABLE_DATA(m), 0x10);
		}
	}
	for (unsigned int m = 0; m < BUS_MASTERS; m++) {
		tpb_dma_write(regs, MASTER_ERRORS(m) + GROUP_CONTROL, EDGES_WITHOUT_MESSAGES);
		tpb_dma_write(regs, MASTER_ERRORS(m) + GROUP_ABORT_MASK, 0);
		tpb_dma_write(regs, MASTER_ERRORS(m) + GROUP_UNMASK, 0);
	}
	tpb_dma_write(regs, BUS_TIMEOUT, U32_MAX);
}

static void tpb_dma_mask_error(const struct tpb_block *regs, u32 group, u32 cause)
{
	u32 mask = tpb_read(regs, group + GROUP_MASK) | cause;

	tpb_write(regs, group + GROUP_MASK, mask);
	tpb_write(regs, group + GROUP_ABORT_MASK, mask);
}

/* A descriptor that was fetched ahead of its time is then no error. */
static void tpb_dma_allow_old_ring_ids(const struct tpb_dma *dma)
{
	tpb_dma_mask_error(&dma->regs, SOURCE_ERRORS, SOURCE_RING_ID);
	tpb_dma_mask_error(&dma->regs, DESTINATION_ERRORS, DESTINATION_RING_ID);
	tpb_update(&dma->leaf, LEAF_SOURCE + GROUP_MASK, 0, LEAF_SOURCE_RING_ID);
	tpb_update(&dma->leaf, LEAF_DESTINATION + GROUP_MASK, 0, LEAF_DESTINATION_RING_ID);
	tpb_update(&dma->regs, ERROR_LOG_MASK, 0, SOURCE_RING_ID);
	tpb_update(&dma->regs, DESTINATION + ERROR_LOG_MASK, 0, DESTINATION_RING_ID);
}

/* For an engine none of whose queues has work. The order is that of AWS's driver. */
void tpb_dma_set_up(const struct tpb_dma *dma)
{
	const struct tpb_block *regs = &dma->regs;

	for (unsigned int q = 0; q < QUEUES; q++) {
		tpb_dma_write(regs, QUEUE(q) + QUEUE_CONFIG, QUEUE_ENABLED);
		tpb_dma_write(regs, DESTINATION + QUEUE(q) + QUEUE_CONFIG, QUEUE_ENABLED);
	}
	tpb_dma_set_up_transfers(regs, dma->kind);
	tpb_dma_abort_on_errors(regs, SOURCE_ERRORS, 0xf0000000, 0xffffffc0, 0xfffffaff);
	tpb_dma_abort_on_errors(regs, DESTINATION_ERRORS, 0x000010f8, 0xfffff03f, 0xfffff9ff);
	tpb_dma_set_up_fetching(regs);

	tpb_dma_write(regs, PATH_REORDER_READS, 1);
	tpb_dma_write(regs, PATH_REORDER_WRITES, 1);
	tpb_dma_write(regs, PATH_ACCELERATE_EVENTS, 1);
	if (dma->kind->back_pressure)
		tpb_dma_write(regs, PATH_BACK_PRESSURE, dma->kind->back_pressure);
	if (dma->kind->ignores_bus_errors)
		tpb_dma_abort_on_bus_errors(regs);
	if (dma->leaf.base)
		tpb_dma_allow_old_ring_ids(dma);
}
