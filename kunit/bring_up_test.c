// SPDX-License-Identifier: GPL-2.0-only
/* The whole chain in one call. */

#include "chip.h"
#include "images.h"

/* With @part of SP, the last engine, replaced by @odd */
static int bring_up(struct fixture *f, struct neuron_tpb_bring_up *up, unsigned int part,
		    const struct neuron_tpb_blob *odd)
{
	struct neuron_tpb_blob blobs[ENGINES][PARTS];

	for (unsigned int id = 0; id < ENGINES; id++)
		usual_images(f, blobs[id]);
	if (odd)
		blobs[SP][part] = *odd;
	up->hdr.flags |= NEURON_TPB_FROM_MEMORY;
	up->blobs = to_user(f, blobs, sizeof(blobs));
	return CALL(f, BRING_UP, up);
}

/* On Sunda, running firmware can write the engine's memories, so every word is written. */
static void expect_whole_nx_load(struct fixture *f, u32 engine)
{
	const struct engine_facts *at = &f->gen->engine[engine];

	EXPECT_WRITES(f->at->slot, { at->iram, 0xa1 }, { at->iram + 4, .bytes = 0x10000 - 4 },
		      { at->dram, SENTINEL_BOOT }, { at->dram + 4, 0xa2 },
		      { at->dram + 8, .bytes = 0x4000 - 8 });
	EXPECT_WRITES(regs_of(f, engine), { 0x28, 0xc4000000 + at->block }, { 0x2c, 0xfff });
}

static void expect_bring_up(struct fixture *f, u32 engine, u32 decode_control)
{
	const struct generation *gen = f->gen;

	if (gen->sunda && engine != POOL)
		expect_whole_nx_load(f, engine);
	else
		expect_nx_load(f, engine, 8192);
	if (engine == POOL)
		expect_q7_load(f);
	if (gen->engine[engine].cam)
		expect_cam_load(f, engine, decode_control);
	else if (!gen->sunda)
		EXPECT_WRITES(regs_of(f, engine), { 0x4000, 0x7ffd });

	EXPECT_WRITES(regs_of(f, engine), { gen->stall, 0 });
	if (engine == POOL && !gen->sunda)
		EXPECT_WRITES(regs_of(f, engine), { 0x3000, 0 });
	EXPECT_WRITES(f->at->slot, { gen->engine[engine].dram, SENTINEL_CLAIMED });
	if (engine == POOL)
		expect_q7_claims(f, 0xff);
}

static void engines_come_up_in_the_order_pool_act_dve_pe_sp(struct kunit *test)
{
	static const u32 order[] = { POOL, ACT, DVE, PE, SP };
	struct fixture *f = test->priv;

	EXPECT_DONE(f, bring_up(f, ARG(bring_up), 0, NULL));
	for (unsigned int i = 0; i < ENGINES; i++)
		expect_bring_up(f, order[i], 0x7ffd);
	EXPECT_NO_WRITES();
}

static void engines_and_their_decoders_can_be_chosen(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, bring_up(f, ARG(bring_up, .hw_decode = BIT(SP)), 0, NULL), EOPNOTSUPP,
		       NOT_ON_ENGINE);
	EXPECT_REFUSED(f, bring_up(f, ARG(bring_up, .engines = BIT(ENGINES)), 0, NULL), EINVAL,
		       ENGINE);
	EXPECT_DONE(f,
		    bring_up(f, ARG(bring_up, .engines = BIT(PE) | BIT(DVE), .hw_decode = BIT(PE)),
			     0, NULL));
	expect_bring_up(f, DVE, 0x7ffd);
	expect_bring_up(f, PE, 0x7ffc);
	EXPECT_NO_WRITES();
}

static void q7s_and_tables_can_be_left_out(struct kunit *test)
{
	struct neuron_tpb_bring_up up = { .hdr.flags = NEURON_TPB_UP_NO_Q7 | NEURON_TPB_UP_NO_CAM,
					  .engines = BIT(POOL) };
	struct fixture *f = test->priv;

	EXPECT_DONE(f, bring_up(f, &up, 0, NULL));
	expect_nx_load(f, POOL, 8192);
	EXPECT_LAST_WRITES(f->at->slot, { 0x3064000, 0x7ffd }, { 0x3060000, 0 },
			   { 0x3040000, SENTINEL_CLAIMED });
}

static void the_last_engine_is_checked_before_the_first_write(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_blob plain = BLOB(f, 0x12345678);

	EXPECT_REFUSED(f, bring_up(f, ARG(bring_up), NX_IRAM, ARG(blob)), ENOEXEC, BLOB_EMPTY);
	KUNIT_EXPECT_EQ(test, f->why.engine, SP);
	KUNIT_EXPECT_EQ(test, f->why.part, NX_IRAM);
	EXPECT_REFUSED(f, bring_up(f, ARG(bring_up), NX_DRAM, &plain), ENOEXEC, NO_SENTINEL);

	EXPECT_DONE(f, bring_up(f,
				ARG(bring_up, .hdr.flags = NEURON_TPB_UP_NO_SENTINEL,
				    .engines = BIT(SP)),
				NX_DRAM, &plain));
	EXPECT_REFUSED(f, bring_up(f, ARG(bring_up), 0, NULL), EBUSY, RELEASED);
	KUNIT_EXPECT_EQ(test, f->why.engine, SP);
}

static u32 act_forgets_its_dram(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	return offset == f->at->slot + 0x2440000 ? 0 : chip_write(test, offset, value);
}

static void a_lost_sentinel_ends_the_chain(struct kunit *test)
{
	struct fixture *f = test->priv;

	f->hooks.write = act_forgets_its_dram;
	KUNIT_EXPECT_EQ(test, bring_up(f, ARG(bring_up), 0, NULL), -EIO);
	KUNIT_EXPECT_EQ(test, f->why.reason, NEURON_TPB_WHY_SENTINEL_LOST);
	KUNIT_EXPECT_EQ(test, f->why.engine, ACT);
	KUNIT_EXPECT_EQ(test, f->why.part, NX_DRAM);
	KUNIT_EXPECT_EQ(test, bytes_written(f->at->slot + f->gen->engine[DVE].block, 0x100000), 0);
}

static struct kunit_case bring_up_cases[] = {
	ON_ALL(engines_come_up_in_the_order_pool_act_dve_pe_sp),
	AFTER_SUNDA(engines_and_their_decoders_can_be_chosen),
	AFTER_SUNDA(q7s_and_tables_can_be_left_out),
	ON_ALL(the_last_engine_is_checked_before_the_first_write),
	ON_ALL(a_lost_sentinel_ends_the_chain),
	{},
};

FIXTURE_SUITE(bring_up, bring_up_cases);
