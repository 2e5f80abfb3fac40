/* SPDX-License-Identifier: GPL-2.0-only */
/* All access to BAR0. The chip is only known to take aligned 32-bit accesses. */
#ifndef NEURON_TPB_IO_H
#define NEURON_TPB_IO_H

#include <linux/io.h>

#include "hw/trace.h"

/**
 * DOC: A device that comes and goes
 *
 * For any stretch, even a single access, the device may read as all ones and drop writes, and
 * nothing records that it did. But if the device answers between two accesses, one stretch has not
 * hit both. So a doubtful access is made twice, and in between the driver reads a *witness*: a
 * register that cannot hold all ones and that no firmware can change. If the witness answers, one
 * of the two accesses was sound.
 *
 * - tpb_read() repeats a read that gave all ones, which can be data.
 * - tpb_write() reads the register back, and repeats the write if it differs. Firmware may have
 *   changed the register, so a difference alone is no failure.
 * - tpb_twice() repeats writes that cannot be read back, or are too many for that: no source says
 *   that IRAM and CAMs can be read, and a read takes about a microsecond.
 *
 * If the witness does not answer, the link is lost. From then on these functions write nothing, so
 * no step is taken on top of one that failed, and a sequence needs no error path: whoever reports
 * its result asks tpb_link_error() first. Meanwhile the link's report has the device stopped
 * and bus mastering turned off. The link is whole again when the device restarts.
 *
 * A write that acts each time, or that running firmware may consume, can be neither repeated nor
 * checked. tpb_write_once() reads the witness behind it, and misses a stretch that has ended.
 */

/* What a block reads as while it is being reset, or where there is none */
#define TPB_NO_ANSWER 0xdeadbeef

/* A group of registers or a memory in BAR0 */
struct tpb_block {
	void __iomem *base; /* where it is mapped */
	struct tpb_link *link; /* whether the device still answers there */
	u32 offset; /* its offset in BAR0, for tracing */
};

/* The state of the way to a group of blocks */
struct tpb_link {
	bool lost; /* some access may have failed */
	u32 device; /* the device's number, for tracing */
	struct tpb_block witness; /* the witness register */
	void (*report)(void *data); /* called, in any context, when the link is lost */
	void *data; /* for @report */
};

/* Returns -ENODEV if the link is known to be lost. Touches no register. */
static inline int tpb_link_error(const struct tpb_link *link)
{
	return unlikely(READ_ONCE(link->lost)) ? -ENODEV : 0;
}

int tpb_link_lose(struct tpb_link *link);

static inline struct tpb_block tpb_block_at(const struct tpb_block *parent, u32 offset)
{
	return (struct tpb_block){ parent->base + offset, parent->link, parent->offset + offset };
}

/* A bare read; all ones may mean anything. GCC would not inline what has a tracepoint. */
static __always_inline u32 tpb_peek(const struct tpb_block *block, u32 reg)
{
	u32 value = readl(block->base + reg);

	if (trace_tpb_read_enabled())
		trace_tpb_read(block->link->device, block->offset + reg, value);
	return value;
}

/* A bare write, which may be dropped unnoticed */
static __always_inline void tpb_post(const struct tpb_block *block, u32 reg, u32 value)
{
	writel(value, block->base + reg);
	if (trace_tpb_write_enabled())
		trace_tpb_write(block->link->device, block->offset + reg, value);
}

/* Asks the witness, which also waits for the writes before it. Returns 0 or -ENODEV. */
static __always_inline int tpb_link_check(struct tpb_link *link)
{
	if (tpb_link_error(link))
		return -ENODEV;
	return unlikely(tpb_peek(&link->witness, 0) == U32_MAX) ? tpb_link_lose(link) : 0;
}

/* These take a copy of the block, so that a caller can keep its own in registers. */
u32 tpb_read_again(struct tpb_block block, u32 reg);
void tpb_write_again(struct tpb_block block, u32 reg, u32 value);

/* Returns what the register holds, unless the link is lost. */
static __always_inline u32 tpb_read(const struct tpb_block *block, u32 reg)
{
	u32 value = tpb_peek(block, reg);

	return unlikely(value == U32_MAX) ? tpb_read_again(*block, reg) : value;
}

/* For a register that can be read. Afterwards it has been written, unless the link is lost. */
static __always_inline void tpb_write(const struct tpb_block *block, u32 reg, u32 value)
{
	if (tpb_link_error(block->link))
		return;
	tpb_post(block, reg, value);
	if (unlikely(tpb_read(block, reg) != value))
		tpb_write_again(*block, reg, value);
}

/* Runs the statement that follows twice. Each of its writes must be harmless without the others. */
#define tpb_twice(link)      \
	for (int __pass = 0; \
	     __pass < 2 && !(__pass ? tpb_link_check(link) : tpb_link_error(link)); __pass++)

void tpb_write_once(const struct tpb_block *block, u32 reg, u32 value);
void tpb_update(const struct tpb_block *block, u32 reg, u32 mask, u32 value);
void tpb_insist(const struct tpb_block *block, u32 reg, u32 value);

#endif
