// SPDX-License-Identifier: GPL-2.0-only
/* Buffers in a core's share of HBM. */

#include "fixture.h"

static struct neuron_tpb_hbm allocate(struct fixture *f, u64 size)
{
	struct neuron_tpb_hbm buffer = { .size = size };

	EXPECT_DONE(f, CALL(f, HBM_ALLOC, &buffer));
	return buffer;
}

static int map_window(struct fixture *f, u64 target)
{
	struct neuron_tpb_window window = { .index = 3,
					    .at = 0x07000000,
					    .size_mib = f->gen->min_window / SZ_1M,
					    .target = target };

	return CALL(f, WINDOW_SET,
		    ARG(window_set, .count = 1, .windows = to_user(f, &window, sizeof(window))));
}

static void a_buffer_is_zeroed_before_the_fence_opens_for_it(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_hbm buffer = allocate(f, 1);

	KUNIT_EXPECT_EQ(test, buffer.addr, f->at->hbm);
	KUNIT_EXPECT_EQ(test, buffer.size, f->gen->min_window);
	EXPECT_WRITES(RECORDER_BAR4, { f->at->hbm_in_bar4, .bytes = f->gen->min_window });
	EXPECT_WRITES(f->at->leaf + f->gen->guard[0].regs, { 0x130, lower_32_bits(buffer.addr) },
		      { 0x134, 0xf0000000 | upper_32_bits(buffer.addr) },
		      { 0x138, f->gen->min_window - 1 });
}

static void buffers_are_aligned_to_their_size_and_fill_gaps(struct kunit *test)
{
	struct neuron_tpb_hbm query = { .index = 1 };
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, allocate(f, SZ_1M).addr, f->at->hbm);
	KUNIT_EXPECT_EQ(test, allocate(f, SZ_1M + 1).addr, f->at->hbm + SZ_2M);
	KUNIT_EXPECT_EQ(test, allocate(f, SZ_4K).addr, f->at->hbm + SZ_1M);

	EXPECT_DONE(f, CALL(f, HBM_QUERY, &query));
	KUNIT_EXPECT_EQ(test, query.addr, f->at->hbm + SZ_2M);
	KUNIT_EXPECT_EQ(test, query.size, SZ_2M);
	EXPECT_REFUSED(f, CALL(f, HBM_QUERY, ARG(hbm, .index = 3)), EINVAL, INDEX);
}

static void a_buffer_is_in_reach_until_the_claim_ends_and_is_then_wiped(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_hbm buffer = allocate(f, 1);

	EXPECT_DONE(f, map_window(f, buffer.addr));
	EXPECT_REFUSED(f, map_window(f, buffer.addr + buffer.size), EACCES, REACH);
	forget_writes();
	close_core(f);
	KUNIT_EXPECT_TRUE(test, all_zeroed(RECORDER_BAR4 + f->at->hbm_in_bar4, buffer.size));
	KUNIT_EXPECT_EQ(test, bytes_written(RECORDER_BAR4, RECORDER_BAR4), buffer.size);

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	EXPECT_REFUSED(f, map_window(f, buffer.addr), EACCES, REACH);
	EXPECT_REFUSED(f, CALL(f, HBM_QUERY, ARG(hbm)), EINVAL, INDEX);
}

static void a_buffer_never_runs_past_the_share(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 end = f->at->hbm + f->at->hbm_size;
	u32 emptied;

	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = 0)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_4G + 1)), EINVAL, COUNT);

	/* Zeroing gigabytes would take minutes, so these only appear in the list. */
	for (u64 addr = ALIGN(f->at->hbm, SZ_4G); addr + SZ_4G <= end; addr += SZ_4G)
		KUNIT_ASSERT_GE(test,
				tpb_reach_add(&f->file->claim->reach,
					      (struct tpb_range){ addr, SZ_4G }, &emptied),
				0);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_4G)), ENOSPC, HBM_FULL);
}

static void a_claim_outlives_its_file_until_it_is_wiped(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_claim *claim = f->file->claim;
	struct neuron_tpb_hbm buffer = allocate(f, 1);

	disable_delayed_work(&f->core->cleaner.work);
	forget_writes();
	close_core(f);
	KUNIT_ASSERT_PTR_EQ(test, f->core->former, claim);
	KUNIT_EXPECT_EQ(test, kref_read(&claim->ref), 1);
	KUNIT_EXPECT_EQ(test, bytes_written(RECORDER_BAR4, RECORDER_BAR4), 0);

	enable_delayed_work(&f->core->cleaner.work);
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	KUNIT_EXPECT_NULL(test, f->core->former);
	KUNIT_EXPECT_TRUE(test, all_zeroed(RECORDER_BAR4 + f->at->hbm_in_bar4, buffer.size));
}

static struct kunit_case hbm_cases[] = {
	ON_CAYMAN(a_claim_outlives_its_file_until_it_is_wiped),
	ON_ALL(a_buffer_is_zeroed_before_the_fence_opens_for_it),
	AFTER_SUNDA(buffers_are_aligned_to_their_size_and_fill_gaps),
	ON_ALL(a_buffer_is_in_reach_until_the_claim_ends_and_is_then_wiped),
	ON_ALL(a_buffer_never_runs_past_the_share),
	{},
};

FIXTURE_SUITE(hbm, hbm_cases);
