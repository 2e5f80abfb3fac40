// SPDX-License-Identifier: GPL-2.0-only
/* The DMA engines' complaints, and the errors that go with them. */
#include <kselftest_harness.h>

#include "dma.h"

#define OFF	   0x03000000
#define ON	   0x03030000
#define M2S(cause) (1ULL << (cause))
#define S2M(cause) (1ULL << (32 + (cause)))

static void start_afresh(void)
{
	chip_reset(&board.chip);
	use_host_engine();
}

static uint64_t causes(void)
{
	return (uint64_t)get(dma.udma + 0x3a040) << 32 | get(dma.udma + 0x3a000);
}

TEST(registers_queues_and_doorbells)
{
	while (next_chip()) {
		start_afresh();

		const struct {
			const char *words;
			uint32_t writes[5][2];
		} cases[] = {
			{ "no register", { { dma.udma + 0x208 } } },
			{ "no register", { { RX(0x74) } } },
			{ "read-only", { { TX(0x4c) } } },
			{ "not set up: + 0x254",
			  { { dma.udma + 0x254, 0xfffff }, { RX(0x38), 1 } } },
			{ "while its side is enabled", { { TX(0x30), 64 } } },
			{ "without a queue reset",
			  { { TX(0x20), OFF }, { TX(0x30), 64 }, { TX(0x20), ON } } },
			{ "at least 32",
			  { { TX(0x20), OFF },
			    { TX(0xb0), 0x100 },
			    { TX(0x30), 16 },
			    { TX(0x20), ON } } },
			{ "on 256 bytes",
			  { { TX(0x20), OFF },
			    { TX(0xb0), 0x100 },
			    { TX(0x28), 16 },
			    { TX(0x20), ON } } },
			{ "share a ring",
			  { { RX(0x20), OFF },
			    { RX(0x64), 0x100 },
			    { RX(0x28), RING_DMA },
			    { RX(0x20), ON },
			    { RX(0x38), 1 } } },
			{ "records are on", { { RX(0x54), 1 }, { RX(0x38), 1 } } },
			{ "reset while it is enabled", { { TX(0xb0), 0x100 } } },
			{ "pairs left",
			  { { RX(0x38), 1 }, { RX(0x20), OFF }, { RX(0x64), 0x100 } } },
			{ "1 to the ring's length", { { RX(0x38), 0 } } },
			{ "1 to the ring's length", { { RX(0x38), SLOTS + 1 } } },
			{ "has no ring", { { RX(0x1038), 1 } } },
			{ "is disabled", { { RX(0x20), OFF }, { RX(0x38), 1 } } },
			{ "16 slots", { { RX(0x38), 16 }, { RX(0x38), 1 } } },
			{ "ahead of S2M", { { TX(0x38), 1 } } },
			{ "set up again",
			  { { RX(0x38), 1 }, { TX(0x38), 1 }, { dma.udma + 0x408 } } },
		};

		for (size_t i = 0; i < COUNT(cases); i++) {
			start_afresh();
			for (size_t k = 0; k < 5 && cases[i].writes[k][0]; k++) {
				EXPECT_TRUE(silent());
				put(cases[i].writes[k][0], cases[i].writes[k][1]);
			}
			EXPECT_TRUE(complained(cases[i].words));
		}
		chip_reset(&board.chip);
		set_queue_up();
		put(RX(0x38), 1);
		EXPECT_TRUE(complained("not set up"));
	}
}

TEST(descriptors)
{
	static const struct {
		const char *words;
		uint64_t flip_m2s, flip_s2m, causes;
	} cases[] = {
		{ "wrong ring id", 1 << 25, 0, M2S(17) },
		{ "wrong ring id", 0, 1 << 25, S2M(11) },
		{ "first and last", 1 << 26, 0, M2S(15) },
		{ "first and last", 1 << 27, 0, M2S(16) },
		{ "lengths", 0, 8, S2M(24) },
		{ "not a plain copy", 1ULL << 34 },
		{ "must be 0", 1 << 23 },
		{ "must be 0", 0, 1ULL << 32 },
		{ "ignores them", DMB },
	};

	while (next_chip()) {
		for (size_t i = 0; i < COUNT(cases); i++) {
			start_afresh();
			put(TX(0x74), 7);
			add_pair(HOST(0), HBM, 4, 0);
			dma.m2s[0] ^= cases[i].flip_m2s;
			dma.s2m[0] ^= cases[i].flip_s2m;
			ring();
			run_until_idle();
			EXPECT_TRUE(complained(cases[i].words));
			EXPECT_EQ(cases[i].causes, causes());
			EXPECT_EQ(cases[i].causes != 0, aborted());
		}
		add_pair(HOST(0), HBM, 4, 0);
		ring();
		dma.s2m[1] += 4;
		run_until_idle();
		EXPECT_TRUE(complained("changed after its doorbell"));
		EXPECT_EQ(1, hbm(HBM + 4));
	}
}

TEST(addresses)
{
	while (next_chip()) {
		uint64_t iram = at->pool_soc + 0x20000;
		uint64_t psum = at->pool_soc - (at->pool - at->slot) + 0x2000000;
		uint64_t gap = at->sbuf + (SUNDA ? 0x2fffc : 0x2000000);
		const struct {
			const char *words;
			uint64_t from, to, size, causes;
		} cases[] = {
			{ "nothing is there", 0xf00000000, HBM, 4, M2S(8) },
			{ "leaves its region", HBM, soc_hbm_size(board.config.arch) - 4, 8,
			  S2M(1) },
			{ "leaves its region", HBM, iram + (SUNDA ? 0xfffc : 0x1fffc), 8, S2M(1) },
			{ "bits 63:48", HBM, HOST(1) | 1ULL << 56, 4 },
			{ "firmware's", HBM, 0x1000, 4, S2M(1) },
			{ "padding", HBM, gap, 8, S2M(1) },
			{ "PSUM", HBM, psum, 4, S2M(1) },
			{ "registers", HBM, at->pool_soc + 0x60000, 4, S2M(1) },
			{ "registers", at->guard_soc, HBM, 4, M2S(8) },
			{ "whole words", HBM, iram, 6, S2M(1) },
			{ "one word", HBM, ADD_TO_SEMAPHORE(0), 8, S2M(1) },
			{ "one word", ADD_TO_SEMAPHORE(0), HBM, 4, M2S(8) },
			{ "overlap", HBM, HBM + 7, 8 },
			{ "another TPB's", HBM, SUNDA ? 0xfffc0000000 : 0x806000000000, 4 },
			{ "no memory is mapped", HOST(0x1000), HBM, 4, M2S(8) },
			{ "no memory is mapped", HBM, HOST(0x1000), 4, S2M(1) },
		};

		for (size_t i = 0; i < COUNT(cases); i++) {
			start_afresh();
			WORDS[2] = 0;
			add_pair(cases[i].from, cases[i].to, cases[i].size, BARRIER);
			copy(HOST(0), HOST(2), 4);
			EXPECT_TRUE(complained(cases[i].words));
			EXPECT_EQ(cases[i].causes, causes());
			EXPECT_EQ(!cases[i].causes, WORDS[2]);
			EXPECT_EQ(0x40000000 + 2 * !cases[i].causes, get(RX(0x4c)));
		}
		start_afresh();
		load_pool();
		release_pool();
		copy(HBM, iram, 4);
		EXPECT_TRUE(complained("after the release"));
		use_local_engine(3);
		copy(HOST(0), HBM, 4);
		EXPECT_TRUE(SUNDA ? silent() : complained("not known to reach the host"));
	}
}

TEST(resets_and_bus_mastering)
{
	while (next_chip()) {
		use_host_engine();
		add_pair(HOST(0), at->sbuf, 4, 0);
		ring();
		begin_reset(at->reset_map);
		EXPECT_TRUE(complained("is reset while this queue has work"));
		run_until_idle();
		EXPECT_TRUE(SUNDA ? silent() : complained("that TPB is being reset"));

		start_afresh();
		add_pair(HOST(0), HBM, 4, 0);
		ring();
		board.bus_master = false;
		put(RX(0x38), 1);
		EXPECT_TRUE(complained("bus mastering is off"));
		run_until_idle();
		EXPECT_TRUE(complained("bus mastering went off"));
		EXPECT_EQ(M2S(11), causes());
	}
}

TEST(a_doorbell_that_the_chip_missed_is_not_held_against_the_host)
{
	while (next_chip()) {
		use_host_engine();
		add_pair(HOST(0), HBM, 4, 0);
		set_property("glitch-at", 1);
		ring();
		run_until_idle();
		EXPECT_NE(1, hbm(HBM));
		put(RX(0x38), 1);
		run_until_idle();
		EXPECT_EQ(1, hbm(HBM));
	}
}

static void jam(const char *fault, uint64_t to)
{
	chip_reset(&board.chip);
	use_local_engine(5);
	set_property(fault, 1);
	copy(HBM, to, 4);
	put(TX(0x20), OFF);
}

TEST(a_queue_that_is_hung_or_aborted_keeps_its_memory_until_the_engines_reset)
{
	static const char *const faults[] = { "dma-hang", "dma-abort" };

	while (next_chip()) {
		for (size_t i = 0; i < COUNT(faults); i++) {
			jam(faults[i], HOST(1));
			begin_reset(at->reset_map);
			EXPECT_TRUE(silent());
			jam(faults[i], HOST(0x1000));
			begin_reset(at->reset_map);
			EXPECT_TRUE(complained("unmapped before the reset"));
			jam(faults[i], HOST(1));
			get(TX(0x4c));
			put(TX(0xb0), 0x100);
			EXPECT_TRUE(complained("not seen to stop"));
		}
	}
}

TEST_HARNESS_MAIN
