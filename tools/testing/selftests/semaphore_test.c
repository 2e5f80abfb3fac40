// SPDX-License-Identifier: GPL-2.0-only
/* Semaphores and events, by ioctl */
#include "lib/fixture.h"

CORE_FIXTURE(semaphore, claim_quietly);
ON_EACH_GENERATION(semaphore);

TEST_F(semaphore, operations_reach_the_cores_own_registers)
{
	u32 *registers = core_backdoor(self->core, EVT_SEM_OFFSET, NEURON_TPB_EVT_SEM_SIZE);
	const struct core *core = self->core;

	DO(sem_op(core, NEURON_TPB_SEM_SET, 255, 100));
	DO(sem_op(core, NEURON_TPB_SEM_INC, 255, 20));
	DO(sem_op(core, NEURON_TPB_SEM_DEC, 255, 3));
	EXPECT_EQ(117, get_sem(core, 255));
	EXPECT_EQ(117, load32(&registers[NEURON_TPB_EVT_SEM_GET / 4 + 255]));
	EXPECT_EQ(0, get_sem(core, 254));
	EXPECT_EQ(0, get_event(core, 255));

	DO(sem_op(core, NEURON_TPB_EVENT_SET, 9, 1));
	EXPECT_EQ(1, get_event(core, 9));
	EXPECT_EQ(1, load32(&registers[9]));
	DO(sem_op(core, NEURON_TPB_EVENT_SET, 9, 0));
	EXPECT_EQ(0, get_event(core, 9));
}

/* These words also mean a dead device and a missing target. */
TEST_F(semaphore, holds_any_32_bits)
{
	DO(sem_op(self->core, NEURON_TPB_SEM_DEC, 0, 1));
	EXPECT_EQ(0xffffffff, get_sem(self->core, 0));
	DO(sem_op(self->core, NEURON_TPB_SEM_INC, 0, 0xdeadbef0));
	EXPECT_EQ(0xdeadbeef, get_sem(self->core, 0));
	EXPECT_STREQ("claimed", core_attr(self->core, "state"));
}

TEST_F(semaphore, batch_runs_in_order)
{
	static struct neuron_tpb_sem_op ops[NEURON_TPB_MAX_SEM_OPS];

	for (int i = 0; i < NEURON_TPB_MAX_SEM_OPS; i += 2) {
		int index = i / 2 % NEURON_TPB_SEMAPHORES;

		ops[i] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, index, index + 1 };
		ops[i + 1] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_GET, index };
	}
	ASSERT_EQ(0, sem_batch(self->core, ops, NEURON_TPB_MAX_SEM_OPS));
	for (int i = 1; i < NEURON_TPB_MAX_SEM_OPS; i += 2)
		ASSERT_EQ((i / 2 / NEURON_TPB_SEMAPHORES + 1) * (ops[i].index + 1), ops[i].value);
}

TEST_F(semaphore, batch_that_reads_nothing_may_be_read_only)
{
	static const struct neuron_tpb_sem_op ops[] = { { NEURON_TPB_SEM_SET, 1, 5 } };

	EXPECT_EQ(0, sem_batch(self->core, (struct neuron_tpb_sem_op *)ops, 1));
	EXPECT_EQ(5, get_sem(self->core, 1));
}

TEST_F(semaphore, one_bad_operation_refuses_the_whole_batch)
{
	static struct neuron_tpb_sem_op ops[NEURON_TPB_MAX_SEM_OPS + 1];
	const struct {
		struct neuron_tpb_sem_op op;
		int outcome;
	} cases[] = {
		{ { NEURON_TPB_SEM_SET, NEURON_TPB_SEMAPHORES }, REFUSAL(EINVAL, INDEX) },
		{ { NEURON_TPB_EVENT_GET, NEURON_TPB_SEMAPHORES }, REFUSAL(EINVAL, INDEX) },
		{ { NEURON_TPB_EVENT_SET, 0, 2 }, REFUSAL(EINVAL, VALUE) },
		{ { NEURON_TPB_EVENT_SET + 1 }, REFUSAL(EINVAL, VALUE) },
	};
	const int last = NEURON_TPB_MAX_SEM_OPS - 1;
	const struct core *core = self->core;

	for (int i = 0; i < last; i++)
		ops[i] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, 0, 1 };
	EXPECT_REFUSED(EINVAL, COUNT, sem_batch(core, ops, 0));
	EXPECT_REFUSED(EINVAL, COUNT, sem_batch(core, ops, NEURON_TPB_MAX_SEM_OPS + 1));
	EXPECT_REFUSED(EFAULT, NONE, sem_batch(core, NULL, 1));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ops[last] = cases[i].op;
		EXPECT_UNWRITTEN(cases[i].outcome, TRY(core, SEM, sem, .op = cases[i].op));
		EXPECT_UNWRITTEN(cases[i].outcome, sem_batch(core, ops, NEURON_TPB_MAX_SEM_OPS));
		EXPECT_EQ(last, last_why.item);
	}
}

TEST_F(semaphore, wait_ends_at_the_value_the_time_out_or_a_signal)
{
	struct neuron_tpb_sem_wait wait = { .index = 4, .value = 5, .timeout_ns = 20 * MSEC };
	const struct core *core = self->core;
	u64 start;

	EXPECT_REFUSED(EINVAL, INDEX, await_sem(core, NEURON_TPB_SEMAPHORES, 0));
	DO(sem_op(core, NEURON_TPB_SEM_SET, 4, 4));
	start = now_ns();
	EXPECT_EQ(OUTCOME(ETIMEDOUT, 0), CALL(core, SEM_WAIT, &wait));
	EXPECT_GE(now_ns() - start, 20 * MSEC);

	interrupt_every(10 * MSEC);
	EXPECT_EQ(OUTCOME(EINTR, 0), TRY(core, SEM_WAIT, sem_wait, .index = 4, .value = 5,
					 .timeout_ns = NEURON_TPB_FOREVER));
	interrupt_every(0);

	/* The comparison is unsigned. */
	DO(sem_op(core, NEURON_TPB_SEM_SET, 4, 0x80000000));
	wait = (struct neuron_tpb_sem_wait){ .index = 4, .value = 5 };
	EXPECT_EQ(0, CALL(core, SEM_WAIT, &wait));
	EXPECT_EQ(0x80000000, wait.value);
}

TEST_HARNESS_MAIN
