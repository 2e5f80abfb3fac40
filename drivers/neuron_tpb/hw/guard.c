// SPDX-License-Identifier: GPL-2.0-only
/* One guard: a filter that passes or denies accesses by their SoC address. */

#include <linux/bitfield.h>

#include "hw/guard.h"

#define GUARD_PASS_ON_MISS  0x000
#define GUARD_ENTRY_WORD(n) (0x130 + 4 * (n)) /* writing word 5 commits the entry */
#define GUARD_READS_DENIED  0x208
#define GUARD_WRITES_DENIED 0x218
#define GUARD_SPARE_ZEROS   0x7f0
#define GUARD_SPARE_ONES    0x7fc

#define GUARD_ALL_PASS 0x11

/* Word 1 */
#define ENTRY_VALID	  BIT(31)
#define ENTRY_WRITES_PASS BIT(30)
#define ENTRY_READS_PASS  BIT(29)
#define ENTRY_ANY_MASTER  BIT(28)
#define ENTRY_DENY	  (ENTRY_VALID | ENTRY_ANY_MASTER)
#define ENTRY_ALLOW	  (ENTRY_DENY | ENTRY_WRITES_PASS | ENTRY_READS_PASS)
/* Word 5 */
#define ENTRY_INDEX GENMASK(31, 24)

/* Only reads, and stops at the first word that is not as after a reset. */
bool tpb_guard_shows_signature(const struct tpb_block *regs)
{
	return tpb_read(regs, GUARD_PASS_ON_MISS) == GUARD_ALL_PASS &&
	       tpb_read(regs, GUARD_SPARE_ZEROS) == 0 &&
	       tpb_read(regs, GUARD_SPARE_ONES) == U32_MAX;
}

static void tpb_guard_stage(const struct tpb_block *regs, struct tpb_range range, u32 verdict)
{
	u64 ignored = range.size ? range.size - 1 : 0;

	tpb_post(regs, GUARD_ENTRY_WORD(0), lower_32_bits(range.addr));
	tpb_post(regs, GUARD_ENTRY_WORD(1), range.size ? verdict | upper_32_bits(range.addr) : 0);
	tpb_post(regs, GUARD_ENTRY_WORD(2), lower_32_bits(ignored));
	tpb_post(regs, GUARD_ENTRY_WORD(3), upper_32_bits(ignored));
	tpb_post(regs, GUARD_ENTRY_WORD(4), 0);
}

/* An empty @range makes the entry invalid. Of those that match, the lowest is assumed to win. */
void tpb_guard_write_entry(const struct tpb_block *regs, unsigned int index, struct tpb_range range,
			   bool passes)
{
	u32 verdict = passes ? ENTRY_ALLOW : ENTRY_DENY;

	if (tpb_link_error(regs->link))
		return;

	/* Entries cannot be read back, so even the first commit needs its words staged twice. */
	tpb_guard_stage(regs, range, verdict);
	tpb_link_check(regs->link);
	tpb_twice(regs->link) {
		tpb_guard_stage(regs, range, verdict);
		tpb_post(regs, GUARD_ENTRY_WORD(5), FIELD_PREP(ENTRY_INDEX, index));
	}
}

/* A closed guard denies what no entry passes. One that does not take this loses the link. */
void tpb_guard_set_closed(const struct tpb_block *regs, bool closed)
{
	tpb_insist(regs, GUARD_PASS_ON_MISS, closed ? 0 : GUARD_ALL_PASS);
}

/* For a guard that is being proved. Returns whether it has closed. */
bool tpb_guard_try_to_close(const struct tpb_block *regs)
{
	tpb_write(regs, GUARD_PASS_ON_MISS, 0);
	return !tpb_read(regs, GUARD_PASS_ON_MISS);
}

/* The halves are not latched together: after a carry between the reads, the low one is stale. */
static u64 tpb_guard_counter(const struct tpb_block *regs, u32 reg)
{
	u32 before = tpb_read(regs, reg + 4);
	u32 low = tpb_read(regs, reg);
	u32 high = tpb_read(regs, reg + 4);

	if (high != before)
		low = tpb_read(regs, reg);
	return (u64)high << 32 | low;
}

struct tpb_denies tpb_guard_read_denies(const struct tpb_block *regs)
{
	u64 reads = tpb_guard_counter(regs, GUARD_READS_DENIED);

	return (struct tpb_denies){ reads, tpb_guard_counter(regs, GUARD_WRITES_DENIED) };
}
