// SPDX-License-Identifier: GPL-2.0-only
/* The DMA engines: copies, their order and pace, and resets. */
#include <kselftest_harness.h>

#include "dma.h"

TEST(every_engine_is_at_its_address_and_exists_only_once_touched)
{
	static const uint32_t local[] = { 0x82000000, 0x94000000, 0xa2000000, 0xb4000000 };
	static const uint32_t host[] = { 0x06800000, 0x06900000, 0x46800000, 0x46900000 };

	while (next_chip()) {
		for (unsigned int id = 0; id < (SUNDA ? 34 : 132); id++) {
			uint32_t udma = id < 128 ? local[id / 32] + id % 32 * 0x100000 :
						   host[id % 4];

			if (SUNDA && id < 32)
				udma = 0x30000000 + id / 16 * 0x700000 + id % 16 * 0x40000;
			else if (SUNDA)
				udma = 0x30600000 + id % 2 * 0x700000;
			EXPECT_EQ(NULL, board.chip.udma[id]);
			EXPECT_EQ(SUNDA ? 0x02001001 : 0x1c360003, get(udma + 0x3a104));
			EXPECT_NE(NULL, board.chip.udma[id]);
			EXPECT_EQ(0x03000033, get(udma + 0x30020));
			EXPECT_EQ(0x40000000, get(udma + 0x1004c));
			EXPECT_EQ(10000, get(udma + 0x3a300));
		}
		EXPECT_EQ(!SUNDA, set_property("dma-engine", 34));
	}
}

TEST(bytes_pass_through_every_memory)
{
	while (next_chip()) {
		for (int local = 0; local < 2; local++) {
			local ? use_local_engine(5) : use_host_engine();
			WORDS[1] = 0x44332211 + local;
			copy(HOST(1), HBM + 0xffff, 4);
			copy(HBM + 3, HBM + 0x20000, 0x10000);
			EXPECT_EQ(WORDS[1], hbm(HBM + 0x2fffc));
			copy(HBM + 0x2fffc, at->sbuf + 0x40004, 4);
			EXPECT_EQ(WORDS[1], get(at->slot + 0x40004));
			copy(at->sbuf + 0x40004, at->pool_soc + 0x20000, 4);
			EXPECT_EQ(WORDS[1], get(at->pool + 0x20000));
			copy(at->pool_soc + 0x20000, HOST(2) + 1, 4);
			EXPECT_EQ(WORDS[1] << 8, WORDS[2]);
			EXPECT_EQ(0x44, WORDS[3]);
			copy(HOST(0), ADD_TO_SEMAPHORE(9), 4);
			EXPECT_EQ(1 + local, semaphore(9));
		}
		EXPECT_EQ(24, property("dma-doorbells"));
		EXPECT_EQ(12, property("dma-pairs"));
		EXPECT_EQ(2 * 0x10014, property("dma-bytes"));
	}
}

TEST(rings_wrap_through_all_ring_ids)
{
	while (next_chip()) {
		use_host_engine();
		for (unsigned int i = 0; i < 4 * SLOTS + 3; i++)
			copy(HOST(0), ADD_TO_SEMAPHORE(0), 4);
		EXPECT_EQ(4 * SLOTS + 3, semaphore(0));
		EXPECT_EQ(0x40000003, get(TX(0x3c)));
		EXPECT_EQ(0x40000003, get(RX(0x4c)));
	}
}

TEST(a_ring_can_lie_in_hbm)
{
	while (next_chip()) {
		use_host_engine();
		put(TX(0x20), 0x03000000);
		put(TX(0xb0), 0x100);
		put(TX(0x28), HBM);
		put(TX(0x2c), 0);
		put(TX(0x20), 0x03030000);
		add_pair(HOST(0), ADD_TO_SEMAPHORE(0), 4, 0);
		chip_write_hbm(&board.chip, HBM, dma.m2s[0], 8);
		chip_write_hbm(&board.chip, HBM + 8, dma.m2s[1], 8);
		dma.m2s[0] = 0;
		ring();
		run_until_idle();
		EXPECT_EQ(1, semaphore(0));
	}
}

TEST(a_pair_is_read_after_the_doorbell_and_lands_later_still)
{
	while (next_chip()) {
		use_host_engine();
		add_pair(HOST(0), HBM, 4, 0);
		ring();
		run_for(9 * US);
		EXPECT_EQ(0x30000001, get(TX(0x24)));
		WORDS[0] = 2;
		run_for(10 * US);
		WORDS[0] = 3;
		EXPECT_EQ(0x1111, get(dma.udma + 0x200));
		EXPECT_EQ(0x40000001, get(TX(0x4c)));
		EXPECT_EQ(0x40000000, get(RX(0x4c)));
		EXPECT_NE(2, hbm(HBM));
		run_for(US);
		EXPECT_EQ(2, hbm(HBM));
		EXPECT_EQ(0, get(dma.udma + 0x200));
	}
}

/* Whether the data is there at the moment that the marker comes. */
static bool marker_proves_data(uint64_t data_flags, uint64_t marker_flags)
{
	bool proves;

	WORDS[0]++;
	add_pair(HOST(0), HBM, 4, data_flags);
	add_pair(HOST(0), HOST(1), 4, marker_flags);
	ring();
	for (int us = 0; us < 100 && WORDS[1] != WORDS[0]; us++)
		run_for(US);
	proves = WORDS[1] == WORDS[0] && hbm(HBM) == WORDS[0];
	run_until_idle();
	return proves;
}

TEST(only_a_barrier_keeps_the_marker_behind_the_data)
{
	while (next_chip()) {
		use_host_engine();
		EXPECT_TRUE(marker_proves_data(BARRIER, 0));
		EXPECT_TRUE(silent());
		EXPECT_FALSE(marker_proves_data(0, BARRIER));
		EXPECT_TRUE(complained("no barrier"));
		EXPECT_EQ(!SUNDA, marker_proves_data(0, SOW));
		EXPECT_TRUE(SUNDA ? complained("no strongly ordered") : silent());
	}
}

TEST(writes_to_the_host_keep_their_order)
{
	while (next_two_die_chip()) {
		use_host_engine();
		WORDS[2] = 2;
		add_pair(HOST(0), HBM, 4, 0);
		add_pair(HOST(0), HOST(1), 4, SOW);
		copy(HOST(2), HOST(1), 4);
		EXPECT_EQ(2, WORDS[1]);
	}
}

TEST(a_semaphore_pair_gives_a_record_and_an_interrupt_behind_the_marker)
{
	/* The records go to the first slots of M2S's ring, so the pairs keep clear of those. */
	const unsigned int first_pair = 8;

	while (next_chip()) {
		use_host_engine();
		while (dma.pairs < first_pair)
			copy(HOST(0), HOST(2), 4);
		start_queue(first_pair);
		route_interrupts(67, 3);
		add_pair(HOST(0), HBM, 4, BARRIER);
		add_pair(HOST(0), HOST(1), 4, BARRIER);
		add_pair(HOST(0), ADD_TO_SEMAPHORE(9), 4, 0);
		ring();
		for (int us = 0; us < 100 && !board.interrupts[3]; us++)
			run_for(US);
		EXPECT_EQ(1, board.interrupts[3]);
		EXPECT_EQ(1, WORDS[1]);
		EXPECT_EQ(0x9b150109, board.memory[0][0]);
		EXPECT_EQ(1, board.memory[0][1]);

		set_property("dma-silent-semaphores", 1);
		copy(HOST(0), ADD_TO_SEMAPHORE(9), 4);
		EXPECT_EQ(2, semaphore(9));
		EXPECT_EQ(16, get(at->notific + 0x1b0));
	}
}

TEST(only_a_dmb_keeps_a_read_behind_a_write)
{
	while (next_chip()) {
		use_host_engine();
		for (int dmb = 0; dmb < 2; dmb++) {
			WORDS[0]++;
			add_pair(HOST(0), HBM, 4, dmb ? DMB : BARRIER);
			add_pair(HBM, HBM + 4, 4, dmb ? DMB : 0);
			ring();
			run_until_idle();
			EXPECT_EQ(dmb, hbm(HBM + 4) == WORDS[0]);
			EXPECT_TRUE(dmb ? silent() : complained("without a DMB"));
		}
	}
}

TEST(an_engine_keeps_to_its_rate_or_finishes_at_the_doorbell)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-mb-per-s", 1000);
		ring_a_mebibyte();
		run_for(20 * US + 0x100000 - 1);
		EXPECT_EQ(15, property("dma-pairs"));
		run_for(1);
		EXPECT_EQ(16, property("dma-pairs"));
		set_property("dma-at-doorbell", 1);
		ring_a_mebibyte();
		EXPECT_EQ(32, property("dma-pairs"));
	}
}

TEST(a_disabled_queue_finishes_what_it_has_begun_and_no_more)
{
	while (next_chip()) {
		use_host_engine();
		ring_a_mebibyte();
		run_for(15 * US);
		put(TX(0x20), 0x03000000);
		EXPECT_EQ(13, get(TX(0x24)));
		EXPECT_EQ(0x40000000, get(RX(0x4c)));
		run_until_idle();
		EXPECT_EQ(0x40000003, get(TX(0x4c)));
		EXPECT_EQ(0x40000003, get(RX(0x4c)));
		set_queue_up();
		copy(HOST(0), HBM, 4);
		EXPECT_EQ(4, property("dma-pairs"));
	}
}

TEST(the_change_of_state_holds_or_aborts_an_engine)
{
	while (next_chip()) {
		use_host_engine();
		put(dma.udma + 0x204, 2);
		copy(HOST(0), HBM, 4);
		EXPECT_NE(1, hbm(HBM));
		put(dma.udma + 0x204, 1);
		run_until_idle();
		EXPECT_EQ(1, hbm(HBM));
		put(dma.udma + 0x204, 4);
		EXPECT_TRUE(aborted());
	}
}

TEST(a_reset_covers_the_engines_that_belong_to_it)
{
	while (next_chip()) {
		uint32_t local_length, other_length = SUNDA ? 0x30001030 : 0xb4001030;

		put(other_length, 64);
		use_local_engine(5);
		local_length = TX(0x30);
		use_host_engine();
		begin_reset(at->reset_map);
		get(local_length);
		EXPECT_TRUE(complained("being reset"));
		run_until_idle();
		EXPECT_EQ(0, get(local_length));
		EXPECT_EQ(64, get(other_length));
		EXPECT_EQ(SUNDA ? 0 : SLOTS, get(TX(0x30)));
		begin_reset(0);
		run_until_idle();
		EXPECT_EQ(0, get(other_length) | get(TX(0x30)));
	}
}

TEST(a_local_engine_waits_for_the_right_ring_id)
{
	while (next_two_die_chip()) {
		use_local_engine(5);
		put(RX(0x38), 1);
		put(TX(0x38), 1);
		run_for(1000 * US);
		EXPECT_TRUE(complained("wrong ring id"));
		add_pair(HOST(0), HBM, 4, 0);
		run_until_idle();
		EXPECT_EQ(1, hbm(HBM));
	}
}

TEST(the_cpus_accesses_to_sbuf_and_hbm_can_be_counted)
{
	while (next_chip()) {
		set_property("count-memory", 1);
		EXPECT_FALSE(board.chip.memories_mapped);
		put(at->slot, get(at->slot) + hbm(HBM) + semaphore(0) + hbm(HBM));
		chip_write_hbm(&board.chip, HBM, 0, 4);
		EXPECT_EQ(3, property("memory-reads"));
		EXPECT_EQ(2, property("memory-writes"));
		set_property("count-memory", 0);
		EXPECT_TRUE(board.chip.memories_mapped);
	}
}

TEST_HARNESS_MAIN
