// SPDX-License-Identifier: GPL-2.0-only
/* Loading NX and Q7 firmware */
#include "lib/fixture.h"

#define NX_PARTS (BIT(NX_IRAM) | BIT(NX_DRAM))
#define Q7_PARTS (BIT(Q7_IRAM) | BIT(Q7_DRAM))

CORE_FIXTURE(load, claim_quietly);
ON_EACH_GENERATION(load);

static const char *loaded_text(const struct core *core, int engine, int part)
{
	return core_attr(core, format("%s/firmware/%s", engine_names[engine], part_names[part]));
}

static u64 engine_base(const struct core *core, int engine)
{
	if (is_sunda(core->chip))
		return core_csr(core, engine, "nx/engine_base_address_lo", 0) |
		       (u64)core_csr(core, engine, "nx/engine_base_address_hi", 0) << 32;
	return core_csr(core, engine, "general/lr", 1) |
	       (u64)core_csr(core, engine, "general/lr", 2) << 32;
}

TEST_F(load, puts_named_images_in_each_engines_memories)
{
	const struct core *core = self->core;

	for (int engine = 0; engine < ENGINES; engine++) {
		struct neuron_tpb_load arg = { .engine = engine };

		snprintf(arg.set, sizeof(arg.set), "%s", stock_set(self->chip));
		ASSERT_EQ(0, CALL(core, LOAD, &arg));
		EXPECT_EQ(engine == POOL ? NX_PARTS | Q7_PARTS : NX_PARTS, arg.loaded);
		EXPECT_EQ(arg.loaded, get_status(core, engine).loaded);
	}
	for (int engine = 0; engine < ENGINES; engine++) {
		for (int part = NX_IRAM; part <= Q7_DRAM; part++)
			if (has_part(self->chip, engine, part))
				EXPECT_TRUE(part_holds(core, engine, part,
						       stock_blob(engine, part)));
		EXPECT_EQ(soc_address(self->chip, core->number, self->chip->block[engine]),
			  engine_base(core, engine));
		EXPECT_EQ(NEURON_TPB_RUN_STALLED, get_status(core, engine).run);
	}
}

TEST_F(load, pads_a_short_image_that_replaces_a_full_one)
{
	struct blob iram = patterned_blob(self->chip->part_size[NX_IRAM], 1);
	struct blob dram = patterned_blob(self->chip->part_size[NX_DRAM], 2);

	ASSERT_EQ(0, load_nx(self->core, DVE, iram, dram));
	EXPECT_TRUE(part_holds(self->core, DVE, NX_IRAM, iram));
	EXPECT_TRUE(part_holds(self->core, DVE, NX_DRAM, dram));
	EXPECT_STREQ(format("memory size=%zu", iram.size), loaded_text(self->core, DVE, NX_IRAM));

	/* Zeros inside an image count as much as those after it. */
	iram = patterned_blob(4, 3);
	dram = stock_blob(DVE, NX_DRAM);
	ASSERT_EQ(0, load_nx(self->core, DVE, iram, dram));
	EXPECT_TRUE(part_holds(self->core, DVE, NX_IRAM, iram));
	EXPECT_TRUE(part_holds(self->core, DVE, NX_DRAM, dram));
}

TEST_F(load, takes_the_nx_or_the_q7s_alone)
{
	const char *set = stock_set(self->chip);

	ASSERT_EQ(0, load_q7(self->core, patterned_blob(8, 1), patterned_blob(0x2000, 2)));
	EXPECT_EQ(Q7_PARTS, get_status(self->core, POOL).loaded);
	EXPECT_EQ(0, nx_word(self->core, POOL, 0));
	EXPECT_EQ(soc_address(self->chip, self->core->number, self->chip->block[POOL]),
		  engine_base(self->core, POOL));

	ASSERT_EQ(0, load_set(self->core, POOL, set, NEURON_TPB_LOAD_NX));
	EXPECT_EQ(NEURON_TPB_SENTINEL_BOOT, nx_word(self->core, POOL, 0));
	EXPECT_EQ(0x02000800, q7_word(self->core, 7, 0x1ffc));

	ASSERT_EQ(0, load_set(self->core, POOL, set, NEURON_TPB_LOAD_Q7));
	for (int q7 = 0; q7 < Q7S; q7++) {
		EXPECT_EQ(NEURON_TPB_SENTINEL_BOOT, q7_word(self->core, q7, 0));
		EXPECT_EQ(0, q7_word(self->core, q7, 0x1ffc));
	}
}

TEST_F(load, picks_up_a_replaced_file_and_shows_its_checksum)
{
	struct blob first = { (u32 *)"abcd", 4 }, second = { (u32 *)"12345678", 8 };

	EXPECT_STREQ("none", loaded_text(self->core, ACT, NX_IRAM));
	firmware_put(self->chip, "v1.2_a+b-c", ACT, NX_DRAM, stock_blob(ACT, NX_DRAM));
	firmware_put(self->chip, "v1.2_a+b-c", ACT, NX_IRAM, first);
	ASSERT_EQ(0, load_set(self->core, ACT, "v1.2_a+b-c", 0));
	EXPECT_STREQ("set=v1.2_a+b-c size=4 crc32=0xed82cd11",
		     loaded_text(self->core, ACT, NX_IRAM));

	firmware_put(self->chip, "v1.2_a+b-c", ACT, NX_IRAM, second);
	ASSERT_EQ(0, load_set(self->core, ACT, "v1.2_a+b-c", 0));
	EXPECT_STREQ("set=v1.2_a+b-c size=8 crc32=0x9ae0daaf",
		     loaded_text(self->core, ACT, NX_IRAM));
	EXPECT_TRUE(part_holds(self->core, ACT, NX_IRAM, second));

	/* The guest comes with a set named default. */
	ASSERT_EQ(0, load_set(self->core, POOL, "", NEURON_TPB_LOAD_NX));
	EXPECT_TRUE(strstr(loaded_text(self->core, POOL, NX_IRAM), "set=default "));
}

/* The bad file is the last to be read, so the good ones before it must not have been written. */
TEST_F(load, pads_a_file_that_ends_inside_a_word)
{
	const struct blob image = { (u32[]){ ~0U, ~0U }, 5 };
	u32 words[2];

	firmware_put_set(self->chip, "odd");
	firmware_put(self->chip, "odd", PE, NX_DRAM, image);
	ASSERT_EQ(0, load_set(self->core, PE, "odd", 0));
	DO(TRY(self->core, MEM_READ, mem, .engine = PE, .length = 8, .data = address_of(words)));
	EXPECT_EQ(~0U, words[0]);
	EXPECT_EQ(0xff, words[1]);
}

TEST_F(load, refuses_a_bad_file_and_names_it)
{
	const char *last = firmware_path(self->chip, "bad", POOL, Q7_DRAM);
	const u32 both = NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7;
	const size_t room = self->chip->part_size[Q7_DRAM];
	const struct {
		size_t size;
		int outcome;
	} cases[] = {
		{ 0, REFUSAL(ENOEXEC, BLOB_EMPTY) },
		{ room + 4, REFUSAL(EFBIG, BLOB_OVERSIZE) },
		{ 4 * room, REFUSAL(EFBIG, BLOB_OVERSIZE) },
	};

	firmware_put_set(self->chip, "bad");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(0, truncate(last, cases[i].size));
		EXPECT_UNWRITTEN(cases[i].outcome, load_set(self->core, POOL, "bad", both));
		EXPECT_EQ(POOL, last_why.engine);
		EXPECT_EQ(Q7_DRAM, last_why.part);
	}
	ASSERT_EQ(0, unlink(last));
	EXPECT_REFUSED(ENOENT, BLOB_MISSING, load_set(self->core, POOL, "bad", both));
	EXPECT_EQ(Q7_DRAM, last_why.part);
	/* Half a pair is a mistake, not a choice. */
	EXPECT_REFUSED(ENOENT, BLOB_MISSING, load_set(self->core, POOL, "bad", 0));
	EXPECT_EQ(Q7_DRAM, last_why.part);
	EXPECT_REFUSED(ENOENT, BLOB_MISSING, load_set(self->core, POOL, "no-such-set", 0));
	EXPECT_EQ(0, get_status(self->core, POOL).loaded);

	ASSERT_EQ(0, unlink(firmware_path(self->chip, "bad", POOL, Q7_IRAM)));
	EXPECT_EQ(0, load_set(self->core, POOL, "bad", 0));
	EXPECT_EQ(NX_PARTS, get_status(self->core, POOL).loaded);
}

TEST_F(load, refuses_a_bad_image_in_memory_and_keeps_what_was_loaded)
{
	struct blob oversize = patterned_blob(self->chip->part_size[NX_DRAM] + 4, 1);
	struct blob good = patterned_blob(64, 2), other = patterned_blob(64, 3);
	struct blob unmapped = { (u32 *)4096, 64 };
	const struct core *core = self->core;

	ASSERT_EQ(0, load_nx(core, PE, good, good));
	EXPECT_REFUSED(EFBIG, BLOB_OVERSIZE, load_nx(core, PE, other, oversize));
	EXPECT_EQ(NX_DRAM, last_why.part);
	EXPECT_REFUSED(ENOEXEC, BLOB_EMPTY, load_nx(core, PE, other, patterned_blob(0, 4)));
	EXPECT_REFUSED(EFAULT, NONE, load_nx(core, PE, other, unmapped));
	EXPECT_EQ(NX_PARTS, get_status(core, PE).loaded);
}

TEST_F(load, refuses_a_malformed_request)
{
	static const char *const names[] = { "..", "../selftest", "a/b", ".a", "a..b", "a b" };
	struct neuron_tpb_load unterminated = { .engine = PE };
	const char *set = stock_set(self->chip);
	const struct core *core = self->core;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		EXPECT_REFUSED(EINVAL, SET_NAME, load_set(core, PE, names[i], 0));
	memset(unterminated.set, 'a', sizeof(unterminated.set));
	EXPECT_REFUSED(EINVAL, SET_NAME, CALL(core, LOAD, &unterminated));
	EXPECT_REFUSED(EINVAL, ENGINE, load_set(core, ENGINES, set, 0));
	EXPECT_REFUSED(EINVAL, FLAGS, load_set(core, PE, set, NEURON_TPB_CAM_HW_DECODE));
	EXPECT_REFUSED(EINVAL, RESERVED, load_set(core, PE, set, NEURON_TPB_FROM_MEMORY));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, LOAD, load, .reserved = 1));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, LOAD, load, .blobs[0].size = 4));
	EXPECT_REFUSED(EOPNOTSUPP, NOT_ON_ENGINE, load_set(core, PE, set, NEURON_TPB_LOAD_Q7));
}

static int load_with_block_size(const struct core *core, u32 size)
{
	struct neuron_tpb_load arg = { .engine = PE, .cache_block_size = size };

	snprintf(arg.set, sizeof(arg.set), "%s", stock_set(core->chip));
	return CALL(core, LOAD, &arg);
}

TEST_F(load, sets_the_cache_block_size_where_there_is_one)
{
	const struct core *core = self->core;

	if (is_sunda(self->chip)) {
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION, load_with_block_size(core, 1024));
		return;
	}
	EXPECT_REFUSED(EINVAL, VALUE, load_with_block_size(core, 512));
	EXPECT_REFUSED(EINVAL, VALUE, load_with_block_size(core, 3072));
	EXPECT_REFUSED(EINVAL, VALUE, load_with_block_size(core, 32768));
	EXPECT_EQ(0, load_with_block_size(core, 1024));
	EXPECT_EQ(1024, core_csr(core, PE, "general/lr", 19));
	EXPECT_EQ(0, load_with_block_size(core, 0));
	EXPECT_EQ(8192, core_csr(core, PE, "general/lr", 19));
}

TEST_HARNESS_MAIN
