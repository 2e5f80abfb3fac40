// SPDX-License-Identifier: GPL-2.0-only
/* Loading the hardware decoder's CAM and profile table */
#include "lib/fixture.h"

#define CONTROL_RESET	  0x7ffc
#define DISABLE_HW_DECODE 1

CORE_FIXTURE(cam, claim_quietly);
SINCE_CAYMAN(cam);

static bool holds_stock_blobs(const struct core *core, int engine)
{
	return part_holds(core, engine, CAM, stock_blob(engine, CAM)) &&
	       part_holds(core, engine, TABLE, stock_blob(engine, TABLE));
}

static bool is_blank(const struct core *core, int engine)
{
	return part_holds(core, engine, CAM, (struct blob){}) &&
	       part_holds(core, engine, TABLE, (struct blob){});
}

/* One public description swaps these two. */
TEST_F(cam, of_pool_is_at_0x3070000_and_of_dve_at_0x2b88000)
{
	u32 *pool = core_backdoor(self->core, 0x3070000, 0x1000);
	u32 *dve = core_backdoor(self->core, 0x2b88000, 0x1000);

	ASSERT_EQ(0, load_cam_set(self->core, POOL, stock_set(self->chip), 0));
	EXPECT_EQ(stock_blob(POOL, CAM).words[0], load32(pool));
	EXPECT_EQ(0, load32(dve));
	ASSERT_EQ(0, load_cam_set(self->core, DVE, stock_set(self->chip), 0));
	EXPECT_EQ(stock_blob(POOL, CAM).words[0], load32(pool));
	EXPECT_EQ(stock_blob(DVE, CAM).words[0], load32(dve));
}

TEST_F(cam, takes_its_own_engines_blobs_padded_with_zeros)
{
	for (int engine = PE; engine <= DVE; engine++) {
		EXPECT_TRUE(is_blank(self->core, engine));
		ASSERT_EQ(0, load_cam_set(self->core, engine, stock_set(self->chip), 0));
		EXPECT_EQ(BIT(CAM) | BIT(TABLE), get_status(self->core, engine).loaded);
	}
	for (int engine = PE; engine <= DVE; engine++)
		EXPECT_TRUE(holds_stock_blobs(self->core, engine));
	EXPECT_TRUE(strstr(core_attr(self->core, "dve/firmware/cam"), "set=selftest size=1024 "));
}

TEST_F(cam, keeps_nothing_of_a_longer_one)
{
	struct blob cam = patterned_blob(0x1000, 1), table = patterned_blob(0x2000, 2);

	for (size_t slot = 0; slot < cam.size / NEURON_TPB_CAM_SLOT_SIZE; slot++) {
		cam.words[slot * 4 + 2] = 1;
		cam.words[slot * 4 + 3] = 0;
	}
	ASSERT_EQ(0, load_cam(self->core, ACT, cam, table));
	EXPECT_TRUE(part_holds(self->core, ACT, CAM, cam));
	EXPECT_TRUE(part_holds(self->core, ACT, TABLE, table));

	ASSERT_EQ(0, load_cam_set(self->core, ACT, stock_set(self->chip), 0));
	EXPECT_TRUE(holds_stock_blobs(self->core, ACT));

	cam.size = NEURON_TPB_CAM_SLOT_SIZE;
	table.size = NEURON_TPB_TABLE_RECORD_SIZE;
	ASSERT_EQ(0, load_cam(self->core, ACT, cam, table));
	EXPECT_TRUE(part_holds(self->core, ACT, CAM, cam));
	EXPECT_TRUE(part_holds(self->core, ACT, TABLE, table));
}

TEST_F(cam, disables_hardware_decode_unless_asked_and_keeps_the_other_bits)
{
	const char *set = stock_set(self->chip);

	ASSERT_EQ(0, load_cam_set(self->core, PE, set, 0));
	EXPECT_EQ(CONTROL_RESET | DISABLE_HW_DECODE,
		  core_csr(self->core, PE, "hw_decode/control", 0));
	EXPECT_EQ(CONTROL_RESET | DISABLE_HW_DECODE, get_status(self->core, PE).decode_control);
	ASSERT_EQ(0, load_cam_set(self->core, PE, set, NEURON_TPB_CAM_HW_DECODE));
	EXPECT_EQ(CONTROL_RESET, core_csr(self->core, PE, "hw_decode/control", 0));
}

TEST_F(cam, refuses_a_bad_file_and_names_it)
{
	const struct {
		int part;
		size_t size;
		int outcome;
	} cases[] = {
		{ CAM, 0, REFUSAL(ENOEXEC, BLOB_EMPTY) },
		{ CAM, 24, REFUSAL(ENOEXEC, BLOB_RAGGED) },
		{ CAM, 0x1010, REFUSAL(EFBIG, BLOB_OVERSIZE) },
		{ TABLE, 0, REFUSAL(ENOEXEC, BLOB_EMPTY) },
		{ TABLE, 0x1fc0, REFUSAL(ENOEXEC, BLOB_RAGGED) },
		{ TABLE, 0x2080, REFUSAL(EFBIG, BLOB_OVERSIZE) },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *path = firmware_path(self->chip, "bad-cam", DVE, cases[i].part);

		firmware_put(self->chip, "bad-cam", DVE, CAM, stock_blob(DVE, CAM));
		firmware_put(self->chip, "bad-cam", DVE, TABLE, stock_blob(DVE, TABLE));
		ASSERT_EQ(0, truncate(path, cases[i].size));
		EXPECT_UNWRITTEN(cases[i].outcome, load_cam_set(self->core, DVE, "bad-cam", 0));
		EXPECT_EQ(DVE, last_why.engine);
		EXPECT_EQ(cases[i].part, last_why.part);
	}
	ASSERT_EQ(0, unlink(firmware_path(self->chip, "bad-cam", DVE, TABLE)));
	EXPECT_REFUSED(ENOENT, BLOB_MISSING, load_cam_set(self->core, DVE, "bad-cam", 0));
	EXPECT_EQ(TABLE, last_why.part);
}

TEST_F(cam, refuses_a_malformed_request)
{
	struct blob cam = stock_blob(PE, CAM), table = stock_blob(PE, TABLE);
	const char *set = stock_set(self->chip);
	const struct core *core = self->core;

	EXPECT_REFUSED(EOPNOTSUPP, NOT_ON_ENGINE, load_cam_set(core, SP, set, 0));
	EXPECT_REFUSED(EINVAL, ENGINE, load_cam_set(core, ENGINES, set, 0));
	EXPECT_REFUSED(EINVAL, SET_NAME, load_cam_set(core, PE, "../x", 0));
	EXPECT_REFUSED(EINVAL, FLAGS, load_cam_set(core, PE, set, NEURON_TPB_LOAD_NX));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, CAM_LOAD, cam_load, .reserved = 1));
	table.size -= 4;
	EXPECT_REFUSED(ENOEXEC, BLOB_RAGGED, load_cam(core, PE, cam, table));
	table = (struct blob){ (u32 *)4096, NEURON_TPB_TABLE_RECORD_SIZE };
	EXPECT_REFUSED(EFAULT, NONE, load_cam(core, PE, cam, table));
}

CORE_FIXTURE(no_cam, claim_quietly);
ON_SUNDA(no_cam);

TEST_F(no_cam, is_refused_by_name_and_from_memory)
{
	for (int engine = PE; engine <= DVE; engine++) {
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION, load_cam_set(self->core, engine, "", 0));
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
			       load_cam(self->core, engine, stock_blob(engine, CAM),
					stock_blob(engine, TABLE)));
	}
}

TEST_HARNESS_MAIN
