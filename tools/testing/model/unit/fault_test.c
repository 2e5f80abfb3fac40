// SPDX-License-Identifier: GPL-2.0-only
/* A program's reset state, each of its faults, and each complaint about it. */
#include <kselftest_harness.h>

#include "snippet.h"

#define ANY 0xffffffff

static bool next_cayman(void)
{
	return next_chip_of(SOC_CAYMAN, SOC_CAYMAN);
}

static bool says(const char *words)
{
	return words ? complained(words) : silent();
}

/* @pc counts from the start of the snippet. */
static const struct fault {
	const char *text;
	uint32_t cause, pc, address;
	const char *complaint;
	bool is_crash;
} faults[] = {
	{ "ill", 0x101, 0, ANY },
	{ "nop.n; ill.n", 0x101, 2, ANY },
	{ "break 1, 15", 0x314, 0, ANY },
	{ "break.n 1", 0x314, 0, ANY },
	{ "addi a2, a10, 2; l32i a3, a2, 0", 0x102, 3, 0x80002, "unaligned load of 4", true },
	{ "addi a2, a12, 1; s16i a3, a2, 0", 0x102, 3, 0x80000001, "unaligned store of 2", true },
	{ "movi a2, 0; s32i a2, a2, 8", 0x122, 3, 8, "a store to IRAM, at 0x8", true },
	{ "movi a2, 0; l8ui a2, a2, 5", 0x322, 3, 5, "a narrow load from IRAM", true },
	{ "jx a10", 0x122, 0x80000 - SNIPPET_START, 0x80000, "a fetch outside IRAM", true },
	{ "li 2, 0xc0000; l32i a2, a2, 0", 0x103, 6, 0xc0000, "no memory and no window", true },
	{ "li 2, 0x40000000; s32i a2, a2, 0", 0x103, 6, 0x40000000, "and no window", true },
	{ "li 2, 0x80038000; s8i a2, a2, 0", 0x103, 6, 0x80038000, "no memory at SoC", true },
	{ "li 2, 0x84000000; l32i a2, a2, 0", 0x103, 6, 0x84000000, "no memory at SoC", true },
	{ "li 2, 0x84702000; l32i a2, a2, 0", 0x103, 6, 0x84702000, "no memory at SoC", true },
	{ "wsrn 248, 10; addi a1, a10, 0; addi a1, a1, -16", 0x064, 6, 0x7fff0, "stack ov", true },
	{ "wsrn 248, 10; movi.n a2, 8; sub a1, a10, a2", 0x064, 5, 0x7fff8, "stack overflow",
	  true },
	{ "wsrn 248, 10; l32i a1, a12, 0", 0x064, 3, 0, "stack overflow", true },
	{ "rsil a2, 0", 0x201, 0, ANY, "(rsil) is outside the safe subset: the model lacks", true },
	{ ".byte 0, 0, 0x71", 0x201, 0, ANY, "0x710000 (unknown) is outside", true },
	{ "wsrn 228, 2", 0x201, 0, ANY, "INTENABLE", true },
	{ "wsrn 235, 2", 0x201, 0, ANY, "a write to special register 0xeb", true },
	{ ".byte 0x0e, 0, 0", 0x201, 0, ANY, "(a bundle) is outside the safe subset: the Q7 has" },
	{ ".byte 0x0f, 0, 0", 0x201, 0, ANY, "a bundle" },
	{ ".byte 0x20, 0x22, 0xc2", 0x201, 0, ANY, "a division" },
	{ "waiti 0", 0x201, 0, ANY, "waiti" },
	{ ".byte 0x20, 0xe3, 0x50", 0x201, 0, ANY, "a write to the MPU" },
	{ "wsrn 90, 2", 0x201, 0, ANY, "MPUENB" },
	{ "wsrn 236, 2", 0x201, 0, ANY, "ISB" },
	{ ".byte 0x20, 0x73, 0x40", 0x201, 0, ANY, "interrupt state" },
};

TEST(each_fault_enters_the_vector_and_only_a_crash_can_be_expected)
{
	while (next_cayman()) {
		for (const struct fault *fault = faults; fault < faults + COUNT(faults); fault++) {
			for (int expected = 0; expected < 2; expected++) {
				const struct xtensa *cpu;
				bool excused = expected && fault->is_crash;

				set_property("expect-crashes", expected);
				cpu = run_snippet(5, fault->text);
				ASSERT_TRUE(says(excused ? NULL : fault->complaint) &&
					    cpu->pc == FAULT_VECTOR &&
					    cpu->exccause == fault->cause &&
					    cpu->epc == SNIPPET_START + fault->pc &&
					    (fault->address == ANY ||
					     cpu->excvaddr == fault->address))
				TH_LOG("%s: cause %#x at %#x, address %#x", fault->text,
				       cpu->exccause, cpu->epc, cpu->excvaddr);
			}
		}
	}
}

static const struct doubt {
	unsigned int core;
	const char *text, *complaint;
} doubts[] = {
	{ 0, "j 1f; .align 4; 2: .word 7; 1: l32r a2, 2b" },
	{ 0, "movi a2, 0; l32i a2, a2, 0" },
	{ NX, "j 1f; .align 4; 2: .word 7; 1: l32r a2, 2b", "POOL NX at pc 0x108: l32r is not" },
	{ NX, "movi a2, 0; l32i a2, a2, 0", "a load from IRAM is not known to work on an NX" },
	{ NX, "j 1f; .align 4; 2: .word 7; 1: excw; l32r a2, 2b; beqi a2, 7, 3f; ill; 3:" },
	{ NX, "j 1f; .align 4; 2: .word 7; 1: excw; nop; l32r a2, 2b", "l32r" },
	{ 0, "movi a2, 1; wsrn 72, 2; l32i a2, a10, 0", "a load before WB and MS are 0" },
	{ 0, "movi a2, 1; wsrn 229, 2; s32i a2, a10, 0", "a store before WB and MS are 0" },
	{ 0, "movi a2, 1; wsrn 229, 2; call0 1f; ill; .align 4; 1:", "a call before WB" },
	{ 0, "l8ui a2, a11, 8", "a load of 1 bytes at 0x4000008; registers and EVT_SEM" },
	{ 0, "s16i a2, a13, 0", "a store of 2 bytes at 0x84701800; registers and EVT_SEM" },
	{ 0, "s32i a2, a12, 0; s32i a2, a13, 0", "a semaphore update may overtake" },
	{ 0, "s32i a2, a12, 0; memw; s32i a2, a13, 0; s32i a2, a13, 4" },
};

TEST(each_doubt_is_a_complaint_and_no_fault)
{
	while (next_cayman()) {
		set_property("expect-crashes", 1);
		for (const struct doubt *doubt = doubts; doubt < doubts + COUNT(doubts); doubt++) {
			const struct xtensa *cpu = run_snippet(doubt->core, doubt->text);

			EXPECT_TRUE(says(doubt->complaint) && !cpu->exccause &&
				    cpu->stop == XTENSA_SPINS)
			TH_LOG("%s", doubt->text);
		}
		set_property("lenient-programs", 1);
		run_snippet(0, "l8ui a2, a11, 8; waiti 0");
	}
}

/* libgcc converts with ssl and then srl, and divides with ssr and then sll. */
TEST(a_shift_may_go_against_the_way_that_sar_was_set)
{
	while (next_cayman()) {
		LOAD_KERNEL("convert");
		release_q7s();
		run_until_idle();
		EXPECT_TRUE(exchange_of(0).done);
		EXPECT_EQ(0, exchange_of(0).result[0]);
	}
}

TEST(the_reset_state_is_junk_and_not_started_up)
{
	while (next_chip()) {
		const struct xtensa *cpu;

		load_bare(6, "rsr.prid a2; rsr a3, 176; rsr a4, 208; rsr.sar a5; call0 1f\n"
			     ".align 4; 1: j 1b");
		cpu = start_snippet();
		for (int i = 0; i < 16; i++)
			EXPECT_LT(0x100000, cpu->a[i]);
		run_until_idle();
		EXPECT_TRUE(complained("Q7 6 at pc 0xc: a call before"));
		EXPECT_EQ(6, cpu->a[2] & 7);
		EXPECT_EQ(board.config.arch == SOC_SUNDA, cpu->a[2] == 6);
		EXPECT_EQ(0xc4019686, cpu->a[3]);
		EXPECT_EQ(0x2908e4e3, cpu->a[4]);
		EXPECT_NE(0, cpu->a[5]);
	}
}

TEST(a_second_fault_has_its_own_vector_and_both_follow_vecbase)
{
	while (next_cayman()) {
		const char *text = "movi a2, 0x200; wsr.vecbase a2; break 1, 1\n"
				   ".org 0x206; 1: j 1b\n"
				   ".org 0x23c; rsr.exccause a3; rsr.epc1 a4; ill";
		const struct xtensa *cpu = run_snippet(0, text);

		EXPECT_EQ(0x314, cpu->a[3]);
		EXPECT_EQ(SNIPPET_START + 6, cpu->a[4]);
		EXPECT_EQ(0x206, cpu->pc);
		EXPECT_EQ(0x101, cpu->exccause);
	}
}

TEST(an_empty_iram_faults_in_silence_and_then_rests)
{
	while (next_chip()) {
		load_pool();
		release_q7s();
		run_until_idle();
		EXPECT_EQ(SECOND_FAULT_VECTOR,
			  board.chip.tpb[at->tpb].processor[ENGINES].program.cpu.pc);
	}
}

TEST(a_stack_overflow_leaves_a1_as_it_was)
{
	while (next_cayman()) {
		EXPECT_EQ(0x80010,
			  run_snippet(0, "wsrn 248, 10; addi a1, a10, 16; movi a1, 0")->a[1]);
		EXPECT_TRUE(complained("stack overflow"));
	}
}

TEST(only_the_sentinel_without_the_mark_means_stock)
{
	static const struct {
		uint32_t sentinel, mark, executed;
	} cases[] = {
		{ 0, 0, 1 },
		{ 0x6099cb34, 0, 0 },
		{ 0x502b2da1, 0, 0 },
		{ 0x6099cb34, 0x43425054, 1 },
		{ 0x502b2da1, 0x43425054, 1 },
	};

	while (next_chip_of(SOC_SUNDA, SOC_SUNDA)) {
		for (size_t i = 0; i < 2 * COUNT(cases); i++) {
			unsigned int core = i % 2 ? NX : 0;

			load_snippet(core, "movi a2, 1; s32i a2, a13, 0");
			put(dram_of(core), cases[i / 2].sentinel);
			put(dram_of(core) + 0x48, cases[i / 2].mark);
			start_snippet();
			run_until_idle();
			EXPECT_EQ(cases[i / 2].executed, semaphore(0));
		}
	}
}

/* Junk behind a good start-up, with pointers to everything, under the sanitisers */
TEST(random_code_stays_inside_the_model)
{
	/* After a fault, this goes on at the next byte. */
	const char *text = "movi a2, 0x200; wsr.vecbase a2; movi a2, 0x300; jx a2; .org 0x23c\n"
			   "movi a0, 0; wsrn 229, 0; addi a15, a15, 1; extui a15, a15, 0, 12\n"
			   "li 10, 0x80000; li 12, 0x80000000; li 13, 0x84701800\n"
			   "movi a2, 0x300; add a2, a2, a15; jx a2";

	srandom(1);
	while (next_chip()) {
		uint64_t steps = 0;

		set_property("lenient", 1);
		for (unsigned int run = 0; run < 10; run++) {
			const struct xtensa *cpu;

			load_snippet(run % 2 ? NX : 7, text);
			for (uint32_t offset = 0x300; offset < 0x1400; offset += 4)
				put(iram_of(run % 2 ? NX : 7) + offset, random() ^ random() << 16);
			cpu = start_snippet();
			run_for(100000);
			steps += cpu->steps;
		}
		EXPECT_LT(10000, steps);
	}
}

TEST_HARNESS_MAIN
