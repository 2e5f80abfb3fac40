// SPDX-License-Identifier: GPL-2.0-only
/* The slow halves of register access, and access to many words at once. */

#include <linux/mm.h>
#include <linux/sched.h>

#include "hw/io.h"

/* Returns -ENODEV. */
int tpb_link_lose(struct tpb_link *link)
{
	WRITE_ONCE(link->lost, true);
	link->report(link->data);
	return -ENODEV;
}

u32 tpb_read_again(struct tpb_block block, u32 reg)
{
	return tpb_link_check(block.link) ? U32_MAX : tpb_peek(&block, reg);
}

void tpb_write_again(struct tpb_block block, u32 reg, u32 value)
{
	if (!tpb_link_check(block.link))
		tpb_post(&block, reg, value);
}

void tpb_write_once(const struct tpb_block *block, u32 reg, u32 value)
{
	if (tpb_link_error(block->link))
		return;
	tpb_post(block, reg, value);
	tpb_link_check(block->link);
}

void tpb_update(const struct tpb_block *block, u32 reg, u32 mask, u32 value)
{
	tpb_write(block, reg, (tpb_read(block, reg) & ~mask) | value);
}

/* For a register that safety rests on: reading back another value loses the link. */
void tpb_insist(const struct tpb_block *block, u32 reg, u32 value)
{
	if (tpb_link_error(block->link))
		return;
	tpb_post(block, reg, value);
	if (tpb_read(block, reg) != value)
		tpb_link_lose(block->link);
}
