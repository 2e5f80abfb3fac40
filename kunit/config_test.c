// SPDX-License-Identifier: GPL-2.0-only
/* The rest of an engine's register file. */

#include "fixture.h"

#define CONFIGURE(f, id, setting, ...) \
	CALL(f, CONFIG,                \
	     ARG(config, .hdr.flags = NEURON_TPB_CONFIG_##setting, .engine = (id), __VA_ARGS__))

static void a_tensor_descriptor_packs_steps_and_then_counts(struct kunit *test)
{
	struct neuron_tpb_tensor_set set = { .index = 31,
					     .step = { 1, 2, 3, 0xfff4 },
					     .count = { 5, 6, 7, 8 } };
	struct fixture *f = test->priv;

	for (set.engine = 0; set.engine < ENGINES; set.engine++) {
		EXPECT_DONE(f, CALL(f, TENSOR_SET, &set));
		EXPECT_LAST_WRITES(regs_of(f, set.engine), { 0x53e0, 0x00020001 },
				   { 0x53e4, 0xfff40003 }, { 0x53e8, 0x00060005 },
				   { 0x53ec, 0x00080007 });
	}
	EXPECT_REFUSED(f, CALL(f, TENSOR_SET, ARG(tensor_set, .index = 32)), EINVAL, INDEX);
}

static void there_are_sixty_lr_registers(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CALL(f, LR_SET, ARG(lr_set, .engine = ACT, .index = 0, .value = 7)));
	EXPECT_DONE(f, CALL(f, LR_SET, ARG(lr_set, .engine = ACT, .index = 59, .value = 8)));
	EXPECT_LAST_WRITES(regs_of(f, ACT), { 0x1000, 7 }, { 0x1760, 8 });
	EXPECT_REFUSED(f, CALL(f, LR_SET, ARG(lr_set, .index = 60)), EINVAL, INDEX);
}

static void each_setting_writes_only_its_register(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CONFIGURE(f, POOL, NX_INTERRUPTS, .nx_interrupts = 0xf));
	EXPECT_DONE(f, CONFIGURE(f, POOL, Q7_INTERRUPTS, .q7_interrupts = 0x80000001));
	EXPECT_DONE(f, CONFIGURE(f, POOL, TIMESTAMP_STEP, .timestamp_step = 0xffffff));
	EXPECT_DONE(f, CONFIGURE(f, POOL, CAM_SEARCH, .cam_search = { 63, 4, 5, 6 }));
	EXPECT_LAST_WRITES(regs_of(f, POOL), { 0x0018, 0xf }, { 0x3028, 0x80000001 },
			   { 0x6004, 0xffffff }, { 0x4028, 0x0605043f });
}

static void a_muted_q7_is_routed_to_another_queue_in_both_places(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CONFIGURE(f, POOL, Q7_NOTIFY, .q7_notify = 0x7d));
	EXPECT_WRITES(f->at->routes, { 0xa14, 0x54444454 });
	EXPECT_LAST_WRITES(regs_of(f, POOL), { 0x6000, 0x4454 });
}

static void a_setting_must_fit_its_field_and_its_engine(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, CONFIGURE(f, POOL, NX_INTERRUPTS, .nx_interrupts = 0x10), EINVAL, VALUE);
	EXPECT_REFUSED(f, CONFIGURE(f, POOL, Q7_NOTIFY, .q7_notify = 0x100), EINVAL, VALUE);
	EXPECT_REFUSED(f, CONFIGURE(f, PE, TIMESTAMP_STEP, .timestamp_step = SZ_16M), EINVAL,
		       VALUE);
	EXPECT_REFUSED(f, CONFIGURE(f, PE, CAM_SEARCH, .cam_search[3] = 64), EINVAL, VALUE);
	EXPECT_REFUSED(f, CONFIGURE(f, PE, NX_INTERRUPTS, .timestamp_step = 1), EINVAL, RESERVED);
	EXPECT_REFUSED(f, CONFIGURE(f, PE, Q7_INTERRUPTS), EOPNOTSUPP, NOT_ON_ENGINE);
	EXPECT_REFUSED(f, CONFIGURE(f, SP, CAM_SEARCH), EOPNOTSUPP, NOT_ON_ENGINE);
}

static void an_atomic_call_is_exactly_one_access(struct kunit *test)
{
	static const u32 last[] = { 0x83f0, 0x87f0, 0x8bf0, 0x8ff0 };
	struct fixture *f = test->priv;
	u64 reads = recorder_reads();

	for (u32 array = 0; array < ARRAY_SIZE(last); array++) {
		struct neuron_tpb_atomic read = { .engine = SP, .array = array, .index = 63 };

		EXPECT_DONE(f, CALL(f, ATOMIC,
				    ARG(atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE, .engine = SP,
					.array = array, .index = 63, .value = 10 + array)));
		EXPECT_DONE(f, CALL(f, ATOMIC, &read));
		EXPECT_LAST_WRITES(regs_of(f, SP), { last[array], 10 + array });
		KUNIT_EXPECT_EQ(test, read.value, 10 + array);
	}
	EXPECT_REFUSED(f, CALL(f, ATOMIC, ARG(atomic, .array = 4)), EINVAL, VALUE);
	EXPECT_REFUSED(f, CALL(f, ATOMIC, ARG(atomic, .index = 64)), EINVAL, INDEX);
	/* Behind each write comes a read of the witness. */
	KUNIT_EXPECT_EQ(test, recorder_reads() - reads, 4 + 4);
}

static struct kunit_case config_cases[] = {
	AFTER_SUNDA(a_tensor_descriptor_packs_steps_and_then_counts),
	AFTER_SUNDA(there_are_sixty_lr_registers),
	AFTER_SUNDA(each_setting_writes_only_its_register),
	AFTER_SUNDA(a_muted_q7_is_routed_to_another_queue_in_both_places),
	AFTER_SUNDA(a_setting_must_fit_its_field_and_its_engine),
	ON_MARIANA(an_atomic_call_is_exactly_one_access),
	{},
};

FIXTURE_SUITE(config, config_cases);
