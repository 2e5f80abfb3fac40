// SPDX-License-Identifier: GPL-2.0-only
/* Releasing run-stall, and the boot sentinel. */

#include "images.h"

static void load_pool(struct fixture *f)
{
	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7));
	if (!f->gen->sunda)
		EXPECT_DONE(f, load_usual_cam(f, POOL, NEURON_TPB_CAM_HW_DECODE));
	forget_writes();
}

static void the_nx_leaves_its_stall_before_the_q7s(struct kunit *test)
{
	struct fixture *f = test->priv;

	load_pool(f);
	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));
	EXPECT_WRITES(0, { 0xe7060000, 0 }, { 0xe7063000, 0 }, { 0xe7040000, SENTINEL_CLAIMED });
	expect_q7_claims(f, 0xff);
	EXPECT_NO_WRITES();
	EXPECT_REFUSED(f, release_engine(f, POOL, 0, 0), EBUSY, RELEASED);
}

static void q7s_leave_mask_by_mask_and_never_go_back(struct kunit *test)
{
	struct fixture *f = test->priv;

	load_pool(f);
	EXPECT_DONE(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_NX_ONLY));
	EXPECT_LAST_WRITES(0, { 0xe7060000, 0 }, { 0xe7040000, SENTINEL_CLAIMED });

	EXPECT_DONE(f, release_engine(f, POOL, 0x05, 0));
	EXPECT_WRITES(regs_of(f, POOL), { 0x3000, 0xfa });
	expect_q7_claims(f, 0x05);
	EXPECT_DONE(f, release_engine(f, POOL, 0x84, 0));
	EXPECT_WRITES(regs_of(f, POOL), { 0x3000, 0x7a });
	expect_q7_claims(f, 0x80);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0x81, 0), EBUSY, RELEASED);

	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));
	EXPECT_WRITES(regs_of(f, POOL), { 0x3000, 0 });
	expect_q7_claims(f, 0x7a);
	EXPECT_NO_WRITES();
}

static void q7s_can_be_loaded_behind_a_released_nx(struct kunit *test)
{
	struct fixture *f = test->priv;

	boot_nx(f, POOL);
	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_Q7));
	KUNIT_EXPECT_EQ(test, reg_get(f->at->slot + f->gen->q7_iram), 0xb1);
	forget_writes();
	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));
	EXPECT_WRITES(regs_of(f, POOL), { 0x3000, 0 });
}

static void q7s_without_an_nx_leave_it_stalled_and_start_last(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_Q7));
	forget_writes();
	EXPECT_DONE(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_START_Q7));
	EXPECT_WRITES(regs_of(f, POOL), { 0x3000, 0 });
	expect_q7_claims(f, 0xff);
	EXPECT_LAST_WRITES(regs_of(f, POOL), { 0x3004, 1 });

	EXPECT_DONE(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_START_Q7));
	EXPECT_LAST_WRITES(regs_of(f, POOL), { 0x3004, 1 });
}

static void an_engine_without_tables_decodes_in_firmware(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int id = 0; id < ENGINES; id++) {
		EXPECT_DONE(f, load_usual(f, id, NEURON_TPB_LOAD_NX));
		forget_writes();
		EXPECT_DONE(f, release_engine(f, id, 0, 0));
		EXPECT_WRITES(regs_of(f, id), { 0x4000, 0x7ffd }, { 0x0000, 0 });
		EXPECT_LAST_WRITES(f->at->slot, { f->gen->engine[id].dram, SENTINEL_CLAIMED });
	}
}

static void sunda_has_its_own_register_and_none_for_the_q7s(struct kunit *test)
{
	struct fixture *f = test->priv;

	load_pool(f);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0x01, 0), EOPNOTSUPP, GENERATION);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_NX_ONLY), EOPNOTSUPP,
		       GENERATION);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0, NEURON_TPB_RELEASE_START_Q7), EOPNOTSUPP,
		       GENERATION);

	EXPECT_DONE(f, release_engine(f, POOL, 0, 0));
	EXPECT_WRITES(0, { 0x06960004, 0 }, { 0x06940000, SENTINEL_CLAIMED });
	expect_q7_claims(f, 0xff);
	EXPECT_NO_WRITES();
}

static void sundas_q7s_cannot_leave_without_the_nx(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_Q7));
	EXPECT_REFUSED(f, release_engine(f, POOL, 0, 0), ENODATA, NO_FIRMWARE);
	KUNIT_EXPECT_EQ(test, f->why.part, NX_IRAM);
}

static void an_image_without_the_sentinel_keeps_its_first_word(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct neuron_tpb_blob blobs[] = { BLOB(f, 1), BLOB(f, 0x12345678) };

	EXPECT_DONE(f, load_images(f, SP, NEURON_TPB_LOAD_NX, blobs));
	EXPECT_DONE(f, release_engine(f, SP, 0, 0));
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, SP) + f->gen->stall), 0);
	KUNIT_EXPECT_EQ(test, reg_get(f->at->slot + 0x2840000), 0x12345678);
}

static void a_release_needs_firmware_and_a_sound_mask(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int id = 0; id < ENGINES; id++)
		EXPECT_REFUSED(f, release_engine(f, id, 0, 0), ENODATA, NO_FIRMWARE);

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX));
	EXPECT_REFUSED(f, release_engine(f, POOL, 0xff, 0), ENODATA, NO_FIRMWARE);
	KUNIT_EXPECT_EQ(test, f->why.part, Q7_IRAM);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0x100, 0), EINVAL, INDEX);
	EXPECT_REFUSED(f, release_engine(f, POOL, 1, NEURON_TPB_RELEASE_NX_ONLY), EINVAL, FLAGS);
	EXPECT_REFUSED(f, release_engine(f, PE, 1, 0), EOPNOTSUPP, NOT_ON_ENGINE);
}

static struct kunit_case release_cases[] = {
	AFTER_SUNDA(the_nx_leaves_its_stall_before_the_q7s),
	AFTER_SUNDA(q7s_leave_mask_by_mask_and_never_go_back),
	AFTER_SUNDA(q7s_can_be_loaded_behind_a_released_nx),
	AFTER_SUNDA(q7s_without_an_nx_leave_it_stalled_and_start_last),
	AFTER_SUNDA(an_engine_without_tables_decodes_in_firmware),
	ON_SUNDA(sunda_has_its_own_register_and_none_for_the_q7s),
	ON_SUNDA(sundas_q7s_cannot_leave_without_the_nx),
	ON_ALL(an_image_without_the_sentinel_keeps_its_first_word),
	ON_ALL(a_release_needs_firmware_and_a_sound_mask),
	{},
};

FIXTURE_SUITE(release, release_cases);
