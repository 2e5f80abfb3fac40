// SPDX-License-Identifier: GPL-2.0-only
/* Resets that finish at once, the leaf's cause words, and the notification queue. */

#include <linux/io.h>

#include "chip.h"

void chip_stall_cores(struct fixture *f, u32 reset_map)
{
	const struct generation *gen = f->gen;

	for (unsigned int i = 0; i < gen->cores; i++) {
		for (unsigned int id = 0; reset_map & BIT(i) && id < ENGINES; id++) {
			u32 regs = gen->core[i].slot + gen->engine[id].regs;

			reg_set(regs + gen->stall, 1);
			if (!gen->sunda) {
				reg_set(regs + 0x3000, 0xff);
				reg_set(regs + 0x4000, 0x7ffc);
			}
		}
	}
}

/* The usual write hook, which those of single tests fall back on */
u32 chip_write(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;
	u32 mailbox = f->gen->mailbox;

	/* Writing 0 to a bit of the leaf's eight cause words clears it. */
	if (!((offset - f->at->leaf) & ~0x10c0ULL))
		return reg_get(offset) & value;

	if (offset == f->at->notific + 0x14 && !(value & QUEUE_BIT)) {
		reg_set(f->at->notific + QUEUE_TAIL, 0);
		reg_set(f->at->notific + 0xc4, 0);
		f->phase = BIT(31);
		f->queue_dropped = false;
	} else if (offset == mailbox + 0x800) {
		chip_stall_cores(f, reg_get(mailbox + 0x1ec) == 1 ? U32_MAX :
								    reg_get(mailbox + 0x1d8));
		reg_set(mailbox + 0x1ec, 0);
	}
	return value;
}

void chip_latch(struct fixture *f, u32 cause, u32 bit)
{
	reg_set(f->at->leaf + cause, reg_get(f->at->leaf + cause) | bit);
}

/* The host memory that the queue's registers name */
__le32 *chip_queue_slot(struct fixture *f, u32 offset)
{
	u64 base = (u64)reg_get(f->at->notific + QUEUE_BASE_HI) << 32 |
		   reg_get(f->at->notific + QUEUE_BASE_LO);

	return phys_to_virt((base ^ f->gen->host_bit) + offset);
}

/* Returns false if the queue dropped the record. */
bool chip_notify(struct fixture *f, u32 first, u32 second)
{
	u32 notific = f->at->notific, tail = reg_get(notific + QUEUE_TAIL);
	u32 next = (tail + 16) & (reg_get(notific + QUEUE_SIZE) - 1);
	__le32 *slot;

	if (!(reg_get(notific + 0x14) & QUEUE_BIT)) {
		chip_latch(f, 0x40, BIT(30));
		return false;
	}
	if (next == reg_get(notific + QUEUE_HEAD)) {
		reg_set(notific + 0xc4, QUEUE_BIT);
		chip_latch(f, 0x40, BIT(29));
		f->queue_dropped = true;
		return false;
	}

	slot = chip_queue_slot(f, tail);
	slot[0] = cpu_to_le32(first | f->phase | (f->queue_dropped ? BIT(29) : 0));
	slot[1] = cpu_to_le32(second);
	slot[2] = cpu_to_le32(0x89abcdef);
	slot[3] = cpu_to_le32(0x01234567);
	reg_set(notific + QUEUE_TAIL, next);
	f->queue_dropped = false;
	if (!next)
		f->phase ^= BIT(31);
	return true;
}
