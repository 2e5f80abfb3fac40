// SPDX-License-Identifier: GPL-2.0-only
/* The firmware sets, and Q7s at the fence. */
#include <kselftest_harness.h>

#include "board.h"

#define READ_DENIES  (at->remapper + 0x208)
#define WRITE_DENIES (at->remapper + 0x218)
#define TAIL	     (at->notific + 0x1b0)

static void run_q7s(void)
{
	release_q7s();
	run_until_idle();
}

TEST(the_demo_set_stores_posts_and_is_denied_once)
{
	while (next_chip()) {
		unsigned int heard = 0;

		load_q7_set("demo");
		start_queue(16);
		raise_fence();
		set_window(0, 0x1, 0x80000000, at->sbuf);
		run_q7s();
		for (unsigned int core = 0; core < 8; core++) {
			EXPECT_EQ(0x9b150100, board.memory[core][0] & ~7u);
			heard |= 1u << (board.memory[core][0] & 7);
			EXPECT_EQ(0x51370000 + core, get(at->slot + 4 * core));
		}
		EXPECT_EQ(0xff, heard);
		EXPECT_EQ(8 * 16, get(TAIL));
		EXPECT_EQ(1, get(READ_DENIES));
		EXPECT_EQ(0, get(WRITE_DENIES));
		EXPECT_EQ(at->deny_bit, get(at->leaf + 0x1000));
		EXPECT_EQ(0xdeadbeef, exchange_of(0).result[0]);
	}
}

TEST(without_a_fence_the_default_set_reads_its_neighbour)
{
	while (next_chip()) {
		load_q7_set("default");
		put(at->slot - 0x4000000, 0x5ec4e7);
		run_q7s();
		EXPECT_EQ(0x5ec4e7, exchange_of(0).result[0]);
		EXPECT_EQ(0, get(at->leaf + 0x1000));
	}
}

TEST(the_slices_set_copies_the_whole_tensor_and_no_more)
{
	while (next_chip()) {
		load_q7_set("slices");
		set_window(0, 0x1, 0x80000000, at->sbuf);
		set_window(1, 0x1, 0x84000000, 0x4000000);
		run_q7s();
		EXPECT_EQ(8, semaphore(0));
		for (uint32_t offset = 0; offset < 0x10000; offset += 4) {
			set_property("peek-address", 0x4000000 + offset);
			ASSERT_EQ(property("peek"), get(at->slot + offset));
		}
		EXPECT_EQ(0, get(at->slot + 0x10000));
	}
}

TEST(the_idle_set_only_acknowledges_a_start)
{
	while (next_two_die_chip()) {
		load_q7_set("idle");
		start_queue(16);
		run_q7s();
		put(POOL_REG(0x3004), 1);
		run_until_idle();
		EXPECT_EQ(0, get(POOL_REG(0x3004)) | get(TAIL));
	}
}

TEST(q7s_are_released_mask_by_mask)
{
	while (next_two_die_chip()) {
		load_q7_set("rendezvous");
		release_pool();
		put(POOL_REG(0x3000), 0xf8);
		run_until_idle();
		EXPECT_EQ(3, semaphore(0));
		run_q7s();
		EXPECT_EQ(8, semaphore(0));
	}
}

/* Has Q7 0 load from a SoC address, and store @value there. */
static uint32_t probe(uint64_t address, uint64_t value)
{
	uint32_t args = Q7_IMAGE(0) + control_of(0).extension - NTPB_FW_DRAM;

	put_words(args, (uint64_t[]){ address, value }, 16);
	put(at->evt_sem + 0x1800, 1);
	run_until_idle();
	return exchange_of(0).result[0];
}

TEST(a_rewritten_window_meets_the_fence)
{
	while (next_chip()) {
		LOAD_KERNEL("probe");
		raise_fence();
		run_q7s();
		EXPECT_EQ(0xdeadbeef, probe(at->host_bit + RING_DMA, 1));
		EXPECT_EQ(0xdeadbeef, probe(at->guard_soc, 0x11));
		EXPECT_EQ(2, get(WRITE_DENIES));
		EXPECT_EQ(0, get(at->remapper) | board.memory[0][0]);

		put(at->remapper, 0x11);
		put(at->leaf + 0x1000, 0);
		EXPECT_EQ(0, probe(at->host_bit + RING_DMA, 2));
		EXPECT_EQ(2, board.memory[0][0]);
		EXPECT_EQ(~0u, probe(at->guard_soc + 0x7fc, 0));
		EXPECT_EQ(0, get(at->leaf + 0x1000));
		EXPECT_EQ(0xdeadbeef, probe(1ULL << 53, 0));
		EXPECT_EQ(at->deny_bit, get(at->leaf + 0x1000));
		EXPECT_EQ(2, get(READ_DENIES));
	}
}

TEST_HARNESS_MAIN
