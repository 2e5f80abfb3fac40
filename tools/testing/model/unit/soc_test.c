// SPDX-License-Identifier: GPL-2.0-only
/* The address map and the paths of tools/soc, alone. */
#include <kselftest_harness.h>

#include "../../../soc/soc.h"

#define SBUF_5 0x803000000000ULL

static struct soc_core core;
static struct soc_path path;

static void begin(enum soc_arch arch, unsigned int tpb)
{
	core = (struct soc_core){ .arch = arch, .tpb = tpb, .stock_firmware = true };
	core.sunda_window[8] = (struct soc_fixed_window){ 0x80000000, 0x4000000 };
	core.sunda_window[9] = (struct soc_fixed_window){ 0x84000000, 0x4000000 };
	soc_guard_open(&core.guard);
}

static void sbuf_window(unsigned int index, uint32_t control)
{
	core.window[index] = (struct soc_window){ control, 0xfc000000, 0xff,	    0x80000000,
						  0,	   0,	       SBUF_5 >> 32 };
}

static enum soc_wall pointer_wall(unsigned int q7, uint32_t pointer, enum soc_access access)
{
	soc_follow_pointer(&core, q7, pointer, access, &path);
	return path.wall;
}

static enum soc_wall wall_at(uint64_t soc, enum soc_access access)
{
	soc_follow_address(&core, 0, soc, access, &path);
	return path.wall;
}

TEST(the_address_map)
{
	static const struct {
		enum soc_arch arch;
		uint64_t soc;
		struct soc_place place;
	} cases[] = {
		{ SOC_CAYMAN, 0x803803063000, { SOC_ENGINES, 5, 0x3063000 } },
		{ SOC_CAYMAN, 0x2802700000, { SOC_EVT_SEM, 0, 0x2700000 } },
		{ SOC_CAYMAN, 0x2802000000, { SOC_PSUM, 0, 0x2000000 } },
		{ SOC_CAYMAN, 0x7001fffffc, { SOC_SBUF, 3, 0x1fffffc } },
		{ SOC_CAYMAN, 0x7002000000, { SOC_SBUF_PADDING, 3, 0x2000000 } },
		{ SOC_CAYMAN, 0x2800000000, { SOC_NOTHING } },
		{ SOC_CAYMAN, 0x804000ffffff, { SOC_FIRMWARE_HBM, 3, 0xffffff } },
		{ SOC_CAYMAN, 0x600000000, { SOC_NOTHING } },
		{ SOC_MARIANA, 0x600000000, { SOC_HBM, 0, 0x600000000 } },
		{ SOC_MARIANA, 0x8006c84000, { SOC_APB, 0, 0x6c84000 } },
		{ SOC_MARIANA, 0xc00000001000, { SOC_HOST, 0, 0x1000 } },
		{ SOC_MARIANA, 0x10000000000000, { SOC_OTHER_CHIP } },
		{ SOC_MARIANA, 0x20000000000000, { SOC_MANAGEMENT } },
		{ SOC_SUNDA, 0xfffc6701800, { SOC_EVT_SEM, 1, 0x2701800 } },
		{ SOC_SUNDA, 0xffff0fa0000, { SOC_APB, 0, 0xfa0000 } },
		{ SOC_SUNDA, 0x1001000000, { SOC_HBM, 1, 0x1000000 } },
		{ SOC_SUNDA, 0x100000001000, { SOC_HOST, 0, 0x1000 } },
		{ SOC_SUNDA, 0x400000000000, { SOC_OTHER_CHIP } },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct soc_place place = soc_locate(cases[i].arch, cases[i].soc);

		EXPECT_EQ(cases[i].place.target, place.target);
		EXPECT_EQ(cases[i].place.unit, place.unit);
		EXPECT_EQ(cases[i].place.offset, place.offset);
	}
}

TEST(the_mpu_and_the_dram_banks)
{
	begin(SOC_SUNDA, 0);
	EXPECT_EQ(SOC_LANDS, pointer_wall(0, 0xfffc, SOC_EXECUTE));
	EXPECT_EQ(SOC_WALL_MPU, pointer_wall(0, 0, SOC_READ));
	EXPECT_EQ(SOC_WALL_MPU, pointer_wall(0, 0x80000, SOC_EXECUTE));
	EXPECT_EQ(SOC_WALL_MPU, pointer_wall(0, 0x90000, SOC_READ));
	EXPECT_EQ(SOC_WALL_MPU, pointer_wall(0, 0x80000000, SOC_EXECUTE));
	EXPECT_EQ(SOC_LANDS, pointer_wall(0, 0x84000000, SOC_EXECUTE));
	EXPECT_EQ(SOC_LANDS, pointer_wall(7, 0x80004, SOC_WRITE));
	EXPECT_EQ(0x2a70004, path.place.offset);
	begin(SOC_CAYMAN, 0);
	EXPECT_EQ(SOC_LANDS, pointer_wall(7, 0xbfffc, SOC_WRITE));
	EXPECT_EQ(0x38bfffc, path.place.offset);
	EXPECT_EQ(SOC_WALL_MPU, pointer_wall(7, 0xc0000, SOC_WRITE));
}

TEST(without_the_mpu_only_the_memories_themselves_refuse)
{
	begin(SOC_SUNDA, 0);
	core.stock_firmware = false;
	EXPECT_EQ(SOC_LANDS, pointer_wall(0, 0xfffc, SOC_READ));
	EXPECT_EQ(SOC_WALL_NO_BUS_PATH, pointer_wall(0, 0, SOC_WRITE));
	EXPECT_EQ(SOC_WALL_NO_BUS_PATH, pointer_wall(0, 0x80000, SOC_EXECUTE));
	EXPECT_EQ(SOC_WALL_NO_WINDOW, pointer_wall(0, 0x10000, SOC_READ));
	EXPECT_EQ(SOC_WALL_NO_WINDOW, pointer_wall(0, 0x90000, SOC_READ));
	EXPECT_EQ(SOC_LANDS, pointer_wall(0, 0x80000000, SOC_EXECUTE));
}

TEST(a_64_mib_window_has_32_of_sbuf_and_no_psum)
{
	begin(SOC_CAYMAN, 5);
	sbuf_window(3, 0x1);
	EXPECT_EQ(SOC_LANDS, pointer_wall(0, 0x81fffffc, SOC_READ));
	EXPECT_EQ(SBUF_5 + 0x1fffffc, path.soc);
	EXPECT_EQ(SOC_WALL_NO_TARGET, pointer_wall(0, 0x82000000, SOC_READ));
	EXPECT_EQ(SOC_WALL_NO_WINDOW, pointer_wall(0, 0x84000000, SOC_READ));
	EXPECT_EQ(SOC_WALL_NO_BUS_PATH, wall_at(SBUF_5 + 0x802000000, SOC_READ));
	begin(SOC_SUNDA, 1);
	core.sunda_window[8].target = 0xfffc4000000;
	EXPECT_EQ(SOC_WALL_NO_BUS_PATH, pointer_wall(0, 0x82000000, SOC_READ));
}

TEST(a_window_serves_only_its_requesters)
{
	uint32_t pointer;

	begin(SOC_MARIANA, 5);
	sbuf_window(0, 0x0);
	sbuf_window(1, 0x3);
	sbuf_window(2, 0x6d);
	EXPECT_EQ(SOC_WALL_NO_WINDOW, pointer_wall(5, 0x80000000, SOC_READ));
	EXPECT_FALSE(soc_find_pointer(&core, 5, SBUF_5, &pointer));
	EXPECT_FALSE(soc_find_pointer(&core, 6, SBUF_5 + 0x100000000, &pointer));
	ASSERT_TRUE(soc_find_pointer(&core, 6, SBUF_5 + 0x40, &pointer));
	EXPECT_EQ(0x80000040, pointer);
}

TEST(the_two_remappers_have_opposite_defaults)
{
	begin(SOC_CAYMAN, 5);
	EXPECT_EQ(SOC_LANDS, wall_at(1ULL << 46, SOC_WRITE));
	EXPECT_EQ(SOC_WALL_AMZN_REMAPPER, wall_at(1ULL << 53, SOC_READ));
}

TEST(a_fence_allows_exactly_its_ranges)
{
	begin(SOC_CAYMAN, 5);
	soc_guard_close(&core.guard);
	ASSERT_TRUE(soc_guard_allow(&core.guard, 0x1100000, 0x700000));
	EXPECT_FALSE(soc_guard_allow(&core.guard, 0x2000001, 0xfffffe));
	EXPECT_EQ(SOC_WALL_USER_REMAPPER, wall_at(0x10ffffc, SOC_READ));
	EXPECT_EQ(SOC_LANDS, wall_at(0x1100000, SOC_READ));
	EXPECT_EQ(SOC_LANDS, wall_at(0x17ffffc, SOC_WRITE));
	EXPECT_EQ(SOC_WALL_USER_REMAPPER, wall_at(0x1800000, SOC_WRITE));
	EXPECT_EQ(SOC_WALL_USER_REMAPPER, wall_at(0x2000010, SOC_WRITE));
}

TEST(the_lowest_entry_with_the_right_id_decides_and_remaps)
{
	begin(SOC_CAYMAN, 5);
	core.guard.entry[0] = (struct soc_guard_entry){ 0x1000, 0xfff, .id = 0x11, .valid = true };
	core.guard.entry[1] = (struct soc_guard_entry){ 0x1000,		0xfff,
							SBUF_5,		.valid = true,
							.any_id = true, .read_pass = true,
							.remap = true };
	EXPECT_EQ(SOC_LANDS, wall_at(0x1234, SOC_READ));
	EXPECT_EQ(SBUF_5 + 0x234, path.remapped);
	EXPECT_EQ(SOC_WALL_USER_REMAPPER, wall_at(0x1234, SOC_WRITE));
	soc_follow_address(&core, 1, 0x1234, SOC_READ, &path);
	EXPECT_EQ(SOC_WALL_USER_REMAPPER, path.wall);
}

TEST(the_fourth_translation_evicts_the_first)
{
	struct soc_translation first, fourth;
	struct soc_tlb tlb;

	soc_tlb_init(&tlb, SOC_SUNDA, 1, 0x8000010);
	first = soc_translate(&tlb, SOC_SUNDA, 0x1001000040);
	EXPECT_EQ(0x07000040, first.pointer);
	EXPECT_EQ(3, first.window);
	EXPECT_FALSE(first.evicted);
	EXPECT_FALSE(soc_translate(&tlb, SOC_SUNDA, 0x1001fffffc).miss);
	EXPECT_EQ(0x82700000, soc_translate(&tlb, SOC_SUNDA, 0xfffc6700000).pointer);
	EXPECT_EQ(0x85000000, soc_translate(&tlb, SOC_SUNDA, 0x9000000).pointer);
	EXPECT_EQ(0x09000040, soc_translate(&tlb, SOC_SUNDA, 0x1000040).pointer);
	EXPECT_EQ(0x0a000000, soc_translate(&tlb, SOC_SUNDA, 0x2000000).pointer);
	fourth = soc_translate(&tlb, SOC_SUNDA, 0x3000040);
	EXPECT_TRUE(fourth.evicted);
	EXPECT_EQ(first.pointer, fourth.pointer);
}

TEST(a_description_ends_with_the_verdict)
{
	struct soc_step steps[SOC_MAX_STEPS];

	begin(SOC_CAYMAN, 4);
	sbuf_window(3, 0x1);
	pointer_wall(0, 0x80038000, SOC_WRITE);
	ASSERT_EQ(5, soc_describe(&core, &path, steps));
	EXPECT_STREQ("window 3 turns it into SoC address 0x803000038000", steps[1].text);
	EXPECT_NE(NULL, strstr(steps[4].text, "past the usable bytes"));
	soc_guard_close(&core.guard);
	pointer_wall(0, 0x80000010, SOC_WRITE);
	ASSERT_EQ(3, soc_describe(&core, &path, steps));
	EXPECT_FALSE(steps[2].passed);
	EXPECT_STREQ("the fence denies a write of SBUF of TPB 5, offset 0x10", steps[2].text);
	pointer_wall(0, 0x80000, SOC_READ);
	EXPECT_EQ(2, soc_describe(&core, &path, steps));
}

TEST_HARNESS_MAIN
