// SPDX-License-Identifier: GPL-2.0-only
/* Resets, their faults, the mailbox, and looking in from outside. */
#include <kselftest_harness.h>

#include "board.h"

#define REQUEST (at->misc_ram + 0x1ec)

static void request_reset(uint32_t kind)
{
	put(at->misc_ram + 0x1d8, at->reset_map);
	put(REQUEST, kind);
	put(at->misc_ram + 0x800, 1);
}

TEST(what_each_reset_covers)
{
	while (next_chip()) {
		uint32_t neighbour = at->evt_sem - 0x4000000;

		load_pool();
		release_pool();
		put(at->evt_sem + 0x1400, 7);
		put(neighbour + 0x1400, 7);
		put(at->remapper, 0);
		request_reset(2);
		EXPECT_EQ(2, get(REQUEST));
		EXPECT_EQ(0x8, get(at->misc_ram + 0x808));
		run_until_idle();
		EXPECT_EQ(0, get(REQUEST) | get(at->misc_ram + 0x808));
		EXPECT_EQ(1, get(POOL_REG(at->stall)));
		EXPECT_EQ(0, semaphore(0));
		EXPECT_EQ(7, get(neighbour + 0x1000));
		EXPECT_EQ(0, get(at->remapper));

		request_reset(1);
		EXPECT_EQ(0xdeadbeef, get(REQUEST));
		run_until_idle();
		EXPECT_EQ(0, get(neighbour + 0x1000));
		EXPECT_EQ(0x11, get(at->remapper));
		EXPECT_EQ(STANDIN_SENTINEL, get(at->pool + 0x40000));
		EXPECT_EQ(1, property("tpb-resets"));
		EXPECT_EQ(1, property("tpb0-resets"));
	}
}

TEST(firmware_publishes_the_health_and_counts_its_power_samples)
{
	while (next_chip()) {
		uint32_t power;

		set_property("ecc-hbm1", 0x00050002);
		set_property("power-die0", 4321);
		request_reset(1);
		run_until_idle();
		EXPECT_EQ(0x00050002, get(at->misc_ram + 0x48));
		power = get(at->misc_ram + 0x54);
		EXPECT_EQ(4321, power & 0xffff);
		run_for(300000000);
		EXPECT_EQ(power + 0x30000, get(at->misc_ram + 0x54));
	}
}

TEST(firmware_can_be_busy_lose_a_request_or_hang)
{
	while (next_chip()) {
		set_property("busy-ms", 100);
		set_property("lose-resets", 1);
		request_reset(2);
		run_for(99000000);
		EXPECT_EQ(0xdeadbeef, get(REQUEST));
		run_until_idle();
		EXPECT_EQ(2, get(REQUEST));
		set_property("reset-hangs", 1);
		request_reset(2);
		run_until_idle();
		EXPECT_EQ(2, get(REQUEST));
		set_property("reset-hangs", 0);
		run_until_idle();
		EXPECT_EQ(0, get(REQUEST));
		EXPECT_EQ(2, property("reset-requests"));
	}
}

TEST(busy_firmware_can_be_told_to_get_on)
{
	while (next_chip()) {
		set_property("busy-ms", UINT32_MAX);
		request_reset(2);
		run_for(3600000000000);
		EXPECT_EQ(0xdeadbeef, get(REQUEST));
		set_property("busy-ms", 0);
		run_until_idle();
		EXPECT_EQ(0, get(REQUEST));
		EXPECT_EQ(1, property("tpb-resets"));
	}
}

TEST(a_reset_can_show_everything_that_aws_allows_for)
{
	static const struct {
		uint32_t request, status;
	} stages[] = {
		{ 0, 0 }, { ~0u, ~0u }, { 0xdeadbeef, 0xdeadbeef }, { 0, 0xdeadbeef }, { 0, 0x8 },
	};

	while (next_chip()) {
		set_property("reset-early-us", 1000);
		set_property("reset-ones-us", 1000);
		set_property("reset-us", 1000);
		set_property("reset-silent", 1);
		set_property("status-silent-us", 1000);
		set_property("status-us", 1000);
		request_reset(2);
		for (size_t i = 0; i < COUNT(stages); i++) {
			run_for(999999);
			EXPECT_EQ(stages[i].request, get(REQUEST));
			EXPECT_EQ(stages[i].status, get(at->misc_ram + 0x808));
			get(POOL_REG(at->stall));
			EXPECT_TRUE(complained("being reset"));
			run_for(1);
		}
		EXPECT_EQ(0, get(REQUEST) | get(at->misc_ram + 0x808));
		EXPECT_EQ(1, property("tpb-resets"));
	}
}

TEST(a_request_that_starting_firmware_misses_reads_as_done)
{
	while (next_chip()) {
		set_property("busy-forgets", 1);
		set_property("busy-ms", 100);
		request_reset(1);
		run_until_idle();
		EXPECT_EQ(0, get(REQUEST) | get(at->misc_ram + 0x808));
		EXPECT_EQ(0, property("device-resets"));
	}
}

TEST(sundas_stall_word_can_have_other_bits)
{
	while (next_chip_of(SOC_SUNDA, SOC_SUNDA)) {
		set_property("sunda-stall-bits", 0x1ff);
		EXPECT_EQ(0x1ff, get(POOL_REG(at->stall)));
		load_pool();
		release_pool();
		EXPECT_EQ(0x1fe, get(POOL_REG(at->stall)));
	}
}

TEST(a_lost_device_reads_all_ones_and_ignores_writes)
{
	while (next_chip()) {
		put(at->pool + 0x40000, 1);
		set_property("all-ones", 1);
		put(at->pool + 0x40000, 2);
		EXPECT_EQ(~0u, get(REQUEST));
		set_property("all-ones", 0);
		EXPECT_EQ(1, get(at->pool + 0x40000));
	}
}

TEST(the_mailbox_checks_the_crc_and_reads_registers)
{
	/* Sequence 5 reads chip address 0x1000000; CRC-32C over these 16 bytes. */
	static const uint32_t request[] = { 0x00100105, 0x7bcf5007, 0x1000000, 0 };

	while (next_chip()) {
		const uint32_t buffers[] = { at->host_bit >> 32, RING_DMA, at->host_bit >> 32,
					     RING_DMA + 0x10 };

		set_property("peek-address", 0x1000000);
		set_property("peek", 0x600d);
		memcpy(board.memory, request, sizeof(request));
		put_words(at->misc_ram + 0x1f0, buffers, sizeof(buffers));
		put(at->misc_ram + 0x800, 1);
		EXPECT_EQ(0x00080005, board.memory[1][0]);
		EXPECT_EQ(0x600d, board.memory[1][1]);
		board.memory[0][2]++;
		put(at->misc_ram + 0x800, 1);
		EXPECT_TRUE(complained("CRC"));
		EXPECT_EQ(0x00040105, board.memory[1][0]);
	}
}

TEST(memories_start_as_junk_and_can_be_peeked_at)
{
	while (next_chip()) {
		EXPECT_LT(0x600000, property("nonzero-words"));
		set_property("peek-address", soc_hbm_size(board.config.arch) / 2);
		EXPECT_NE(0, property("peek"));
		set_property("fill", 0);
		set_property("peek-address", at->pool_soc + 0x20004);
		set_property("peek", 9);
		set_property("peek-offset", at->pool + 0x20004);
		EXPECT_EQ(9, property("peek"));
		EXPECT_EQ(1, property("nonzero-words"));
		EXPECT_EQ(0, property("mmio-reads") + property("mmio-writes"));
		EXPECT_FALSE(set_property("tpb", at->tpb + 1));
		EXPECT_FALSE(set_property("complaints", 0));
	}
}

TEST(accesses_are_counted_and_logged)
{
	char log[64] = "";

	board.config.mmio_log = fmemopen(log, sizeof(log), "w");
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN)) {
		put(at->slot, 1);
		put(at->pool + 0x20000, 0xabc);
		get(at->misc_ram + 0x808);
		fflush(board.config.mmio_log);
		EXPECT_STREQ("W 0xef020000 0x00000abc\nR 0x06c84808 0x00000000\n", log);
		board.chip.config.mmio_log = NULL;
		put(at->pool + 0x20000, 0);
		EXPECT_EQ(2, property("mmio-writes"));
		EXPECT_EQ(1, property("mmio-reads"));
		EXPECT_EQ(2, property("tpb7-accesses"));
	}
	fclose(board.config.mmio_log);
}

TEST_HARNESS_MAIN
