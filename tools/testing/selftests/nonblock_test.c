// SPDX-License-Identifier: GPL-2.0-only
/* Resets and claims from an event loop: EAGAIN, then poll, then the same call again */
#include <sys/epoll.h>

#include "lib/fixture.h"

CORE_FIXTURE(nonblock, claim_quietly);
ON_SUNDA(nonblock);

/* An epoll that has had no event yet, so that only a wake-up makes it ready */
static int watch(const struct core *core)
{
	struct epoll_event event = { .events = EPOLLOUT };
	int epoll = epoll_create1(0);

	MUST(!epoll_ctl(epoll, EPOLL_CTL_ADD, core->fd, &event));
	MUST(!epoll_wait(epoll, &event, 1, 0));
	return epoll;
}

static bool becomes_writable(int epoll)
{
	struct epoll_event event;

	return epoll_wait(epoll, &event, 1, PATIENCE / MSEC) == 1 && event.events == EPOLLOUT;
}

/* Returns when the reset has finished, which the caller has not been told by the call. */
static void reset_unseen(const struct core *core)
{
	int epoll;

	model_switch(core->device, "reset-hangs", true);
	start_reset(core);
	epoll = watch(core);
	model_switch(core->device, "reset-hangs", false);
	MUST(becomes_writable(epoll));
}

TEST_F(nonblock, a_reset_is_collected_after_reads_of_a_mapping_and_repeated_after_a_write)
{
	const struct core *core = self->core;
	u32 *evt_sem = core_map(core, NEURON_TPB_MMAP_EVT_SEM, NEURON_TPB_EVT_SEM_SIZE);
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, 4096);
	u64 resets = core_counter(core, "resets");

	start_reset(core);
	EXPECT_EQ(0, load32(&evt_sem[NEURON_TPB_EVT_SEM_GET / 4]));
	EXPECT_EQ(0, load32(sbuf));
	ASSERT_EQ(0, fcntl(core->fd, F_SETFL, O_NONBLOCK));
	ASSERT_EQ(0, reset_core(core));
	EXPECT_EQ(resets + 1, core_counter(core, "resets"));

	reset_unseen(core);
	/* The read comes first, so that the write finds its page in place. */
	store32(sbuf, load32(sbuf) + 1);
	EXPECT_EQ(0, reset_core(core));
	EXPECT_EQ(0, load32(sbuf));
	EXPECT_EQ(resets + 3, core_counter(core, "resets"));
}

TEST_F(nonblock, an_observer_is_writable_when_a_claim_need_not_wait)
{
	struct core *observer = core_observe(self->core);
	int epoll = watch(observer);
	struct epoll_event event;

	DO(bring_up_set(self->core, BIT(SP), stock_set(self->chip), 0));
	model_switch(self->device, "reset-hangs", true);
	core_close(self->core);
	EXPECT_EQ(NULL, core_try_open(observer, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(EAGAIN, errno);
	EXPECT_EQ(0, epoll_wait(epoll, &event, 1, 0));

	model_switch(self->device, "reset-hangs", false);
	ASSERT_TRUE(becomes_writable(epoll));
	EXPECT_NE(NULL, core_try_open(observer, O_RDWR | O_NONBLOCK));
	EXPECT_EQ(0, epoll_wait(epoll, &event, 1, 0));
}

CORE_FIXTURE(failed_proof, leave_closed);
ON_DEVICE(failed_proof, sunda, "sunda,msix=dead");

TEST_F(failed_proof, does_not_keep_a_claim_from_a_core_that_is_ready)
{
	struct core *observer = core_observe(self->core);
	struct pollfd request = { .fd = observer->fd, .events = POLLOUT };

	core_close(core_claim(self->core));
	ASSERT_STREQ("poll", core_attr(observer, "event_mode"));
	ASSERT_EQ(1, poll(&request, 1, PATIENCE / MSEC));
	EXPECT_NE(NULL, core_try_open(observer, O_RDWR | O_NONBLOCK));
}

TEST_HARNESS_MAIN
