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

void tpb_post_block(const struct tpb_block *block, u32 offset, const __le32 *words, u32 size)
{
	void __iomem *to = block->base + offset;

	if (size)
		trace_tpb_write_block(block->link->device, block->offset + offset, size);
	for (size_t i = 0; i < size / 4; i++)
		writel_relaxed(le32_to_cpu(words[i]), to + i * 4);
}

/* For memory that is known to hold zeros. */
void tpb_post_nonzero(const struct tpb_block *block, u32 offset, const __le32 *words, u32 size)
{
	void __iomem *to = block->base + offset;

	if (size)
		trace_tpb_write_block(block->link->device, block->offset + offset, size);
	for (size_t i = 0; i < size / 4; i++)
		if (words[i])
			writel_relaxed(le32_to_cpu(words[i]), to + i * 4);
}

/* Unlike memset_io(), this keeps to 32-bit stores. */
static void tpb_zero_io(void __iomem *to, size_t size)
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

/* BAR4 is too large to keep mapped, so this maps the part at @phys while it zeroes it. */
int tpb_zero_hbm(struct tpb_link *link, phys_addr_t phys, size_t size)
{
	void __iomem *memory = ioremap_wc(phys, size);

	if (!memory)
		return -ENOMEM;

	tpb_twice(link) {
		tpb_zero_io(memory, size);
		/* Empties the write-combining buffers. The read then waits for the writes. */
		mb();
		readl(memory + size - sizeof(u32));
	}
	iounmap(memory);
	return tpb_link_error(link);
}
