// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for NX firmware, on POOL. */
#include <kselftest_harness.h>

#include "board.h"

#define INSN(code, ...)                                            \
	{                                                          \
		.opcode = (code), .words = INSN_WORDS, __VA_ARGS__ \
	}
#define POST		  INSN(INSN_SEMAPHORE, .update_mode = INSN_SEM_INC)
#define BREAK_CONTROL_REG POOL_REG(0x4004)

static const struct standin_insn five_posts[] = { POST, POST, POST, POST, POST };

static void load_program(const struct standin_insn *program, size_t count)
{
	load_pool();
	release_pool();
	if (board.config.arch == SOC_SUNDA) {
		put_words(at->slot + 2 * STANDIN_SUNDA_PROGRAM_STRIDE, program, 64 * count);
		return;
	}
	put_words(at->slot, program, 64 * count);
	put(POOL_REG(0x1060), at->sbuf);
	put(POOL_REG(0x1080), at->sbuf >> 32);
}

static void start(void)
{
	put(POOL_REG(at->start), 1);
	run_for(10000000);
}

static uint32_t run_state(void)
{
	return get(POOL_REG(at->run_state));
}

static uint32_t stop_reason(void)
{
	return get(at->pool + 0x40000 + STANDIN_NX_STOP_REASON);
}

TEST(boot_sets_the_identity)
{
	while (next_two_die_chip()) {
		load_pool();
		release_pool();
		run_until_idle();
		EXPECT_EQ(0x10002, get(POOL_REG(0x1220)));
		EXPECT_EQ(0, run_state());
	}
}

TEST(wait_notify_pause_and_end)
{
	static const struct standin_insn program[] = {
		INSN(INSN_SEMAPHORE, .wait_mode = INSN_WAIT_GE, .threshold = 2,
		     .update_mode = INSN_SEM_DEC),
		INSN(INSN_NOTIFY, .report = 3, .hint = 5, .value = 0xbeef),
		INSN(INSN_PAUSE),
	};

	while (next_chip()) {
		uint32_t pc = board.config.arch == SOC_SUNDA ? 0x401 : 0x1;

		load_program(program, COUNT(program));
		start();
		put(at->evt_sem + 0x1800, 1);
		run_until_idle();
		EXPECT_EQ(0, get(POOL_REG(at->start)));
		EXPECT_EQ(1, run_state());
		start_queue(16);
		put(at->evt_sem + 0x1800, 1);
		run_until_idle();
		EXPECT_EQ(2, run_state());
		EXPECT_EQ(0x8f140100, board.memory[1][0]);
		EXPECT_EQ(0x8c500000 | pc, board.memory[2][0]);
		EXPECT_EQ(0x8e500000 | pc, board.memory[3][0]);
		EXPECT_EQ(0xbeef0000, board.memory[3][1]);
		EXPECT_EQ(0x8d500000 | pc, board.memory[4][0]);
		start();
		EXPECT_EQ(STANDIN_STOP_MARKER, run_state());
		EXPECT_EQ(STOP_END, stop_reason());
		EXPECT_EQ(1, semaphore(0));
	}
}

TEST(a_start_is_acknowledged_before_run_state_changes)
{
	static const struct standin_insn program[] = { POST, INSN(INSN_JUMP) };

	while (next_chip()) {
		load_program(program, COUNT(program));
		set_property("start-delay-us", 700);
		put(POOL_REG(at->start), 1);
		run_for(690000);
		EXPECT_EQ(0, get(POOL_REG(at->start)));
		EXPECT_EQ(0, run_state() | semaphore(0));
		run_for(20000);
		EXPECT_EQ(1, run_state());
		EXPECT_EQ(1, semaphore(0));
	}
}

TEST(a_resume_leaves_run_state_as_it_is)
{
	static const struct standin_insn program[] = { INSN(INSN_PAUSE), POST, INSN(INSN_JUMP) };

	while (next_chip()) {
		load_program(program, COUNT(program));
		start();
		start();
		EXPECT_EQ(1, semaphore(0));
		EXPECT_EQ(2, run_state());
	}
}

TEST(a_fault_spins_until_reset)
{
	static const struct standin_insn program[] = { INSN(INSN_FAULT) };

	while (next_chip()) {
		start_queue(16);
		load_program(program, COUNT(program));
		start();
		EXPECT_EQ(STOP_FAULT, stop_reason());
		EXPECT_EQ(0x9f00020a, board.memory[0][0]);
		start();
		EXPECT_EQ(1, get(POOL_REG(at->start)));
	}
}

TEST(halt_stops_a_loop_unless_the_engine_hangs)
{
	static const struct standin_insn program[] = { INSN(INSN_NOP), INSN(INSN_JUMP) };

	while (next_two_die_chip()) {
		load_program(program, COUNT(program));
		start();
		set_property("hung-engines", 1ULL << (8 * 7 + 2));
		put(POOL_REG(0x14), 1);
		run_until_idle();
		EXPECT_EQ(1, run_state());
		set_property("hung-engines", 0);
		run_until_idle();
		EXPECT_EQ(0, get(POOL_REG(0x14)));
		EXPECT_EQ(STOP_HOST, stop_reason());
		EXPECT_EQ(64, get(POOL_REG(0x1060)));
	}
}

TEST(an_address_breakpoint_stops_behind_its_instruction)
{
	while (next_two_die_chip()) {
		load_program(five_posts, COUNT(five_posts));
		put(POOL_REG(0x4020), 64);
		put(POOL_REG(0x4024), at->sbuf >> 32);
		put(BREAK_CONTROL_REG, 0x27);
		start();
		EXPECT_EQ(2, semaphore(0));
		EXPECT_EQ(128, get(POOL_REG(0x1060)));
		EXPECT_EQ(STOP_BREAKPOINT, stop_reason());
		start();
		EXPECT_EQ(5, semaphore(0));
	}
}

TEST(an_opcode_counter_stops_at_its_threshold)
{
	while (next_two_die_chip()) {
		load_program(five_posts, COUNT(five_posts));
		put(POOL_REG(0x400c), 0xa0f0a4ff);
		put(POOL_REG(0x4010), 1);
		put(POOL_REG(0x4014), 3);
		put(BREAK_CONTROL_REG, 0xc7);
		start();
		EXPECT_EQ(3, semaphore(0));
	}
}

TEST(pause_and_step_which_needs_a_new_edge)
{
	while (next_two_die_chip()) {
		load_program(five_posts, COUNT(five_posts));
		put(BREAK_CONTROL_REG, 0x107);
		start();
		EXPECT_EQ(1, semaphore(0));
		put(POOL_REG(0x4008), 2);
		put(BREAK_CONTROL_REG, 0xf);
		start();
		EXPECT_EQ(3, semaphore(0));
		EXPECT_EQ(STOP_STEP, stop_reason());
		start();
		EXPECT_EQ(STOP_END, stop_reason());
	}
}

TEST(marianas_atomics_are_views_of_one_counter)
{
	while (next_chip_of(SOC_MARIANA, SOC_MARIANA)) {
		put(POOL_REG(0x8ff0), 5);
		put(POOL_REG(0x8ff0), 100);
		put(POOL_REG(0x87f0), 4);
		put(POOL_REG(0x8bf0), 2);
		EXPECT_EQ(7, get(POOL_REG(0x83f0)));
	}
}

TEST_HARNESS_MAIN
