// SPDX-License-Identifier: GPL-2.0-only
/* Glitches: which of the host's accesses they strike, and when they end. */
#include <kselftest_harness.h>

#include "board.h"

#define DRAM (at->pool + 0x40000)
#define HBM  0x1000000

/* Writes 1 to four words that hold 0; the result has a bit for each that took it. */
static unsigned int words_written(uint32_t offset, uint32_t stride)
{
	unsigned int written = 0;

	for (unsigned int i = 0; i < 4; i++)
		put(offset + i * stride, 1);
	for (unsigned int i = 0; i < 4; i++) {
		set_property("peek-offset", offset + i * stride);
		written |= (property("peek") == 1) << i;
		set_property("peek", 0);
	}
	return written;
}

TEST(a_glitch_loses_the_chosen_accesses_and_no_others)
{
	while (next_chip()) {
		set_property("glitch-at", 100);
		EXPECT_EQ(0xf, words_written(DRAM, 4));
		EXPECT_EQ(96, property("glitch-at"));
		EXPECT_EQ(0, property("glitches"));
		set_property("glitch-at", 2);
		EXPECT_EQ(0xd, words_written(DRAM, 4));
		set_property("glitch-accesses", 2);
		set_property("glitch-at", 2);
		EXPECT_EQ(0x9, words_written(DRAM, 4));
		set_property("glitch-at", 1);
		EXPECT_EQ(~0u, get(DRAM) & get(DRAM));
		EXPECT_TRUE(board.chip.memories_mapped);
		EXPECT_EQ(0, get(DRAM));
		EXPECT_EQ(3, property("glitches"));
	}
}

TEST(a_glitch_can_last_for_a_time)
{
	while (next_chip()) {
		set_property("glitch-us", 5);
		set_property("glitch-at", 2);
		EXPECT_EQ(0x1, words_written(DRAM, 4));
		run_for(4999);
		EXPECT_EQ(~0u, get(DRAM));
		EXPECT_FALSE(board.chip.memories_mapped);
		run_for(1);
		EXPECT_TRUE(board.chip.memories_mapped);
		EXPECT_EQ(0, get(DRAM));
	}
}

TEST(a_run_of_addresses_can_count_as_one_access)
{
	while (next_chip()) {
		set_property("glitch-runs", 1);
		set_property("glitch-at", 2);
		EXPECT_EQ(0xf, words_written(DRAM, 4));
		EXPECT_EQ(0x0, words_written(DRAM, 4));
		EXPECT_EQ(0xf, words_written(DRAM, 4));
		set_property("glitch-at", 3);
		EXPECT_EQ(0xb, words_written(DRAM, 8));
	}
}

TEST(sbuf_and_hbm_keep_each_width_while_they_are_watched)
{
	while (next_chip()) {
		struct chip *chip = &board.chip;

		set_property("glitch-memory", 1);
		set_property("glitch-at", 7);
		EXPECT_FALSE(chip->memories_mapped);
		chip_write(chip, at->slot, 0x1122334455667788, 8);
		chip_write(chip, at->slot + 1, 0, 1);
		EXPECT_EQ(0x1122334455660088, chip_read(chip, at->slot, 8));
		chip_write_hbm(chip, HBM, 0x11223344, 4);
		chip_write_hbm(chip, HBM + 2, 0, 1);
		EXPECT_EQ(0x1100, chip_read_hbm(chip, HBM + 2, 2));
		chip_write_hbm(chip, HBM, 0, 4);
		EXPECT_TRUE(chip->memories_mapped);
		EXPECT_EQ(0x11003344, chip_read_hbm(chip, HBM, 4));
	}
}

TEST_HARNESS_MAIN
