// SPDX-License-Identifier: GPL-2.0-only
/* A program's accesses: their widths, windows and write buffer. Then its turns and rests. */
#include <kselftest_harness.h>

#include "snippet.h"

#define SBUF(offset) get(at->slot + (offset))
#define PASSED_READS (at->remapper + 0x200)

/* Time for the first slice, and too little for a held store to leave by itself */
#define A_MOMENT 10000

TEST(accesses_keep_their_width)
{
	static const char text[] = "movi a2, -2; s8i a2, a14, 1; s16i a2, a14, 6\n"
				   "l8ui a3, a14, 1; l16si a4, a14, 6; l16ui a5, a14, 2";

	while (next_chip()) {
		/* SBUF, the host's memory, and another processor's DRAM */
		const uint64_t targets[] = { at->sbuf + 0x100, at->host_bit + RING_DMA,
					     at->pool_soc + 0x40100 };

		for (size_t i = 0; i < COUNT(targets); i++) {
			const struct xtensa *cpu;
			char whole[200];

			snprintf(whole, sizeof(whole), "li 14, %#x; %s",
				 0x80000000 + (uint32_t)targets[i] % 0x1000000, text);
			load_snippet(1, whole);
			set_window(0, 0x1, 0x80000000, targets[i] & ~0xffffffULL);
			for (int word = 0; word < 2; word++) {
				set_property("peek-address", targets[i] + 4 * word);
				set_property("peek", 0x44332211);
			}
			cpu = start_snippet();
			run_until_idle();
			EXPECT_EQ(0xfffe2211, property("peek"));
			set_property("peek-address", targets[i]);
			EXPECT_EQ(0x4433fe11, property("peek"));
			EXPECT_EQ(0xfe, cpu->a[3]);
			EXPECT_EQ(0xfffffffe, cpu->a[4]);
			EXPECT_EQ(0x4433, cpu->a[5]);
		}
	}
}

TEST(a_window_serves_the_nx_or_the_q7s)
{
	static const struct {
		uint32_t control;
		bool serves[2]; /* Q7 2, and the NX */
	} cases[] = {
		{ 0x3, { false, true } },
		{ 0x5, { true, false } },
		{ 0x2d, { true, false } },
		{ 0x3d, { false, false } },
	};

	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		set_property("expect-crashes", 1);
		for (size_t i = 0; i < 2 * COUNT(cases); i++) {
			load_snippet(i % 2 ? NX : 2, "movi a2, 1; s32i a2, a12, 0");
			set_window(0, cases[i / 2].control, 0x80000000, at->sbuf);
			start_snippet();
			run_until_idle();
			EXPECT_EQ(cases[i / 2].serves[i % 2], SBUF(0));
		}
	}
}

TEST(the_fence_holds_an_nx_too)
{
	while (next_chip()) {
		const struct xtensa *cpu;

		load_snippet(NX, "l32i a2, a12, 0; l8ui a3, a12, 3; s32i a2, a12, 0");
		put(at->remapper, 0);
		cpu = start_snippet();
		run_until_idle();
		EXPECT_EQ(0xdeadbeef, cpu->a[2]);
		EXPECT_EQ(0xde, cpu->a[3]);
		EXPECT_EQ(0, SBUF(0));
	}
}

static unsigned int stores_that_have_left(const char *ending, uint64_t ns)
{
	unsigned int count = 0;
	char text[200];

	snprintf(text, sizeof(text),
		 "movi a2, 1; .irp at, 0, 4, 8, 12, 16, 20, 24, 28\n"
		 "s32i a2, a12, \\at\n.endr\n%s",
		 ending);
	load_snippet(0, text);
	start_snippet();
	run_for(ns);
	while (SBUF(4 * count))
		count++;
	return count;
}

TEST(eight_stores_wait_for_a_barrier_a_dependent_load_a_ninth_or_a_delay)
{
	while (next_chip_of(SOC_SUNDA, SOC_CAYMAN)) {
		EXPECT_EQ(0, stores_that_have_left("l32i a2, a12, 32; s32i a2, a10, 0", A_MOMENT));
		EXPECT_EQ(8, stores_that_have_left("memw", A_MOMENT));
		EXPECT_EQ(8, stores_that_have_left("l8ui a2, a12, 30", A_MOMENT));
		EXPECT_EQ(1, stores_that_have_left("s32i a2, a12, 32", A_MOMENT));
		EXPECT_EQ(8, stores_that_have_left("", 1000000));
		EXPECT_EQ(8, stores_that_have_left("1: addi a2, a2, 1; j 1b", 1000000));
	}
}

TEST(a_window_changes_only_with_a_barrier)
{
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		/* Window 0 moves up by 16 MiB. */
		run_snippet(0, "addmi a3, a11, 0x2000; li 2, 0x1000000; s32i a2, a3, 0x14\n"
			       "movi a2, 1; s32i a2, a12, 0; memw; s32i a2, a12, 4");
		EXPECT_EQ(1, SBUF(0));
		EXPECT_EQ(0, SBUF(4));
		EXPECT_EQ(1, SBUF(0x1000004));
	}
}

TEST(a_held_store_does_not_outlive_a_fence_or_a_reset)
{
	while (next_chip()) {
		stores_that_have_left("", A_MOMENT);
		put(at->remapper, 0);
		run_until_idle();
		EXPECT_EQ(0, SBUF(0));
		stores_that_have_left("", A_MOMENT);
		chip_reset(&board.chip);
		run_until_idle();
		EXPECT_EQ(0, SBUF(0));
	}
}

TEST(a_page_that_was_just_reached_is_judged_afresh_after_a_change)
{
	const char *text = "movi a2, 1; s32i a2, a12, 0; l32i a2, a12, 0; 1: l32i a3, a10, 0\n"
			   "beqz a3, 1b; s32i a2, a12, 4; l32i a4, a12, 0; s32i a2, a12, 64";

	while (next_chip()) {
		const uint32_t deny_64[] = {
			at->sbuf + 64, 0x90000000 | at->sbuf >> 32, 3, 0, 0, 0
		};
		const struct xtensa *cpu = run_snippet(0, text);

		put(at->remapper, 0);
		put(Q7_IMAGE(0), 1);
		run_until_idle();
		EXPECT_EQ(0xdeadbeef, cpu->a[4]);
		EXPECT_EQ(0, SBUF(4));

		run_snippet(0, text);
		set_window(0, 0x1, 0x80000000, at->sbuf + 0x1000000);
		put(Q7_IMAGE(0), 1);
		run_until_idle();
		EXPECT_EQ(0, SBUF(4));
		EXPECT_EQ(1, SBUF(0x1000004));

		run_snippet(0, text);
		put_words(at->remapper + 0x130, deny_64, sizeof(deny_64));
		put(Q7_IMAGE(0), 1);
		run_until_idle();
		EXPECT_EQ(1, SBUF(4));
		EXPECT_EQ(0, SBUF(64));
	}
}

TEST(a_program_can_reset_its_own_tpb)
{
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		load_snippet(0, "li 3, 0x80c84000; li 2, 0x808080; s32i a2, a3, 0x1d8\n"
				"movi a2, 2; s32i a2, a3, 0x1ec; addmi a3, a3, 0x800; movi a2, 1\n"
				"s32i a2, a3, 0; memw; 1: addi a2, a2, 1; j 1b");
		set_window(0, 0x1, 0x80000000, 0x8006000000);
		start_snippet();
		run_until_idle();
		EXPECT_EQ(1, property("tpb7-resets"));
	}
}

/* Each waits for a word to be set, in a loop with a call, and then posts to semaphore 1. */
static const struct xtensa *start_polling(const char *address)
{
	char text[300];

	snprintf(text, sizeof(text),
		 "%s; addmi a1, a10, 0x400; 1: call0 2f; beqz a2, 1b; movi a2, 1; s32i a2, a13, 4\n"
		 "memw; j 3f; .align 4; 2: s32i a0, a1, 0; memw; l32i a2, a3, 0; s32i a3, a1, 4\n"
		 "s32i a1, a1, 4; l32i a0, a1, 0; ret; 3:",
		 address);
	load_snippet(0, text);
	return start_snippet();
}

TEST(polling_dram_a_register_or_a_semaphore_needs_no_timer)
{
	while (next_chip()) {
		const struct {
			const char *address;
			uint32_t offset;
		} words[] = {
			{ "addi a3, a10, 64", Q7_IMAGE(0) + 64 },
			{ board.config.arch == SOC_SUNDA ? "addi a3, a11, 0x40" :
							   "addi a3, a11, 0xc",
			  POOL_REG(board.config.arch == SOC_SUNDA ? 0x40 : 0xc) },
			{ "addmi a3, a13, -0x800", at->evt_sem + 0x1800 },
		};

		for (size_t i = 0; i < COUNT(words); i++) {
			start_polling(words[i].address);
			run_until_idle();
			put(at->evt_sem + 0x1808, 1);
			run_until_idle();
			EXPECT_EQ(0, semaphore(1));
			put(words[i].offset, 1);
			run_for(A_MOMENT);
			EXPECT_EQ(1, semaphore(1));
		}
	}
}

TEST(polling_sbuf_slows_down_but_sees_the_change)
{
	while (next_chip()) {
		start_polling("mov a3, a12");
		run_for(1000000000);
		EXPECT_GT(2000, get(PASSED_READS));
		AT(board.chip.tpb[at->tpb].slot, 0) = 1;
		run_for(10000000);
		EXPECT_EQ(1, semaphore(1));
	}
}

TEST(a_loop_that_changes_only_memory_does_not_rest)
{
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		run_snippet(0, "1: l32i a2, a10, 0; addi a2, a2, 1; s32i a2, a10, 0\n"
			       "bbsi a2, 14, 2f; movi a2, 0; j 1b; 2:");
		EXPECT_EQ(0x4000, get(Q7_IMAGE(0)));
	}
}

TEST(ccount_counts_instructions_and_can_be_set)
{
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		const struct xtensa *cpu =
			run_snippet(0,
				    "li 4, 300000; rsr.ccount a2; 1: addi a4, a4, -1; bnez a4, 1b\n"
				    "rsr.ccount a3; wsr.ccount a4; nop; rsr.ccount a5");

		EXPECT_EQ(600001, cpu->a[3] - cpu->a[2]);
		EXPECT_EQ(2, cpu->a[5]);
	}
}

TEST(a_wait_for_ccount_is_slept_through)
{
	while (next_chip()) {
		LOAD_KERNEL("post", OWN_SEMAPHORE, 3, 300000000);
		release_q7s();
		run_for(599000000);
		EXPECT_EQ(2, semaphore(7));
		run_for(2000000);
		EXPECT_EQ(3, semaphore(7));
		run_until_idle();
		EXPECT_TRUE(exchange_of(7).done);
	}
}

TEST(endless_loops_share_their_time_and_leave_a_busy_guest_half)
{
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		const struct xtensa *cpu;
		uint64_t steps;

		load_snippet(0, "1: addi a2, a2, 1; j 1b");
		cpu = start_snippet();
		run_for(10000000);
		steps = cpu->steps;
		EXPECT_LT(8000000, steps);
		EXPECT_GT(11000000, steps);
		board.guest_is_idle = true;
		run_for(1000000);
		EXPECT_LT(5000000, cpu->steps - steps);
		board.guest_is_idle = false;

		chip_reset(&board.chip);
		LOAD_KERNEL("post", OWN_SEMAPHORE, UINT64_MAX);
		release_q7s();
		run_for(10000000);
		for (unsigned int core = 1; core < 8; core++)
			EXPECT_GT(semaphore(0) / 4, abs((int)(semaphore(core) - semaphore(0))));
	}
}

TEST(a_fill_stops_the_programs_that_it_overwrites)
{
	while (next_chip_of(SOC_SUNDA, SOC_SUNDA)) {
		LOAD_KERNEL("post", 0, UINT64_MAX);
		release_q7s();
		run_for(1000000);
		set_property("fill", 0x5ec7e75e);
		run_until_idle();
		EXPECT_EQ(0x5ec7e75e, get(Q7_IMAGE(0) + 0xfff0));
	}
}

TEST(a_hung_engine_stops_its_q7s)
{
	while (next_chip()) {
		LOAD_KERNEL("post", 0, 1);
		set_property("hung-engines", 1ULL << (8 * at->tpb + 2));
		release_q7s();
		run_until_idle();
		EXPECT_EQ(0, semaphore(0));
		set_property("hung-engines", 0);
		run_until_idle();
		EXPECT_EQ(8, semaphore(0));
	}
}

TEST_HARNESS_MAIN
