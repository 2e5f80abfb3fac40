// SPDX-License-Identifier: GPL-2.0-only
/* The slow halves of register access, and access to many words at once. */

#include <linux/mm.h>
#include <linux/sched.h>

#include "compat.h"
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

/* Here and below, sizes are in bytes and multiples of four. */
void tpb_read_block(const struct tpb_block *block, u32 offset, void *data, u32 size)
{
	__le32 *words = data;

	trace_tpb_read_block(block->link->device, block->offset + offset, size);
	for (u32 i = 0; i < size / 4; i++) {
		u32 word = readl_relaxed(block->base + offset + i * 4UL);

		if (unlikely(word == U32_MAX))
			word = tpb_read_again(*block, offset + i * 4);
		words[i] = cpu_to_le32(word);
		/* Each read is a round trip to the device. */
		if (i % 256 == 255)
			cond_resched();
	}
}

/* @data may be a user's pages, so it need not be aligned. */
static __always_inline void tpb_post_words(const struct tpb_block *block, u32 offset,
					   const void *data, size_t size, bool skip_zeros)
{
	void __iomem *to = block->base + offset;

	if (size)
		trace_tpb_write_block(block->link->device, block->offset + offset, size);
#pragma GCC unroll 8
	for (size_t at = 0; at < size; at += 4) {
		u32 word = get_unaligned_le32(data + at);

		if (word || !skip_zeros)
			writel_relaxed(word, to + at);
	}
}

void tpb_post_block(const struct tpb_block *block, u32 offset, const void *data, u32 size)
{
	tpb_post_words(block, offset, data, size, false);
}

/* For memory that is known to hold zeros. */
void tpb_post_nonzero(const struct tpb_block *block, u32 offset, const void *data, u32 size)
{
	tpb_post_words(block, offset, data, size, true);
}

/* Unlike memset_io(), this keeps to 32-bit stores. */
void tpb_zero_io(void __iomem *to, size_t size)
{
	const void *zeros = page_address(ZERO_PAGE(0));

	for (size_t at = 0; at < size; at += PAGE_SIZE) {
		__iowrite32_copy(to + at, zeros, min_t(size_t, size - at, PAGE_SIZE) / 4);
		cond_resched();
	}
}

void tpb_post_zeros(const struct tpb_block *block, u32 offset, u32 size)
{
	if (size)
		trace_tpb_write_block(block->link->device, block->offset + offset, size);
	tpb_zero_io(block->base + offset, size);
}
