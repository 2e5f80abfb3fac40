// SPDX-License-Identifier: GPL-2.0-only
/* Starting, halting and watching programs */
#include "lib/fixture.h"

CORE_FIXTURE(run, core_claim);
ON_EACH_GENERATION(run);

static void bring_up(const struct core *core, u32 engines)
{
	DO(bring_up_set(core, engines, stock_set(core->chip), 0));
}

static void hang(const struct core *core, int engine)
{
	model_fault(core->device, "hung-engines", 1ULL << (8 * core->number + engine));
}

TEST_F(run, takes_a_program_to_its_end_on_each_engine)
{
	struct ring *ring = ring_open(self->core, 0);
	const struct core *core = self->core;

	bring_up(core, 0);
	for (int engine = 0; engine < ENGINES; engine++) {
		const struct standin_insn program[] = {
			INSN(NOP, .report = INSN_REPORT_START | INSN_REPORT_END, .hint = 3),
			POST(40 + engine),
			INSN(NOTIFY, .hint = 9, .value = 0xabcd),
			INSN(END),
		};
		u64 addr = PUT_PROGRAM(core, engine, program);
		const struct neuron_tpb_record *record = &ring->record;
		const struct {
			u16 type;
			u32 index;
			u32 detail;
		} expected[] = {
			{ NEURON_TPB_RECORD_INSTRUCTION_START, addr / INSN_SIZE & 0xfffff, 3 },
			{ NEURON_TPB_RECORD_INSTRUCTION_END, addr / INSN_SIZE & 0xfffff, 3 },
			{ NEURON_TPB_RECORD_SEM, 40 + engine, INSN_SEM_INC },
			{ NEURON_TPB_RECORD_NOTIFY, (addr / INSN_SIZE + 2) & 0xfffff, 9 },
		};
		struct neuron_tpb_status status;

		ASSERT_EQ(0, start_program(core, engine));
		for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
			ASSERT_EQ(expected[i].type, ring_next(ring)->type);
			EXPECT_EQ(engine, record->engine);
			EXPECT_EQ(expected[i].index, record->index);
			EXPECT_EQ(expected[i].detail, record->hw.detail);
		}
		EXPECT_EQ(0xabcd, record->hw.value >> 16);

		/* Nobody asks for the state: the driver notices the stop by itself. */
		ASSERT_EQ(NEURON_TPB_RECORD_STOP, ring_next(ring)->type);
		EXPECT_EQ(engine, record->engine);
		EXPECT_EQ(NEURON_TPB_RUN_STOPPED, record->index);
		EXPECT_EQ(STANDIN_STOP_MARKER, record->stop.run_state);
		EXPECT_EQ(is_sunda(self->chip) ? 0 : addr + sizeof(program), record->stop.pc);
		status = get_status(core, engine);
		EXPECT_EQ(NEURON_TPB_RUN_STOPPED, status.run);
		EXPECT_EQ(record->stop.pc, status.pc);
		EXPECT_EQ(STANDIN_STOP_MARKER, status.run_state);
		EXPECT_STREQ("stopped", core_attr(core, format("%s/state", engine_names[engine])));
	}
}

TEST_F(run, sp_waits_for_the_q7s_then_pauses_and_is_resumed)
{
	const struct standin_insn program[] = {
		INSN(SEMAPHORE, .wait_mode = INSN_WAIT_GE, .wait_index = 7, .threshold = Q7S,
		     .update_mode = INSN_SEM_DEC, .update_index = 7, .value = 1),
		INSN(PAUSE),
		INSN(NOTIFY),
		INSN(END),
	};
	struct ring *ring = ring_open(self->core, 0);
	const struct core *core = self->core;

	PUT_PROGRAM(core, SP, program);
	bring_up(core, BIT(SP));
	ASSERT_EQ(0, start_program(core, SP));
	EXPECT_EQ(NEURON_TPB_RUN_RUNNING, get_status(core, SP).run);
	EXPECT_STREQ("running", core_attr(core, "sp/state"));
	EXPECT_EQ(OUTCOME(ETIMEDOUT, 0),
		  TRY(core, STATUS, status, .engine = SP, .timeout_ns = 10 * MSEC));
	EXPECT_EQ(REFUSAL(EBUSY, RUNNING), start_program(core, SP));

	START_Q7S(core, "post", 7, 1);
	EXPECT_EQ(NEURON_TPB_RUN_PAUSED, await_stop(core, SP).run);
	EXPECT_EQ(Q7S - 1, get_sem(core, 7));
	EXPECT_EQ(NEURON_TPB_RUN_PAUSED, ring_find(ring, NEURON_TPB_RECORD_STOP)->index);
	ASSERT_EQ(0, resume(core, SP));
	EXPECT_EQ(NEURON_TPB_RECORD_NOTIFY, ring_next(ring)->type);
	EXPECT_EQ(NEURON_TPB_RUN_STOPPED, await_stop(core, SP).run);
}

TEST_F(run, a_hung_engine_costs_a_time_out_and_a_reset_and_spares_its_neighbours)
{
	struct core *neighbour = core_claim(core_at(self->device, self->core->number ^ 1));
	const struct standin_insn program[] = { POST(1), INSN(END) };
	u64 neighbour_resets = model_core_count(neighbour, "resets");
	const struct core *core = self->core;

	DO(sem_op(neighbour, NEURON_TPB_SEM_SET, 1, 5));
	PUT_PROGRAM(core, ACT, program);
	bring_up(core, BIT(PE) | BIT(ACT));
	hang(core, PE);
	EXPECT_EQ(REFUSAL(EIO, HUNG), start_program(core, PE));
	EXPECT_EQ(NEURON_TPB_RUN_HUNG, get_status(core, PE).run);
	EXPECT_STREQ("hung", core_attr(core, "pe/state"));
	device_settle(self->device);
	EXPECT_REFUSED(EIO, HUNG, start_program(core, PE));

	ASSERT_EQ(0, start_program(core, ACT));
	EXPECT_EQ(0, await_sem(core, 1, 1));
	ASSERT_EQ(0, reset_core(core));
	EXPECT_EQ(NEURON_TPB_RUN_STALLED, get_status(core, PE).run);
	EXPECT_EQ(0, get_status(core, PE).start_ctrl);
	EXPECT_EQ(5, get_sem(neighbour, 1));
	EXPECT_EQ(neighbour_resets, model_core_count(neighbour, "resets"));
}

CORE_FIXTURE(control, claim_quietly);
SINCE_CAYMAN(control);

TEST_F(control, starts_only_a_released_engine_in_the_cores_reach)
{
	const struct core *core = self->core;
	const u64 sbuf = core->info.sbuf_addr;

	EXPECT_REFUSED(ENODATA, STALLED, start_at(core, DVE, sbuf));
	EXPECT_REFUSED(ENODATA, STALLED, halt(core, DVE));
	bring_up(core, BIT(DVE));
	EXPECT_REFUSED(ENODATA, NEVER_STARTED, resume(core, DVE));
	EXPECT_REFUSED(EINVAL, ENGINE, start_at(core, ENGINES, sbuf));
	EXPECT_REFUSED(EINVAL, ENGINE, halt(core, ENGINES));
	EXPECT_REFUSED(EINVAL, ENGINE, TRY(core, STATUS, status, .engine = ENGINES));
	EXPECT_REFUSED(EINVAL, ALIGNMENT, start_at(core, DVE, sbuf + 4));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, START, start, .engine = DVE, .addr = sbuf));
	EXPECT_REFUSED(EACCES, REACH, start_at(core, DVE, self->chip->soc[core->number ^ 1]));
	EXPECT_REFUSED(EACCES, REACH, start_at(core, DVE, self->chip->host));
	/* An idle engine would leave the request standing. */
	EXPECT_UNWRITTEN(0, halt(core, DVE));
	EXPECT_EQ(NEURON_TPB_RUN_IDLE, await_stop(core, DVE).run);
}

TEST_F(control, halts_between_instructions_resumes_and_never_withdraws_a_request)
{
	const struct standin_insn spinning[] = { POST(1), SPIN, POST(2), SPIN };
	const struct standin_insn patched[] = { POST(1), INSN(NOP) };
	struct ring *ring = ring_open(self->core, 0);
	const struct core *core = self->core;
	u64 addr = PUT_PROGRAM(core, ACT, spinning);
	const struct neuron_tpb_record *stop;

	bring_up(core, BIT(ACT));
	ASSERT_EQ(0, start_at(core, ACT, addr));
	ASSERT_EQ(0, await_sem(core, 1, 1));
	ASSERT_EQ(0, halt(core, ACT));
	EXPECT_EQ(NEURON_TPB_RUN_HALTED, get_status(core, ACT).run);
	EXPECT_EQ(addr + INSN_SIZE, get_status(core, ACT).pc);
	EXPECT_EQ(0, get_status(core, ACT).halt_ctrl);
	stop = ring_find(ring, NEURON_TPB_RECORD_STOP);
	EXPECT_EQ(NEURON_TPB_RUN_HALTED, stop->index);
	EXPECT_EQ(addr + INSN_SIZE, stop->stop.pc);

	PUT_PROGRAM(core, ACT, patched);
	ASSERT_EQ(0, resume(core, ACT));
	ASSERT_EQ(0, await_sem(core, 2, 1));
	EXPECT_EQ(1, get_sem(core, 1));

	hang(core, ACT);
	EXPECT_EQ(REFUSAL(EIO, HUNG), halt(core, ACT));
	EXPECT_EQ(NEURON_TPB_RUN_HUNG, get_status(core, ACT).run);
	EXPECT_EQ(1, get_status(core, ACT).halt_ctrl);
}

TEST_F(control, leaves_a_halted_engine_alone)
{
	const struct standin_insn spinning[] = { SPIN };
	const struct core *core = self->core;
	u64 addr = PUT_PROGRAM(core, ACT, spinning);

	bring_up(core, BIT(ACT));
	ASSERT_EQ(0, start_at(core, ACT, addr));
	ASSERT_EQ(0, halt(core, ACT));
	ASSERT_EQ(NEURON_TPB_RUN_HALTED, get_status(core, ACT).run);
	EXPECT_UNWRITTEN(0, halt(core, ACT));
}

CORE_FIXTURE(no_control, claim_quietly);
ON_SUNDA(no_control);

TEST_F(no_control, has_no_address_step_pause_halt_or_breakpoint)
{
	const struct core *core = self->core;

	EXPECT_REFUSED(ENODATA, STALLED, resume(core, SP));
	bring_up(core, BIT(SP));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION, start_at(core, SP, core->info.sbuf_addr));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION, TRY(core, START, start, .engine = SP, .steps = 1));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
		       TRY(core, START, start, .hdr.flags = NEURON_TPB_START_PAUSE, .engine = SP));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION, halt(core, SP));
	EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
		       TRY(core, BREAK_SET, break_set, .disarm = NEURON_TPB_BREAK_ADDR0));
}

TEST_HARNESS_MAIN
