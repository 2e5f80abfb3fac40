// SPDX-License-Identifier: GPL-2.0-only
/* The heap and the list of zeros, each against a bitmap of the same pages. */

#include <linux/bitmap.h>

#include "fixture.h"

#define UNITS 1024
#define BASE  0x804001000000ULL

static u64 address(unsigned long unit)
{
	return BASE + unit * SZ_4K;
}

static unsigned long unit_of(u64 addr)
{
	return (addr - BASE) / SZ_4K;
}

static void insert_in_both(struct fixture *f, struct tpb_heap *heap, struct tpb_extent *extent,
			   unsigned long *oracle, unsigned int orders)
{
	unsigned int count = 1 + random_below(f, BIT(random_below(f, 5)));
	unsigned int align = BIT(random_below(f, orders));
	unsigned long lowest = bitmap_find_next_zero_area(oracle, UNITS, 0, count, align - 1);
	int err = tpb_heap_insert(heap, extent, count * SZ_4K, align * SZ_4K);
	unsigned long first = unit_of(extent->addr);

	KUNIT_ASSERT_EQ(f->test, err, lowest + count <= UNITS ? 0 : -ENOSPC);
	if (err)
		return;
	KUNIT_ASSERT_EQ(f->test, first, lowest);
	bitmap_set(oracle, first, count);
}

static void any_order_of_calls_finds_the_lowest_place_there_is(struct kunit *test)
{
	const unsigned int slots = 600;
	struct tpb_extent *extents = kunit_kcalloc(test, slots, sizeof(*extents), GFP_KERNEL);
	DECLARE_BITMAP(oracle, UNITS) = {};
	struct fixture *f = test->priv;
	struct tpb_heap heap;

	KUNIT_ASSERT_NOT_NULL(test, extents);
	tpb_heap_init(&heap, BASE, UNITS * SZ_4K);
	for (unsigned int i = 0; i < 20000; i++) {
		struct tpb_extent *extent = &extents[random_below(f, slots)];
		unsigned int unit = random_below(f, UNITS);
		const struct tpb_extent *found;

		if (extent->size) {
			tpb_heap_remove(&heap, extent);
			bitmap_clear(oracle, unit_of(extent->addr), extent->size / SZ_4K);
			extent->size = 0;
		} else {
			insert_in_both(f, &heap, extent, oracle, 1 + i / 2500);
		}

		found = tpb_heap_find(&heap, address(unit) + 1);
		KUNIT_ASSERT_EQ(test, !!found, test_bit(unit, oracle));
		KUNIT_ASSERT_TRUE(test, !found || address(unit) - found->addr < found->size);
		KUNIT_ASSERT_EQ(test, heap.used, bitmap_weight(oracle, UNITS) * SZ_4K);
	}
}

static void list_known(const struct tpb_zeros *zeros, unsigned long *known)
{
	struct tpb_span span = { BASE, address(UNITS) };

	bitmap_fill(known, UNITS);
	for (; tpb_zeros_find_unknown(zeros, &span);
	     span = (struct tpb_span){ span.end, address(UNITS) })
		bitmap_clear(known, unit_of(span.start), (span.end - span.start) / SZ_4K);
}

static void zeros_are_forgotten_only_from_a_full_list_and_never_invented(struct kunit *test)
{
	DECLARE_BITMAP(expected, UNITS) = {};
	DECLARE_BITMAP(known, UNITS);
	struct fixture *f = test->priv;
	struct tpb_zeros zeros = {};
	unsigned int forgotten = 0;

	for (unsigned int i = 0; i < 5000; i++) {
		unsigned int count = 1 + random_below(f, 99), first = random_below(f, UNITS - 99);
		struct tpb_span span = { address(first), address(first + count) };
		bool full = zeros.count == ARRAY_SIZE(zeros.spans);

		if (random_below(f, 2)) {
			tpb_zeros_add(&zeros, span);
			bitmap_set(expected, first, count);
			KUNIT_ASSERT_FALSE(test, tpb_zeros_find_unknown(&zeros, &span));
		} else {
			tpb_zeros_remove(&zeros, span);
			bitmap_clear(expected, first, count);
		}

		list_known(&zeros, known);
		KUNIT_ASSERT_TRUE(test, bitmap_subset(known, expected, UNITS));
		KUNIT_ASSERT_TRUE(test, full || bitmap_equal(known, expected, UNITS));
		forgotten += !bitmap_equal(known, expected, UNITS);
		bitmap_copy(expected, known, UNITS);
	}
	KUNIT_EXPECT_GT(test, forgotten, 0);
}

static struct kunit_case heap_cases[] = {
	ON_CAYMAN(any_order_of_calls_finds_the_lowest_place_there_is),
	ON_CAYMAN(zeros_are_forgotten_only_from_a_full_list_and_never_invented),
	{},
};

FIXTURE_SUITE(heap, heap_cases);
