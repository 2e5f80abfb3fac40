// SPDX-License-Identifier: GPL-2.0-only
/* Whose CPU time a scrub takes: that of who waits for it, or else a ration of the kernel's */
#include "lib/fixture.h"

#define USER 1000

CORE_FIXTURE(payer, claim_quietly);
ON_SUNDA(payer);

static void dirty(const struct core *core)
{
	u32 *sbuf = core_map(core, NEURON_TPB_MMAP_SBUF, 4096);

	MUST(!load32(sbuf));
	store32(sbuf, 1);
	MUST(!munmap(sbuf, 4096));
}

static u64 nonzero_words(const struct core *core)
{
	model_set(core->device, "tpb", core->number);
	return model_get(core->device, "nonzero-words");
}

/* Lets the reset finish once this process sleeps in that system call. */
static void finish_reset_during(const struct device *device, long syscall)
{
	pid_t waiter = getpid();

	if (fork())
		return;
	await_syscall(waiter, syscall);
	model_switch(device, "reset-hangs", false);
	_exit(0);
}

/* A scrub writes each of SBUF's 128 partitions. */
static bool shows_a_scrub(struct trace *trace)
{
	trace_stop(trace);
	return trace->count >= 128;
}

TEST_F(payer, of_a_reset_and_of_a_claim_that_waits_is_the_caller)
{
	struct trace *trace = trace_start("tpb_write_block");

	ASSERT_EQ(0, reset_core(self->core));
	EXPECT_TRUE(shows_a_scrub(trace));

	dirty(self->core);
	model_switch(self->device, "reset-hangs", true);
	core_close(self->core);
	trace = trace_start("tpb_write_block");
	finish_reset_during(self->device, SYS_openat);
	dirty(core_claim(self->core));
	EXPECT_TRUE(shows_a_scrub(trace));
}

TEST_F(payer, goes_on_where_a_signal_has_stopped_it)
{
	u64 resets = core_counter(self->core, "resets");

	dirty(self->core);
	interrupt_every(20 * MSEC);
	while (reset_core(self->core) == OUTCOME(EINTR, 0))
		;
	interrupt_every(0);
	EXPECT_EQ(resets + 1, core_counter(self->core, "resets"));
	EXPECT_EQ(0, nonzero_words(self->core));
}

static struct core *claim_as_user(const struct core *core, int flags)
{
	struct core *claim;

	MUST(!seteuid(USER));
	claim = core_try_open(core, O_RDWR | flags);
	MUST(claim && !seteuid(0));
	return claim;
}

/* A user who never waits in a call. The ration covers four or five scrubs, and grows slowly. */
TEST_F(payer, is_the_next_claim_when_a_user_has_used_up_the_ration)
{
	struct core *core = self->core, *observer = core_observe(core);
	struct pollfd request = { .fd = observer->fd, .events = POLLOUT };
	struct neuron_tpb_hbm buffer;
	struct trace *trace;
	int closes = 0;

	undo_later(format("chmod 600 %s", core_node(core)));
	ASSERT_EQ(0, chmod(core_node(core), 0666));
	core_close(core);
	do {
		ASSERT_GT(12, closes++);
		core = claim_as_user(core, O_NONBLOCK);
		buffer = alloc_hbm(core, MIB);
		model_poke(self->device, buffer.addr, 1);
		dirty(core);
		core_close(core);
		ASSERT_EQ(1, poll(&request, 1, PATIENCE / MSEC));
	} while (core_attr_is(core, "state", "ready"));
	EXPECT_STREQ("scrubbing", core_attr(core, "state"));
	EXPECT_EQ(0, model_peek(self->device, buffer.addr));

	trace = trace_start("tpb_write_block");
	ASSERT_TRUE(EVENTUALLY((core = core_try_open(observer, O_RDWR | O_NONBLOCK))));
	trace_stop(trace);
	EXPECT_LT(0, trace->count);
	EXPECT_EQ(0, nonzero_words(core));
}

/* Each call has time for one step, and a scrub has fewer than 200. */
TEST_F(payer, gets_on_with_each_call_however_short)
{
	struct pollfd request = { .events = POLLOUT };
	struct core *core = self->core;
	int resets = 0, calls = 0, outcome;

	undo_later(format("chmod 600 %s", core_node(core)));
	ASSERT_EQ(0, chmod(core_node(core), 0666));
	core_close(core);
	core = claim_as_user(core, O_NONBLOCK);
	request.fd = core->fd;
	do {
		ASSERT_GT(12, resets++);
		dirty(core);
		ASSERT_EQ(OUTCOME(EAGAIN, 0), reset_core(core));
		ASSERT_EQ(1, poll(&request, 1, PATIENCE / MSEC));
	} while (core_attr_is(core, "state", "claimed"));

	ASSERT_EQ(0, fcntl(core->fd, F_SETFL, 0));
	while ((outcome = TRY(core, SEM_WAIT, sem_wait, .timeout_ns = 1))) {
		ASSERT_EQ(OUTCOME(ETIMEDOUT, 0), outcome);
		ASSERT_GT(400, calls++);
		ASSERT_EQ(1, poll(&request, 1, PATIENCE / MSEC));
	}
	EXPECT_EQ(0, nonzero_words(core));
}

TEST_HARNESS_MAIN
