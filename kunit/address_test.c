// SPDX-License-Identifier: GPL-2.0-only
/* Where each core and each engine is. */

#include "images.h"

static void each_core_describes_its_own_addresses(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < f->gen->cores; i++) {
		struct neuron_tpb_info info = {};

		EXPECT_DONE(f, open_core(f, i, false));
		EXPECT_DONE(f, CALL(f, GET_INFO, &info));
		KUNIT_EXPECT_EQ(test, info.core, i);
		KUNIT_EXPECT_EQ(test, info.sbuf_addr, f->at->sbuf);
		KUNIT_EXPECT_EQ(test, info.evt_sem_addr, f->at->evt_sem_addr);
		KUNIT_EXPECT_EQ(test, info.hbm_addr, f->at->hbm);
		KUNIT_EXPECT_EQ(test, info.hbm_size, f->at->hbm_size);
		for (unsigned int id = 0; id < ENGINES; id++)
			KUNIT_EXPECT_EQ(test, info.engine_addr[id],
					f->at->sbuf + f->gen->control_gap +
						f->gen->engine[id].block);
	}
	EXPECT_NO_WRITES();
}

static void a_core_tells_its_sizes_and_features(struct kunit *test)
{
	struct fixture *f = test->priv;
	const struct generation *gen = f->gen;
	u64 reads = recorder_reads();
	struct neuron_tpb_info info = {};

	EXPECT_DONE(f, CALL(f, GET_INFO, &info));
	KUNIT_EXPECT_EQ(test, info.arch, gen->sunda ? 2 : gen->mariana ? 4 : 3);
	KUNIT_EXPECT_EQ(test, info.features, gen->sunda ? 0x80 : gen->mariana ? 0xff : 0xbf);
	KUNIT_EXPECT_EQ(test, info.cores, gen->cores);
	KUNIT_EXPECT_EQ(test, info.windows, gen->sunda ? 11 : 40);
	KUNIT_EXPECT_EQ(test, info.sbuf_size, 0x2000000);
	KUNIT_EXPECT_EQ(test, info.sbuf_partition_size, gen->partition_size);
	KUNIT_EXPECT_MEMEQ(test, info.part_size, gen->part_size, sizeof(info.part_size));
	KUNIT_EXPECT_EQ(test, recorder_reads(), reads);
}

static void each_core_has_its_blocks_in_bar0(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (unsigned int i = 0; i < f->gen->cores; i++) {
		const struct core_facts *at = &f->gen->core[i];
		const struct tpb_core *core = f->tdev->cores[i];

		/* The recorder cannot see bit 31 of an offset, but this does. */
		KUNIT_EXPECT_EQ(test, core->slot.offset, at->slot);
		KUNIT_EXPECT_EQ(test, core->evt_sem.offset, at->evt_sem);
		KUNIT_EXPECT_EQ(test, core->notific.offset, at->notific);
		KUNIT_EXPECT_EQ(test, core->routes.offset, at->routes);
		KUNIT_EXPECT_EQ(test, core->intc.leaf.offset, at->leaf);
		KUNIT_EXPECT_EQ(test, core->intc.root.offset, at->root);
		KUNIT_EXPECT_EQ(test, core->hbm.bar_offset, at->hbm_in_bar4);
	}
	KUNIT_EXPECT_EQ(test, f->tdev->mailbox.regs.offset, f->gen->mailbox);
}

static void each_engine_of_each_core_is_loaded_at_its_own_place(struct kunit *test)
{
	struct fixture *f = test->priv;

	close_core(f);
	for (unsigned int i = 0; i < f->gen->cores; i++) {
		EXPECT_DONE(f, open_core(f, i, true));
		forget_writes();
		for (unsigned int id = 0; id < ENGINES; id++) {
			EXPECT_DONE(f, load_usual(f, id, NEURON_TPB_LOAD_NX));
			expect_nx_load(f, id, 8192);
		}
		EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_Q7));
		expect_q7_load(f);
		EXPECT_NO_WRITES();
	}
}

/* One public page has these two the other way round. */
static void the_cams_of_pool_and_dve_are_not_swapped(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, load_usual_cam(f, POOL, 0));
	EXPECT_WRITES(0xe4000000, { 0x3070000, 0x1e3 });
	forget_writes();
	EXPECT_DONE(f, load_usual_cam(f, DVE, 0));
	EXPECT_WRITES(0xe4000000, { 0x2b88000, 0x1e3 });
}

static struct kunit_case address_cases[] = {
	ON_ALL(each_core_describes_its_own_addresses),
	ON_ALL(a_core_tells_its_sizes_and_features),
	ON_ALL(each_core_has_its_blocks_in_bar0),
	ON_ALL(each_engine_of_each_core_is_loaded_at_its_own_place),
	AFTER_SUNDA(the_cams_of_pool_and_dve_are_not_swapped),
	{},
};

FIXTURE_SUITE(address, address_cases);
