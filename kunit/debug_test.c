// SPDX-License-Identifier: GPL-2.0-only
/* Breakpoints, and access to the processors' DRAM. */

#include "images.h"

#define BREAK(f, ...)	 CALL(f, BREAK_SET, ARG(break_set, .engine = DVE, __VA_ARGS__))
#define MEM(f, cmd, ...) CALL(f, cmd, ARG(mem, .engine = POOL, __VA_ARGS__))
#define Q7(n)		 .hdr.flags = NEURON_TPB_MEM_Q7, .q7 = (n)

static void an_address_is_in_place_before_its_valid_bit(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 regs = regs_of(f, DVE);

	EXPECT_DONE(f, BREAK(f, .arm = NEURON_TPB_BREAK_ADDR0, .addr[0] = 0x803000000140));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x07 }, { 0x4018, 0x140 }, { 0x401c, 0x8030 },
			   { 0x4004, 0x17 });
	EXPECT_DONE(f, BREAK(f, .arm = NEURON_TPB_BREAK_ADDR1, .addr[1] = 0x803000000280));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x17 }, { 0x4020, 0x280 }, { 0x4024, 0x8030 },
			   { 0x4004, 0x37 });
}

static void the_counters_share_a_register_and_restart_when_armed(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 regs = regs_of(f, DVE);

	EXPECT_DONE(f, BREAK(f, .arm = NEURON_TPB_BREAK_COUNT0, .opcode[0] = 0xa0, .mask[0] = 0xf0,
			     .count[0] = 5));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x07 }, { 0x400c, 0x0000a0f0 }, { 0x4010, 5 },
			   { 0x4004, 0x47 });
	EXPECT_DONE(f, BREAK(f, .arm = NEURON_TPB_BREAK_COUNT1, .opcode[1] = 0xa6, .mask[1] = 0xff,
			     .count[1] = 9));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x47 }, { 0x400c, 0xa6ffa0f0 }, { 0x4014, 9 },
			   { 0x4004, 0xc7 });
	EXPECT_DONE(f, BREAK(f, .arm = NEURON_TPB_BREAK_COUNT0, .count[0] = 1));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x87 }, { 0x400c, 0xa6ff0000 }, { 0x4010, 1 },
			   { 0x4004, 0xc7 });
}

static void disarming_keeps_the_others_and_the_master_enables(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, BREAK(f, .arm = 0xf, .count = { 1, 1 }));
	forget_writes();
	EXPECT_DONE(f, BREAK(f, .disarm = NEURON_TPB_BREAK_ADDR0 | NEURON_TPB_BREAK_COUNT1));
	EXPECT_DONE(f, BREAK(f, .disarm = 0xf));
	EXPECT_LAST_WRITES(regs_of(f, DVE), { 0x4004, 0x67 }, { 0x4004, 0x07 });
}

static void a_breakpoint_that_could_never_fire_is_refused(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, BREAK(f, .arm = 0x10), EINVAL, FLAGS);
	EXPECT_REFUSED(f, BREAK(f, .arm = 1, .disarm = 1), EINVAL, FLAGS);
	EXPECT_REFUSED(f, BREAK(f, .arm = NEURON_TPB_BREAK_ADDR0, .addr[1] = 64), EINVAL, RESERVED);
	EXPECT_REFUSED(f, BREAK(f, .arm = NEURON_TPB_BREAK_ADDR1, .addr[1] = 32), EINVAL,
		       ALIGNMENT);
	EXPECT_REFUSED(f, BREAK(f, .arm = NEURON_TPB_BREAK_COUNT1), EINVAL, COUNT);
	EXPECT_REFUSED(f, BREAK(f, .arm = NEURON_TPB_BREAK_COUNT0, .count[0] = 1, .opcode[0] = 1),
		       EINVAL, VALUE);
}

static void dram_is_written_and_read_up_to_its_last_word(struct kunit *test)
{
	struct fixture *f = test->priv;
	const struct generation *gen = f->gen;
	u32 nx = gen->part_size[NX_DRAM] - 8, q7 = gen->part_size[Q7_DRAM] - 8, words[2];
	u64 data = BLOB(f, 0, 0x22).data;

	EXPECT_DONE(f, MEM(f, MEM_WRITE, .offset = nx, .length = 8, .data = data));
	EXPECT_LAST_WRITES(f->at->slot + gen->engine[POOL].dram + nx, { 0, 0 }, { 4, 0x22 });
	EXPECT_DONE(f, MEM(f, MEM_WRITE, Q7(7), .offset = q7, .length = 8, .data = data));
	EXPECT_LAST_WRITES(gen->sunda ? 0x06a7fff8 : 0xe78bfff8, { 0, 0 }, { 4, 0x22 });

	data = BLOB(f, 1, 1).data;
	EXPECT_DONE(f, MEM(f, MEM_READ, Q7(7), .offset = q7, .length = 8, .data = data));
	from_user(f, words, data, sizeof(words));
	KUNIT_EXPECT_EQ(test, words[0], 0);
	KUNIT_EXPECT_EQ(test, words[1], 0x22);
	EXPECT_NO_WRITES();
}

static void nothing_beside_a_dram_is_touched(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 size = f->gen->part_size[NX_DRAM];
	u64 reads = recorder_reads();

	EXPECT_REFUSED(f, MEM(f, MEM_WRITE, .offset = size - 4, .length = 8), EINVAL, RANGE);
	EXPECT_REFUSED(f, MEM(f, MEM_READ, .offset = -4, .length = 8), EINVAL, RANGE);
	EXPECT_REFUSED(f, MEM(f, MEM_READ, .offset = 2, .length = 4), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, MEM(f, MEM_READ, .length = 0), EINVAL, COUNT);
	EXPECT_REFUSED(f, MEM(f, MEM_READ, Q7(8), .length = 4), EINVAL, INDEX);
	EXPECT_REFUSED(f, MEM(f, MEM_READ, .q7 = 1, .length = 4), EINVAL, RESERVED);
	EXPECT_REFUSED(f, MEM(f, MEM_WRITE, .length = 4, .data = 0), EFAULT, NONE);
	EXPECT_REFUSED(f, CALL(f, MEM_READ, ARG(mem, Q7(0), .engine = SP, .length = 4)), EOPNOTSUPP,
		       NOT_ON_ENGINE);
	KUNIT_EXPECT_EQ(test, recorder_reads(), reads);
}

static struct kunit_case debug_cases[] = {
	AFTER_SUNDA(an_address_is_in_place_before_its_valid_bit),
	AFTER_SUNDA(the_counters_share_a_register_and_restart_when_armed),
	AFTER_SUNDA(disarming_keeps_the_others_and_the_master_enables),
	AFTER_SUNDA(a_breakpoint_that_could_never_fire_is_refused),
	ON_ALL(dram_is_written_and_read_up_to_its_last_word),
	ON_ALL(nothing_beside_a_dram_is_touched),
	{},
};

FIXTURE_SUITE(debug, debug_cases);
