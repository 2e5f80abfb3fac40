// SPDX-License-Identifier: GPL-2.0-only
/* Loading firmware and decoder tables. */

#include "images.h"

#define BOTH (NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7)

static int load_nx(struct fixture *f, struct neuron_tpb_blob iram)
{
	struct neuron_tpb_blob blobs[] = { iram, BLOB(f, 0) };

	return load_images(f, ACT, NEURON_TPB_LOAD_NX, blobs);
}

static u32 act_iram(struct fixture *f)
{
	return f->at->slot + f->gen->engine[ACT].iram;
}

/* One word of DRAM, and the two of the engine's base */
#define OTHER_BYTES 12

/* Leaves only the writes to ACT's IRAM, and those others behind them. */
static void reload_nx(struct fixture *f, struct neuron_tpb_blob iram)
{
	forget_writes();
	EXPECT_DONE(f, load_nx(f, iram));
	if (!f->gen->sunda)
		EXPECT_WRITES(regs_of(f, ACT), { 0x1260, 8192 });
}

static void the_nx_is_loaded_before_the_q7s(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual(f, POOL, BOTH));
	expect_nx_load(f, POOL, 8192);
	expect_q7_load(f);
	EXPECT_NO_WRITES();
}

static void without_flags_the_pairs_that_are_given_are_loaded(struct kunit *test)
{
	struct neuron_tpb_load load = { .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = POOL };
	struct neuron_tpb_blob blobs[PARTS];
	struct fixture *f = test->priv;

	usual_images(f, blobs);
	EXPECT_REFUSED(f, CALL(f, LOAD, &load), ENOEXEC, BLOB_EMPTY);
	load.blobs[Q7_IRAM] = blobs[Q7_IRAM];
	EXPECT_REFUSED(f, CALL(f, LOAD, &load), ENOEXEC, BLOB_EMPTY);
	KUNIT_EXPECT_EQ(test, f->why.part, Q7_DRAM);

	load.blobs[Q7_DRAM] = blobs[Q7_DRAM];
	EXPECT_DONE(f, CALL(f, LOAD, &load));
	KUNIT_EXPECT_EQ(test, load.loaded, BIT(Q7_IRAM) | BIT(Q7_DRAM));
	expect_engine_base(f, POOL);
	expect_q7_load(f);
	EXPECT_NO_WRITES();
}

static void nothing_is_written_behind_an_image_in_a_clean_memory(struct kunit *test)
{
	struct fixture *f = test->priv;

	reload_nx(f, BLOB(f, 0, 0x11, 0, 0, 0x22, 0, 0));
	EXPECT_WRITES(act_iram(f), { 0, 0 }, { 0x04, 0x11 }, { 0x08, .bytes = 8 }, { 0x10, 0x22 },
		      { 0x14, .bytes = 8 });
	KUNIT_EXPECT_EQ(test, bytes_written(0, U32_MAX), OTHER_BYTES);
}

static void a_reload_over_a_longer_image_is_padded_with_zeros(struct kunit *test)
{
	struct fixture *f = test->priv;

	reload_nx(f, BLOB(f, 1, 2, 3, 4, 5, 6));
	reload_nx(f, BLOB(f, 7, 0, 8));
	EXPECT_WRITES(act_iram(f), { 0x0, 7 }, { 0x4, 0 }, { 0x8, 8 }, { 0xc, .bytes = 12 });
	KUNIT_EXPECT_EQ(test, bytes_written(0, U32_MAX), OTHER_BYTES);
}

static void a_load_covers_what_was_written_to_dram(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 dram = f->at->slot + f->gen->engine[ACT].dram;

	EXPECT_DONE(f, CALL(f, MEM_WRITE,
			    ARG(mem, .engine = ACT, .offset = 0x100, .length = 4,
				.data = BLOB(f, 0x55).data)));
	KUNIT_EXPECT_EQ(test, reg_get(dram + 0x100), 0x55);
	EXPECT_DONE(f, load_usual(f, ACT, NEURON_TPB_LOAD_NX));
	KUNIT_EXPECT_EQ(test, reg_get(dram + 0x100), 0);
}

static void any_series_of_loads_leaves_the_last_image_and_zeros(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int round = 0; round < 100; round++) {
		u32 words = 1 + random_below(f, 32), image[32] = {};

		for (u32 i = 0; i < words; i++)
			image[i] = random_below(f, 3);
		reload_nx(f, make_blob(f, image, words * 4));
		for (u32 i = 0; i < ARRAY_SIZE(image); i++)
			KUNIT_ASSERT_EQ(test, reg_get(act_iram(f) + i * 4), image[i]);
	}
}

static void an_image_may_fill_its_memory_and_be_unaligned(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 size = f->gen->part_size[NX_IRAM];
	u8 *bytes = kunit_kzalloc(test, 1 + size, GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, bytes);
	memcpy(bytes + 1 + size - 4, "\x01\x02\x03\x04", 4);
	reload_nx(f, (struct neuron_tpb_blob){ to_user(f, bytes, 1 + size) + 1, size });
	EXPECT_WRITES(act_iram(f), { 0, .bytes = size - 4 }, { size - 4, 0x04030201 });
}

static void an_image_that_ends_inside_a_word_is_padded_with_zeros(struct kunit *test)
{
	struct neuron_tpb_blob blob;
	struct fixture *f = test->priv;

	for (u32 extra = 1; extra < 4; extra++) {
		blob = BLOB(f, 0x11, 0xffffffff);
		blob.size = 4 + extra;
		reload_nx(f, blob);
		EXPECT_WRITES(act_iram(f), { 0, 0x11 }, { 4, GENMASK(8 * extra - 1, 0) });
	}
}

/* Returns whether a load has removed what firmware put into the Q7s' DRAM or into ACT's. */
static bool load_overwrites_a_stray_word(struct fixture *f, u32 engine)
{
	u32 dram = f->at->slot + (engine == POOL ? f->gen->q7_dram : f->gen->engine[engine].dram);

	reg_set(dram + 0x100, 0x55);
	EXPECT_DONE(f, load_usual(f, engine,
				  engine == POOL ? NEURON_TPB_LOAD_Q7 : NEURON_TPB_LOAD_NX));
	return !reg_get(dram + 0x100);
}

static void zeros_are_written_wherever_firmware_may_have_been(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_nx(f, POOL);
	KUNIT_EXPECT_EQ(test, load_overwrites_a_stray_word(f, ACT), f->gen->sunda);
	if (f->gen->sunda)
		return;
	KUNIT_EXPECT_TRUE(test, load_overwrites_a_stray_word(f, POOL));
	EXPECT_DONE(f, CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_OFF)));
	EXPECT_DONE(f, CALL(f, FENCE_SET, ARG(fence_set, .state = NEURON_TPB_FENCE_ON)));
	KUNIT_EXPECT_TRUE(test, load_overwrites_a_stray_word(f, ACT));
}

static void the_cache_block_size_can_be_chosen(struct kunit *test)
{
	struct neuron_tpb_load load = { .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = SP };
	static const u32 wrong[] = { 512, 3072, 32768 };
	struct neuron_tpb_blob blobs[PARTS];
	struct fixture *f = test->priv;

	usual_images(f, blobs);
	memcpy(load.blobs, blobs, 2 * sizeof(*blobs));
	for (unsigned int i = 0; i < ARRAY_SIZE(wrong); i++) {
		load.cache_block_size = wrong[i];
		EXPECT_REFUSED(f, CALL(f, LOAD, &load), EINVAL, VALUE);
	}

	load.cache_block_size = 1024;
	if (f->gen->sunda) {
		EXPECT_REFUSED(f, CALL(f, LOAD, &load), EOPNOTSUPP, GENERATION);
		return;
	}
	EXPECT_DONE(f, CALL(f, LOAD, &load));
	expect_nx_load(f, SP, 1024);
}

static void the_cam_and_the_table_come_before_disable_hw_decode(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int id = PE; id <= DVE; id++) {
		EXPECT_DONE(f, load_usual_cam(f, id, 0));
		expect_cam_load(f, id, 0x7ffd);
		EXPECT_NO_WRITES();
	}
	EXPECT_REFUSED(f, load_usual_cam(f, SP, 0), EOPNOTSUPP, NOT_ON_ENGINE);
}

static void hardware_decode_changes_only_its_own_bit(struct kunit *test)
{
	struct fixture *f = test->priv;

	reg_set(regs_of(f, PE) + 0x4000, 0x80307ffd);
	EXPECT_DONE(f, load_usual_cam(f, PE, NEURON_TPB_CAM_HW_DECODE));
	expect_cam_load(f, PE, 0x80307ffc);
}

static int load_with(struct fixture *f, unsigned int part, u64 data, u64 size)
{
	struct neuron_tpb_blob blobs[PARTS];

	usual_images(f, blobs);
	blobs[part] = (struct neuron_tpb_blob){ data, size };
	if (part < CAM)
		return load_images(f, POOL, BOTH, blobs);
	return CALL(f, CAM_LOAD,
		    ARG(cam_load, .hdr.flags = NEURON_TPB_FROM_MEMORY, .engine = POOL,
			.cam = blobs[CAM], .table = blobs[TABLE]));
}

static void one_bad_blob_stops_the_whole_load(struct kunit *test)
{
	static const u32 ragged[PARTS] = { [CAM] = 24, [TABLE] = 192 };
	struct fixture *f = test->priv;

	for (unsigned int part = 0; part < PARTS && f->gen->part_size[part]; part++) {
		EXPECT_REFUSED(f, load_with(f, part, f->user, 0), ENOEXEC, BLOB_EMPTY);
		if (ragged[part])
			EXPECT_REFUSED(f, load_with(f, part, f->user, ragged[part]), ENOEXEC,
				       BLOB_RAGGED);
		EXPECT_REFUSED(f, load_with(f, part, BLOB(f, 0x464c457f, [31] = 0).data, 128),
			       ENOEXEC, BLOB_ELF);
		EXPECT_REFUSED(f, load_with(f, part, f->user, f->gen->part_size[part] + 4), EFBIG,
			       BLOB_OVERSIZE);
		EXPECT_REFUSED(f, load_with(f, part, f->user, BIT_ULL(32) + 128), EFBIG,
			       BLOB_OVERSIZE);
		EXPECT_REFUSED(f, load_with(f, part, 0, 128), EFAULT, NONE);
		KUNIT_EXPECT_EQ(test, f->why.engine, POOL);
		KUNIT_EXPECT_EQ(test, f->why.part, part);
	}
}

static void a_set_name_cannot_leave_its_directory(struct kunit *test)
{
	static const char *const names[] = { "..", "../x", "a/b", ".hidden", "a..b", "a b" };
	struct neuron_tpb_load load = { .engine = SP };
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < ARRAY_SIZE(names); i++) {
		strscpy(load.set, names[i]);
		EXPECT_REFUSED(f, CALL(f, LOAD, &load), EINVAL, SET_NAME);
	}
	memset(load.set, 'a', sizeof(load.set));
	EXPECT_REFUSED(f, CALL(f, LOAD, &load), EINVAL, SET_NAME);

	strscpy(load.set, "Absent-1.0_b+");
	EXPECT_REFUSED(f, CALL(f, LOAD, &load), ENOENT, BLOB_MISSING);
}

static void only_pool_takes_q7_firmware(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, load_usual(f, DVE, BOTH), EOPNOTSUPP, NOT_ON_ENGINE);
}

static void nothing_is_loaded_after_the_release(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual(f, POOL, BOTH));
	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));
	EXPECT_REFUSED(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX), EBUSY, RELEASED);
	EXPECT_REFUSED(f, load_usual(f, POOL, NEURON_TPB_LOAD_Q7), EBUSY, RELEASED);
	if (!f->gen->sunda)
		EXPECT_REFUSED(f, load_usual_cam(f, POOL, 0), EBUSY, RELEASED);
	EXPECT_DONE(f, load_usual(f, ACT, NEURON_TPB_LOAD_NX));
}

static struct kunit_case load_cases[] = {
	ON_ALL(the_nx_is_loaded_before_the_q7s),
	ON_ALL(without_flags_the_pairs_that_are_given_are_loaded),
	ON_ALL(nothing_is_written_behind_an_image_in_a_clean_memory),
	ON_ALL(a_reload_over_a_longer_image_is_padded_with_zeros),
	ON_ALL(a_load_covers_what_was_written_to_dram),
	ON_ALL(any_series_of_loads_leaves_the_last_image_and_zeros),
	ON_ALL(an_image_may_fill_its_memory_and_be_unaligned),
	ON_ALL(an_image_that_ends_inside_a_word_is_padded_with_zeros),
	ON_ALL(zeros_are_written_wherever_firmware_may_have_been),
	ON_ALL(the_cache_block_size_can_be_chosen),
	AFTER_SUNDA(the_cam_and_the_table_come_before_disable_hw_decode),
	AFTER_SUNDA(hardware_decode_changes_only_its_own_bit),
	ON_ALL(one_bad_blob_stops_the_whole_load),
	ON_ALL(a_set_name_cannot_leave_its_directory),
	ON_ALL(only_pool_takes_q7_firmware),
	ON_ALL(nothing_is_loaded_after_the_release),
	{},
};

FIXTURE_SUITE(load, load_cases);
