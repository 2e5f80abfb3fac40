// SPDX-License-Identifier: GPL-2.0-only
/* Breakpoints, steps and access to engine DRAM */
#include "lib/fixture.h"

#define ADDRESSES      (NEURON_TPB_BREAK_ADDR0 | NEURON_TPB_BREAK_ADDR1)
#define COUNTERS       (NEURON_TPB_BREAK_COUNT0 | NEURON_TPB_BREAK_COUNT1)
#define MASTER_ENABLES 0x7

CORE_FIXTURE(debug, core_claim);
SINCE_CAYMAN(debug);

/* Semaphore n counts the posts of engine n. */
static u64 put_counting_program(const struct core *core, int engine)
{
	const struct standin_insn program[] = {
		POST(engine), INSN(NOP), POST(engine), INSN(NOP), POST(engine),
		INSN(NOP),    INSN(NOP), POST(engine), INSN(END),
	};

	return PUT_PROGRAM(core, engine, program);
}

/* Wait for the next stop record; the number of the instruction that would come next */
static u64 stop_position(struct ring *ring, int engine, u64 program)
{
	const struct neuron_tpb_record *stop = ring_find(ring, NEURON_TPB_RECORD_STOP);

	MUST(stop->engine == engine && stop->index == NEURON_TPB_RUN_STOPPED);
	MUST(get_status(ring->core, engine).pc == stop->stop.pc);
	return (stop->stop.pc - program) / INSN_SIZE;
}

TEST_F(debug, address_breakpoints_and_opcode_counters_stop_each_engine)
{
	struct ring *ring = ring_open(self->core, 0);
	const struct core *core = self->core;

	DO(bring_up_set(core, 0, stock_set(self->chip), 0));
	for (int engine = 0; engine < ENGINES; engine++) {
		u64 addr = put_counting_program(core, engine);

		DO(TRY(core, BREAK_SET, break_set, .engine = engine, .arm = ADDRESSES,
		       .addr = { addr + 4 * INSN_SIZE, addr + INSN_SIZE }));
		DO(start_at(core, engine, addr));
		EXPECT_EQ(2, stop_position(ring, engine, addr));
		EXPECT_EQ(1, get_sem(core, engine));
		/* The breakpoint that a call does not name stays. */
		DO(TRY(core, BREAK_SET, break_set, .engine = engine,
		       .disarm = NEURON_TPB_BREAK_ADDR1));
		DO(resume(core, engine));
		EXPECT_EQ(5, stop_position(ring, engine, addr));
		EXPECT_EQ(3, get_sem(core, engine));

		/* The second post; then the third instruction from 0xa4 to 0xa7 */
		DO(TRY(core, BREAK_SET, break_set, .engine = engine, .arm = COUNTERS,
		       .disarm = ADDRESSES, .opcode = { INSN_SEMAPHORE, INSN_NOP },
		       .mask = { 0xff, 0xfc }, .count = { 2, 3 }));
		DO(start_at(core, engine, addr));
		EXPECT_EQ(3, stop_position(ring, engine, addr));
		DO(TRY(core, BREAK_SET, break_set, .engine = engine,
		       .disarm = NEURON_TPB_BREAK_COUNT0));
		DO(resume(core, engine));
		EXPECT_EQ(6, stop_position(ring, engine, addr));

		/* Arming again starts the count from 0. */
		DO(TRY(core, BREAK_SET, break_set, .engine = engine, .arm = NEURON_TPB_BREAK_COUNT1,
		       .opcode[1] = INSN_NOP, .mask[1] = 0xff, .count[1] = 2));
		DO(start_at(core, engine, addr));
		EXPECT_EQ(4, stop_position(ring, engine, addr));

		DO(TRY(core, BREAK_SET, break_set, .engine = engine, .disarm = COUNTERS));
		EXPECT_EQ(MASTER_ENABLES, get_status(core, engine).breakpoint_ctrl);
		DO(resume(core, engine));
		EXPECT_EQ(9, stop_position(ring, engine, addr));
	}
}

TEST_F(debug, steps_and_pause_hold_for_one_run)
{
	struct ring *ring = ring_open(self->core, 0);
	const struct core *core = self->core;
	u64 addr = put_counting_program(core, PE);

	DO(bring_up_set(core, BIT(PE), stock_set(self->chip), 0));
	DO(TRY(core, START, start, .hdr.flags = NEURON_TPB_START_AT, .addr = addr, .steps = 1));
	EXPECT_EQ(1, stop_position(ring, PE, addr));
	DO(TRY(core, START, start, .steps = 1));
	EXPECT_EQ(2, stop_position(ring, PE, addr));
	DO(TRY(core, START, start, .steps = 3));
	EXPECT_EQ(5, stop_position(ring, PE, addr));
	EXPECT_EQ(3, get_sem(core, PE));
	EXPECT_EQ(STOP_STEP, nx_word(core, PE, STANDIN_NX_STOP_REASON));
	DO(TRY(core, START, start, .hdr.flags = NEURON_TPB_START_PAUSE));
	EXPECT_EQ(6, stop_position(ring, PE, addr));
	DO(resume(core, PE));
	EXPECT_EQ(9, stop_position(ring, PE, addr));
	EXPECT_EQ(STOP_END, nx_word(core, PE, STANDIN_NX_STOP_REASON));
}

/* Firmware looks at these only when it starts. */
TEST_F(debug, refuses_breakpoints_and_cam_search_during_a_run)
{
	const struct standin_insn spin[] = { SPIN };
	const struct core *core = self->core;

	DO(bring_up_set(core, BIT(PE), stock_set(self->chip), 0));
	DO(start_at(core, PE, PUT_PROGRAM(core, PE, spin)));
	device_settle(self->device);
	EXPECT_REFUSED(EBUSY, RUNNING, TRY(core, BREAK_SET, break_set, .disarm = ADDRESSES));
	EXPECT_REFUSED(EBUSY, RUNNING,
		       TRY(core, CONFIG, config, .hdr.flags = NEURON_TPB_CONFIG_CAM_SEARCH));
}

TEST_F(debug, refuses_a_malformed_breakpoint)
{
	const u32 addr0 = NEURON_TPB_BREAK_ADDR0, count0 = NEURON_TPB_BREAK_COUNT0;
	const struct core *core = self->core;
	const u64 sbuf = core->info.sbuf_addr;

	device_settle(self->device);
	EXPECT_REFUSED(EINVAL, ENGINE, TRY(core, BREAK_SET, break_set, .engine = ENGINES));
	EXPECT_REFUSED(EINVAL, FLAGS, TRY(core, BREAK_SET, break_set, .arm = BIT(4)));
	EXPECT_REFUSED(EINVAL, FLAGS,
		       TRY(core, BREAK_SET, break_set, .arm = addr0, .disarm = addr0,
			   .addr[0] = sbuf));
	EXPECT_REFUSED(EINVAL, RESERVED,
		       TRY(core, BREAK_SET, break_set, .arm = addr0, .addr = { sbuf, sbuf }));
	EXPECT_REFUSED(EINVAL, ALIGNMENT,
		       TRY(core, BREAK_SET, break_set, .arm = addr0, .addr[0] = sbuf + 4));
	EXPECT_REFUSED(EINVAL, COUNT, TRY(core, BREAK_SET, break_set, .arm = count0));
	/* No instruction could match. */
	EXPECT_REFUSED(EINVAL, VALUE,
		       TRY(core, BREAK_SET, break_set, .arm = count0, .opcode[0] = 2, .mask[0] = 1,
			   .count[0] = 1));
}

CORE_FIXTURE(dram, claim_quietly);
ON_EACH_GENERATION(dram);

static struct neuron_tpb_mem range(int engine, u32 offset, struct blob blob)
{
	return (struct neuron_tpb_mem){ .engine = engine,
					.offset = offset,
					.length = blob.size,
					.data = address_of(blob.words) };
}

TEST_F(dram, of_each_nx_is_written_and_read_whole)
{
	const size_t size = self->chip->part_size[NX_DRAM];

	for (int engine = 0; engine < ENGINES; engine++) {
		struct blob written = patterned_blob(size, engine), read = { zalloc(size), size };
		struct neuron_tpb_mem arg = range(engine, 0, written);
		u64 writes;

		ASSERT_EQ(0, CALL(self->core, MEM_WRITE, &arg));
		EXPECT_TRUE(part_holds(self->core, engine, NX_DRAM, written));
		arg = range(engine, 0, read);
		writes = model_writes(self->device);
		EXPECT_EQ(0, CALL(self->core, MEM_READ, &arg));
		EXPECT_EQ(0, memcmp(written.words, read.words, size));
		/* Only the DMA engine's two doorbells are written. */
		EXPECT_EQ(writes + 2, model_writes(self->device));
		EXPECT_TRUE(part_holds(self->core, engine, NX_DRAM, written));
	}
}

TEST_F(dram, of_one_q7_is_written_alone)
{
	const u32 last = self->chip->part_size[Q7_DRAM] - 4;

	for (int q7 = 0; q7 < Q7S; q7++) {
		struct blob word = patterned_blob(4, q7);
		struct neuron_tpb_mem arg = range(POOL, last, word);
		u32 *dram = core_backdoor(self->core, part_offset(self->chip, POOL, Q7_DRAM, q7),
					  last + 4);

		arg.hdr.flags = NEURON_TPB_MEM_Q7;
		arg.q7 = q7;
		EXPECT_EQ(0, q7_word(self->core, q7, last));
		ASSERT_EQ(0, CALL(self->core, MEM_WRITE, &arg));
		EXPECT_EQ(word.words[0], load32(&dram[last / 4]));
		EXPECT_EQ(word.words[0], q7_word(self->core, q7, last));
	}
}

TEST_F(dram, refuses_a_range_that_is_not_inside_it)
{
	const u32 size = self->chip->part_size[NX_DRAM], q7 = NEURON_TPB_MEM_Q7;
	const u64 data = address_of(patterned_blob(8, 1).words);
	struct {
		struct neuron_tpb_mem arg;
		int outcome;
	} cases[] = {
		{ { .offset = size - 4, .length = 8, .data = data }, REFUSAL(EINVAL, RANGE) },
		{ { .offset = -4, .length = 8, .data = data }, REFUSAL(EINVAL, RANGE) },
		{ { .offset = 2, .length = 4, .data = data }, REFUSAL(EINVAL, ALIGNMENT) },
		{ { .length = 6, .data = data }, REFUSAL(EINVAL, ALIGNMENT) },
		{ { .data = data }, REFUSAL(EINVAL, COUNT) },
		{ { .length = 4 }, REFUSAL(EFAULT, NONE) },
		{ { .engine = ENGINES, .length = 4, .data = data }, REFUSAL(EINVAL, ENGINE) },
		{ { .q7 = 1, .length = 4, .data = data }, REFUSAL(EINVAL, RESERVED) },
		{ { .hdr.flags = q7, .length = 4, .data = data },
		  REFUSAL(EOPNOTSUPP, NOT_ON_ENGINE) },
		{ { .hdr.flags = q7, .engine = POOL, .q7 = Q7S, .length = 4, .data = data },
		  REFUSAL(EINVAL, INDEX) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].outcome, CALL(self->core, MEM_READ, &cases[i].arg));
		EXPECT_UNWRITTEN(cases[i].outcome, CALL(self->core, MEM_WRITE, &cases[i].arg));
	}
}

TEST_HARNESS_MAIN
