// SPDX-License-Identifier: GPL-2.0-only
/* The recorder stands behind UML's emulated I/O memory, so the driver needs no seam for it. */

#include <linux/hash.h>
#include <linux/io.h>
#include <linux/logic_iomem.h>
#include <linux/sizes.h>

#include "recorder.h"

#define CELL_BITS   14
#define CELLS	    BIT(CELL_BITS)
#define LOG_ENTRIES 16384

/*
 * A mapping has at most 16 MiB, so BAR0 is many side by side. The emulation also ignores bit 31 of
 * an address. No generation has registers 2 GiB apart, so the upper pieces stand for the slots.
 */
#define PIECE	   SZ_16M
#define SLOTS_FROM 0x50000000
#define SLOTS_END  0x70000000

static struct {
	struct kunit *test;
	const struct recorder_hooks *hooks;
	u64 reads;
	u64 writes;
	unsigned int used_cells;
	struct cell {
		u64 offset;
		u32 value;
		bool used;
	} cells[CELLS];
	unsigned int oldest;
	unsigned int logged;
	struct write log[LOG_ENTRIES];
} recorder;

static struct cell *find_cell(u64 offset)
{
	unsigned int i = hash_64(offset, CELL_BITS);

	while (recorder.cells[i].used && recorder.cells[i].offset != offset)
		i = (i + 1) % CELLS;
	return &recorder.cells[i];
}

u32 reg_get(u64 offset)
{
	return find_cell(offset)->value;
}

void reg_set(u64 offset, u32 value)
{
	struct cell *cell = find_cell(offset);

	if (cell->value == value)
		return;
	if (!cell->used && ++recorder.used_cells >= CELLS)
		KUNIT_FAIL(recorder.test, "too many registers are not zero");
	else
		*cell = (struct cell){ offset, value, true };
}

static void log_write(u64 offset, u32 value)
{
	if (!value && recorder.logged > recorder.oldest) {
		struct write *last = &recorder.log[recorder.logged - 1];

		if (!last->value && last->offset + last->bytes == offset) {
			last->bytes += 4;
			return;
		}
	}

	if (recorder.logged == LOG_ENTRIES) {
		KUNIT_FAIL(recorder.test, "too many writes to remember");
		forget_writes();
	}
	recorder.log[recorder.logged++] = (struct write){ offset, value, 4 };
}

static void check_width(u64 offset, int size)
{
	if (unlikely(size != 4 || offset % 4))
		KUNIT_FAIL(recorder.test, "access of %d bytes at %#llx", size, offset);
}

static unsigned long piece_read(void *piece, unsigned int at, int size)
{
	u64 offset = (unsigned long)piece + at;

	check_width(offset, size);
	recorder.reads++;
	if (recorder.hooks->read)
		recorder.hooks->read(recorder.test, offset);
	return reg_get(offset);
}

static void piece_write(void *piece, unsigned int at, int size, unsigned long value)
{
	u64 offset = (unsigned long)piece + at;

	check_width(offset, size);
	recorder.writes++;
	log_write(offset, value);
	reg_set(offset, recorder.hooks->write(recorder.test, offset, value));
}

static long piece_map(unsigned long offset, size_t size, const struct logic_iomem_ops **ops,
		      void **piece)
{
	static const struct logic_iomem_ops piece_ops = { .read = piece_read,
							  .write = piece_write };

	*ops = &piece_ops;
	*piece = (void *)offset;
	return size <= PIECE ? 0 : -EINVAL;
}

/* A region cannot be taken away again, so all tests share one. */
static void __iomem *map_bar0(struct kunit *test)
{
	static struct resource bars = DEFINE_RES_MEM(RECORDER_PHYS, 2 * RECORDER_BAR4);
	static const struct logic_iomem_region_ops region_ops = { .map = piece_map };
	void __iomem *bar0;

	KUNIT_ASSERT_EQ(test, logic_iomem_add_region(&bars, &region_ops), 0);
	bar0 = ioremap(RECORDER_PHYS, PIECE);
	for (u32 at = PIECE; at < SLOTS_END; at += PIECE) {
		u32 offset = at < SLOTS_FROM ? at : at + SZ_2G;

		KUNIT_ASSERT_TRUE(test, ioremap(RECORDER_PHYS + offset, PIECE) == bar0 + at);
	}
	return bar0;
}

static void __iomem *whole_bar0;

void __iomem *recorder_map(struct pci_dev *pdev, u32 offset, u32 size)
{
	return whole_bar0 + offset;
}

/* Afterwards all registers are zero. */
void recorder_start(struct kunit *test, const struct recorder_hooks *hooks)
{
	memset(&recorder, 0, sizeof(recorder));
	recorder.test = test;
	recorder.hooks = hooks;
	if (!whole_bar0)
		whole_bar0 = map_bar0(test);
}

u64 recorder_reads(void)
{
	return recorder.reads;
}

u64 recorder_writes(void)
{
	return recorder.writes;
}

u64 bytes_written(u64 offset, u64 size)
{
	u64 bytes = 0;

	for (unsigned int i = recorder.oldest; i < recorder.logged; i++) {
		const struct write *write = &recorder.log[i];
		u64 from = max(offset, write->offset);
		u64 to = min(offset + size, write->offset + write->bytes);

		bytes += from < to ? to - from : 0;
	}
	return bytes;
}

bool all_zeroed(u64 offset, u64 size)
{
	u64 end = offset + size;

	for (unsigned int i = recorder.oldest; i < recorder.logged && offset < end;) {
		const struct write *write = &recorder.log[i++];

		if (!write->value && offset - write->offset < write->bytes) {
			offset = write->offset + write->bytes;
			i = recorder.oldest;
		}
	}
	return offset >= end;
}

void forget_writes(void)
{
	recorder.oldest = 0;
	recorder.logged = 0;
}

void skip_writes_until(u64 offset)
{
	while (recorder.oldest < recorder.logged && recorder.log[recorder.oldest].offset != offset)
		recorder.oldest++;
}

static void expect_write(const char *where, u64 offset, u32 value, u32 bytes)
{
	struct write *oldest = &recorder.log[recorder.oldest];

	if (recorder.oldest == recorder.logged)
		KUNIT_FAIL_AND_ABORT(recorder.test, "%s: expected %#x at %#llx, got nothing", where,
				     value, offset);
	if (oldest->offset != offset || oldest->value != value || oldest->bytes < bytes)
		KUNIT_FAIL_AND_ABORT(recorder.test,
				     "%s: expected %#x at %#llx (%u bytes), got %#x at %#llx (%u)",
				     where, value, offset, bytes, oldest->value, oldest->offset,
				     oldest->bytes);

	oldest->offset += bytes;
	oldest->bytes -= bytes;
	if (!oldest->bytes && ++recorder.oldest == recorder.logged)
		forget_writes();
}

void expect_writes(const char *where, u64 base, const struct write *writes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		expect_write(where, base + writes[i].offset, writes[i].value, writes[i].bytes ?: 4);
}

void expect_no_writes(const char *where)
{
	const struct write *oldest = &recorder.log[recorder.oldest];

	if (recorder.oldest < recorder.logged)
		KUNIT_FAIL_AND_ABORT(recorder.test, "%s: expected nothing, got %#x at %#llx", where,
				     oldest->value, oldest->offset);
}
