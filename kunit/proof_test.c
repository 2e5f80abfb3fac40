// SPDX-License-Identifier: GPL-2.0-only
/* An assumed block is only read until it has proved itself. */

#include "chip.h"

#define QUEUE_FULL     BIT(29)
#define QUEUE_DISABLED BIT(30)

/* The event that the proofs toggle notifies, and a raised trigger interrupts. */
static u32 whole_chip(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset == f->at->evt_sem && reg_get(f->at->routes + 0x808) &&
	    (reg_get(f->at->routes + 0xa08) >> 16 & 0xf) == 4)
		chip_notify(f, 0x1b110000, value);

	if (offset == f->at->leaf + 0x88 && value == 0x8) {
		guard(irq)();
		tpb_events_interrupt(0, &f->core->events);
	}
	return chip_write(test, offset, value);
}

static void show_signatures(struct fixture *f)
{
	const u32 groups[] = { f->at->leaf + 0x40, f->at->leaf + 0x1000, f->at->root };

	f->hooks.write = whole_chip;
	f->tdev->vectors = 8;
	close_core(f);

	reg_set(f->at->routes + 0x804, U32_MAX);
	for (unsigned int i = 0; i < ARRAY_SIZE(groups); i++) {
		reg_set(groups[i] + 0x28, 0x10000000);
		reg_set(groups[i] + 0x30, U32_MAX);
	}
	for (unsigned int i = 0; i < f->gen->guards; i++)
		reg_set(f->at->leaf + f->gen->guard[i].regs + 0x7fc, U32_MAX);
}

/*
 * Claims the core as one that is clean and untested. @verdicts has + for confirmed, - for refuted
 * and ? for untested, in the order routing, queue, leaf, root, vector, remapper, fence.
 */
static void expect_verdicts(struct fixture *f, const char *verdicts, u32 event_mode, u32 fence)
{
	char found[NEURON_TPB_PROOFS + 1] = {};
	struct neuron_tpb_info info = {};

	memset(f->core->proofs.verdicts, 0, sizeof(f->core->proofs.verdicts));
	f->core->proofs.done = false;
	f->core->state = NEURON_TPB_STATE_UNSCRUBBED;
	forget_writes();
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));

	EXPECT_DONE(f, CALL(f, GET_INFO, &info));
	for (unsigned int i = 0; i < NEURON_TPB_PROOF_DMA; i++)
		found[i] = "?+-"[info.proofs[i]];
	KUNIT_EXPECT_STREQ(f->test, found, verdicts);
	KUNIT_EXPECT_EQ(f->test, info.event_mode, event_mode);
	KUNIT_EXPECT_EQ(f->test, info.fence, fence);
}

#define EXPECT_VERDICTS(f, verdicts, events, fence) \
	expect_verdicts(f, verdicts, NEURON_TPB_EVENTS_##events, NEURON_TPB_FENCE_##fence)

static void expect_guards_unwritten(struct fixture *f)
{
	for (unsigned int i = 0; i < f->gen->guards; i++)
		KUNIT_EXPECT_EQ(f->test, bytes_written(f->at->leaf + f->gen->guard[i].regs, 0x800),
				0);
}

static void expect_assumed_blocks_unwritten(struct fixture *f)
{
	set_up_ring(f, 0);
	close_core(f);
	KUNIT_EXPECT_EQ(f->test, bytes_written(f->at->leaf, 0x2000), 0);
	KUNIT_EXPECT_EQ(f->test, bytes_written(f->at->root, 0x1000), 0);
	expect_guards_unwritten(f);
}

static void the_leaf_is_first_written_after_a_tiny_queue_has_overflowed(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 leaf_bytes;

	show_signatures(f);
	EXPECT_VERDICTS(f, "+++++++", MSIX, ON);
	leaf_bytes = bytes_written(f->at->leaf, 0x2000);

	skip_writes_until(f->at->notific + QUEUE_SIZE);
	EXPECT_WRITES(f->at->notific, { QUEUE_SIZE, 0x100 });
	skip_writes_until(f->at->routes + 0x808);
	EXPECT_WRITES(f->at->routes, { 0x808, 1 });
	for (unsigned int i = 0; i < 16; i++)
		EXPECT_WRITES(f->at->evt_sem, { 0, 1 }, { 0, 0 });
	EXPECT_WRITES(f->at->routes, { 0x808, 0 });
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->leaf, 0x2000), leaf_bytes);

	/* The next driver can repeat the proof. */
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + 0x40), 0);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + 0x14), 0);
}

static void a_cause_that_is_set_already_gives_way_to_the_other_trigger(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	reg_set(f->at->leaf + 0x40, QUEUE_FULL);
	EXPECT_VERDICTS(f, "+++++++", MSIX, ON);

	/* The second round of events meets a queue that is off. */
	skip_writes_until(f->at->evt_sem);
	skip_writes_until(f->at->notific + 0x14);
	EXPECT_WRITES(f->at->notific, { 0x14, 0 }, { QUEUE_BASE_HI, 0 }, { QUEUE_BASE_LO, 0 },
		      { QUEUE_SIZE, 0 });
	EXPECT_WRITES(f->at->evt_sem, { 0, 1 }, { 0, 0 });
}

static void with_both_causes_set_the_leaf_stays_untested(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	reg_set(f->at->leaf + 0x40, QUEUE_FULL | QUEUE_DISABLED);
	EXPECT_VERDICTS(f, "++?????", POLL, UNAVAILABLE);
	expect_assumed_blocks_unwritten(f);
}

/* Its causes are those of the status word, whatever this core does. */
static void another_cores_leaf(struct kunit *test, u64 offset)
{
	const struct fixture *f = test->priv;

	if (offset == f->at->leaf + 0x40)
		reg_set(offset, reg_get(f->at->leaf + 0x60));
}

static void a_leaf_that_latches_nothing_is_never_written(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	f->hooks.read = another_cores_leaf;
	EXPECT_VERDICTS(f, "++-????", POLL, UNAVAILABLE);
	expect_assumed_blocks_unwritten(f);

	/* Nor if its first cause was set before. */
	reg_set(f->at->leaf + 0x60, QUEUE_FULL);
	EXPECT_VERDICTS(f, "++-????", POLL, UNAVAILABLE);
	expect_assumed_blocks_unwritten(f);
}

static void a_leaf_needs_each_word_of_its_signature(struct kunit *test)
{
	static const u32 words[] = { 0x68, 0x70, 0x1028, 0x1030 };
	struct fixture *f = test->priv;

	show_signatures(f);
	for (unsigned int i = 0; i < ARRAY_SIZE(words); i++) {
		u32 right = reg_get(f->at->leaf + words[i]);

		/* This has the right revision field. */
		reg_set(f->at->leaf + words[i], 0xdeadbeef);
		EXPECT_VERDICTS(f, "++-????", POLL, UNAVAILABLE);
		expect_assumed_blocks_unwritten(f);
		reg_set(f->at->leaf + words[i], right);
	}
}

static void routes_without_their_signature_are_never_written(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	reg_set(f->at->routes + 0x804, 0);
	EXPECT_VERDICTS(f, "-??????", UNAVAILABLE, UNAVAILABLE);
	set_up_ring(f, 0);
	close_core(f);
	EXPECT_NO_WRITES();
}

static void the_root_and_the_guards_are_judged_apart(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	reg_set(f->at->root + 0x30, 0);
	EXPECT_VERDICTS(f, "+++-?++", POLL, ON);
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->root, 0x1000), 0);

	show_signatures(f);
	reg_set(f->at->leaf + f->gen->guard[f->gen->guards - 1].regs, 0);
	EXPECT_VERDICTS(f, "+++++-?", MSIX, UNAVAILABLE);
	expect_guards_unwritten(f);
}

static u32 dead_vector(struct kunit *test, u64 offset, u32 value)
{
	const struct fixture *f = test->priv;

	return offset == f->at->leaf + 0x88 ? 0 : whole_chip(test, offset, value);
}

static void a_vector_that_does_not_fire_is_masked_again(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	f->hooks.write = dead_vector;
	EXPECT_VERDICTS(f, "++++-++", POLL, ON);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + 0x90), U32_MAX);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->root + 0x10), BIT(f->gen->usual_core));
}

static u32 neighbour_reaches_root(struct kunit *test, u64 offset, u32 value)
{
	const struct fixture *f = test->priv;

	if (offset == f->at->leaf + 0x88)
		reg_set(f->at->root, BIT(f->gen->usual_core ^ 1));
	return whole_chip(test, offset, value);
}

static u32 leaf_reaches_root(struct kunit *test, u64 offset, u32 value)
{
	const struct fixture *f = test->priv;

	if (offset == f->at->leaf + 0x88)
		reg_set(f->at->root, BIT(f->gen->usual_core));
	return whole_chip(test, offset, value);
}

static void a_neighbours_interrupt_does_not_prove_a_shared_vector(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	f->tdev->vectors = 1;
	f->hooks.write = neighbour_reaches_root;
	EXPECT_VERDICTS(f, "++++-++", POLL, ON);

	show_signatures(f);
	f->tdev->vectors = 1;
	f->hooks.write = leaf_reaches_root;
	EXPECT_VERDICTS(f, "+++++++", MSIX, ON);
}

static u32 records_cross_a_guard(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset == f->at->evt_sem && !reg_get(f->at->leaf + f->gen->guard[0].regs))
		return value;
	return whole_chip(test, offset, value);
}

static void a_fence_that_stops_the_records_comes_down(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	f->hooks.write = records_cross_a_guard;
	EXPECT_VERDICTS(f, "++++++-", MSIX, OFF);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + f->gen->guard[0].regs), 0x11);
	EXPECT_REFUSED(f, CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_ON)),
		       EOPNOTSUPP, UNPROVED);
}

static u32 event_mode_of_next_claim(struct fixture *f)
{
	reclaim_core(f);
	return tpb_proof_event_mode(f->core);
}

static void a_failed_proof_is_tried_again_but_not_at_every_claim(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	reg_set(f->at->root + 0x30, 0);
	EXPECT_VERDICTS(f, "+++-?++", POLL, ON);
	for (unsigned int i = 0; i < 3; i++)
		KUNIT_EXPECT_EQ(test, event_mode_of_next_claim(f), NEURON_TPB_EVENTS_POLL);

	reg_set(f->at->root + 0x30, U32_MAX);
	KUNIT_EXPECT_EQ(test, event_mode_of_next_claim(f), NEURON_TPB_EVENTS_POLL);
	f->core->proofs.failed_at -= 61 * HZ;
	KUNIT_EXPECT_EQ(test, event_mode_of_next_claim(f), NEURON_TPB_EVENTS_MSIX);

	reclaim_core(f);
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->notific, 0x1000), 0);
}

static u32 chip_with_a_locked_guard(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	return offset == f->at->leaf + f->gen->guard[0].regs ? 0x11 :
							       whole_chip(test, offset, value);
}

static void a_guard_that_does_not_close_is_refuted(struct kunit *test)
{
	struct fixture *f = test->priv;

	show_signatures(f);
	f->hooks.write = chip_with_a_locked_guard;
	EXPECT_VERDICTS(f, "+++++-?", MSIX, UNAVAILABLE);
}

static struct kunit_case proof_cases[] = {
	ON_ALL(a_guard_that_does_not_close_is_refuted),
	ON_ALL(the_leaf_is_first_written_after_a_tiny_queue_has_overflowed),
	ON_ALL(a_cause_that_is_set_already_gives_way_to_the_other_trigger),
	ON_ALL(with_both_causes_set_the_leaf_stays_untested),
	ON_ALL(a_leaf_that_latches_nothing_is_never_written),
	ON_ALL(a_leaf_needs_each_word_of_its_signature),
	ON_ALL(routes_without_their_signature_are_never_written),
	ON_ALL(the_root_and_the_guards_are_judged_apart),
	ON_ALL(a_vector_that_does_not_fire_is_masked_again),
	ON_ALL(a_neighbours_interrupt_does_not_prove_a_shared_vector),
	ON_ALL(a_fence_that_stops_the_records_comes_down),
	ON_SUNDA(a_failed_proof_is_tried_again_but_not_at_every_claim),
	{},
};

FIXTURE_SUITE(proof, proof_cases);
