// SPDX-License-Identifier: GPL-2.0-only
/* The reach list, against a bitmap of the same addresses. */

#include <linux/bitmap.h>

#include "fixture.h"

#define UNIT  SZ_1M
#define UNITS 256
#define BASE  0x804000000000ULL

static void a_new_core_reaches_its_sbuf_and_its_semaphores(struct kunit *test)
{
	struct fixture *f = test->priv;
	const struct tpb_reach *reach = &f->file->claim->reach;
	u64 sbuf = f->at->sbuf, evt_sem = f->at->evt_sem_addr;

	KUNIT_EXPECT_TRUE(test, tpb_reach_covers(reach, sbuf, 0x4000000));
	KUNIT_EXPECT_TRUE(test, tpb_reach_covers(reach, evt_sem, 0x100000));
	KUNIT_EXPECT_FALSE(test, tpb_reach_covers(reach, sbuf - 1, 2));
	KUNIT_EXPECT_FALSE(test, tpb_reach_covers(reach, sbuf + 0x3ffffff, 2));
	KUNIT_EXPECT_FALSE(test, tpb_reach_covers(reach, sbuf + 1, U64_MAX));
	KUNIT_EXPECT_FALSE(test, tpb_reach_covers(reach, f->at->hbm, 1));
	/* Sunda's windows are too coarse to tell the blocks of a slot apart. */
	KUNIT_EXPECT_EQ(test, tpb_reach_covers(reach, evt_sem - 1, 1), f->gen->sunda);
	KUNIT_EXPECT_EQ(test, tpb_reach_covers(reach, evt_sem + 0x100000, 1), f->gen->sunda);
}

static unsigned int units_in(const unsigned long *oracle, unsigned int first, unsigned int count)
{
	unsigned int set = 0;

	for (unsigned int unit = first; unit < first + count && unit < UNITS; unit++)
		set += test_bit(unit, oracle);
	return set;
}

/* The fewest aligned powers of two that make up the bitmap */
static unsigned int fewest_ranges(const unsigned long *oracle, unsigned int first,
				  unsigned int count)
{
	unsigned int set = units_in(oracle, first, count);

	if (!set || set == count)
		return !!set;
	return fewest_ranges(oracle, first, count / 2) +
	       fewest_ranges(oracle, first + count / 2, count / 2);
}

static void check_list(struct kunit *test, const struct tpb_reach *reach,
		       const unsigned long *oracle)
{
	unsigned int ranges = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(reach->ranges); i++)
		ranges += !!reach->ranges[i].size;
	KUNIT_ASSERT_EQ(test, ranges, fewest_ranges(oracle, 0, UNITS));

	for (unsigned int count = 1; count <= UNITS; count *= 2)
		for (unsigned int first = 0; first < UNITS; first += count)
			KUNIT_ASSERT_EQ(test,
					tpb_reach_covers(reach, BASE + first * UNIT, count * UNIT),
					units_in(oracle, first, count) == count);
}

/* The fence copies the entries that an addition names, so no other may change. */
static void check_named_entries(struct kunit *test, const struct tpb_reach *before,
				const struct tpb_reach *after, int entry, u32 emptied)
{
	for (int i = 0; i < ARRAY_SIZE(after->ranges); i++) {
		bool changed = memcmp(&before->ranges[i], &after->ranges[i],
				      sizeof(struct tpb_range));

		KUNIT_ASSERT_EQ(test, changed, i == entry || emptied & BIT(i));
		KUNIT_ASSERT_FALSE(test, emptied & BIT(i) && after->ranges[i].size);
	}
}

/* Returns whether the list had room. */
static bool add_to_both(struct kunit *test, struct tpb_reach *reach, unsigned long *oracle,
			unsigned int first, unsigned int count)
{
	struct tpb_reach before = *reach;
	u32 emptied;
	int entry = tpb_reach_add(reach, (struct tpb_range){ BASE + first * UNIT, count * UNIT },
				  &emptied);

	bitmap_set(oracle, first, count);
	if (fewest_ranges(oracle, 0, UNITS) > 16) {
		KUNIT_ASSERT_EQ(test, entry, -ENOSPC);
		bitmap_clear(oracle, first, count);
	}
	check_named_entries(test, &before, reach, entry, emptied);
	check_list(test, reach, oracle);
	return entry >= 0;
}

static void any_additions_give_the_shortest_exact_list(struct kunit *test)
{
	struct fixture *f = test->priv;
	unsigned int full = 0;

	for (unsigned int round = 0; round < 20; round++) {
		DECLARE_BITMAP(oracle, UNITS) = {};
		struct tpb_reach reach = {};

		for (unsigned int i = 0; i < 100; i++) {
			unsigned int count = BIT(round % 4 + random_below(f, 3));
			unsigned int first = round_down(random_below(f, UNITS), count);

			if (!units_in(oracle, first, count))
				full += !add_to_both(test, &reach, oracle, first, count);
		}
	}
	KUNIT_EXPECT_GT(test, full, 0);
}

static void any_gap_that_is_found_is_the_lowest(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int round = 0; round < 20; round++) {
		unsigned int from = random_below(f, UNITS / 4);
		DECLARE_BITMAP(oracle, UNITS) = {};
		struct tpb_reach reach = {};

		for (unsigned int i = 0; i < 40; i++) {
			unsigned int count = BIT(random_below(f, 5)), first = round_up(from, count);

			while (units_in(oracle, first, count))
				first += count;
			KUNIT_ASSERT_EQ(test,
					tpb_reach_find_gap(&reach, BASE + from * UNIT,
							   count * UNIT),
					BASE + first * UNIT);
			if (first < UNITS)
				add_to_both(test, &reach, oracle, first, count);
		}
	}
}

static struct kunit_case reach_cases[] = {
	ON_ALL(a_new_core_reaches_its_sbuf_and_its_semaphores),
	ON_ALL(any_additions_give_the_shortest_exact_list),
	ON_ALL(any_gap_that_is_found_is_the_lowest),
	{},
};

FIXTURE_SUITE(reach, reach_cases);
