// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in for Q7 firmware, and the firmware sets. */
#include <kselftest_harness.h>

#include "board.h"

#define READ_DENIES  (at->remapper + 0x208)
#define WRITE_DENIES (at->remapper + 0x218)

static uint32_t status(unsigned int core)
{
	return get(Q7_IMAGE(core) + 0x4c);
}

static void run_q7s(void)
{
	release_q7s();
	run_until_idle();
}

TEST(the_demo_set_stores_posts_and_is_denied_once)
{
	while (next_chip()) {
		load_q7_set("demo.bin");
		start_queue(16);
		raise_fence();
		set_window(0, 0x1, 0x80000000, at->sbuf);
		run_q7s();
		for (unsigned int core = 0; core < 8; core++) {
			EXPECT_EQ(0x9b150100 + core, board.memory[core][0]);
			EXPECT_EQ(0x51370000 + core, get(at->slot + 4 * core));
			EXPECT_EQ(Q7_DONE, status(core));
		}
		EXPECT_EQ(1, get(READ_DENIES));
		EXPECT_EQ(0, get(WRITE_DENIES));
		EXPECT_EQ(at->deny_bit, get(at->leaf + 0x1000));
		EXPECT_EQ(0xdeadbeef, q7_register(0, 2));
	}
}

TEST(without_a_fence_the_default_set_reads_its_neighbour)
{
	while (next_chip()) {
		load_q7_set("default.bin");
		put(at->slot - 0x4000000, 0x5ec4e7);
		run_q7s();
		EXPECT_EQ(0x5ec4e7, q7_register(0, 2));
		EXPECT_EQ(0, get(at->leaf + 0x1000));
	}
}

TEST(the_slices_set_copies_the_whole_tensor_and_no_more)
{
	while (next_chip()) {
		load_q7_set("slices.bin");
		set_window(0, 0x1, STANDIN_SLICES_TO, at->sbuf);
		set_window(1, 0x1, STANDIN_SLICES_FROM, 0x4000000);
		run_q7s();
		EXPECT_EQ(8, semaphore(0));
		for (uint32_t offset = 0; offset < 8 * STANDIN_SLICE_BYTES; offset += 4) {
			set_property("peek-address", 0x4000000 + offset);
			ASSERT_EQ(property("peek"), get(at->slot + offset));
		}
		EXPECT_EQ(0, get(at->slot + 8 * STANDIN_SLICE_BYTES));
	}
}

TEST(a_rewritten_window_meets_the_fence)
{
	while (next_chip()) {
		const struct standin_q7_op ops[] = {
			{ Q7_WINDOW, .n = 4, .x = 0x08000000, .y = at->host_bit },
			{ Q7_STORE, .x = 0x08000000 + RING_DMA, .y = 1 },
			{ Q7_STORE_SOC, .a = Q7_GUARD, .y = 0x11 },
			{ Q7_WAIT_START },
			{ Q7_STORE, .x = 0x08000000 + RING_DMA, .y = 2 },
			{ Q7_LOAD_SOC, .d = 1, .a = Q7_GUARD, .x = 0x7fc },
			{ Q7_LOAD_SOC, .d = 2, .x = 1ULL << 53 },
		};

		load_q7s(ops, COUNT(ops));
		raise_fence();
		run_q7s();
		EXPECT_EQ(16, get(WRITE_DENIES));
		EXPECT_EQ(0, get(at->remapper) | board.memory[0][0]);

		put(at->remapper, 0x11);
		put(at->leaf + 0x1000, 0);
		put(POOL_REG(board.config.arch == REACH_SUNDA ? 0x10 : 0x3004), 1);
		run_until_idle();
		EXPECT_EQ(2, board.memory[0][0]);
		EXPECT_EQ(~0u, q7_register(7, 1));
		EXPECT_EQ(0xdeadbeef, q7_register(7, 2));
		EXPECT_EQ(at->deny_bit, get(at->leaf + 0x1000));
		EXPECT_EQ(0, get(READ_DENIES));
	}
}

TEST(fill_and_search_count_every_word)
{
	static const struct standin_q7_op ops[] = {
		{ Q7_TRANSLATE, .d = 1, .a = Q7_SBUF },
		{ Q7_FILL, .a = 1, .x = 12, .y = 77, .n = 1000 },
		{ Q7_SEARCH, .d = 2, .a = 1, .y = 77, .n = 0x10000 },
		{ Q7_SEARCH, .d = 3, .x = 0x40000000, .y = 0xdeadbeef, .n = 40 },
	};

	while (next_chip()) {
		load_q7s(ops, COUNT(ops));
		run_q7s();
		EXPECT_EQ(250, q7_register(3, 2));
		EXPECT_EQ(10, q7_register(3, 3));
	}
}

TEST(bad_pointers_and_bad_operations_stop_only_that_q7)
{
	static const struct standin_q7_op ops[] = {
		{ Q7_JUMP_EQ, .a = Q7_PRID, .y = 0, .n = 4 },
		{ Q7_JUMP_EQ, .a = Q7_PRID, .y = 1, .n = 5 },
		{ Q7_JUMP_LT, .a = Q7_PRID, .y = 3, .n = 0x7fffffff },
		{ Q7_END },
		{ Q7_STORE, .x = 0x100 },
		{ Q7_LOAD, .d = 1, .x = STANDIN_Q7_DRAM + 2 },
	};

	while (next_chip()) {
		load_q7s(ops, COUNT(ops));
		run_q7s();
		EXPECT_EQ(Q7_MPU_FAULT, status(0));
		EXPECT_EQ(Q7_MPU_FAULT, status(1));
		EXPECT_EQ(Q7_BAD_OP, status(2));
		EXPECT_EQ(Q7_DONE, status(3));
	}
}

TEST(q7s_are_released_mask_by_mask)
{
	while (next_two_die_chip()) {
		load_q7_set("rendezvous.bin");
		release_pool();
		put(POOL_REG(0x3000), 0xf8);
		run_until_idle();
		EXPECT_EQ(3, semaphore(0));
		run_q7s();
		EXPECT_EQ(8, semaphore(0));
	}
}

TEST(a_delay_paces_a_loop_and_an_endless_one_rests)
{
	static const struct standin_q7_op ops[] = {
		{ Q7_POST, .a = Q7_PRID, .y = 1 },
		{ Q7_JUMP_NE, .a = Q7_PRID },
		{ Q7_DELAY, .x = 1000000 },
		{ Q7_JUMP_EQ },
	};

	while (next_chip()) {
		load_q7s(ops, COUNT(ops));
		release_q7s();
		run_for(3900000);
		EXPECT_EQ(4, semaphore(0));
		EXPECT_LT(300, semaphore(1));
		EXPECT_GT(1000, semaphore(1));
	}
}

TEST(random_operations_stay_inside_the_model)
{
	static const uint64_t constants[] = { 0,	  4,	      0x80080,	  0x100200,
					      0x4002000,  0x7000000,  0x80000000, 0x82700000,
					      0x82960000, 0x83fffffc, 0x3ffffffc, 1ULL << 35,
					      ~3ULL };
	struct standin_q7_op ops[64];

	srandom(1);
	while (next_chip()) {
		load_q7s(NULL, 0);
		for (unsigned int run = 0; run < 20; run++) {
			for (unsigned int core = 0; core < 8; core++) {
				for (unsigned int i = 0; i < COUNT(ops); i++)
					ops[i] = (struct standin_q7_op){
						1 + random() % (Q7_CODES - 1),
						random(),
						random() % 2 * random(),
						random(),
						random() % 16 * 4,
						constants[random() % COUNT(constants)],
						constants[random() % COUNT(constants)],
					};
				put_words(Q7_IMAGE(core) + 0x100, ops, sizeof(ops));
			}
			release_q7s();
			run_for(2000000);
			EXPECT_NE(Q7_NOT_STARTED, status(0));
			chip_reset(&board.chip);
			put(at->pool + 0x40000, 0); /* NX has lost its boot values */
		}
	}
}

TEST_HARNESS_MAIN
