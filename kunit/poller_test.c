// SPDX-License-Identifier: GPL-2.0-only
/* Collecting without an interrupt: the poller, a reader that spins, and waits for semaphores. */

#include "chip.h"

#define QUEUE_ENABLES 0x14
#define FINE_NS	      (50 * NSEC_PER_USEC)

/* However slow the host is, a pass that began in the future has time left. */
static ktime_t later(void)
{
	return ktime_add_ns(ktime_get(), 100 * NSEC_PER_SEC);
}

/* A round looks at all queues, and any other pass at the busy ones. Gives the rest that follows. */
static s64 pass_at(struct fixture *f, bool round, ktime_t now)
{
	guard(spinlock_irq)(&f->poller.lock);
	f->poller.next_round = round ? now : ktime_add_ns(now, NSEC_PER_SEC);
	return ktime_sub(tpb_poller_pass(&f->poller, now), now);
}

static s64 pass(struct fixture *f, bool round)
{
	return pass_at(f, round, later());
}

static void fall_silent(struct fixture *f)
{
	f->core->events.busy_until = jiffies - 1;
	KUNIT_ASSERT_GT(f->test, pass(f, true), NSEC_PER_MSEC);
}

static void a_look_that_finds_a_record_writes_only_the_head(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	forget_writes();
	KUNIT_EXPECT_LE(test, pass(f, false), FINE_NS);
	EXPECT_NO_WRITES();

	chip_notify(f, SEM_SET_RECORD(5), 0);
	pass(f, false);
	EXPECT_RECORD(f, SEM, 5);
	EXPECT_LAST_WRITES(f->at->notific, { QUEUE_HEAD, 0x10 });
}

static void silence_slows_it_and_a_record_hastens_it(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	fall_silent(f);
	chip_notify(f, SEM_SET_RECORD(5), 0);
	pass(f, false);
	EXPECT_NO_RECORD(f);
	KUNIT_EXPECT_LE(test, pass(f, true), FINE_NS);
	EXPECT_RECORD(f, SEM, 5);
}

static void a_wait_for_a_record_hastens_it(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	fall_silent(f);
	KUNIT_EXPECT_EQ(test, CALL(f, RING_ADVANCE, ARG(ring_advance, .timeout_ns = 1)),
			-ETIMEDOUT);
	KUNIT_EXPECT_LE(test, pass(f, false), FINE_NS);
}

static void a_storm_goes_to_the_work_item_and_comes_back(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 taken;

	set_up_ring(f, 0);
	for (u32 i = 0; i < 1500; i++)
		chip_notify(f, SEM_SET_RECORD(0), i);
	pass(f, false);
	pass(f, false);
	taken = reg_get(f->at->notific + QUEUE_HEAD) / 16;
	KUNIT_EXPECT_TRUE_MSG(test, taken > 0 && taken <= 1024, "it took %u", taken);

	poll_events(f);
	poll_events(f);
	chip_notify(f, SEM_SET_RECORD(0), 0);
	pass(f, false);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + QUEUE_HEAD) / 16, 1501);
}

static void a_pass_that_runs_late_drains_nothing_and_rests_as_long(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	chip_notify(f, SEM_SET_RECORD(5), 0);
	KUNIT_EXPECT_GE(test, pass_at(f, false, ktime_sub_ns(ktime_get(), NSEC_PER_MSEC)),
			2 * NSEC_PER_MSEC);
	EXPECT_NO_RECORD(f);
	KUNIT_EXPECT_TRUE(test, f->core->events.throttled);
}

static void a_reader_that_spins_drains_the_queue_itself(struct kunit *test)
{
	struct neuron_tpb_ring_advance wait = { .timeout_ns = NSEC_PER_SEC, .spin_ns = U64_MAX };
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	chip_notify(f, SEM_SET_RECORD(5), 0);
	/* The host may take the CPU away for all of a spin. */
	KUNIT_EXPECT_TRUE(test, !CALL(f, RING_ADVANCE, &wait) || !CALL(f, RING_ADVANCE, &wait));
	EXPECT_RECORD(f, SEM, 5);
}

static void a_record_that_a_spinning_reader_takes_hastens_it(struct kunit *test)
{
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	fall_silent(f);
	chip_notify(f, SEM_SET_RECORD(5), 0);
	tpb_events_glance(&f->core->events);
	EXPECT_RECORD(f, SEM, 5);
	KUNIT_EXPECT_LE(test, pass(f, false), FINE_NS);
}

/* Returns whether that has left the queue on. */
static bool wait_for_semaphore(struct fixture *f, u64 timeout_ns)
{
	KUNIT_EXPECT_EQ(f->test,
			CALL(f, SEM_WAIT, ARG(sem_wait, .value = 1, .timeout_ns = timeout_ns)),
			-ETIMEDOUT);
	return reg_get(f->at->notific + QUEUE_ENABLES);
}

static void follow_semaphores(struct fixture *f)
{
	if (!wait_for_semaphore(f, 100 * NSEC_PER_MSEC))
		KUNIT_ASSERT_TRUE(f->test, wait_for_semaphore(f, NSEC_PER_SEC));
}

static void a_long_wait_for_a_semaphore_runs_the_queue_for_a_while(struct kunit *test)
{
	struct fixture *f = test->priv;

	KUNIT_EXPECT_FALSE(test, wait_for_semaphore(f, 0));
	follow_semaphores(f);

	f->core->events.followed_until = jiffies - 1;
	poll_events(f);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + QUEUE_ENABLES), 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->poller.all));
	f->core->events.stopped_ns = 0;
	poll_events(f);
	KUNIT_EXPECT_NULL(test, f->core->events.queue.slots);
}

static void a_later_ring_gets_nothing_older_and_keeps_the_queue(struct kunit *test)
{
	struct fixture *f = test->priv;

	follow_semaphores(f);
	chip_notify(f, SEM_SET_RECORD(4), 0);
	set_up_ring(f, 0);
	f->core->events.followed_until = jiffies - 1;
	poll_events(f);

	chip_notify(f, SEM_SET_RECORD(5), 0);
	pass(f, false);
	EXPECT_RECORD(f, SEM, 5);
}

static void the_end_of_the_claim_stops_a_queue_that_no_ring_holds(struct kunit *test)
{
	struct fixture *f = test->priv;

	follow_semaphores(f);
	close_core(f);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->notific + QUEUE_ENABLES), 0);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->poller.all));
	KUNIT_EXPECT_EQ(test, f->core->events.users, 0);
}

static void no_wait_starts_a_queue_that_is_not_proved(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->core->proofs.verdicts[NEURON_TPB_PROOF_QUEUE] = NEURON_TPB_REFUTED;
	wait_for_semaphore(f, 100 * NSEC_PER_MSEC);
	EXPECT_NO_WRITES();
}

static struct kunit_case poller_cases[] = {
	ON_ALL(a_look_that_finds_a_record_writes_only_the_head),
	ON_ALL(silence_slows_it_and_a_record_hastens_it),
	ON_ALL(a_wait_for_a_record_hastens_it),
	ON_ALL(a_storm_goes_to_the_work_item_and_comes_back),
	ON_ALL(a_pass_that_runs_late_drains_nothing_and_rests_as_long),
	ON_ALL(a_reader_that_spins_drains_the_queue_itself),
	ON_ALL(a_record_that_a_spinning_reader_takes_hastens_it),
	ON_ALL(a_long_wait_for_a_semaphore_runs_the_queue_for_a_while),
	ON_ALL(a_later_ring_gets_nothing_older_and_keeps_the_queue),
	ON_ALL(the_end_of_the_claim_stops_a_queue_that_no_ring_holds),
	ON_ALL(no_wait_starts_a_queue_that_is_not_proved),
	{},
};

FIXTURE_SUITE(poller, poller_cases);
