// SPDX-License-Identifier: GPL-2.0-only
/* The recorder stands behind UML's emulated I/O memory, so the driver needs no seam for it. */

#include <linux/hash.h>
#include <linux/io.h>
#include <linux/logic_iomem.h>
#include <linux/siphash.h>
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

struct log {
	unsigned int count;
	struct write writes[LOG_ENTRIES];
};

static struct {
	struct kunit *test;
	const struct recorder_hooks *hooks;
	u64 reads;
	u64 writes;
	u64 digest;
	unsigned int used_cells;
	struct cell {
		u64 offset;
		u32 value;
		bool used;
	} cells[CELLS];
	unsigned int oldest;
	u64 witnesses[16];
	unsigned int witness_count;
	unsigned int this_pass;
	unsigned int next_repeat;
	struct {
		bool armed;
		bool struck;
		u64 skip;
		u64 left;
		u64 next_offset;
		u64 run;
	} glitch;
	struct log log;
	/* The writes since a witness was last read, and those before it that may come again */
	struct log passes[2];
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

static u64 cell_digest(u64 offset, u32 value)
{
	return value ? hsiphash_2u32(offset >> 2, value, &(hsiphash_key_t){}) : 0;
}

u64 recorder_digest(void)
{
	return recorder.digest;
}

void reg_set(u64 offset, u32 value)
{
	struct cell *cell = find_cell(offset);

	if (cell->value == value)
		return;
	recorder.digest ^= cell_digest(offset, cell->value) ^ cell_digest(offset, value);
	if (!cell->used && ++recorder.used_cells >= CELLS)
		KUNIT_FAIL(recorder.test, "too many registers are not zero");
	else
		*cell = (struct cell){ offset, value, true };
}

void reg_clear(u64 offset, u64 size)
{
	for (const struct cell *cell = recorder.cells; cell < recorder.cells + CELLS; cell++)
		if (cell->value && cell->offset - offset < size)
			reg_set(cell->offset, 0);
}

/* Returns false if the log is full. The entries before @oldest are closed. */
static bool log_append(struct log *log, unsigned int oldest, u64 offset, u32 value)
{
	if (!value && log->count > oldest) {
		struct write *last = &log->writes[log->count - 1];

		if (!last->value && last->offset + last->bytes == offset) {
			last->bytes += 4;
			return true;
		}
	}

	if (log->count == LOG_ENTRIES)
		return false;
	log->writes[log->count++] = (struct write){ offset, value, 4 };
	return true;
}

static bool repeats_last_pass(u64 offset, u32 value)
{
	struct log *last = &recorder.passes[!recorder.this_pass];

	for (unsigned int i = recorder.next_repeat; i < last->count; i++) {
		struct write *write = &last->writes[i];

		if (write->value != value || offset - write->offset >= write->bytes)
			continue;
		write->bytes -= offset + 4 - write->offset;
		write->offset = offset + 4;
		recorder.next_repeat = i;
		return true;
	}
	last->count = 0;
	return false;
}

static void log_write(u64 offset, u32 value)
{
	log_append(&recorder.passes[recorder.this_pass], 0, offset, value);
	if (repeats_last_pass(offset, value) ||
	    log_append(&recorder.log, recorder.oldest, offset, value))
		return;
	KUNIT_FAIL(recorder.test, "too many writes to remember");
	forget_writes();
}

static void log_read(u64 offset)
{
	for (unsigned int i = 0; i < recorder.witness_count; i++) {
		if (offset != recorder.witnesses[i])
			continue;
		recorder.this_pass ^= 1;
		recorder.passes[recorder.this_pass].count = 0;
		recorder.next_repeat = 0;
	}
}

void recorder_add_witness(u64 offset)
{
	recorder.witnesses[recorder.witness_count++] = offset;
}

void recorder_expect_no_repeat(void)
{
	recorder.passes[0].count = 0;
	recorder.passes[1].count = 0;
}

void recorder_glitch(u64 skip, u64 length)
{
	recorder.glitch = (typeof(recorder.glitch)){ .armed = true, .skip = skip, .left = length };
}

bool recorder_end_glitch(void)
{
	recorder.glitch.armed = false;
	return recorder.glitch.struck;
}

static bool glitch_strikes(u64 offset)
{
	typeof(recorder.glitch) *glitch = &recorder.glitch;

	if (!glitch->armed || !glitch->left)
		return false;

	glitch->run = offset == glitch->next_offset ? glitch->run + 1 : 1;
	glitch->next_offset = offset + 4;
	if (!glitch->struck && ((glitch->run > 8 && glitch->run != 1000) || glitch->skip--))
		return false;
	glitch->struck = true;
	glitch->left--;
	return true;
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
	if (glitch_strikes(offset))
		return U32_MAX;
	log_read(offset);
	if (recorder.hooks->read)
		recorder.hooks->read(recorder.test, offset);
	return reg_get(offset);
}

static void piece_write(void *piece, unsigned int at, int size, unsigned long value)
{
	u64 offset = (unsigned long)piece + at;

	check_width(offset, size);
	recorder.writes++;
	if (glitch_strikes(offset))
		return;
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
	/* A sweep starts thousands of times, and the logs are most of the size. */
	memset(&recorder, 0, offsetof(typeof(recorder), log));
	forget_writes();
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

	for (unsigned int i = recorder.oldest; i < recorder.log.count; i++) {
		const struct write *write = &recorder.log.writes[i];
		u64 from = max(offset, write->offset);
		u64 to = min(offset + size, write->offset + write->bytes);

		bytes += from < to ? to - from : 0;
	}
	return bytes;
}

bool all_zeroed(u64 offset, u64 size)
{
	u64 end = offset + size;

	for (unsigned int i = recorder.oldest; i < recorder.log.count && offset < end;) {
		const struct write *write = &recorder.log.writes[i++];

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
	recorder.log.count = 0;
	recorder_expect_no_repeat();
}

void skip_writes_until(u64 offset)
{
	while (recorder.oldest < recorder.log.count &&
	       recorder.log.writes[recorder.oldest].offset != offset)
		recorder.oldest++;
}

static void expect_write(const char *where, u64 offset, u32 value, u32 bytes)
{
	struct write *oldest = &recorder.log.writes[recorder.oldest];

	if (recorder.oldest == recorder.log.count)
		KUNIT_FAIL_AND_ABORT(recorder.test, "%s: expected %#x at %#llx, got nothing", where,
				     value, offset);
	if (oldest->offset != offset || oldest->value != value || oldest->bytes < bytes)
		KUNIT_FAIL_AND_ABORT(recorder.test,
				     "%s: expected %#x at %#llx (%u bytes), got %#x at %#llx (%u)",
				     where, value, offset, bytes, oldest->value, oldest->offset,
				     oldest->bytes);

	oldest->offset += bytes;
	oldest->bytes -= bytes;
	if (!oldest->bytes && ++recorder.oldest == recorder.log.count)
		forget_writes();
}

void expect_writes(const char *where, u64 base, const struct write *writes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		expect_write(where, base + writes[i].offset, writes[i].value, writes[i].bytes ?: 4);
}

void expect_no_writes(const char *where)
{
	const struct write *oldest = &recorder.log.writes[recorder.oldest];

	if (recorder.oldest < recorder.log.count)
		KUNIT_FAIL_AND_ABORT(recorder.test, "%s: expected nothing, got %#x at %#llx", where,
				     oldest->value, oldest->offset);
}
