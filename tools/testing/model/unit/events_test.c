// SPDX-License-Identifier: GPL-2.0-only
/* From an EVT_SEM update to its record and its interrupt. */
#include <kselftest_harness.h>

#include "board.h"

#define SIZE (at->notific + 0x1a8)
#define HEAD (at->notific + 0x1ac)
#define TAIL (at->notific + 0x1b0)

static uint32_t header(unsigned int record)
{
	return board.memory[record][0];
}

static uint32_t value(unsigned int record)
{
	return board.memory[record][1];
}

TEST(each_view_gives_its_record)
{
	while (next_chip()) {
		start_queue(16);
		run_for(5);
		put(at->evt_sem + 0x1400 + 4 * 9, 40);
		put(at->evt_sem + 0x1800 + 4 * 9, 5);
		put(at->evt_sem + 0x1c00 + 4 * 9, 3);
		put(at->evt_sem + 4 * 255, 1);
		EXPECT_EQ(42, semaphore(9));
		EXPECT_EQ(0x9b190109, header(0));
		EXPECT_EQ(0x9b150109, header(1));
		EXPECT_EQ(0x9b170109, header(2));
		EXPECT_EQ(0x9b1100ff, header(3));
		EXPECT_EQ(42, value(2));
		EXPECT_EQ(board.now_ns * 1000, board.memory[0][2]);
		EXPECT_EQ(0x40, get(TAIL));
	}
}

TEST(a_queue_is_in_use_until_its_size_is_cleared)
{
	while (next_chip()) {
		EXPECT_EQ(0, property("queues-in-use"));
		start_queue(16);
		put(at->notific + 0x14, 0);
		EXPECT_EQ(1, property("queues-in-use"));
		put(SIZE, 0);
		EXPECT_EQ(0, property("queues-in-use"));
	}
}

TEST(double_clears_and_wraps_give_error_records)
{
	while (next_chip()) {
		start_queue(16);
		put(at->evt_sem + 4, 0);
		put(at->evt_sem + 0x1c08, 1);
		EXPECT_EQ(0x9b120201, header(0));
		EXPECT_EQ(0x9f000107, header(1));
		EXPECT_EQ(~0u, value(2));
		EXPECT_EQ(0x9f000206, header(3));
	}
}

TEST(every_gate_can_stop_a_record)
{
	while (next_chip()) {
		const uint32_t gates[] = { at->file + 0x808, at->notific + 0x30, at->file + 0x804,
					   at->notific + 0x14 };

		start_queue(16);
		for (unsigned int i = 0; i < COUNT(gates); i++) {
			uint32_t open = get(gates[i]);

			put(gates[i], 0);
			set_property("burst", 1);
			put(gates[i], open);
		}
		EXPECT_EQ(0, property("dma-writes"));
		EXPECT_EQ(1u << 30, get(at->leaf + 0x40));
	}
}

TEST(a_full_ring_drops_latches_and_marks_the_next_record)
{
	while (next_chip()) {
		start_queue(16);
		set_property("burst", 32);
		EXPECT_EQ(0x10, get(at->notific + 0xc4));
		EXPECT_EQ(1u << 29, get(at->leaf + 0x40));
		put(HEAD, 0xf0);
		set_property("burst", 2);
		EXPECT_EQ(0xbb150100, header(15));
		EXPECT_EQ(33, value(15));
		EXPECT_EQ(0x1b150100, header(0));
		put(at->notific + 0x14, 0);
		EXPECT_EQ(0, get(TAIL));
	}
}

TEST(back_pressure_holds_sixteen_of_the_hosts_records)
{
	while (next_chip()) {
		start_queue(32);
		put(at->notific + 0x08, 0x10);
		for (int i = 0; i < 31 + 17; i++)
			put(at->evt_sem + 0x1800, 1);
		EXPECT_EQ(0x1, get(at->leaf + 0x80) & 0x1);
		put(HEAD, 31 * 16);
		EXPECT_EQ(15 * 16, get(TAIL));
		EXPECT_EQ(47, value(14));
		EXPECT_EQ(0x5b150100, header(14));
	}
}

TEST(back_pressure_stalls_the_q7s_without_loss)
{
	while (next_chip()) {
		unsigned int seen = 0;

		start_queue(16);
		put(at->notific + 0x08, 0x10);
		put(at->notific + 0x0c, ~0u);
		LOAD_KERNEL("post", 0, 100);
		release_q7s();
		for (run_until_idle(); get(TAIL) != get(HEAD); run_until_idle()) {
			ASSERT_EQ(seen + 1, value(seen % 16));
			put(HEAD, ++seen % 16 * 16);
		}
		EXPECT_EQ(800, seen);
		EXPECT_EQ(1u << 31, get(at->leaf + 0x40) & 1u << 31);
	}
}

TEST(the_threshold_fires_once_for_each_head_write)
{
	while (next_chip()) {
		start_queue(16);
		route_interrupts(67, 5);
		set_property("burst", 2);
		put(at->leaf + 0x80, ~0x8u);
		set_property("burst", 1);
		EXPECT_EQ(1, board.interrupts[5]);
		put(HEAD, 0x20);
		EXPECT_EQ(2, board.interrupts[5]);
		put(HEAD, 0x30);
		set_property("burst", 1);
		EXPECT_EQ(2, property("interrupts")); /* the cause was left set */
	}
}

TEST(a_masked_cause_sends_when_it_is_unmasked)
{
	while (next_chip()) {
		route_interrupts(67, 2);
		put(at->leaf + 0xc3c, 1);
		EXPECT_EQ(~0u, get(at->leaf + 0x90));
		put(at->leaf + 0x88, 0x8);
		EXPECT_EQ(0x8, get(at->leaf + 0x3f8));
		EXPECT_EQ(0, board.interrupts[2]);
		set_property("hold-interrupts", 1);
		put(at->leaf + 0x98, ~0x8u);
		EXPECT_EQ(0, board.interrupts[2]);
		set_property("hold-interrupts", 0);
		EXPECT_EQ(1, board.interrupts[2]);
	}
}

TEST(dead_vectors_never_fire)
{
	board.config.vectors_dead = true;
	while (next_chip()) {
		route_interrupts(67, 0);
		put(at->leaf + 0x88, 0x8);
		EXPECT_EQ(0, board.interrupts[0]);
	}
}

TEST(a_mute_leaf_latches_but_its_messages_are_lost)
{
	while (next_chip()) {
		route_interrupts(67, 0);
		set_property("mute-leaves", 1u << at->tpb);
		put(at->leaf + 0x88, 0x8);
		EXPECT_EQ(0x8, get(at->leaf + 0x80));
		set_property("mute-leaves", 0xff ^ 1u << at->tpb);
		EXPECT_EQ(0, board.interrupts[0]);
		put(at->leaf + 0x80, ~0x8u);
		put(at->leaf + 0x88, 0x8);
		EXPECT_EQ(1, board.interrupts[0]);
	}
}

TEST(an_interrupt_can_overtake_its_record)
{
	while (next_chip()) {
		start_queue(16);
		route_interrupts(67, 0);
		set_property("dma-delay-us", 50);
		set_property("burst", 1);
		run_for(49000);
		EXPECT_EQ(1, board.interrupts[0]);
		EXPECT_EQ(0x10, get(TAIL));
		EXPECT_EQ(0, header(0));
		run_until_idle();
		EXPECT_EQ(1, value(0));
	}
}

TEST(a_fence_can_cut_off_the_ring)
{
	while (next_chip()) {
		start_queue(16);
		put(at->remapper + (board.config.arch == SOC_SUNDA ? 0 : 0x10000), 0);
		set_property("burst", 1);
		set_property("ring-crosses-sprot", 1);
		set_property("burst", 1);
		EXPECT_EQ(1, property("dma-writes"));
		EXPECT_NE(0, get(at->leaf + 0x1000));
	}
}

TEST(garbage_on_request)
{
	while (next_chip()) {
		start_queue(16);
		set_property("garbage-records", 1);
		set_property("burst", 2);
		EXPECT_NE(0x9b150100, header(0));
		EXPECT_EQ(0x9b150100, header(1));
		set_property("garbage-tail", 1);
		EXPECT_LT(0x100, get(TAIL));
	}
}

TEST(bursts_come_on_time)
{
	while (next_chip()) {
		uint64_t start_ns = board.now_ns;

		set_property("burst-sem", 3);
		set_property("burst-delay-ns", 700);
		set_property("burst-repeat", 2);
		set_property("burst", 10);
		run_for(1399);
		EXPECT_EQ(10, semaphore(3));
		run_until_idle();
		EXPECT_EQ(20, semaphore(3));
		EXPECT_EQ(start_ns + 1400, property("burst-time-ns"));
	}
}

TEST_HARNESS_MAIN
