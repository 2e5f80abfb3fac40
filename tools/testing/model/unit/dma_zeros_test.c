// SPDX-License-Identifier: GPL-2.0-only
/* Zeros that a DMA engine writes cost the host no memory, and few mappings. */
#include <kselftest_harness.h>
#include <sys/mman.h>

#include "dma.h"

#define PAGE  0x1000
#define ZEROS 0x20000000 /* behind the junk */

static void zero(uint64_t to, uint64_t size)
{
	for (uint64_t done = 0; done < size; done += 0x10000)
		copy(ZEROS, to + done, size - done < 0x10000 ? size - done : 0x10000);
}

static size_t resident_pages(void *memory, size_t size)
{
	unsigned char *resident = malloc(size / PAGE);
	size_t count = 0;

	if (!resident || mincore(memory, size, resident))
		abort();
	for (size_t page = 0; page < size / PAGE; page++)
		count += resident[page] & 1;
	free(resident);
	return count;
}

static unsigned int mappings(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned int lines = 0;

	for (int letter; (letter = getc(maps)) != EOF;)
		lines += letter == '\n';
	fclose(maps);
	return lines;
}

TEST(zeros_give_pages_back_to_the_host)
{
	/* In the junk at a stack's start, and behind it */
	static const uint64_t targets[] = { HBM, 0x10000000 };

	while (next_chip()) {
		use_host_engine();
		for (size_t i = 0; i < COUNT(targets); i++) {
			uint64_t to = targets[i];

			copy(HBM + 0x100000, to, 0x10000);
			zero(to + 1, 0xffff);
			EXPECT_EQ(0, resident_pages(&AT(board.chip.hbm[0], to + PAGE), 0xf000));
			EXPECT_EQ(hbm(HBM + 0x100000) & 0xff, hbm(to));
			EXPECT_EQ(0, hbm(to + 0xffc) | hbm(to + 0x1000) | hbm(to + 0xfffc));
		}
	}
}

TEST(a_source_that_held_zeros_is_read_again_once_it_is_written)
{
	while (next_chip()) {
		use_host_engine();
		set_property("dma-at-doorbell", 1);
		add_pair(ZEROS, HBM, 4, DMB);
		add_pair(HOST(0), ZEROS, 4, DMB);
		add_pair(ZEROS, HBM + 4, 4, DMB);
		ring();
		EXPECT_EQ(0, hbm(HBM));
		EXPECT_EQ(1, hbm(HBM + 4));
	}
}

TEST(a_scrubbed_sbuf_is_one_hole)
{
	while (next_chip()) {
		unsigned int before = mappings();

		use_local_engine(5);
		for (unsigned int partition = 0; partition < 128; partition++)
			zero(at->sbuf + 0x40000 * partition, soc_sbuf_usable(board.config.arch));
		EXPECT_EQ(0, resident_pages(board.chip.tpb[at->tpb].slot, 0x2000000));
		EXPECT_GT(before + 32, mappings());
		EXPECT_EQ(0, get(at->slot) | get(at->slot + 0x1fefffc));
	}
}

TEST(an_engines_memory_goes_back_too)
{
	while (next_chip()) {
		use_local_engine(5);
		zero(at->pool_soc + 0x20000, 0x10000);
		EXPECT_EQ(0, resident_pages(&AT(board.chip.tpb[at->tpb].slot,
						at->pool - at->slot + 0x20000),
					    0x10000));
		EXPECT_EQ(0, get(at->pool + 0x2fffc));
	}
}

TEST(scattered_pages_of_zeros_take_a_bounded_number_of_mappings)
{
	const unsigned int pages = 1000;

	while (next_chip_of(SOC_SUNDA, SOC_SUNDA)) {
		unsigned int before = mappings();

		use_host_engine();
		for (unsigned int i = 0; i < pages; i++)
			zero(HBM + 2 * PAGE * i, PAGE);
		EXPECT_GT(before + 300, mappings());
		for (unsigned int i = 0; i < 2 * pages; i++)
			ASSERT_EQ(i % 2, hbm(HBM + PAGE * i + 4 * (i % 1024)) != 0);
		zero(HBM, 2 * PAGE * pages);
		EXPECT_EQ(0, resident_pages(&AT(board.chip.hbm[0], HBM), 2 * PAGE * pages));
	}
}

TEST_HARNESS_MAIN
