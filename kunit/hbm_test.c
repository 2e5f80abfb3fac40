// SPDX-License-Identifier: GPL-2.0-only
/* Buffers in a core's share of HBM. */

#include "fixture.h"

static struct neuron_tpb_hbm allocate(struct fixture *f, u64 size)
{
	struct neuron_tpb_hbm buffer = { .size = size };

	EXPECT_DONE(f, CALL(f, HBM_ALLOC, &buffer));
	return buffer;
}

static struct neuron_tpb_hbm allocate_pages(struct fixture *f, u64 size)
{
	struct neuron_tpb_hbm buffer = { .size = size, .align = 1 };

	EXPECT_DONE(f, CALL(f, HBM_ALLOC, &buffer));
	return buffer;
}

static int free_buffer(struct fixture *f, u32 index)
{
	return CALL(f, HBM_FREE, ARG(handle, .index = index));
}

/* Since the last time that this was asked */
static u64 hbm_written(void)
{
	u64 bytes = bytes_written(RECORDER_BAR4, RECORDER_BAR4);

	forget_writes();
	return bytes;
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
	KUNIT_EXPECT_GT(test, bytes_written(f->at->leaf + f->gen->guard[0].regs, SZ_4K), 0);
	KUNIT_EXPECT_EQ(test, hbm_written(), 0);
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
	KUNIT_EXPECT_EQ(test, hbm_written(), buffer.size);

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	EXPECT_REFUSED(f, map_window(f, buffer.addr), EACCES, REACH);
	EXPECT_REFUSED(f, CALL(f, HBM_QUERY, ARG(hbm)), EINVAL, INDEX);
}

static void a_buffer_can_be_the_whole_share_and_no_more(struct kunit *test)
{
	struct fixture *f = test->priv;
	const u64 size = f->at->hbm_size;

	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = 0)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_4G + 1)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = 1, .align = 3)), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = size + 1, .align = 1)), ENOSPC,
		       HBM_FULL);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = U64_MAX, .align = 1)), ENOSPC,
		       HBM_FULL);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = 1, .align = BIT_ULL(63))), ENOSPC,
		       HBM_FULL);

	/* The recorder would take minutes over gigabytes. */
	tpb_zeros_add(&f->core->hbm.zeros, (struct tpb_span){ f->at->hbm, f->at->hbm + size });
	KUNIT_EXPECT_EQ(test, allocate_pages(f, size).addr, f->at->hbm);
	EXPECT_DONE(f, map_window(f, f->at->hbm + size - f->gen->min_window));
	EXPECT_REFUSED(f, map_window(f, f->at->hbm + size), EACCES, REACH);
	EXPECT_REFUSED(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = 1, .align = 1)), ENOSPC, HBM_FULL);
}

static void a_freed_number_stays_stale_and_its_memory_is_zeroed_for_the_next(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_hbm first = allocate_pages(f, SZ_4K + 1), second = allocate_pages(f, 1);
	struct neuron_tpb_hbm next = { .hdr.flags = NEURON_TPB_HBM_NEXT }, third;
	struct neuron_tpb_hbm at = { .hdr.flags = NEURON_TPB_HBM_AT, .addr = first.addr + 5000 };

	KUNIT_EXPECT_EQ(test, second.addr, first.addr + SZ_8K);
	forget_writes();
	EXPECT_DONE(f, free_buffer(f, first.index));
	EXPECT_NO_WRITES();
	EXPECT_REFUSED(f, CALL(f, HBM_QUERY, &at), EINVAL, INDEX);
	EXPECT_DONE(f, CALL(f, HBM_QUERY, &next));
	KUNIT_EXPECT_EQ(test, next.index, second.index);

	third = allocate_pages(f, SZ_8K);
	KUNIT_EXPECT_EQ(test, third.addr, first.addr);
	KUNIT_EXPECT_EQ(test, third.index, 2);
	EXPECT_LAST_WRITES(RECORDER_BAR4, { f->at->hbm_in_bar4, .bytes = SZ_8K });
	EXPECT_REFUSED(f, free_buffer(f, first.index), EINVAL, INDEX);
	EXPECT_REFUSED(f, CALL(f, HBM_QUERY, ARG(hbm, .index = first.index)), EINVAL, INDEX);
	EXPECT_DONE(f, CALL(f, HBM_QUERY, &at));
	KUNIT_EXPECT_EQ(test, at.index, third.index);
}

static void memory_that_is_still_in_use_is_not_allocated_again(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_hbm first = allocate_pages(f, 1);
	struct tpb_buffer *held = tpb_buffer_get(tpb_buffers_from(&f->file->claim->buffers, 0));

	EXPECT_DONE(f, free_buffer(f, first.index));
	KUNIT_EXPECT_NE(test, allocate_pages(f, 1).addr, first.addr);
	tpb_buffer_put(held);
	KUNIT_EXPECT_EQ(test, allocate_pages(f, 1).addr, first.addr);
}

static void numbers_wrap_around_past_those_in_use(struct kunit *test)
{
	struct fixture *f = test->priv;

	allocate_pages(f, 1);
	f->file->claim->buffers.next_index = U32_MAX - 1;
	KUNIT_EXPECT_EQ(test, allocate_pages(f, 1).index, U32_MAX - 1);
	KUNIT_EXPECT_EQ(test, allocate_pages(f, 1).index, 1);
}

static void a_window_as_large_as_the_alignment_fits_over_a_small_buffer(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_hbm buffer = { .size = 1, .align = 2 * f->gen->min_window };

	EXPECT_DONE(f, map_window(f, allocate_pages(f, 1).addr));
	EXPECT_DONE(f, CALL(f, HBM_ALLOC, &buffer));
	KUNIT_EXPECT_EQ(test, buffer.size, PAGE_SIZE);
	KUNIT_EXPECT_TRUE(test,
			  tpb_reach_covers(&f->file->claim->reach, buffer.addr, buffer.align));
	KUNIT_EXPECT_TRUE(test, all_zeroed(RECORDER_BAR4 + f->at->hbm_in_bar4,
					   buffer.addr + buffer.align - f->at->hbm));
}

static void only_what_a_claim_has_used_is_zeroed_and_only_at_its_close(struct kunit *test)
{
	struct fixture *f = test->priv;

	allocate_pages(f, SZ_16K);
	KUNIT_EXPECT_EQ(test, hbm_written(), SZ_1M);
	close_core(f);
	KUNIT_EXPECT_EQ(test, hbm_written(), SZ_16K);
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	allocate_pages(f, SZ_64K);
	KUNIT_EXPECT_EQ(test, hbm_written(), 0);
}

static void zeros_that_code_could_have_overwritten_are_not_trusted(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_core *other = f->tdev->cores[0];

	allocate_pages(f, 1);
	forget_writes();
	other->dirt.exposed = true;
	other->fence.sealed = true;
	allocate_pages(f, 1);
	KUNIT_EXPECT_EQ(test, hbm_written(), 0);

	other->fence.sealed = false;
	allocate_pages(f, 1);
	KUNIT_EXPECT_EQ(test, hbm_written(), PAGE_SIZE);
	other->dirt.exposed = false;
}

static void a_claim_outlives_its_file_until_it_is_wiped(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_claim *claim = f->file->claim;
	struct neuron_tpb_hbm buffer = allocate(f, 1);

	disable_work(&f->core->scrub_work);
	forget_writes();
	close_core(f);
	KUNIT_ASSERT_PTR_EQ(test, f->core->former, claim);
	KUNIT_EXPECT_EQ(test, kref_read(&claim->ref), 1);
	KUNIT_EXPECT_EQ(test, bytes_written(RECORDER_BAR4, RECORDER_BAR4), 0);

	enable_and_queue_work(tpb_workqueue, &f->core->scrub_work);
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	KUNIT_EXPECT_NULL(test, f->core->former);
	KUNIT_EXPECT_TRUE(test, all_zeroed(RECORDER_BAR4 + f->at->hbm_in_bar4, buffer.size));
}

static struct kunit_case hbm_cases[] = {
	ON_CAYMAN(a_claim_outlives_its_file_until_it_is_wiped),
	ON_ALL(a_buffer_is_zeroed_before_the_fence_opens_for_it),
	AFTER_SUNDA(buffers_are_aligned_to_their_size_and_fill_gaps),
	ON_ALL(a_buffer_is_in_reach_until_the_claim_ends_and_is_then_wiped),
	ON_ALL(a_buffer_can_be_the_whole_share_and_no_more),
	ON_CAYMAN(a_freed_number_stays_stale_and_its_memory_is_zeroed_for_the_next),
	ON_CAYMAN(memory_that_is_still_in_use_is_not_allocated_again),
	ON_CAYMAN(numbers_wrap_around_past_those_in_use),
	ON_CAYMAN(a_window_as_large_as_the_alignment_fits_over_a_small_buffer),
	ON_CAYMAN(only_what_a_claim_has_used_is_zeroed_and_only_at_its_close),
	ON_CAYMAN(zeros_that_code_could_have_overwritten_are_not_trusted),
	{},
};

FIXTURE_SUITE(hbm, hbm_cases);
