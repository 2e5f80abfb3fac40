// SPDX-License-Identifier: GPL-2.0-only
/* How calls take turns in a claim's queue of copies, and how they end. */
#include <sys/resource.h>
#include <sys/wait.h>

#include "lib/copy.h"
#include "lib/fixture.h"

CORE_FIXTURE(queue, core_claim);
ON_EACH_GENERATION(queue);

CORE_FIXTURE(completion, core_claim);
ON_EACH_GENERATION(completion);
ON_DEVICE(completion, polled, "cayman,msix=none");

static bool queue_is_empty(const struct core *core, int timeout_ms)
{
	return poll(&(struct pollfd){ .fd = core->fd, .events = POLLWRBAND }, 1, timeout_ms) == 1;
}

static void raise_semaphore(const struct core *core, int index)
{
	DO(sem_op(core, NEURON_TPB_SEM_INC, index, 1));
}

TEST_F(completion, the_queue_moves_on_with_nobody_waiting_for_it)
{
	const u64 size = 18 * MIB;
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, size).index, 0);
	u8 *out = patterned_pages(size, 0);
	const struct neuron_tpb_record *record;
	struct ring *ring;

	EXPECT_TRUE(queue_is_empty(self->core, 0));
	COPY_LATER(self->core, OP_SEM_WAIT(1, 1), OP_FILL(hbm, 7, size),
		   OP_BYTES(AT_USER(out), hbm, size));
	EXPECT_FALSE(queue_is_empty(self->core, 20));
	raise_semaphore(self->core, 1);
	ASSERT_TRUE(queue_is_empty(self->core, PATIENCE / MSEC));
	EXPECT_EQ(7, out[size - 1]);

	ring = ring_open(self->core, 0);
	queue_ops(self->core, NEURON_TPB_COPY_RECORD, OP_LIST(OP_SEM_WAIT(1, 2)));
	COPY_LATER(self->core, OP_FILL(hbm, 8, 1));
	queue_ops(self->core, NEURON_TPB_COPY_RECORD, OP_LIST(OP_BYTES(AT_USER(out), hbm, 1)));
	raise_semaphore(self->core, 1);
	EXPECT_EQ(2, ring_find(ring, NEURON_TPB_RECORD_COPY)->copy.ticket);
	record = ring_find(ring, NEURON_TPB_RECORD_COPY);
	EXPECT_EQ(4, record->copy.ticket);
	EXPECT_EQ(0, record->copy.error);
	EXPECT_EQ(8, out[0]);
}

static pid_t add_in_child(const struct core *core)
{
	pid_t child = fork();

	if (!child)
		_exit(!!COPY_NOW(core, OP_SEM_ADD(2, 1)));
	await_syscall(child, SYS_ioctl);
	/* Before the call is in the queue, it can sleep only for the gate, which shows as D. */
	MUST(EVENTUALLY(strstr(read_text(format("/proc/%d/stat", child)), ") S ")));
	return child;
}

TEST_F(queue, a_blocking_call_takes_its_turn_unless_it_is_unordered)
{
	struct neuron_tpb_copy_op op = OP_SEM_ADD(1, 1);
	pid_t killed, child;

	COPY_LATER(self->core, OP_SEM_WAIT(1, 1));
	killed = add_in_child(self->core);
	child = add_in_child(self->core);
	COPY_LATER(self->core, OP_SEM_ADD(2, 10));
	kill(killed, SIGKILL);
	EXPECT_EQ(128 + SIGKILL, reap(killed));
	/* Nor do the driver's own copies stand in the queue. */
	alloc_hbm(self->core, MIB);
	EXPECT_EQ(0, get_sem(self->core, 2));

	EXPECT_EQ(0, TRY(self->core, COPY, copy, .hdr.flags = NEURON_TPB_COPY_UNORDERED, .count = 1,
			 .ops = address_of(&op)));
	EXPECT_EQ(0, reap(child));
	EXPECT_TRUE(queue_is_empty(self->core, PATIENCE / MSEC));
	EXPECT_EQ(11, get_sem(self->core, 2));
}

TEST_F(queue, a_call_that_signals_interrupt_does_each_thing_once)
{
	const u64 size = 40 * MIB;
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, size).index, 0);
	u8 *in = patterned_pages(size, 2), *out = patterned_pages(size, 0);
	struct neuron_tpb_copy_op ops[] = { OP_SEM_ADD(3, 1), OP_BYTES(hbm, AT_USER(in), size),
					    OP_SEM_ADD(3, 1), OP_BYTES(AT_USER(out), hbm, size),
					    OP_SEM_ADD(3, 1) };
	struct neuron_tpb_copy copy = { .count = ARRAY_SIZE(ops), .ops = address_of(ops) };
	u64 before = core_counter(self->core, "bytes_copied");
	bool inside_an_operation = false;
	int outcome;

	model_pace_dma(self->device, 1000);
	interrupt_every(2 * MSEC);
	while ((outcome = CALL(self->core, COPY, &copy)) == OUTCOME(EINTR, 0))
		inside_an_operation |= !!copy.done_bytes;
	interrupt_every(0);

	EXPECT_EQ(0, outcome);
	EXPECT_TRUE(inside_an_operation);
	EXPECT_EQ(0, copy.done + copy.done_bytes);
	EXPECT_EQ(3, get_sem(self->core, 3));
	EXPECT_TRUE(has_pattern(out, size, 2));
	EXPECT_EQ(before + 2 * size, core_counter(self->core, "bytes_copied"));
}

TEST_F(queue, a_stop_repeats_no_addition)
{
	pid_t child = fork();

	if (!child)
		_exit(!!COPY_NOW(self->core, OP_SEM_ADD(3, 1), OP_SEM_WAIT(4, 1)));
	DO(await_sem(self->core, 3, 1));
	for (int i = 0; i < 3; i++) {
		await_syscall(child, SYS_ioctl);
		kill(child, SIGSTOP);
		ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
		kill(child, SIGCONT);
	}
	raise_semaphore(self->core, 4);
	EXPECT_EQ(0, reap(child));
	EXPECT_EQ(1, get_sem(self->core, 3));
}

TEST_F(queue, a_reset_cancels_what_has_not_ended_and_keeps_registered_memory)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	struct ring *ring = ring_open(self->core, 0);
	u8 *out = patterned_pages(MIB, 0);
	const struct neuron_tpb_place host = AT_HOST(register_host(self->core, out, MIB), 0);
	u64 done = COPY_LATER(self->core, OP_FILL(hbm, 1, MIB)), canceled;
	pid_t child;

	DO(copy_wait(self->core, done, PATIENCE));
	canceled = queue_ops(self->core, NEURON_TPB_COPY_RECORD,
			     OP_LIST(OP_SEM_WAIT(0, 1), OP_FILL(hbm, 2, MIB)));
	child = add_in_child(self->core);
	DO(reset_core(self->core));

	EXPECT_EQ(1, reap(child));
	EXPECT_EQ(ECANCELED, ring_find(ring, NEURON_TPB_RECORD_COPY)->copy.error);
	EXPECT_EQ(0, copy_wait(self->core, done, 0));
	EXPECT_EQ(REFUSAL(ECANCELED, CANCELED), copy_wait(self->core, canceled, 0));
	EXPECT_EQ(0, copy_wait(self->core, COPY_LATER(self->core, OP_BYTES(host, hbm, MIB)),
			       PATIENCE));
	EXPECT_EQ(1, out[MIB - 1]);
	EXPECT_EQ(0, get_sem(self->core, 2));
}

TEST_F(queue, a_failure_does_not_reach_back_to_a_call_that_succeeded)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	u64 canceled = COPY_LATER(self->core, OP_SEM_WAIT(0, 1)), done;

	DO(reset_core(self->core));
	EXPECT_EQ(0, copy_wait(self->core, 0, 0));
	done = COPY_LATER(self->core, OP_FILL(hbm, 1, MIB));
	DO(copy_wait(self->core, done, PATIENCE));
	model_abort_dma(self->core, 3);
	COPY_LATER(self->core, OP_FILL(hbm, 2, MIB));

	EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), copy_wait(self->core, 0, PATIENCE));
	EXPECT_EQ(0, copy_wait(self->core, done, 0));
	EXPECT_EQ(REFUSAL(ECANCELED, CANCELED), copy_wait(self->core, canceled, 0));
}

TEST_F(queue, a_wait_for_all_gives_the_last_ticket_since_the_reset)
{
	struct neuron_tpb_copy_wait wait = { .last = 9 };
	u64 last;

	COPY_LATER(self->core, OP_SEM_WAIT(0, 1));
	last = COPY_LATER(self->core, OP_SEM_ADD(1, 1));
	EXPECT_EQ(OUTCOME(ETIMEDOUT, 0), CALL(self->core, COPY_WAIT, &wait));
	EXPECT_EQ(last, wait.last);

	DO(reset_core(self->core));
	EXPECT_EQ(0, CALL(self->core, COPY_WAIT, &wait));
	EXPECT_EQ(0, wait.last);
}

static long sleeps_so_far(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

static bool sleeps_in_a_fill(const struct core *core, struct neuron_tpb_place hbm)
{
	long before = sleeps_so_far();

	DO(COPY_NOW(core, OP_FILL(hbm, 1, MIB)));
	return sleeps_so_far() > before;
}

TEST_F(queue, a_waiter_sleeps_through_a_long_copy_unless_it_asks_to_spin)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	int sleepless = 0;
	long before;

	model_pace_dma(self->device, 10);
	/* A stall of the host can outlast one copy. */
	EXPECT_TRUE(sleeps_in_a_fill(self->core, hbm) || sleeps_in_a_fill(self->core, hbm));

	COPY_LATER(self->core, OP_SEM_WAIT(0, 1));
	/* Now and then it has to sleep for the gate. */
	for (int i = 0; i < 20; i++) {
		before = sleeps_so_far();
		EXPECT_EQ(OUTCOME(ETIMEDOUT, 0), TRY(self->core, COPY_WAIT, copy_wait,
						     .timeout_ns = 2 * MSEC, .spin_ns = 2 * MSEC));
		sleepless += sleeps_so_far() == before;
	}
	EXPECT_LT(0, sleepless);
}

TEST_F(queue, an_abort_fails_all_behind_it_until_a_reset)
{
	const struct neuron_tpb_place hbm = AT_HBM(alloc_hbm(self->core, MIB).index, 0);
	struct ring *ring = ring_open(self->core, 0);
	u8 *in = patterned_pages(MIB, 1);
	u64 pins = pinned_pages(), first, second;

	model_abort_dma(self->core, 3);
	first = COPY_LATER(self->core, OP_SEM_WAIT(1, 1), OP_BYTES(hbm, AT_USER(in), MIB));
	second = queue_ops(self->core, NEURON_TPB_COPY_RECORD, OP_LIST(OP_SEM_ADD(0, 1)));
	raise_semaphore(self->core, 1);

	EXPECT_EQ(NEURON_TPB_WHY_COPY_FAILED, ring_find(ring, NEURON_TPB_RECORD_COPY)->copy.reason);
	EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), copy_wait(self->core, first, 0));
	EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), copy_wait(self->core, second, 0));
	EXPECT_EQ(REFUSAL(EIO, COPY_FAILED), COPY_NOW(self->core, OP_FILL(hbm, 0, 1)));
	EXPECT_EQ(0, get_sem(self->core, 0));
	EXPECT_EQ(pins + MIB / (4 * KIB), pinned_pages());

	DO(reset_core(self->core));
	EXPECT_TRUE(EVENTUALLY(pinned_pages() == pins));
	EXPECT_EQ(0, COPY_NOW(self->core, OP_BYTES(hbm, AT_USER(in), MIB)));
}

TEST_HARNESS_MAIN
