// SPDX-License-Identifier: GPL-2.0-only
/* The guards' entries, and their reports of denies. */

#include "chip.h"

#define READS_DENIED  0x208
#define WRITES_DENIED 0x218

static u32 guard_regs(struct fixture *f, unsigned int guard)
{
	return f->at->leaf + f->gen->guard[guard].regs;
}

static void expect_entry(struct fixture *f, u32 index, u32 low, u32 high, u32 ignored)
{
	for (unsigned int i = 0; i < f->gen->guards; i++)
		EXPECT_WRITES(guard_regs(f, i), { 0x130, low }, { 0x134, high }, { 0x138, ignored },
			      { 0x13c, 0 }, { 0x140, 0 }, { 0x144, index << 24 });
}

static void expect_miss_policy(struct fixture *f, u32 policy)
{
	for (unsigned int i = 0; i < f->gen->guards; i++)
		EXPECT_WRITES(guard_regs(f, i), { 0x000, policy });
}

static void a_claim_writes_the_entries_and_then_closes_the_guards(struct kunit *test)
{
	struct fixture *f = test->priv;

	reclaim_core(f);
	skip_writes_until(guard_regs(f, 0) + 0x130);
	if (f->gen->sunda) {
		expect_entry(f, 0, 0xc4000000, 0xf0000fff, 0x3ffffff);
		expect_entry(f, 1, 0xc6700000, 0xf0000fff, 0x00fffff);
	} else {
		expect_entry(f, 0, 0x00000000, 0xf0008030, 0x3ffffff);
		expect_entry(f, 1, 0x02700000, 0xf0008038, 0x00fffff);
	}
	expect_miss_policy(f, 0);
	EXPECT_NO_WRITES();
}

static void a_close_leaves_the_guards_as_they_reset(struct kunit *test)
{
	struct fixture *f = test->priv;

	close_core(f);
	expect_miss_policy(f, 0x11);
	expect_entry(f, 0, 0, 0, 0);
	expect_entry(f, 1, 0, 0, 0);
	EXPECT_NO_WRITES();
}

static int set_fence(struct fixture *f, u32 state)
{
	return CALL(f, FENCE_SET, ARG(fence_set, .state = state));
}

static void the_fence_is_switched_off_for_one_claim_only(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, set_fence(f, NEURON_TPB_FENCE_UNAVAILABLE), EINVAL, VALUE);
	EXPECT_DONE(f, set_fence(f, NEURON_TPB_FENCE_OFF));
	expect_miss_policy(f, 0x11);
	EXPECT_NO_WRITES();

	reclaim_core(f);
	skip_writes_until(guard_regs(f, 0));
	expect_miss_policy(f, 0);
}

static void unproved_guards_are_never_written(struct kunit *test)
{
	struct fixture *f = test->priv;

	close_core(f);
	forget_writes();
	f->core->proofs.verdicts[NEURON_TPB_PROOF_REMAPPER] = NEURON_TPB_REFUTED;
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	EXPECT_REFUSED(f, set_fence(f, NEURON_TPB_FENCE_ON), EOPNOTSUPP, UNPROVED);
	close_core(f);
	EXPECT_NO_WRITES();
}

static void a_growing_front_changes_only_its_last_entry(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 low = lower_32_bits(f->at->hbm), high = 0xf0000000 | upper_32_bits(f->at->hbm);
	const struct {
		u32 index, offset, ignored;
	} steps[] = { { 3, 0, 0x0fffff },
		      { 3, 0, 0x1fffff },
		      { 4, SZ_2M, 0x0fffff },
		      { 3, 0, 0x3fffff } };

	for (unsigned int i = 0; i < ARRAY_SIZE(steps); i++) {
		EXPECT_DONE(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_1M)));
		skip_writes_until(guard_regs(f, 0) + 0x130);
		expect_entry(f, steps[i].index, low + steps[i].offset, high, steps[i].ignored);
		EXPECT_NO_WRITES();
	}
}

static void the_firmwares_hbm_is_denied_before_the_front_takes_it_in(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_fence_get fence = {};
	u64 passed = 0;

	EXPECT_DONE(f, open_core(f, 0, true));
	forget_writes();
	EXPECT_DONE(f, CALL(f, HBM_ALLOC, ARG(hbm, .size = SZ_16M)));
	skip_writes_until(guard_regs(f, 0) + 0x130);
	expect_entry(f, 2, 0, 0x90000000, 0x0ffffff);
	expect_entry(f, 3, 0, 0xf0000000, 0x1ffffff);
	EXPECT_NO_WRITES();

	EXPECT_DONE(f, CALL(f, FENCE_GET, &fence));
	for (unsigned int i = 2; i < ARRAY_SIZE(fence.ranges); i++)
		passed += fence.ranges[i].size;
	KUNIT_EXPECT_EQ(test, passed, SZ_16M);
	KUNIT_EXPECT_EQ(test, fence.ranges[3].addr, SZ_16M);
}

static void set_counter(u32 reg, u64 value)
{
	reg_set(reg, lower_32_bits(value));
	reg_set(reg + 4, upper_32_bits(value));
}

static void latch_deny(struct fixture *f, unsigned int guard)
{
	chip_latch(f, f->gen->guard[guard].cause, f->gen->guard[guard].bit);
}

static void deny(struct fixture *f, unsigned int guard, u64 reads, u64 writes)
{
	set_counter(guard_regs(f, guard) + READS_DENIED, reads);
	set_counter(guard_regs(f, guard) + WRITES_DENIED, writes);
	latch_deny(f, guard);
}

/* As if the interval between reports had passed */
static void poll_denies(struct fixture *f)
{
	f->core->events.next_deny_ns = 0;
	poll_events(f);
}

static void expect_deny(struct fixture *f, u32 guard, u64 reads, u64 writes, u64 total_reads)
{
	const struct neuron_tpb_record *record = EXPECT_RECORD(f, DENY, guard);

	KUNIT_EXPECT_EQ(f->test, record->deny.reads, reads);
	KUNIT_EXPECT_EQ(f->test, record->deny.writes, writes);
	KUNIT_EXPECT_EQ(f->test, record->deny.total_reads, total_reads);
}

static void each_guard_reports_the_increase_of_its_counters(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	for (unsigned int i = 0; i < f->gen->guards; i++) {
		const struct guard_facts *guard = &f->gen->guard[i];

		forget_writes();
		deny(f, i, 3, 0x100000004);
		poll_denies(f);
		EXPECT_LAST_WRITES(f->at->leaf, { guard->cause, ~guard->bit });
		expect_deny(f, i, 3, 0x100000004, 3);

		deny(f, i, 10, 0x100000004);
		poll_denies(f);
		expect_deny(f, i, 7, 0, 10);
	}
	poll_denies(f);
	EXPECT_NO_RECORD(f);
}

static void a_claim_counts_from_its_start_and_across_48_bits(struct kunit *test)
{
	struct fixture *f = test->priv;

	deny(f, 0, 0xfffffffffffe, 50);
	reclaim_core(f);
	set_up_ring(f, 0);
	poll_denies(f);
	EXPECT_NO_RECORD(f);

	deny(f, 0, 3, 51);
	poll_denies(f);
	expect_deny(f, 0, 5, 1, 5);
}

static void carry(struct kunit *test, u64 offset)
{
	set_counter(guard_regs(test->priv, 0) + READS_DENIED, 0x100000001);
}

static void carry_after_the_low_half(struct kunit *test, u64 offset)
{
	struct fixture *f = test->priv;

	if (offset == guard_regs(f, 0) + READS_DENIED)
		f->hooks.read = carry;
}

static void a_carry_between_the_halves_is_not_misread(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	deny(f, 0, 0xffffffff, 0);
	f->hooks.read = carry_after_the_low_half;
	poll_denies(f);
	expect_deny(f, 0, 0x100000001, 0, 0x100000001);
}

static void deny_again_while_counting(struct kunit *test, u64 offset)
{
	struct fixture *f = test->priv;

	if (offset == guard_regs(f, 0) + READS_DENIED) {
		deny(f, 0, 2, 0);
		f->hooks.read = NULL;
	}
}

static void a_cause_without_a_count_is_reported_unless_it_was_counted(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	deny(f, 0, 1, 0);
	f->hooks.read = deny_again_while_counting;
	poll_denies(f);
	poll_denies(f);
	expect_deny(f, 0, 2, 0, 2);
	EXPECT_NO_RECORD(f);

	latch_deny(f, 0);
	poll_denies(f);
	expect_deny(f, 0, 0, 0, 2);
}

static void a_block_that_does_not_answer_has_denied_nothing(struct kunit *test)
{
	static const u32 silence[] = { 0xdeadbeef, 0xffffffff };
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	for (unsigned int i = 0; i < ARRAY_SIZE(silence); i++) {
		reg_set(f->at->leaf + 0x1000, silence[i]);
		reg_set(f->at->leaf + 0x1040, silence[i]);
		poll_denies(f);
		EXPECT_NO_RECORD(f);
	}
}

static struct kunit_case fence_cases[] = {
	ON_ALL(a_claim_writes_the_entries_and_then_closes_the_guards),
	ON_ALL(a_close_leaves_the_guards_as_they_reset),
	ON_ALL(the_fence_is_switched_off_for_one_claim_only),
	ON_ALL(unproved_guards_are_never_written),
	AFTER_SUNDA(a_growing_front_changes_only_its_last_entry),
	ON_ALL(the_firmwares_hbm_is_denied_before_the_front_takes_it_in),
	ON_ALL(each_guard_reports_the_increase_of_its_counters),
	ON_ALL(a_claim_counts_from_its_start_and_across_48_bits),
	ON_ALL(a_carry_between_the_halves_is_not_misread),
	ON_ALL(a_cause_without_a_count_is_reported_unless_it_was_counted),
	ON_ALL(a_block_that_does_not_answer_has_denied_nothing),
	{},
};

FIXTURE_SUITE(fence, fence_cases);
