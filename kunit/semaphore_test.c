// SPDX-License-Identifier: GPL-2.0-only
/* Semaphores and events. */

#include "chip.h"

#define OP(f, name, ...) CALL(f, SEM, ARG(sem, .op = { NEURON_TPB_##name, __VA_ARGS__ }))

static int run_batch(struct fixture *f, struct neuron_tpb_sem_op *ops, u32 count)
{
	u64 user = to_user(f, ops, count * sizeof(*ops));
	int err = CALL(f, SEM_BATCH, ARG(sem_batch, .count = count, .ops = user));

	from_user(f, ops, user, count * sizeof(*ops));
	return err;
}

static void each_change_is_one_write_and_a_read_of_the_witness(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 reads = recorder_reads();

	EXPECT_DONE(f, OP(f, SEM_SET, 0, 0xffffffff));
	EXPECT_DONE(f, OP(f, SEM_INC, 1, 5));
	EXPECT_DONE(f, OP(f, SEM_DEC, 255, 6));
	EXPECT_DONE(f, OP(f, EVENT_SET, 255, 1));
	EXPECT_DONE(f, OP(f, EVENT_SET, 7, 0));
	EXPECT_LAST_WRITES(f->at->evt_sem, { 0x1400, 0xffffffff }, { 0x1804, 5 }, { 0x1ffc, 6 },
			   { 0x03fc, 1 }, { 0x001c, 0 });
	KUNIT_EXPECT_EQ(test, recorder_reads(), reads + 5);
}

static void a_read_passes_on_the_raw_bits(struct kunit *test)
{
	static const u32 values[] = { 0, 0x80000000, 0xdeadbeef, 0xffffffff };
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < ARRAY_SIZE(values); i++) {
		struct neuron_tpb_sem get = { .op = { NEURON_TPB_SEM_GET, 255, 1 } };

		reg_set(f->at->evt_sem + 0x13fc, values[i]);
		EXPECT_DONE(f, CALL(f, SEM, &get));
		KUNIT_EXPECT_EQ(test, get.op.value, values[i]);
	}
	EXPECT_NO_WRITES();
}

static void all_ones_from_a_device_that_has_gone_is_no_value(struct kunit *test)
{
	struct fixture *f = test->priv;

	reg_set(f->at->evt_sem + 0x1000, U32_MAX);
	reg_set(f->at->notific + WITNESS, U32_MAX);
	EXPECT_REFUSED(f, OP(f, SEM_GET, 0), ENODEV, NONE);
	drain_workqueue(tpb_workqueue);
	EXPECT_REFUSED(f, OP(f, SEM_SET, 0), ENODEV, NONE);
}

static void a_batch_runs_in_order_and_returns_what_it_read(struct kunit *test)
{
	struct neuron_tpb_sem_op ops[] = {
		{ NEURON_TPB_SEM_DEC, 9, 2 }, { NEURON_TPB_EVENT_SET, 3, 1 },
		{ NEURON_TPB_EVENT_GET, 3 },  { NEURON_TPB_SEM_GET, 4 },
		{ NEURON_TPB_SEM_INC, 2, 8 },
	};
	struct fixture *f = test->priv;

	reg_set(f->at->evt_sem + 0x1010, 77);
	EXPECT_DONE(f, run_batch(f, ops, ARRAY_SIZE(ops)));
	EXPECT_LAST_WRITES(f->at->evt_sem, { 0x1c24, 2 }, { 0x000c, 1 }, { 0x1808, 8 });
	KUNIT_EXPECT_EQ(test, ops[2].value, 1);
	KUNIT_EXPECT_EQ(test, ops[3].value, 77);
}

static void the_largest_batch_is_all_or_nothing(struct kunit *test)
{
	struct neuron_tpb_sem_op *ops = kunit_kcalloc(test, 4097, sizeof(*ops), GFP_KERNEL);
	struct fixture *f = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, ops);
	for (u32 i = 0; i < 4097; i++)
		ops[i] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, i % 256, i + 1 };
	EXPECT_REFUSED(f, run_batch(f, ops, 0), EINVAL, COUNT);
	EXPECT_REFUSED(f, run_batch(f, ops, 4097), EINVAL, COUNT);

	ops[4095].index = 256;
	EXPECT_REFUSED(f, run_batch(f, ops, 4096), EINVAL, INDEX);
	KUNIT_EXPECT_EQ(test, f->why.item, 4095);

	ops[4095].index = 255;
	EXPECT_DONE(f, run_batch(f, ops, 4096));
	for (u32 i = 0; i < 4096; i++)
		EXPECT_WRITES(f->at->evt_sem, { 0x1800 + i % 256 * 4, i + 1 });
	EXPECT_NO_WRITES();
}

static void a_malformed_operation_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, OP(f, SEM_SET, 256), EINVAL, INDEX);
	EXPECT_REFUSED(f, OP(f, EVENT_SET, 0, 2), EINVAL, VALUE);
	EXPECT_REFUSED(f, CALL(f, SEM, ARG(sem, .op.code = 6)), EINVAL, VALUE);
	EXPECT_REFUSED(f, CALL(f, SEM_WAIT, ARG(sem_wait, .index = 256)), EINVAL, INDEX);
}

static void count_up_at_each_read(struct kunit *test, u64 offset)
{
	reg_set(offset, reg_get(offset) + 1);
}

static void a_wait_compares_without_sign(struct kunit *test)
{
	struct neuron_tpb_sem_wait wait = { .index = 6, .value = 0x80000000 };
	struct fixture *f = test->priv;

	reg_set(f->at->evt_sem + 0x1018, 0x7ffffffe);
	EXPECT_REFUSED(f, CALL(f, SEM_WAIT, &wait), ETIMEDOUT, NONE);

	f->hooks.read = count_up_at_each_read;
	wait.timeout_ns = 60 * NSEC_PER_SEC;
	EXPECT_DONE(f, CALL(f, SEM_WAIT, &wait));
	wait.value = 1;
	EXPECT_DONE(f, CALL(f, SEM_WAIT, &wait));
	KUNIT_EXPECT_EQ(test, wait.value, 0x80000001);
}

static struct kunit_case semaphore_cases[] = {
	ON_ALL(each_change_is_one_write_and_a_read_of_the_witness),
	ON_ALL(a_read_passes_on_the_raw_bits),
	ON_ALL(all_ones_from_a_device_that_has_gone_is_no_value),
	ON_ALL(a_batch_runs_in_order_and_returns_what_it_read),
	ON_ALL(the_largest_batch_is_all_or_nothing),
	ON_ALL(a_malformed_operation_is_refused),
	ON_ALL(a_wait_compares_without_sign),
	{},
};

FIXTURE_SUITE(semaphore, semaphore_cases);
