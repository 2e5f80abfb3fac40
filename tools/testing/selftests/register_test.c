// SPDX-License-Identifier: GPL-2.0-only
/* Writing the rest of the register file: tensor_replace, lr, settings and atomics */
#include "lib/fixture.h"

CORE_FIXTURE(registers, claim_quietly);
SINCE_CAYMAN(registers);

TEST_F(registers, tensor_descriptors_are_packed_two_fields_to_a_word)
{
	static const u32 words[] = { 0x22221111, 0xffff3333, 0x00060005, 0x80000007 };
	const struct core *core = self->core;

	for (int engine = 0; engine < ENGINES; engine++) {
		int index = 31 - engine;

		DO(TRY(core, TENSOR_SET, tensor_set, .engine = engine, .index = index,
		       .step = { 0x1111, 0x2222, 0x3333, 0xffff }, .count = { 5, 6, 7, 0x8000 }));
		for (int dim = 0; dim < 4; dim++) {
			const char *name = format("tensor_replace/tensor_4d_dim_%d", dim);

			EXPECT_EQ(words[dim], core_csr(core, engine, name, index));
			EXPECT_EQ(0, core_csr(core, engine, name, index - 1));
		}
	}
	EXPECT_REFUSED(EINVAL, INDEX, TRY(core, TENSOR_SET, tensor_set, .index = 32));
	EXPECT_REFUSED(EINVAL, ENGINE, TRY(core, TENSOR_SET, tensor_set, .engine = ENGINES));
}

TEST_F(registers, each_lr_takes_its_value)
{
	const struct core *core = self->core;

	for (int engine = 0; engine < ENGINES; engine++) {
		u32 *lr = core_backdoor(core, registers_offset(self->chip, engine) + 0x1000, 4096);

		for (u32 index = 0; index < 60; index++) {
			u32 value = ~(engine << 8 | index);

			DO(TRY(core, LR_SET, lr_set, .engine = engine, .index = index,
			       .value = value));
			ASSERT_EQ(value, load32(&lr[index * 8]));
		}
	}
	EXPECT_REFUSED(EINVAL, INDEX, TRY(core, LR_SET, lr_set, .index = 60));
	EXPECT_REFUSED(EINVAL, ENGINE, TRY(core, LR_SET, lr_set, .engine = ENGINES));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, LR_SET, lr_set, .reserved = 1));
}

TEST_F(registers, settings_apply_only_where_selected)
{
	const struct core *core = self->core;

	DO(TRY(core, CONFIG, config, .engine = POOL,
	       .hdr.flags = NEURON_TPB_CONFIG_NX_INTERRUPTS | NEURON_TPB_CONFIG_Q7_INTERRUPTS,
	       .nx_interrupts = 0x9, .q7_interrupts = 0x87654321));
	EXPECT_EQ(0xb2924, core_csr(core, POOL, "notific/cfg_timestamp_inc", 0));
	DO(TRY(core, CONFIG, config, .engine = POOL,
	       .hdr.flags = NEURON_TPB_CONFIG_TIMESTAMP_STEP | NEURON_TPB_CONFIG_CAM_SEARCH,
	       .timestamp_step = 0xfedcba, .cam_search = { 63, 0, 5, 32 }));
	EXPECT_EQ(0x9, core_csr(core, POOL, "nx/intr_ctrl", 0));
	EXPECT_EQ(0x87654321, core_csr(core, POOL, "q7/intr_ctrl", 0));
	EXPECT_EQ(0xfedcba, core_csr(core, POOL, "notific/cfg_timestamp_inc", 0));
	EXPECT_EQ(0x2005003f, core_csr(core, POOL, "hw_decode/profile_cam_search_vector", 0));
	EXPECT_EQ(0, core_csr(core, DVE, "nx/intr_ctrl", 0));
}

/* Each Q7 has a queue number in the tpb file, as the semaphores have. */
TEST_F(registers, q7_notifications_go_to_the_semaphores_queue_unless_masked)
{
	static const u32 files[] = { 0x06000000, 0x06180000, 0x06400000, 0x06580000 };
	const int number = self->core->number;
	u32 *file = device_map_bar(self->device, 0, files[number % 4] + number / 4 * GIB, 4096);
	const u32 mask = 0xa3;
	u32 queue;

	ring_open(self->core, 0);
	queue = load32(&file[0xa08 / 4]) >> 16 & 0xf;
	ASSERT_NE(0, queue);
	EXPECT_EQ(queue * 0x11111111, load32(&file[0xa14 / 4]));
	DO(TRY(self->core, CONFIG, config, .hdr.flags = NEURON_TPB_CONFIG_Q7_NOTIFY, .engine = POOL,
	       .q7_notify = mask));
	for (int q7 = 0; q7 < Q7S; q7++)
		EXPECT_EQ(mask >> q7 & 1, (load32(&file[0xa14 / 4]) >> 4 * q7 & 0xf) == queue);
}

TEST_F(registers, one_bad_setting_refuses_them_all)
{
	const u32 nx = NEURON_TPB_CONFIG_NX_INTERRUPTS, search = NEURON_TPB_CONFIG_CAM_SEARCH;
	struct {
		struct neuron_tpb_config arg;
		int outcome;
	} cases[] = {
		{ { .hdr.flags = nx, .nx_interrupts = 0x10 }, REFUSAL(EINVAL, VALUE) },
		{ { .hdr.flags = nx | NEURON_TPB_CONFIG_TIMESTAMP_STEP,
		    .nx_interrupts = 1,
		    .timestamp_step = BIT(24) },
		  REFUSAL(EINVAL, VALUE) },
		{ { .hdr.flags = nx | search, .nx_interrupts = 1, .cam_search[3] = 64 },
		  REFUSAL(EINVAL, VALUE) },
		{ { .hdr.flags = NEURON_TPB_CONFIG_Q7_NOTIFY, .engine = POOL, .q7_notify = 0x100 },
		  REFUSAL(EINVAL, VALUE) },
		{ { .hdr.flags = nx, .timestamp_step = 1 }, REFUSAL(EINVAL, RESERVED) },
		{ { .hdr.flags = nx, .engine = ENGINES }, REFUSAL(EINVAL, ENGINE) },
		{ { .hdr.flags = NEURON_TPB_CONFIG_Q7_INTERRUPTS, .engine = ACT },
		  REFUSAL(EOPNOTSUPP, NOT_ON_ENGINE) },
		{ { .hdr.flags = search, .engine = SP }, REFUSAL(EOPNOTSUPP, NOT_ON_ENGINE) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_UNWRITTEN(cases[i].outcome, CALL(self->core, CONFIG, &cases[i].arg));
}

CORE_FIXTURE(atomics, claim_quietly);
ON_MARIANA(atomics);

TEST_F(atomics, each_call_is_one_access_to_the_named_register)
{
	const struct core *core = self->core;
	const u32 base = core_offset(core, registers_offset(self->chip, DVE) + 0x8000);

	for (u32 array = 0; array <= NEURON_TPB_ATOMIC_ADD_IF_ZERO; array++) {
		struct neuron_tpb_atomic arg = { .engine = DVE,
						 .array = array,
						 .index = 63 - array };
		const u32 offset = base + array * 0x400 + arg.index * 0x10;
		struct trace *trace = trace_start("tpb_write tpb_read");

		DO(TRY(core, ATOMIC, atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE, .engine = DVE,
		       .array = array, .index = arg.index, .value = 0x1234));
		DO(CALL(core, ATOMIC, &arg));
		trace_stop(trace);
		/* Between them comes the read that shows that the device was there. */
		ASSERT_EQ(3, trace->count);
		EXPECT_STREQ(access_line("tpb_write", self->device, offset, 0x1234),
			     trace->lines[0]);
		EXPECT_STREQ(access_line("tpb_read", self->device, offset, arg.value),
			     trace->lines[2]);
		if (array == NEURON_TPB_ATOMIC_RDWR)
			EXPECT_EQ(0x1234, arg.value);
	}
	EXPECT_REFUSED(EINVAL, INDEX, TRY(core, ATOMIC, atomic, .index = 64));
	EXPECT_REFUSED(EINVAL, VALUE, TRY(core, ATOMIC, atomic, .array = 4));
	EXPECT_REFUSED(EINVAL, ENGINE, TRY(core, ATOMIC, atomic, .engine = ENGINES));
}

CORE_FIXTURE(older, claim_quietly);
ON_SUNDA(older);
ON_CAYMAN(older);

TEST_F(older, generations_refuse_the_registers_that_they_lack)
{
	const struct core *core = self->core;

	EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
		       TRY(core, ATOMIC, atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE));
	if (!is_sunda(self->chip))
		return;
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION, TRY(core, TENSOR_SET, tensor_set));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION, TRY(core, LR_SET, lr_set));
	for (u32 flag = 1; flag <= NEURON_TPB_CONFIG_CAM_SEARCH; flag <<= 1)
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
			       TRY(core, CONFIG, config, .hdr.flags = flag, .engine = POOL));
}

TEST_HARNESS_MAIN
