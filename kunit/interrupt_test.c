// SPDX-License-Identifier: GPL-2.0-only
/* The path from a trigger to a vector, and the handler. */

#include "chip.h"

static void arm(struct fixture *f, unsigned int vectors)
{
	f->tdev->vectors = vectors;
	f->core->proofs.verdicts[NEURON_TPB_PROOF_VECTOR] = NEURON_TPB_CONFIRMED;
	set_up_ring(f, 0);
}

static irqreturn_t interrupt(struct fixture *f)
{
	guard(irq)();
	return tpb_events_interrupt(0, &f->core->events);
}

static void expect_route(struct fixture *f, u32 vector, u32 group, u32 bit, u32 edges)
{
	EXPECT_WRITES(f->at->leaf, { vector, f->gen->usual_core }, { group + 0x3c, edges },
		      { group + 0x18, ~bit });
}

static void the_root_is_armed_before_the_leaf_and_the_sources_last(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 core = f->gen->usual_core, bit = BIT(core), edges[2] = {};

	reg_set(f->at->root + 0x28, 0x10000000);
	reg_set(f->at->root + 0x3c, 0x80);
	arm(f, 8);
	skip_writes_until(f->at->notific + 0x34);
	EXPECT_WRITES(f->at->notific, { 0x34, U32_MAX }, { 0x14, QUEUE_BIT }, { 0xc0, QUEUE_BIT });
	EXPECT_WRITES(f->at->root, { 0x28, 0x10000004 }, { 0x00, ~bit },
		      { 0x808 + 16 * core, core }, { 0x3c, 0x80 | bit }, { 0x18, ~bit });

	EXPECT_WRITES(f->at->leaf, { 0x80, ~0x8 });
	expect_route(f, 0xc38, 0x80, 0x8, 0x8);
	for (unsigned int i = 0; i < f->gen->guards; i++) {
		const struct guard_facts *guard = &f->gen->guard[i];
		u32 *so_far = &edges[guard->cause == 0x1040];

		*so_far |= guard->bit;
		expect_route(f, guard->vector, guard->cause, guard->bit, *so_far);
	}
	EXPECT_WRITES(f->at->routes, { 0xa00, 0x04440444 });
}

static void cores_share_the_vectors_that_were_granted(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 vector = f->at->root + 0x808 + 16 * f->gen->usual_core;

	reg_set(vector, 31);
	arm(f, f->gen->sunda ? 1 : 3);
	KUNIT_EXPECT_EQ(test, reg_get(vector), f->gen->sunda ? 0 : 2);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + 0xc38), f->gen->usual_core);
}

static void disarming_masks_the_leaf_and_only_its_own_bit_of_the_root(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 bit = BIT(f->gen->usual_core);

	arm(f, 8);
	reg_set(f->at->root + 0x10, 0xffffff00);
	forget_writes();
	close_core(f);

	skip_writes_until(f->at->leaf + 0x10);
	for (u32 group = 0; group < 8; group++)
		EXPECT_WRITES(f->at->leaf + group / 4 * 0x1000 + group % 4 * 0x40,
			      { 0x10, U32_MAX });
	EXPECT_WRITES(f->at->leaf, { 0x80, ~0x8 });
	EXPECT_WRITES(f->at->root, { 0x10, 0xffffff00 | bit }, { 0x00, ~bit });
	KUNIT_EXPECT_EQ(test, interrupt(f), IRQ_NONE);
}

static void the_handler_clears_the_cause_and_then_writes_the_head_once(struct kunit *test)
{
	struct fixture *f = test->priv;

	arm(f, 8);
	forget_writes();
	for (u32 i = 0; i < 3; i++)
		chip_notify(f, SEM_SET_RECORD(i), 0);
	KUNIT_EXPECT_EQ(test, interrupt(f), IRQ_HANDLED);
	EXPECT_WRITES(f->at->leaf, { 0x80, ~0x8 });
	EXPECT_LAST_WRITES(f->at->notific, { QUEUE_HEAD, 0x30 });
	for (u32 i = 0; i < 3; i++)
		EXPECT_RECORD(f, SEM, i);
}

static void an_interrupt_that_overtakes_its_record_hands_over_to_polling(struct kunit *test)
{
	struct fixture *f = test->priv;

	arm(f, 8);
	reg_set(f->at->notific + QUEUE_TAIL, 16);
	interrupt(f);
	EXPECT_NO_RECORD(f);
	KUNIT_EXPECT_TRUE(test, f->core->events.throttled);

	chip_queue_slot(f, 0)[0] = cpu_to_le32(SEM_SET_RECORD(7));
	poll_events(f);
	EXPECT_RECORD(f, SEM, 7);
	poll_events(f);
	chip_notify(f, SEM_SET_RECORD(8), 0);
	interrupt(f);
	EXPECT_RECORD(f, SEM, 8);
}

/* Its cause then stays set, and the next record raises no interrupt. */
static void polling_makes_up_for_a_clear_that_was_dropped(struct kunit *test)
{
	struct fixture *f = test->priv;

	arm(f, 8);
	chip_latch(f, 0x80, 0x8);
	chip_notify(f, SEM_SET_RECORD(1), 0);
	poll_events(f);
	poll_events(f);
	EXPECT_RECORD(f, SEM, 1);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->leaf + 0x80), 0);
}

static void the_handler_takes_one_bounded_batch_of_a_storm(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 taken;

	arm(f, 8);
	for (u32 i = 0; i < 4000; i++)
		chip_notify(f, SEM_SET_RECORD(0), i);
	interrupt(f);
	taken = reg_get(f->at->notific + QUEUE_HEAD) / 16;
	KUNIT_EXPECT_TRUE_MSG(test, taken > 0 && taken <= 1024, "it took %u", taken);

	forget_writes();
	interrupt(f);
	EXPECT_NO_WRITES();
}

static void without_a_proved_vector_no_controller_is_written(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->tdev->vectors = 8;
	set_up_ring(f, 0);
	KUNIT_EXPECT_EQ(test, interrupt(f), IRQ_NONE);
	close_core(f);
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->leaf, 0x2000), 0);
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->root, 0x1000), 0);
}

static struct kunit_case interrupt_cases[] = {
	ON_ALL(the_root_is_armed_before_the_leaf_and_the_sources_last),
	ON_ALL(cores_share_the_vectors_that_were_granted),
	ON_ALL(disarming_masks_the_leaf_and_only_its_own_bit_of_the_root),
	ON_ALL(the_handler_clears_the_cause_and_then_writes_the_head_once),
	ON_ALL(an_interrupt_that_overtakes_its_record_hands_over_to_polling),
	ON_ALL(the_handler_takes_one_bounded_batch_of_a_storm),
	ON_ALL(without_a_proved_vector_no_controller_is_written),
	ON_ALL(polling_makes_up_for_a_clear_that_was_dropped),
	{},
};

FIXTURE_SUITE(interrupt, interrupt_cases);
