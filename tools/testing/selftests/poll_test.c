// SPDX-License-Identifier: GPL-2.0-only
/* When the driver polls, and what that costs. A busy machine can only lower these counts. */
#include <sys/epoll.h>
#include <sys/resource.h>

#include "lib/fixture.h"

/* After a second of silence there are about 90 */
#define IDLE_POLLS 150

static u64 polls_during_wait(struct ring *ring, u64 wait)
{
	u64 start = now_ns();
	u64 polls = core_counter(ring->core, "polls");

	MUST(ring_advance(ring, wait) == OUTCOME(ETIMEDOUT, 0));
	polls = core_counter(ring->core, "polls") - polls;
	return polls * SEC / (now_ns() - start);
}

static u64 polls_per_second(const struct core *core)
{
	u64 start = now_ns();
	u64 polls = core_counter(core, "polls");

	sleep_ns(200 * MSEC);
	return (core_counter(core, "polls") - polls) * SEC / (now_ns() - start);
}

static long sleeps_so_far(void)
{
	struct rusage usage;

	MUST(!getrusage(RUSAGE_SELF, &usage));
	return usage.ru_nvcsw;
}

static bool is_left_alone(const struct core *core)
{
	u64 accesses = model_core_count(core, "accesses");
	u64 polls = core_counter(core, "polls");

	sleep_ns(300 * MSEC);
	return polls == core_counter(core, "polls") &&
	       accesses == model_core_count(core, "accesses");
}

CORE_FIXTURE(polling, core_claim);
ON_DEVICE(polling, cayman_no_msix, "cayman,msix=none");

TEST_F(polling, runs_only_while_someone_listens_and_backs_off)
{
	struct core *observer = core_observe(self->core);
	struct ring *ring;
	u64 polls;

	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 1));
	EXPECT_TRUE(is_left_alone(self->core));

	polls = core_counter(self->core, "polls");
	ring = ring_open(observer, 0);
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 2));
	/* What happened before anyone listened is not replayed. */
	EXPECT_EQ(2, ring_next(ring)->hw.value);
	EXPECT_GT(core_counter(self->core, "polls"), polls);
	EXPECT_TRUE(EVENTUALLY(polls_per_second(self->core) <= IDLE_POLLS));

	ring_unmap(ring);
	core_close(observer);
	EXPECT_TRUE(EVENTUALLY(is_left_alone(self->core)));
}

TEST_F(polling, serves_a_semaphore_wait_without_a_ring)
{
	u64 records = core_counter(self->core, "records");

	model_aim_bursts(self->core, 3, 500 * MSEC);
	model_set(self->device, "burst", 7);
	EXPECT_EQ(0, await_sem(self->core, 3, 7));
	/* The wait has started the queue, which stops by itself. */
	EXPECT_TRUE(EVENTUALLY(core_counter(self->core, "records") > records));
	EXPECT_TRUE(EVENTUALLY(is_left_alone(self->core)));
}

TEST_F(polling, grows_fine_again_when_poll_is_called)
{
	struct ring *ring = ring_open(self->core, 0);

	ASSERT_TRUE(EVENTUALLY(polls_per_second(self->core) <= IDLE_POLLS));
	EXPECT_TRUE(EVENTUALLY(ring_poll(ring) == 0 &&
			       polls_per_second(self->core) > 2 * IDLE_POLLS));
}

TEST_F(polling, wakes_an_epoll_set_that_has_long_been_silent)
{
	struct epoll_event event = { .events = EPOLLIN };
	struct ring *ring = ring_open(self->core, 0);
	int epoll = epoll_create1(0);

	ASSERT_EQ(0, epoll_ctl(epoll, EPOLL_CTL_ADD, self->core->fd, &event));
	ASSERT_TRUE(EVENTUALLY(polls_per_second(self->core) <= IDLE_POLLS));
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 9));
	ASSERT_EQ(1, epoll_wait(epoll, &event, 1, PATIENCE / MSEC));
	EXPECT_EQ(9, ring_next(ring)->hw.value);
}

/* Whether a wait that asks to spin for ever has slept before its time-out */
static bool sleeps(const struct core *core, bool for_semaphore, u64 timeout_ns)
{
	long before = sleeps_so_far();
	int outcome = for_semaphore ? TRY(core, SEM_WAIT, sem_wait, .value = 1,
					  .timeout_ns = timeout_ns, .spin_ns = NEURON_TPB_FOREVER) :
				      TRY(core, RING_ADVANCE, ring_advance,
					  .timeout_ns = timeout_ns, .spin_ns = NEURON_TPB_FOREVER);

	MUST(outcome == OUTCOME(ETIMEDOUT, 0));
	return sleeps_so_far() > before;
}

TEST_F(polling, lets_a_wait_spin_for_a_bounded_time)
{
	ring_open(self->core, 0);
	for (int for_semaphore = 0; for_semaphore < 2; for_semaphore++) {
		EXPECT_TRUE(EVENTUALLY(!sleeps(self->core, for_semaphore, 8 * MSEC)));
		EXPECT_TRUE(EVENTUALLY(sleeps(self->core, for_semaphore, 50 * MSEC)));
	}
}

CORE_FIXTURE(interrupts, core_claim);
ON_CAYMAN(interrupts);

TEST_F(interrupts, leave_only_a_slow_poll_that_catches_a_missing_one)
{
	struct ring *ring = ring_open(self->core, 0);

	EXPECT_LE(polls_during_wait(ring, SEC), 2);
	model_switch(self->device, "hold-interrupts", true);
	DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 1));
	EXPECT_EQ(1, ring_next(ring)->hw.value);
}

CORE_FIXTURE(shared_vector, leave_closed);
ON_DEVICE(shared_vector, sunda, "sunda,msix=one");

TEST_F(shared_vector, is_not_proved_by_a_neighbours_interrupts)
{
	const struct device *device = self->device;
	struct core *neighbour;

	/* Verdicts last as long as the binding. */
	undo_later(format("cd %s && echo %s >unbind && echo %s >bind", DRIVER_DIR, device->pci_name,
			  device->pci_name));
	device_unbind(device);
	device_bind(device);

	neighbour = core_claim(core_at(device, 0));
	ASSERT_EQ(NEURON_TPB_EVENTS_MSIX, neighbour->info.event_mode);
	model_fault(device, "mute-leaves", BIT(1));
	ring_open(neighbour, 0);
	if (!fork()) {
		while (!sem_op(neighbour, NEURON_TPB_SEM_INC, 0, 1))
			sleep_ns(MSEC);
		_exit(0);
	}
	ASSERT_TRUE(EVENTUALLY(core_counter(neighbour, "interrupts") > 0));

	EXPECT_EQ(NEURON_TPB_EVENTS_POLL, core_claim(core_at(device, 1))->info.event_mode);
}

TEST_HARNESS_MAIN
