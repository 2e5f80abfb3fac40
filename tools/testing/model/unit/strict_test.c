// SPDX-License-Identifier: GPL-2.0-only
/* Each rule of the hardware, broken once, and the complaint that it earns. */
#include <kselftest_harness.h>

#include "board.h"

#define PUT_COMPLAINS(offset, value, words) EXPECT_TRUE(put_complains(offset, value, words))
#define GET_COMPLAINS(offset, words)	    EXPECT_TRUE(get_complains(offset, words))

static bool put_complains(uint32_t offset, uint32_t value, const char *words)
{
	if (!silent())
		return false;
	put(offset, value);
	return complained(words);
}

static bool get_complains(uint32_t offset, const char *words)
{
	if (!silent())
		return false;
	get(offset);
	return complained(words);
}

TEST(a_complaint_says_what_and_where)
{
	const char *text = "write of 0x12 to 0xef060020 (TPB 7 POOL LOCAL_REG + 0x20): no register";

	while (next_two_die_chip())
		PUT_COMPLAINS(POOL_REG(0x20), 0x12, text);
}

TEST(holes_and_padding)
{
	while (next_chip()) {
		PUT_COMPLAINS(at->evt_sem + 0x2000, 0, "nothing is here");
		PUT_COMPLAINS(at->pool + 0x5f000 + 0x20000, 0, "nothing is here");
		PUT_COMPLAINS(at->leaf + 0x2000, 0, "nothing is here");
		PUT_COMPLAINS(at->root + 0x40, 0, "no register");
		PUT_COMPLAINS(at->notific + 0x118, 0, "no register");
		PUT_COMPLAINS(at->misc_ram + 0x200, 0, "no register");
		GET_COMPLAINS(at->misc_ram + 0x804, "no register");
		EXPECT_EQ(0xdeadbeef, get(at->misc_ram + 0x1000));
		EXPECT_TRUE(complained("read of"));
	}
}

TEST(registers_of_another_generation)
{
	while (next_chip_of(SOC_SUNDA, SOC_SUNDA)) {
		PUT_COMPLAINS(POOL_REG(0x3000), 0, "no register");
		PUT_COMPLAINS(POOL_REG(0x1260), 8192, "no register");
		PUT_COMPLAINS(at->pool + 0x70000, 0, "nothing is here");
		PUT_COMPLAINS(at->file + 0xe00, 0, "no register");
	}
	while (next_chip_of(SOC_CAYMAN, SOC_CAYMAN))
		PUT_COMPLAINS(POOL_REG(0x8000), 0, "no register");
}

TEST(widths_other_than_32_bits_except_on_evt_sem)
{
	while (next_chip()) {
		for (unsigned int size = 1; size <= 8; size *= 2) {
			chip_write(&board.chip, at->evt_sem + 0x1800, 1, size);
			EXPECT_TRUE(silent());
			chip_write(&board.chip, at->pool + 0x20000, 0, size);
			EXPECT_TRUE(size == 4 ? silent() : complained("only aligned 32-bit"));
		}
		EXPECT_EQ(4, chip_read(&board.chip, at->evt_sem + 0x1000, 1));
		PUT_COMPLAINS(at->pool + 0x20002, 0, "only aligned 32-bit");
	}
}

TEST(read_only_registers_and_undefined_bits)
{
	while (next_chip()) {
		PUT_COMPLAINS(at->notific + 0x110, 0, "read-only");
		PUT_COMPLAINS(at->file + 0x808, 3, "bits 0x2 are not defined");
		PUT_COMPLAINS(at->misc_ram + 0x180, 0, "read-only");
		GET_COMPLAINS(at->remapper + 0x130, "write-only");
		GET_COMPLAINS(at->leaf + 0x48, "write-only");
		GET_COMPLAINS(at->root + 0x18, "write-only");
	}
}

TEST(window_order_overlap_and_requesters)
{
	while (next_two_die_chip()) {
		set_window(0, 0x1, 0x10000000, at->sbuf);
		set_window(0, 0x5, 0x20000000, at->sbuf);
		set_window(1, 0x3, 0x20000000, at->sbuf);
		PUT_COMPLAINS(POOL_REG(0x2014), 0, "window 0 is changed while it is valid");
		PUT_COMPLAINS(POOL_REG(0x2000), 0x1d, "window 0 is changed while it is valid");
		set_window(2, 0x5, 0x20000000, at->sbuf);
		EXPECT_TRUE(complained("window 2 overlaps window 0"));
		set_window(2, 0x7, 0x30000000, at->sbuf);
		EXPECT_TRUE(complained("dedicated to both"));
	}
}

TEST(release_is_one_way)
{
	while (next_chip()) {
		load_pool();
		release_q7s();
		put(at->pool + 0x40004, 1);
		PUT_COMPLAINS(at->pool + 0x20000, 0, "POOL IRAM + 0x0): written after the release");
		PUT_COMPLAINS(at->q7_dram - at->q7_stride / 2, 0,
			      "Q7 0 IRAM + 0x0): written after");
		PUT_COMPLAINS(POOL_REG(at->stall), 1, "stalled again");
	}
}

TEST(decode_tables_and_q7s_keep_their_order)
{
	while (next_two_die_chip()) {
		load_pool();
		PUT_COMPLAINS(POOL_REG(0x3000), 0xfe, "before their loaded NX");
		release_pool();
		put(at->q7_dram + at->q7_stride / 2, 0);
		put(at->slot + 0x2b88000, 0);
		PUT_COMPLAINS(at->slot + 0x3070000, 0,
			      "POOL CAM + 0x0): written after the release");
		PUT_COMPLAINS(at->slot + 0x3071000, 0, "written after the release");
		PUT_COMPLAINS(POOL_REG(0x4000), 0x7ffd, "firmware's after the release");
		PUT_COMPLAINS(POOL_REG(0x3000), 0xfd, "stalled again");
	}
}

TEST(release_with_one_word_of_junk)
{
	while (next_chip()) {
		uint32_t junk = get(at->pool + 0x2fffc);

		load_pool();
		put(at->pool + 0x2fffc, junk);
		PUT_COMPLAINS(POOL_REG(at->stall), 0, "POOL IRAM + 0xfffc was never written");
	}
}

TEST(boot_values_that_kill_firmware)
{
	while (next_chip()) {
		load_pool();
		put(POOL_REG(board.config.arch == SOC_SUNDA ? 0x2c : 0x1040), 0);
		PUT_COMPLAINS(POOL_REG(at->stall), 0, "firmware dies: engine base");
	}
	while (next_two_die_chip()) {
		load_pool();
		put(POOL_REG(0x1260), 3000);
		PUT_COMPLAINS(POOL_REG(0), 0, "firmware dies: cache block size 3000");
		put(POOL_REG(0x4), 1);
		run_until_idle();
		EXPECT_EQ(1, get(POOL_REG(0x4)));
	}
}

TEST(writes_that_kill_firmware)
{
	while (next_two_die_chip()) {
		put(POOL_REG(0x14), 1);
		PUT_COMPLAINS(POOL_REG(0x14), 0, "withdrawing a halt request");
		PUT_COMPLAINS(POOL_REG(0x1c), 2, "intr_info");
		PUT_COMPLAINS(POOL_REG(0x4004), 0x10, "master enable");
	}
}

TEST(misuse_of_a_queue)
{
	while (next_chip()) {
		start_queue(16);
		PUT_COMPLAINS(at->notific + 0x1a8, 0x200, "moved while it is enabled");
		PUT_COMPLAINS(at->notific + 0x1ac, 0x10, "passes its tail");
		PUT_COMPLAINS(at->notific + 0x1ac, 0x8, "not at a record");
		PUT_COMPLAINS(at->notific + 0x14, 0x30, "size of queue 5");
		put(at->notific + 0x14, 0x10);
		put(at->notific + 0x1c8, RING_DMA);
		put(at->notific + 0x1d0, 0x100);
		PUT_COMPLAINS(at->notific + 0x14, 0x30, "base of queue 5");
		put(at->notific + 0x14, 0x10);
		put(at->notific + 0x1cc, at->host_bit >> 32);
		PUT_COMPLAINS(at->notific + 0x14, 0x30, "queue 5 overlaps queue 4");
		put(at->notific + 0x08, 0x10);
		PUT_COMPLAINS(at->notific + 0x18, 0x10, "both back-pressure and overwrite");
	}
}

TEST(a_queue_that_starts_with_its_old_head)
{
	while (next_chip()) {
		start_queue(16);
		set_property("burst", 1);
		put(at->notific + 0x1ac, 0x10);
		put(at->notific + 0x14, 0);
		PUT_COMPLAINS(at->notific + 0x14, 0x10, "queue 4 starts with a head");
	}
}

TEST(garbage_excuses_a_bad_head_until_the_queue_stops)
{
	while (next_chip()) {
		start_queue(16);
		set_property("garbage-records", 1);
		set_property("burst", 1);
		put(at->notific + 0x1ac, 0x20);
		put(at->notific + 0x14, 0);
		put(at->notific + 0x1ac, 0);
		start_queue(16);
		PUT_COMPLAINS(at->notific + 0x1ac, 0x20, "passes its tail");
	}
}

TEST(a_ring_whose_memory_is_gone)
{
	while (next_chip()) {
		start_queue(2 * RING_RECORDS);
		set_property("burst", RING_RECORDS);
		PUT_COMPLAINS(at->evt_sem, 1, "no memory is mapped");
		EXPECT_EQ(0x2, get(at->leaf + 0x80) & 0x2);
		EXPECT_EQ(RING_DMA + 0x1000, get(at->notific + 0x40));
	}
}

TEST(misuse_of_a_reset)
{
	while (next_chip()) {
		PUT_COMPLAINS(at->misc_ram + 0x800, 1, "no reset request");
		put(at->misc_ram + 0x1d8, 1u << at->tpb);
		put(at->misc_ram + 0x1ec, 2);
		PUT_COMPLAINS(at->misc_ram + 0x800, 1, "does not name whole TPBs");
		PUT_COMPLAINS(at->pool + 0x20000, 0, "being reset");
		PUT_COMPLAINS(at->notific + 0x14, 0, "being reset");
		put(at->evt_sem - 0x4000000, 1);
		run_until_idle();
		start_queue(16);
		put(at->misc_ram + 0x1d8, at->reset_map);
		put(at->misc_ram + 0x1ec, 2);
		PUT_COMPLAINS(at->misc_ram + 0x800, 1, "while its queue 4 runs");
	}
}

TEST(absent_blocks_do_not_answer)
{
	board.config.assumed = ASSUMED_ABSENT;
	while (next_chip()) {
		EXPECT_EQ(0xdeadbeef, get(at->leaf + 0x68));
		EXPECT_EQ(0xdeadbeef, get(at->remapper));
		EXPECT_EQ(board.config.arch == SOC_SUNDA ? 0xdeadbeef : 0x10000000,
			  get(at->root + 0x28));
		PUT_COMPLAINS(at->leaf, 0, "has not been proved");
		EXPECT_EQ(1, property("assumed-writes"));
	}
}

TEST(decoys_show_the_signature_but_never_latch)
{
	board.config.assumed = ASSUMED_DECOY;
	while (next_chip()) {
		EXPECT_EQ(0x10000000, get(at->leaf + 0x1028));
		EXPECT_EQ(0x11, get(at->remapper));
		start_queue(16);
		set_property("burst", 32);
		EXPECT_EQ(0, get(at->leaf + 0x40));
		PUT_COMPLAINS(at->remapper, 0, "has not been proved");
	}
}

TEST(bus_mastering_with_inherited_queues)
{
	board.config.live = true;
	while (next_chip()) {
		board.bus_master = false;
		run_for(10000000);
		EXPECT_EQ(1, get(POOL_REG(at->run_state)));
		EXPECT_LT(5, semaphore(0));
		EXPECT_EQ(0, property("dma-writes"));
		board.bus_master = true;
		run_for(2000000);
		EXPECT_TRUE(complained("inherited queue"));
		put(at->misc_ram + 0x1ec, 1);
		put(at->misc_ram + 0x800, 1);
		run_until_idle();
	}
}

TEST(a_vector_that_does_not_exist)
{
	board.config.vectors = 1;
	while (next_chip()) {
		route_interrupts(67, 1);
		PUT_COMPLAINS(at->leaf + 0x88, 0x8, "sends vector 1");
	}
}

TEST(access_in_d3hot)
{
	while (next_chip()) {
		chip_set_power(&board.chip, false);
		EXPECT_EQ(~0u, semaphore(0));
		EXPECT_TRUE(complained("D3hot"));
	}
}

TEST(lenient_mode_keeps_values_in_holes)
{
	while (next_chip()) {
		set_property("lenient", 1);
		put(at->leaf + 0x2000, 0x1234);
		EXPECT_EQ(0x1234, get(at->leaf + 0x2000));
	}
}

TEST(the_host_must_keep_out_of_psum_and_the_gaps_of_sbuf)
{
	static const uint32_t usable[] = { 0x30000, 0x38000, 0x40000 };

	while (next_chip()) {
		uint32_t gap = at->slot + 0x40000 + usable[board.config.arch];

		put(gap - 4, 0);
		EXPECT_TRUE(silent());
		get(gap);
		EXPECT_TRUE(board.config.arch == SOC_MARIANA ? silent() : complained("gaps"));
		put(at->slot + 0x2000000, 0);
		EXPECT_TRUE(complained("PSUM"));
	}
}

TEST_HARNESS_MAIN
