// SPDX-License-Identifier: GPL-2.0-only
/* The reach list: the front and the imports, against plain intervals. */

#include "fixture.h"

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

static u64 random_size(struct fixture *f, unsigned int max_order)
{
	return (1 + (u64)random_below(f, BIT(random_below(f, max_order - 12)))) * SZ_4K;
}

/* Looks at both sides of each range's ends, which is where a mistake would show. */
static void expect_exactly(struct kunit *test, const struct tpb_reach *reach, u64 start, u64 end)
{
	KUNIT_ASSERT_TRUE(test, tpb_reach_covers(reach, start, 1));
	for (unsigned int i = 0; i < ARRAY_SIZE(reach->ranges); i++) {
		const struct tpb_range range = reach->ranges[i];
		const u64 edges[] = { range.addr - 1, range.addr, range.addr + range.size - 1,
				      range.addr + range.size };

		if (!range.size)
			continue;
		KUNIT_ASSERT_TRUE(test, is_power_of_2(range.size));
		KUNIT_ASSERT_TRUE(test, IS_ALIGNED(range.addr, range.size));
		for (unsigned int j = 0; j < ARRAY_SIZE(edges); j++)
			KUNIT_ASSERT_EQ(test, tpb_reach_covers(reach, edges[j], 1),
					edges[j] >= start && edges[j] < end);
	}
}

/* Follows the change as the fence does, and finds the old front whole after each entry. */
static void follow(struct kunit *test, struct tpb_reach *fence, const struct tpb_reach *reach,
		   unsigned long changed, const struct tpb_span *old)
{
	unsigned int i;

	fence->count = reach->count;
	for_each_set_bit(i, &changed, TPB_REACH_RANGES) {
		const struct tpb_range replaced = fence->ranges[i];

		fence->ranges[i] = reach->ranges[i];
		if (replaced.size && replaced.addr >= old->start)
			KUNIT_ASSERT_TRUE(test,
					  tpb_reach_covers(fence, replaced.addr, replaced.size));
		KUNIT_ASSERT_FALSE(test, tpb_reach_covers(fence, old->start - 1, 1));
	}
	KUNIT_ASSERT_MEMEQ(test, fence->ranges, reach->ranges, sizeof(reach->ranges));
}

static void the_front_grows_to_the_whole_share_and_leaves_the_imports_ranges(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int round = 0; round < 10 * f->gen->cores; round++) {
		const struct tpb_hbm_share *share = &f->tdev->cores[round % f->gen->cores]->hbm;
		const u64 limit = share->addr + share->size;
		struct tpb_span front = { share->addr, share->addr };
		struct tpb_reach reach = {}, fence = {};

		while (front.end < limit) {
			u64 need = min(front.end + random_size(f, 34), limit);
			u64 end = tpb_reach_round_front(share->firmware.addr, need, SZ_1M, limit);

			KUNIT_ASSERT_TRUE(test, end >= need && end <= limit);
			follow(test, &fence, &reach,
			       tpb_reach_set_front(&reach, share->firmware, end), &front);
			front.end = end;
			expect_exactly(test, &reach, front.start, front.end);
			KUNIT_ASSERT_LE(test, reach.count, 7);
		}
	}
}

static void an_import_adds_exactly_its_bytes_or_nothing(struct kunit *test)
{
	struct fixture *f = test->priv;
	unsigned int refused = 0;

	for (unsigned int round = 0; round < 200; round++) {
		u64 addr = f->at->hbm + random_size(f, 30), size = random_size(f, 30);
		struct tpb_reach reach = {};

		if (tpb_reach_add_import(&reach, addr, size)) {
			expect_exactly(test, &reach, addr, addr + size);
		} else {
			KUNIT_ASSERT_EQ(test, reach.count, 0);
			refused++;
		}
	}
	KUNIT_EXPECT_TRUE(test, refused > 0 && refused < 100);
}

static void there_is_room_for_nine_aligned_imports(struct kunit *test)
{
	struct tpb_reach reach = {};

	for (unsigned int i = 0; i < 10; i++)
		KUNIT_EXPECT_EQ(test, tpb_reach_add_import(&reach, i * SZ_4G, SZ_4K << i),
				i < 9 ? BIT(7 + i) : 0);
}

static struct kunit_case reach_cases[] = {
	ON_ALL(a_new_core_reaches_its_sbuf_and_its_semaphores),
	ON_ALL(the_front_grows_to_the_whole_share_and_leaves_the_imports_ranges),
	ON_CAYMAN(an_import_adds_exactly_its_bytes_or_nothing),
	ON_CAYMAN(there_is_room_for_nine_aligned_imports),
	{},
};

FIXTURE_SUITE(reach, reach_cases);
