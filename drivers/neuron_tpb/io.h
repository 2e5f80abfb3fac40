/* SPDX-License-Identifier: GPL-2.0-only */
/* All access to BAR0. The chip is only known to take aligned 32-bit accesses. */
#ifndef NEURON_TPB_IO_H
#define NEURON_TPB_IO_H

#include <linux/io.h>

#include "trace.h"

/* What a block reads as while it is being reset, or where there is none */
#define TPB_NO_ANSWER 0xdeadbeef

/**
 * struct tpb_block - a group of registers or a memory in BAR0
 * @base: where it is mapped
 * @offset: its offset in BAR0, for tracing
 * @device: the device's number, for tracing
 */
struct tpb_block {
	void __iomem *base;
	u32 offset;
	u32 device;
};

static inline struct tpb_block tpb_block_at(const struct tpb_block *parent, u32 offset)
{
	return (struct tpb_block){ parent->base + offset, parent->offset + offset, parent->device };
}

static __always_inline u32 tpb_read(const struct tpb_block *block, u32 reg)
{
	u32 value = readl(block->base + reg);

	trace_tpb_read(block->device, block->offset + reg, value);
	return value;
}

static __always_inline void tpb_write(const struct tpb_block *block, u32 reg, u32 value)
{
	writel(value, block->base + reg);
	trace_tpb_write(block->device, block->offset + reg, value);
}

void tpb_update(const struct tpb_block *block, u32 reg, u32 mask, u32 value);
void tpb_read_block(const struct tpb_block *block, u32 offset, void *data, u32 size);
void tpb_write_block(const struct tpb_block *block, u32 offset, const void *data, u32 size);
void tpb_write_nonzero(const struct tpb_block *block, u32 offset, const void *data, u32 size);
void tpb_zero_block(const struct tpb_block *block, u32 offset, u32 size);
void tpb_zero_io(void __iomem *to, size_t size);

#endif
