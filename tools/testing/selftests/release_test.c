// SPDX-License-Identifier: GPL-2.0-only
/* Releasing run-stall, and the whole bring-up chain */
#include "lib/fixture.h"

#define BOOT	NEURON_TPB_SENTINEL_BOOT
#define CLAIMED NEURON_TPB_SENTINEL_CLAIMED

CORE_FIXTURE(stall, claim_quietly);
ON_EACH_GENERATION(stall);

static int release_q7s(const struct core *core, u32 mask, u32 flags)
{
	return TRY(core, RELEASE, release, .hdr.flags = flags, .engine = POOL, .q7_mask = mask);
}

static u32 parts_of(const struct chip *chip, int engine)
{
	u32 parts = 0;

	for (int part = 0; part < PARTS; part++)
		parts |= has_part(chip, engine, part) << part;
	return parts;
}

TEST_F(stall, stays_without_firmware_or_on_a_malformed_request)
{
	const char *set = stock_set(self->chip);
	const struct core *core = self->core;

	for (int engine = 0; engine < ENGINES; engine++)
		EXPECT_REFUSED(ENODATA, NO_FIRMWARE, release(core, engine));
	DO(load_set(core, PE, set, 0));
	DO(load_set(core, POOL, set, NEURON_TPB_LOAD_Q7));
	EXPECT_REFUSED(EINVAL, ENGINE, release(core, ENGINES));
	EXPECT_REFUSED(EINVAL, FLAGS, release_q7s(core, 0, BIT(2)));
	if (is_sunda(self->chip)) {
		EXPECT_REFUSED(ENODATA, NO_FIRMWARE, release(core, POOL));
		DO(load_set(core, POOL, set, NEURON_TPB_LOAD_NX));
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION, release_q7s(core, 1, 0));
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
			       release_q7s(core, 0, NEURON_TPB_RELEASE_START_Q7));
		return;
	}
	EXPECT_REFUSED(EINVAL, INDEX, release_q7s(core, BIT(Q7S), 0));
	EXPECT_REFUSED(EINVAL, FLAGS,
		       release_q7s(core, 0,
				   NEURON_TPB_RELEASE_NX_ONLY | NEURON_TPB_RELEASE_START_Q7));
	EXPECT_REFUSED(EOPNOTSUPP, NOT_ON_ENGINE,
		       TRY(core, RELEASE, release, .engine = PE, .q7_mask = 1));
}

TEST_F(stall, ends_for_good_and_the_sentinel_is_claimed_where_there_is_one)
{
	const char *set = stock_set(self->chip);
	struct blob plain = patterned_blob(64, 7);
	const struct core *core = self->core;

	start_posting(core, 1);
	await_q7s(core);
	EXPECT_EQ(CLAIMED, nx_word(core, POOL, 0));
	for (int q7 = 0; q7 < Q7S; q7++) {
		EXPECT_EQ(CLAIMED, q7_word(core, q7, 0));
		EXPECT_EQ(1, get_sem(core, q7));
	}
	EXPECT_EQ(0, get_status(core, POOL).stall);
	EXPECT_EQ(0, get_status(core, POOL).q7_stall);
	EXPECT_EQ(0, get_status(core, POOL).q7_start_ctrl);
	EXPECT_EQ(NEURON_TPB_RUN_IDLE, get_status(core, POOL).run);
	EXPECT_STREQ("idle", core_attr(core, "pool/state"));
	EXPECT_STREQ("stalled", core_attr(core, "act/state"));
	EXPECT_EQ(1, get_status(core, ACT).stall);

	DO(load_nx(core, ACT, spinning_iram(), plain));
	ASSERT_EQ(0, release(core, ACT));
	EXPECT_EQ(0, get_status(core, ACT).stall);
	EXPECT_EQ(plain.words[0], nx_word(core, ACT, 0));

	EXPECT_REFUSED(EBUSY, RELEASED, load_set(core, POOL, set, NEURON_TPB_LOAD_NX));
	EXPECT_REFUSED(EBUSY, RELEASED, load_set(core, POOL, set, NEURON_TPB_LOAD_Q7));
	EXPECT_REFUSED(EBUSY, RELEASED, load_nx(core, ACT, plain, plain));
	EXPECT_REFUSED(EBUSY, RELEASED, bring_up_set(core, BIT(PE) | BIT(ACT), set, 0));
	EXPECT_EQ(ACT, last_why.engine);
	if (!is_sunda(self->chip))
		EXPECT_REFUSED(EBUSY, RELEASED, load_cam_set(core, POOL, set, 0));
	EXPECT_EQ(0, load_set(core, DVE, set, 0));
}

CORE_FIXTURE(q7_stall, claim_quietly);
SINCE_CAYMAN(q7_stall);

TEST_F(q7_stall, ends_mask_by_mask_after_the_nx_and_start_is_rung_on_request)
{
	const struct core *core = self->core;
	struct kernel kernel = KERNEL(core, "started");

	DO(load_set(core, POOL, stock_set(self->chip), NEURON_TPB_LOAD_NX));
	EXPECT_REFUSED(ENODATA, NO_FIRMWARE, release_q7s(core, 1, 0));
	DO(load_set(core, POOL, stock_set(self->chip), NEURON_TPB_LOAD_Q7));
	ASSERT_EQ(0, release_q7s(core, 0, NEURON_TPB_RELEASE_NX_ONLY));
	EXPECT_EQ(0, get_status(core, POOL).stall);
	EXPECT_EQ(0xff, get_status(core, POOL).q7_stall);
	ASSERT_EQ(0, load_q7(core, kernel.iram, kernel.dram));

	ASSERT_EQ(0, release_q7s(core, 0x85, 0));
	EXPECT_EQ(0, await_sem(core, 0, 3));
	EXPECT_EQ(0x7a, get_status(core, POOL).q7_stall);
	for (int q7 = 0; q7 < Q7S; q7++)
		EXPECT_EQ(0x85 & BIT(q7) ? CLAIMED : BOOT, q7_word(core, q7, 0));
	EXPECT_REFUSED(EBUSY, RELEASED, load_q7(core, kernel.iram, kernel.dram));

	ASSERT_EQ(0, release_q7s(core, 0x7a, 0));
	EXPECT_EQ(0, await_sem(core, 0, Q7S));
	EXPECT_EQ(0, get_sem(core, 1));
	ASSERT_EQ(0, release_q7s(core, 0, NEURON_TPB_RELEASE_START_Q7));
	await_q7s(core);
	EXPECT_EQ(Q7S, get_sem(core, 1));
	for (int q7 = 0; q7 < Q7S; q7++) {
		EXPECT_EQ(q7 + 1, core_csr(core, POOL, format("q7/run_state_%d", q7), 0));
		EXPECT_EQ(q7 + 1, get_status(core, POOL).q7_run_state[q7]);
	}
}

TEST_F(q7_stall, ends_while_an_nx_without_firmware_stays_stalled)
{
	struct kernel kernel = KERNEL(self->core, "post", 0, 1);

	DO(load_q7(self->core, kernel.iram, kernel.dram));
	ASSERT_EQ(0, release(self->core, POOL));
	EXPECT_EQ(0, await_sem(self->core, 0, Q7S));
	EXPECT_EQ(1, get_status(self->core, POOL).stall);
}

CORE_FIXTURE(bring_up, claim_quietly);
ON_EACH_GENERATION(bring_up);

TEST_F(bring_up, loads_and_releases_all_five_engines)
{
	struct neuron_tpb_bring_up arg = { .hw_decode = is_sunda(self->chip) ? 0 : BIT(ACT) };
	const struct core *core = self->core;

	snprintf(arg.set, sizeof(arg.set), "%s", stock_set(self->chip));
	ASSERT_EQ(0, CALL(core, BRING_UP, &arg));
	for (int engine = 0; engine < ENGINES; engine++) {
		struct neuron_tpb_status status = get_status(core, engine);
		struct blob dram = stock_blob(engine, NX_DRAM);

		EXPECT_EQ(NEURON_TPB_RUN_IDLE, status.run);
		EXPECT_EQ(0, status.stall);
		EXPECT_EQ(parts_of(self->chip, engine), status.loaded);
		EXPECT_EQ(CLAIMED, nx_word(core, engine, 0));
		EXPECT_EQ(dram.words[dram.size / 4 - 1], nx_word(core, engine, dram.size - 4));
		if (is_sunda(self->chip))
			continue;
		EXPECT_EQ(engine != ACT, status.decode_control & 1);
		EXPECT_TRUE(EVENTUALLY(get_status(core, engine).identity));
		EXPECT_EQ(engine, get_status(core, engine).identity & 0xff);
		if (engine != SP)
			EXPECT_TRUE(part_holds(core, engine, CAM, stock_blob(engine, CAM)));
	}
	for (int q7 = 0; q7 < Q7S; q7++)
		EXPECT_EQ(CLAIMED, q7_word(core, q7, 0));
}

TEST_F(bring_up, takes_chosen_engines_and_parts_from_memory)
{
	struct neuron_tpb_blob blobs[ENGINES][PARTS] = {};
	struct neuron_tpb_bring_up arg = {
		.hdr.flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_UP_NO_Q7 | NEURON_TPB_UP_NO_CAM,
		.engines = BIT(POOL) | BIT(PE),
		.cache_block_size = is_sunda(self->chip) ? 0 : 2048,
		.blobs = address_of(blobs),
	};
	const struct core *core = self->core;

	for (int part = NX_IRAM; part <= NX_DRAM; part++)
		blobs[POOL][part] = user_blob(stock_blob(POOL, part));
	blobs[PE][NX_IRAM] = user_blob(spinning_iram());
	blobs[PE][NX_DRAM] = user_blob(patterned_blob(64, NX_DRAM));
	EXPECT_REFUSED(ENOEXEC, NO_SENTINEL, CALL(core, BRING_UP, &arg));
	EXPECT_EQ(PE, last_why.engine);
	EXPECT_EQ(NX_DRAM, last_why.part);

	arg.hdr.flags |= NEURON_TPB_UP_NO_SENTINEL;
	ASSERT_EQ(0, CALL(core, BRING_UP, &arg));
	for (int engine = 0; engine < ENGINES; engine++) {
		bool chosen = arg.engines & BIT(engine);

		EXPECT_EQ(!chosen, get_status(core, engine).stall);
		EXPECT_EQ(chosen ? BIT(NX_IRAM) | BIT(NX_DRAM) : 0,
			  get_status(core, engine).loaded);
	}
	EXPECT_EQ(CLAIMED, nx_word(core, POOL, 0));
	if (!is_sunda(self->chip)) {
		EXPECT_EQ(0xff, get_status(core, POOL).q7_stall);
		EXPECT_EQ(2048, core_csr(core, PE, "general/lr", 19));
	}
}

/* SP comes last in the chain. */
TEST_F(bring_up, checks_every_blob_before_the_first_write)
{
	const struct core *core = self->core;

	firmware_put_set(self->chip, "broken");
	firmware_put(self->chip, "broken", SP, NX_DRAM, patterned_blob(0, 1));
	EXPECT_REFUSED(ENOEXEC, BLOB_EMPTY, bring_up_set(core, 0, "broken", 0));
	EXPECT_EQ(SP, last_why.engine);
	EXPECT_EQ(NX_DRAM, last_why.part);

	ASSERT_EQ(0, unlink(firmware_path(self->chip, "broken", SP, NX_IRAM)));
	EXPECT_REFUSED(ENOENT, BLOB_MISSING, bring_up_set(core, 0, "broken", 0));
	EXPECT_EQ(SP, last_why.engine);
	EXPECT_EQ(NX_IRAM, last_why.part);

	firmware_put(self->chip, "broken", POOL, Q7_DRAM, patterned_blob(8, 1));
	EXPECT_REFUSED(ENOEXEC, NO_SENTINEL, bring_up_set(core, BIT(POOL), "broken", 0));
	EXPECT_EQ(POOL, last_why.engine);
	EXPECT_EQ(Q7_DRAM, last_why.part);
}

TEST_F(bring_up, refuses_a_malformed_request)
{
	const struct core *core = self->core;

	EXPECT_REFUSED(EINVAL, ENGINE, bring_up_set(core, BIT(ENGINES), "", 0));
	EXPECT_REFUSED(EINVAL, SET_NAME, bring_up_set(core, 0, "/etc", 0));
	EXPECT_REFUSED(EINVAL, FLAGS, bring_up_set(core, 0, "", NEURON_TPB_LOAD_NX));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, BRING_UP, bring_up, .reserved = 1));
	EXPECT_REFUSED(EINVAL, RESERVED, TRY(core, BRING_UP, bring_up, .blobs = 4096));
	EXPECT_REFUSED(EFAULT, NONE, bring_up_set(core, 0, "", NEURON_TPB_FROM_MEMORY));
	if (is_sunda(self->chip)) {
		EXPECT_REFUSED(EOPNOTSUPP, GENERATION,
			       TRY(core, BRING_UP, bring_up, .hw_decode = BIT(PE)));
		return;
	}
	EXPECT_REFUSED(EOPNOTSUPP, NOT_ON_ENGINE,
		       TRY(core, BRING_UP, bring_up, .hw_decode = BIT(SP)));
	/* The decoder would run on an empty CAM. */
	EXPECT_REFUSED(EINVAL, FLAGS,
		       TRY(core, BRING_UP, bring_up, .hdr.flags = NEURON_TPB_UP_NO_CAM,
			   .hw_decode = BIT(PE)));
}

TEST_HARNESS_MAIN
