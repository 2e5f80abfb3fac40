// SPDX-License-Identifier: GPL-2.0-only
/* The hardware's queue: starting, draining and stopping it. */

#include <linux/delay.h>

#include "chip.h"

/* Returns how many records the queue can hold. */
static u32 start_queue(struct fixture *f)
{
	set_up_ring(f, SZ_32K);
	forget_writes();
	return reg_get(f->at->notific + QUEUE_SIZE) / 16 - 1;
}

static void drain(struct fixture *f)
{
	u32 head;

	do {
		head = reg_get(f->at->notific + QUEUE_HEAD);
		poll_events(f);
	} while (head != reg_get(f->at->notific + QUEUE_HEAD));
}

static void send_numbers(struct fixture *f, u32 first, u32 count)
{
	for (u32 i = first; i < first + count; i++)
		chip_notify(f, SEM_SET_RECORD(3), i);
}

static void expect_numbers(struct fixture *f, u32 first, u32 count)
{
	for (u32 i = first; i < first + count; i++)
		KUNIT_ASSERT_EQ(f->test, EXPECT_RECORD(f, SEM, 3)->hw.value, i);
	EXPECT_DONE(f, CALL(f, RING_ADVANCE, ARG(ring_advance, .tail = f->records_read)));
}

static void expect_hardware_loss(struct fixture *f)
{
	const struct neuron_tpb_record *record = EXPECT_RECORD(f, LOST, 0);

	KUNIT_EXPECT_EQ(f->test, record->flags, NEURON_TPB_RECORD_HARDWARE);
	KUNIT_EXPECT_EQ(f->test, record->lost.count, 0);
}

static void the_queue_runs_before_anything_is_routed_to_it(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 base;

	set_up_ring(f, 0);
	base = f->core->events.queue.dma | f->gen->host_bit;
	EXPECT_WRITES(f->at->notific, { 0xc0, 0 }, { 0x14, 0 },
		      { QUEUE_BASE_HI, upper_32_bits(base) },
		      { QUEUE_BASE_LO, lower_32_bits(base) }, { QUEUE_SIZE, 0x40000 },
		      { QUEUE_HEAD, 0 }, { QUEUE_THRESHOLD, 1 });
	/* A full queue neither stalls its sources nor overwrites. */
	EXPECT_WRITES(f->at->notific, { 0x08, 0 }, { 0x0c, 0 }, { 0x10, 0 }, { 0x18, 0 });
	EXPECT_WRITES(f->at->notific, { 0x30, U32_MAX }, { 0x34, U32_MAX }, { 0x14, QUEUE_BIT });
	EXPECT_LAST_WRITES(f->at->routes, { 0xa00, 0x04440444 }, { 0xa04, 0x04440444 },
			   { 0xa0c, 4 }, { 0xa14, 0x44444444 }, { 0xa08, 0x00040044 },
			   { 0x808, 1 });
}

static void the_queue_is_off_before_it_loses_its_memory(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_queue(f);
	close_core(f);
	EXPECT_WRITES(f->at->routes, { 0x808, 0 }, { 0xa08, 0 });
	EXPECT_WRITES(f->at->notific, { 0xc0, 0 }, { 0x14, 0 }, { QUEUE_BASE_HI, 0 },
		      { QUEUE_BASE_LO, 0 }, { QUEUE_SIZE, 0 });
}

static void an_observer_gets_the_last_records_and_then_the_end(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_file *owner = f->file, *observer;

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, false));
	start_queue(f);
	send_numbers(f, 0, 5);
	observer = f->file;
	f->file = owner;
	close_core(f);

	f->file = observer;
	expect_numbers(f, 0, 5);
	EXPECT_RECORD(f, END, NEURON_TPB_END_CLOSED);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + 0x14), 0);
}

static void records_keep_their_order_through_both_phases(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 batch = start_queue(f) * 3 / 4;

	for (u32 round = 0; round < 3; round++) {
		send_numbers(f, round * batch, batch);
		drain(f);
		expect_numbers(f, round * batch, batch);
		EXPECT_NO_RECORD(f);
	}
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + QUEUE_HEAD),
			reg_get(f->at->notific + QUEUE_TAIL));
}

static void an_overflow_is_reported_once_though_nothing_follows(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 room = start_queue(f);

	send_numbers(f, 0, room + 10);
	drain(f);
	expect_numbers(f, 0, room);
	expect_hardware_loss(f);

	/* The hardware marks this one, for the same loss. */
	send_numbers(f, 50000, 1);
	drain(f);
	expect_numbers(f, 50000, 1);
	EXPECT_NO_RECORD(f);
}

static void an_overflow_is_reported_where_the_records_are_missing(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 room = start_queue(f);

	send_numbers(f, 0, room + 10);
	poll_events(f);
	send_numbers(f, 50000, 2);
	drain(f);
	expect_numbers(f, 0, room);
	expect_hardware_loss(f);
	expect_numbers(f, 50000, 2);
	EXPECT_NO_RECORD(f);
}

static void a_full_input_buffer_is_reported_behind_its_record(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_queue(f);
	chip_notify(f, SEM_SET_RECORD(1) | BIT(30), 0);
	chip_notify(f, SEM_SET_RECORD(2), 0);
	drain(f);
	EXPECT_RECORD(f, SEM, 1);
	expect_hardware_loss(f);
	EXPECT_RECORD(f, SEM, 2);
}

static u32 drop_one_head(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset != f->at->notific + QUEUE_HEAD)
		return chip_write(test, offset, value);
	f->hooks.write = chip_write;
	return reg_get(offset);
}

static void a_dropped_head_does_not_leave_a_small_queue_full_for_good(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_queue *queue = &f->core->events.queue;
	u32 size;

	start_queue(f);
	size = queue->size;
	queue->size = 0x100;
	reg_set(f->at->notific + QUEUE_SIZE, 0x100);
	while (chip_notify(f, SEM_SET_RECORD(1), 0))
		;
	f->hooks.write = drop_one_head;
	poll_events(f);
	KUNIT_EXPECT_TRUE(test, chip_notify(f, SEM_SET_RECORD(2), 0));
	queue->size = size;
}

static void a_tail_ahead_of_the_data_yields_nothing(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_queue(f);
	reg_set(f->at->notific + QUEUE_TAIL, 32);
	chip_queue_slot(f, 16)[0] = cpu_to_le32(SEM_SET_RECORD(2));
	poll_events(f);
	EXPECT_NO_RECORD(f);

	chip_queue_slot(f, 0)[0] = cpu_to_le32(SEM_SET_RECORD(1));
	poll_events(f);
	EXPECT_RECORD(f, SEM, 1);
	EXPECT_RECORD(f, SEM, 2);
}

static void a_senseless_tail_is_reported_once_and_never_followed(struct kunit *test)
{
	static const u32 tails[] = { 0x40000, 0x8, 0xdeadbeef, 0xfffffff0 };
	struct fixture *f = test->priv;

	start_queue(f);
	for (unsigned int i = 0; i < ARRAY_SIZE(tails); i++) {
		reg_set(f->at->notific + QUEUE_TAIL, tails[i]);
		poll_events(f);
		poll_events(f);
		KUNIT_EXPECT_EQ(test, EXPECT_RECORD(f, GARBAGE, 0)->hw.raw[0], tails[i]);
		EXPECT_NO_RECORD(f);
		reg_set(f->at->notific + QUEUE_TAIL, 0);
		poll_events(f);
	}
	EXPECT_NO_WRITES();
}

/* Its tail counts a record that does not land. */
static void start_stuck_queue(struct fixture *f)
{
	start_queue(f);
	reg_set(f->at->notific + QUEUE_TAIL, 16);
	poll_events(f);
	/* As if it had last moved at boot */
	f->core->events.progress_ns = 0;
	while (ktime_get_seconds() < 2)
		msleep(100);
}

static void a_queue_that_is_stuck_is_started_afresh(struct kunit *test)
{
	struct fixture *f = test->priv;

	start_stuck_queue(f);
	f->core->events.work.func(&f->core->events.work);
	EXPECT_RECORD(f, GARBAGE, 0);
	expect_hardware_loss(f);

	send_numbers(f, 0, 2);
	drain(f);
	expect_numbers(f, 0, 2);
}

static u32 land_as_the_queue_stops(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset == f->at->routes + 0x808 && !value && reg_get(f->at->notific + QUEUE_TAIL))
		chip_queue_slot(f, 0)[0] = cpu_to_le32(SEM_SET_RECORD(1));
	return chip_write(test, offset, value);
}

static void a_fresh_start_is_a_loss_even_if_the_queue_has_caught_up(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->hooks.write = land_as_the_queue_stops;
	start_stuck_queue(f);
	f->core->events.work.func(&f->core->events.work);
	EXPECT_RECORD(f, GARBAGE, 0);
	EXPECT_RECORD(f, SEM, 1);
	expect_hardware_loss(f);
}

static void a_lost_device_is_noticed_without_a_queue(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->core->proofs.verdicts[NEURON_TPB_PROOF_QUEUE] = NEURON_TPB_REFUTED;
	set_up_ring(f, 0);
	reg_set(f->at->notific + WITNESS, U32_MAX);
	poll_events(f);
	flush_work(&f->tdev->lost_work);
	EXPECT_RECORD(f, END, NEURON_TPB_END_ERROR);
}

static void any_contents_keep_the_head_in_bounds(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 size = (start_queue(f) + 1) * 16;

	prandom_bytes_state(&f->random, chip_queue_slot(f, 0), size);
	for (unsigned int round = 0; round < 40; round++) {
		reg_set(f->at->notific + QUEUE_TAIL, random_below(f, 2 * size));
		poll_events(f);
		KUNIT_ASSERT_EQ(test, reg_get(f->at->notific + QUEUE_HEAD) & ~(size - 16), 0);
	}
	KUNIT_EXPECT_GT(test, f->core->counters.garbage, 1000);
}

static void a_queue_shrinks_to_a_block_that_the_host_has(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct tpb_queue queue;

	KUNIT_ASSERT_EQ(test, tpb_events_alloc_queue(&f->core->events, &queue, SZ_1G), 0);
	KUNIT_EXPECT_LE(test, queue.size, PAGE_SIZE << MAX_PAGE_ORDER);
	KUNIT_EXPECT_TRUE(test, is_power_of_2(queue.size));
	tpb_events_free_queue(&f->core->events, &queue);
}

static struct kunit_case queue_cases[] = {
	ON_ALL(the_queue_runs_before_anything_is_routed_to_it),
	ON_ALL(the_queue_is_off_before_it_loses_its_memory),
	ON_ALL(an_observer_gets_the_last_records_and_then_the_end),
	ON_ALL(records_keep_their_order_through_both_phases),
	ON_ALL(an_overflow_is_reported_once_though_nothing_follows),
	ON_ALL(an_overflow_is_reported_where_the_records_are_missing),
	ON_ALL(a_full_input_buffer_is_reported_behind_its_record),
	ON_ALL(a_tail_ahead_of_the_data_yields_nothing),
	ON_ALL(a_senseless_tail_is_reported_once_and_never_followed),
	ON_ALL(a_queue_that_is_stuck_is_started_afresh),
	ON_ALL(a_fresh_start_is_a_loss_even_if_the_queue_has_caught_up),
	ON_ALL(a_lost_device_is_noticed_without_a_queue),
	ON_ALL(any_contents_keep_the_head_in_bounds),
	ON_ALL(a_queue_shrinks_to_a_block_that_the_host_has),
	ON_ALL(a_dropped_head_does_not_leave_a_small_queue_full_for_good),
	{},
};

FIXTURE_SUITE(queue, queue_cases);
