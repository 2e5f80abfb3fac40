// SPDX-License-Identifier: GPL-2.0-only
/* Starting, halting and stepping programs, on SP. */

#include "chip.h"
#include "images.h"

#define STOP_MARKER 0x00085644

/* Takes a start at once, and leaves a halt request to the test. */
static u32 deaf_firmware(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset != regs_of(f, SP) + f->gen->start)
		return chip_write(test, offset, value);
	reg_set(regs_of(f, SP) + f->gen->run_state, 1);
	return 0;
}

/* Takes a halt too, saves a new PC, and leaves run_state at 1 as one source has it. */
static u32 firmware(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;
	u32 regs = regs_of(f, SP);

	if (f->gen->sunda || offset != regs + 0x14)
		return deaf_firmware(test, offset, value);
	reg_set(regs + 0x1060, reg_get(regs + 0x1060) + 64);
	return 0;
}

#define START(f, ...)	     CALL(f, START, ARG(start, .engine = SP, __VA_ARGS__))
#define START_AT(f, address) START(f, .hdr.flags = NEURON_TPB_START_AT, .addr = (address))
#define HALT(f)		     CALL(f, HALT, ARG(halt, .engine = SP))

static void boot(struct fixture *f)
{
	f->hooks.write = firmware;
	boot_nx(f, SP);
}

static void boot_and_start(struct fixture *f)
{
	boot(f);
	EXPECT_DONE(f, f->gen->sunda ? START(f) : START_AT(f, f->at->sbuf));
	forget_writes();
}

static void program_stops(struct fixture *f, u32 run_state)
{
	reg_set(regs_of(f, SP) + f->gen->run_state, run_state);
}

static u32 run_of(struct fixture *f)
{
	struct neuron_tpb_status status = { .engine = SP };

	EXPECT_DONE(f, CALL(f, STATUS, &status));
	return status.run;
}

static void the_address_is_written_before_the_start(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot(f);
	EXPECT_DONE(f, START_AT(f, 0x803000020040));
	EXPECT_LAST_WRITES(0xe6860000, { 0x1060, 0x00020040 }, { 0x1080, 0x8030 }, { 0x0004, 1 });
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_RUNNING);
}

static void sunda_starts_where_its_firmware_chooses(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot(f);
	EXPECT_REFUSED(f, START_AT(f, f->at->sbuf), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, START(f, .steps = 1), EOPNOTSUPP, GENERATION);
	EXPECT_DONE(f, START(f));
	EXPECT_LAST_WRITES(0x06860000, { 0x010, 1 });
}

static void a_start_needs_a_released_engine_and_an_address_in_reach(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, START_AT(f, f->at->sbuf), ENODATA, STALLED);
	EXPECT_REFUSED(f, HALT(f), ENODATA, STALLED);
	boot(f);
	EXPECT_REFUSED(f, START(f), ENODATA, NEVER_STARTED);
	EXPECT_REFUSED(f, START(f, .addr = f->at->sbuf), EINVAL, RESERVED);
	EXPECT_REFUSED(f, START_AT(f, f->at->sbuf + 32), EINVAL, ALIGNMENT);
	EXPECT_REFUSED(f, START_AT(f, f->gen->core[0].sbuf), EACCES, REACH);
}

static void a_paused_program_resumes(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_and_start(f);
	EXPECT_REFUSED(f, START(f), EBUSY, RUNNING);
	program_stops(f, 2);
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_PAUSED);
	EXPECT_DONE(f, START(f));
	EXPECT_LAST_WRITES(regs_of(f, SP), { f->gen->run_state, 0 }, { f->gen->start, 1 });
}

/* Takes a start, and leaves run_state alone. */
static u32 silent_firmware(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	return offset == regs_of(f, SP) + f->gen->start ? 0 : chip_write(test, offset, value);
}

static unsigned int looks_until_running;

static void show_running_late(struct kunit *test, u64 offset)
{
	struct fixture *f = test->priv;

	if (offset == regs_of(f, SP) + f->gen->run_state && !--looks_until_running)
		reg_set(offset, 1);
}

static void a_program_that_shows_late_that_it_runs_has_not_stopped(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_nx(f, SP);
	f->hooks = (struct recorder_hooks){ show_running_late, silent_firmware };
	/* The second time, run_state holds the first run's end. */
	for (unsigned int run = 0; run < 2; run++) {
		looks_until_running = 10;
		EXPECT_DONE(f, f->gen->sunda ? START(f) : START_AT(f, f->at->sbuf));
		KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_RUNNING);
		program_stops(f, STOP_MARKER);
		KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_STOPPED);
	}
}

static void a_resumed_program_need_not_show_that_it_runs(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_and_start(f);
	program_stops(f, 2);
	f->hooks.write = silent_firmware;
	EXPECT_DONE(f, START(f));
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_RUNNING);
	program_stops(f, 2);
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_PAUSED);
}

static void a_halt_is_requested_only_while_a_program_runs(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot(f);
	EXPECT_DONE(f, HALT(f));
	EXPECT_NO_WRITES();

	EXPECT_DONE(f, START_AT(f, f->at->sbuf));
	forget_writes();
	EXPECT_DONE(f, HALT(f));
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x14, 1 });
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_HALTED);

	EXPECT_DONE(f, START(f));
	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, HALT(f));
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x08, 0 }, { 0x04, 1 });
}

static void an_unanswered_halt_is_never_withdrawn(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_and_start(f);
	f->hooks.write = deaf_firmware;
	KUNIT_EXPECT_EQ(test, HALT(f), -EIO);
	EXPECT_REFUSED(f, HALT(f), EIO, HUNG);
	EXPECT_REFUSED(f, START(f), EIO, HUNG);
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_HUNG);

	reg_set(regs_of(f, SP) + 0x14, 0);
	program_stops(f, STOP_MARKER);
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_HALTED);
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x14, 1 });
}

static void an_unanswered_start_is_neither_repeated_nor_withdrawn(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_nx(f, SP);
	KUNIT_EXPECT_EQ(test, START(f), -EIO);
	EXPECT_REFUSED(f, START(f), EIO, HUNG);
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x010, 1 });
}

static u32 firmware_ends_as_the_halt_comes(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	if (offset == regs_of(f, SP) + 0x14)
		program_stops(f, STOP_MARKER);
	return deaf_firmware(test, offset, value);
}

static void a_halt_that_comes_too_late_is_not_withdrawn_either(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_and_start(f);
	f->hooks.write = firmware_ends_as_the_halt_comes;
	EXPECT_DONE(f, HALT(f));
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_STOPPED);
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x14, 1 });
}

static void each_step_raises_its_bit_afresh(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 regs = regs_of(f, SP);

	boot_and_start(f);
	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, START(f, .steps = 3));
	EXPECT_LAST_WRITES(regs, { 0x4008, 3 }, { 0x4004, 0x0f }, { 0x8, 0 }, { 0x4, 1 });

	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, START(f, .steps = 1));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x07 }, { 0x4008, 1 }, { 0x4004, 0x0f }, { 0x8, 0 },
			   { 0x4, 1 });

	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, START(f));
	EXPECT_LAST_WRITES(regs, { 0x4004, 0x07 }, { 0x8, 0 }, { 0x4, 1 });
}

static void a_pause_lasts_one_run_and_a_breakpoint_stays(struct kunit *test)
{
	struct neuron_tpb_break_set set = { .engine = SP, .arm = NEURON_TPB_BREAK_ADDR1 };
	struct fixture *f = test->priv;

	boot_and_start(f);
	EXPECT_REFUSED(f, CALL(f, BREAK_SET, &set), EBUSY, RUNNING);
	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, CALL(f, BREAK_SET, &set));
	forget_writes();

	EXPECT_DONE(f, START(f, .hdr.flags = NEURON_TPB_START_PAUSE));
	program_stops(f, STOP_MARKER);
	EXPECT_DONE(f, START(f));
	EXPECT_LAST_WRITES(regs_of(f, SP), { 0x4004, 0x127 }, { 0x8, 0 }, { 0x4, 1 },
			   { 0x4004, 0x027 }, { 0x8, 0 }, { 0x4, 1 });
}

static void a_stop_reaches_the_ring_once_with_its_pc(struct kunit *test)
{
	const struct neuron_tpb_record *record;
	struct fixture *f = test->priv;

	set_up_ring(f, 0);
	boot_and_start(f);
	poll_events(f);
	EXPECT_NO_RECORD(f);

	chip_notify(f, SEM_SET_RECORD(1), 1);
	reg_set(regs_of(f, SP) + 0x1060, 0x1c0);
	program_stops(f, STOP_MARKER);
	KUNIT_EXPECT_EQ(test, run_of(f), NEURON_TPB_RUN_STOPPED);
	poll_events(f);

	EXPECT_RECORD(f, SEM, 1);
	record = EXPECT_RECORD(f, STOP, NEURON_TPB_RUN_STOPPED);
	KUNIT_EXPECT_EQ(test, record->engine, SP);
	KUNIT_EXPECT_EQ(test, record->stop.pc, f->gen->sunda ? 0 : 0x8030000001c0);
	KUNIT_EXPECT_EQ(test, record->stop.run_state, STOP_MARKER);
	EXPECT_NO_RECORD(f);
}

static void the_status_has_the_raw_registers_of_the_nx_and_the_q7s(struct kunit *test)
{
	struct neuron_tpb_status status = { .engine = POOL };
	struct fixture *f = test->priv;
	u32 regs = regs_of(f, POOL);

	/* Each holds its own offset. */
	for (u32 reg = 0; reg < 0x4008; reg += 4)
		reg_set(regs + reg, reg);
	EXPECT_DONE(f, CALL(f, STATUS, &status));
	EXPECT_NO_WRITES();

	KUNIT_EXPECT_EQ(test, status.stall, f->gen->stall);
	KUNIT_EXPECT_EQ(test, status.start_ctrl, f->gen->start);
	KUNIT_EXPECT_EQ(test, status.run_state, f->gen->run_state);
	if (f->gen->sunda) {
		KUNIT_EXPECT_EQ(test, status.pc | status.halt_ctrl | status.q7_stall, 0);
		return;
	}
	KUNIT_EXPECT_EQ(test, status.pc, 0x108000001060);
	KUNIT_EXPECT_EQ(test, status.halt_ctrl, 0x14);
	KUNIT_EXPECT_EQ(test, status.identity, 0x1220);
	KUNIT_EXPECT_EQ(test, status.decode_control, 0x4000);
	KUNIT_EXPECT_EQ(test, status.breakpoint_ctrl, 0x4004);
	KUNIT_EXPECT_EQ(test, status.q7_stall, 0x3000);
	KUNIT_EXPECT_EQ(test, status.q7_start_ctrl, 0x3004);
	for (u32 q7 = 0; q7 < 8; q7++)
		KUNIT_EXPECT_EQ(test, status.q7_run_state[q7], 0x3008 + 4 * q7);
}

static struct kunit_case run_cases[] = {
	AFTER_SUNDA(the_address_is_written_before_the_start),
	ON_SUNDA(sunda_starts_where_its_firmware_chooses),
	AFTER_SUNDA(a_start_needs_a_released_engine_and_an_address_in_reach),
	ON_ALL(a_paused_program_resumes),
	ON_ALL(a_program_that_shows_late_that_it_runs_has_not_stopped),
	ON_ALL(a_resumed_program_need_not_show_that_it_runs),
	AFTER_SUNDA(a_halt_is_requested_only_while_a_program_runs),
	ON_CAYMAN(an_unanswered_halt_is_never_withdrawn), /* takes a second */
	ON_SUNDA(an_unanswered_start_is_neither_repeated_nor_withdrawn), /* likewise */
	AFTER_SUNDA(a_halt_that_comes_too_late_is_not_withdrawn_either),
	AFTER_SUNDA(each_step_raises_its_bit_afresh),
	AFTER_SUNDA(a_pause_lasts_one_run_and_a_breakpoint_stays),
	ON_ALL(a_stop_reaches_the_ring_once_with_its_pc),
	ON_ALL(the_status_has_the_raw_registers_of_the_nx_and_the_q7s),
	{},
};

FIXTURE_SUITE(run, run_cases);
