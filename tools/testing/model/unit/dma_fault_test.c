// SPDX-License-Identifier: GPL-2.0-only
/* The DMA engines' faults on demand, and the switches that make an assumption false. */
#include <kselftest_harness.h>

#include "dma.h"

TEST(a_hung_queue_never_stops_running)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-hang", 1 << dma.queue);
		copy(HOST(0), HBM, 4);
		put(TX(0x20), 0x03000000);
		EXPECT_EQ(0x30000001, get(TX(0x24)));
		dma.queue = 2;
		set_queue_up();
		copy(HOST(0), HBM + 4, 4);
		EXPECT_NE(1, hbm(HBM));
		EXPECT_EQ(1, hbm(HBM + 4));
	}
}

TEST(an_abort_comes_at_the_chosen_pair_with_the_chosen_cause)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-abort", 31);
		copy(HOST(0), HBM, 4);
		EXPECT_EQ(1u << 31, get(dma.udma + 0x3a000));
		EXPECT_FALSE(aborted());
		set_property("dma-abort-after", 5);
		set_property("dma-abort", 32 + 2);
		ring_a_mebibyte();
		run_until_idle();
		EXPECT_EQ(6, property("dma-pairs"));
		EXPECT_EQ(1, property("dma-aborts"));
		EXPECT_EQ(4, get(dma.udma + 0x3a040));
		put(dma.udma + 0x3a040, ~4u);
		EXPECT_EQ(0, get(dma.udma + 0x3a040));
		EXPECT_TRUE(aborted());
		dma.queue = 2;
		set_queue_up();
		copy(HOST(0), HBM, 4);
		EXPECT_TRUE(complained("has aborted"));
		EXPECT_EQ(6, property("dma-pairs"));
	}
}

TEST(an_engine_that_cannot_reach_the_host_aborts)
{
	while (next_chip()) {
		use_host_engine();
		ring_a_mebibyte();
		set_property("all-ones", 1);
		run_until_idle();
		set_property("all-ones", 0);
		EXPECT_TRUE(aborted());
		EXPECT_EQ(0, property("dma-pairs"));
	}
}

TEST(an_engine_that_was_held_up_keeps_to_its_rate)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-hang", 1 << dma.queue);
		ring_a_mebibyte();
		run_until_idle();
		set_property("dma-hang", 0);
		run_for(15 * US);
		EXPECT_EQ(2, property("dma-pairs"));
	}
}

TEST(sunda_can_lose_a_batch_to_the_other_tpbs_reset)
{
	for (int hangs = 1; hangs <= 2; hangs++) {
		while (next_chip()) {
			use_host_engine();
			set_property("dma-reset-hangs", hangs);
			ring_a_mebibyte();
			begin_reset(SUNDA ? 0x701 : 0x404040);
			run_until_idle();
			EXPECT_EQ(SUNDA ? 0 : 16, property("dma-pairs"));
			set_queue_up();
			copy(HOST(0), HBM, 4);
			EXPECT_EQ(!SUNDA || hangs == 1, hbm(HBM) == 1);
		}
	}
}

TEST(engines_can_be_absent_or_dead)
{
	while (next_chip()) {
		use_local_engine(5);
		set_property("dma-absent", 1);
		copy(HOST(0), HBM, 4);
		EXPECT_EQ(0xdeadbeef, get(dma.udma + 0x3a104));
		set_property("dma-absent", 0);
		EXPECT_EQ(0x40000000, get(TX(0x3c)));

		set_property("dma-dead", 1);
		copy(HOST(0), HBM, 4);
		EXPECT_EQ(0x30000001, get(TX(0x24)));
		put(TX(0x20), 0x03000000);
		EXPECT_EQ(1, get(TX(0x24)));
		EXPECT_EQ(0, property("dma-pairs"));
	}
}

static bool survives_the_tpbs_reset(void)
{
	begin_reset(at->reset_map);
	run_until_idle();
	return get(TX(0x30)) == SLOTS;
}

TEST(a_tpbs_reset_can_cover_fewer_engines_or_more)
{
	while (next_chip()) {
		set_property("dma-shares-reset", 1);
		use_host_engine();
		EXPECT_FALSE(survives_the_tpbs_reset());
		set_property("dma-outlives-reset", 1);
		use_host_engine();
		EXPECT_TRUE(survives_the_tpbs_reset());
		use_local_engine(5);
		EXPECT_TRUE(survives_the_tpbs_reset());
	}
}

TEST(the_completion_head_can_stand_still)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-no-completions", 1);
		copy(HOST(0), HBM, 4);
		EXPECT_EQ(1, hbm(HBM));
		EXPECT_EQ(0x40000000, get(TX(0x4c)) | get(RX(0x4c)));
	}
}

TEST(a_disabled_queue_can_run_on)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-ignores-disable", 1);
		ring_a_mebibyte();
		put(TX(0x20), 0x03000000);
		put(RX(0x20), 0x03000000);
		EXPECT_EQ(0x30000010, get(TX(0x24)));
		run_until_idle();
		EXPECT_EQ(16, property("dma-pairs"));
	}
}

static uint32_t word_at(uint64_t address)
{
	set_property("peek-address", address);
	return property("peek");
}

/* Each path has a bit, in this order. Sunda has no CAM. */
static bool path_works(unsigned int path)
{
	uint64_t iram = at->pool_soc + 0x20000, dram = at->pool_soc + 0x40000;
	const uint64_t ends[][2] = {
		{ at->sbuf + 8, HBM + 4 },
		{ HOST(0), at->sbuf },
		{ iram + 8, HBM + 8 },
		{ HOST(0), dram },
		{ HOST(0), iram },
		{ HOST(0), at->pool_soc + 0x70000 },
		{ HOST(0), ADD_TO_SEMAPHORE(0) },
		{ HOST(0), HBM },
		{ HOST(0), HOST(1) },
	};
	uint64_t from = ends[path][0], to = ends[path][1];

	chip_reset(&board.chip);
	use_host_engine();
	set_property("peek-address", to);
	set_property("peek", 0);
	copy(from, to, 4);
	return word_at(from) == (to == ADD_TO_SEMAPHORE(0) ? semaphore(0) : word_at(to));
}

TEST(each_path_can_be_refused_or_lost_by_itself)
{
	const unsigned int paths = 9, to_cam = 5;

	while (next_chip()) {
		for (unsigned int path = 0; path < paths; path++) {
			uint64_t bit = 1 << path, others = (1 << paths) - 1 - bit;
			/* Reads end in HBM. */
			uint64_t needed = path == 0 || path == 2 ? 0x80 : 0;

			if (SUNDA && path == to_cam)
				continue;
			set_property("dma-refused-paths", others & ~needed);
			set_property("dma-lost-paths", others & ~needed);
			EXPECT_TRUE(path_works(path));
			set_property("dma-refused-paths", 0);
			set_property("dma-lost-paths", bit);
			EXPECT_FALSE(path_works(path));
			EXPECT_FALSE(aborted());
			set_property("dma-refused-paths", bit);
			set_property("dma-lost-paths", 0);
			EXPECT_FALSE(path_works(path));
			EXPECT_TRUE(aborted());
		}
	}
}

TEST(sbuf_can_ignore_address_bits)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-sbuf-ignores", 0x1000003);
		copy(HOST(0), at->sbuf + 0x1000005, 4);
		EXPECT_EQ(1, get(at->slot + 4));
	}
}

TEST_HARNESS_MAIN
