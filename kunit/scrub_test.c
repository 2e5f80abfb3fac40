// SPDX-License-Identifier: GPL-2.0-only
/* Nothing passes from one owner to the next, and nothing beside the core is written. */

#include "images.h"

/* Returns @size. */
static u64 expect_zeroed(struct fixture *f, u32 offset, u32 size)
{
	KUNIT_EXPECT_TRUE_MSG(f->test, all_zeroed(f->at->slot + offset, size), "at %#x", offset);
	return size;
}

/* Returns how many bytes the memories have. */
static u64 expect_memories_zeroed(struct fixture *f)
{
	const struct generation *gen = f->gen;
	u64 bytes = 0;

	for (u32 at = 0; at < 0x2000000; at += 0x40000)
		bytes += expect_zeroed(f, at, gen->partition_size);
	for (unsigned int id = 0; id < ENGINES; id++) {
		const struct engine_facts *at = &gen->engine[id];

		bytes += expect_zeroed(f, at->iram, gen->part_size[NX_IRAM]);
		bytes += expect_zeroed(f, at->dram,
				       gen->mariana && id == POOL ? 0x20000 :
								    gen->part_size[NX_DRAM]);
		if (at->cam)
			bytes += expect_zeroed(f, at->cam, 0x1000) +
				 expect_zeroed(f, at->table, 0x2000);
	}
	for (u32 at = 0; at < 8 * gen->q7_stride; at += gen->q7_stride) {
		bytes += expect_zeroed(f, gen->q7_iram + at, gen->part_size[Q7_IRAM]);
		bytes += expect_zeroed(f, gen->q7_dram + at, gen->part_size[Q7_DRAM]);
	}
	return bytes + expect_zeroed(f, 0x2701400, 0x400);
}

static void a_core_that_has_run_is_reset_and_each_memory_zeroed(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 bytes;

	boot_nx(f, SP);
	close_core(f);
	EXPECT_WRITES(f->gen->mailbox, { 0x1d8, f->at->reset_map }, { 0x1ec, 2 }, { 0x800, 1 });
	KUNIT_EXPECT_EQ(test, f->core->state, NEURON_TPB_STATE_READY);

	bytes = expect_memories_zeroed(f);
	for (unsigned int id = 0; id < ENGINES; id++)
		bytes += bytes_written(regs_of(f, id), f->gen->sunda ? 0x850 : 0x6008);
	/* Each guard loses all 16 entries, and opens. */
	for (unsigned int i = 0; i < f->gen->guards; i++) {
		KUNIT_EXPECT_EQ(test, bytes_written(f->at->leaf + f->gen->guard[i].regs, 0x800),
				(16 * 6 + 1) * 4);
		bytes += (16 * 6 + 1) * 4;
	}
	KUNIT_EXPECT_EQ(test, bytes_written(0, U64_MAX), bytes);

	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	EXPECT_REFUSED(f, release_engine(f, SP, 0, 0), ENODATA, NO_FIRMWARE);
}

static void a_core_that_never_ran_has_only_its_writes_undone(struct kunit *test)
{
	struct fixture *f = test->priv;
	const struct generation *gen = f->gen;

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7));
	forget_writes();
	close_core(f);

	KUNIT_EXPECT_EQ(test, bytes_written(gen->mailbox, 0x1000), 0);
	KUNIT_EXPECT_EQ(test,
			bytes_written(f->at->slot, SZ_64M) -
				bytes_written(regs_of(f, POOL), SZ_64K),
			9 * 12);
	expect_zeroed(f, gen->engine[POOL].iram, 4);
	expect_zeroed(f, gen->engine[POOL].dram, 8);
	for (u32 at = 0; at < 8 * gen->q7_stride; at += gen->q7_stride) {
		expect_zeroed(f, gen->q7_iram + at, 4);
		expect_zeroed(f, gen->q7_dram + at, 8);
	}
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, POOL) + gen->base_lo), 0);
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, POOL) + gen->base_hi), 0);
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, POOL) + gen->stall), 1);
}

static u32 value_at_reset(u32 reg)
{
	switch (reg) {
	case 0x0000:
		return 0x1;
	case 0x3000:
		return 0xff;
	case 0x4000:
		return 0x7ffc;
	case 0x4004:
		return 0x7;
	case 0x4028:
		return 0x03020100;
	case 0x6004:
		return 0xb2924;
	default:
		return 0;
	}
}

static void each_register_that_a_call_wrote_is_restored(struct kunit *test)
{
	struct fixture *f = test->priv;
	const struct neuron_tpb_window window = { .index = 39,
						  .size_mib = 1,
						  .at = 0xff00100000,
						  .target = f->at->evt_sem_addr };

	EXPECT_DONE(f, load_usual(f, POOL, NEURON_TPB_LOAD_NX));
	EXPECT_DONE(f, load_usual_cam(f, POOL, 0));
	EXPECT_DONE(f, CALL(f, WINDOW_SET,
			    ARG(window_set, .engine = POOL, .count = 1,
				.windows = to_user(f, &window, sizeof(window)))));
	EXPECT_DONE(f, CALL(f, LR_SET, ARG(lr_set, .engine = POOL, .index = 59, .value = 1)));
	EXPECT_DONE(f, CALL(f, TENSOR_SET,
			    ARG(tensor_set, .engine = POOL, .index = 31, .step = { 1, 1, 1, 1 },
				.count = { 1, 1, 1, 1 })));
	EXPECT_DONE(f, CALL(f, CONFIG,
			    ARG(config, .hdr.flags = 0x1f, .engine = POOL, .nx_interrupts = 1,
				.q7_interrupts = 1, .timestamp_step = 1)));
	EXPECT_DONE(f, CALL(f, BREAK_SET,
			    ARG(break_set, .engine = POOL, .arm = 0xf, .mask = { 1, 1 },
				.count = { 1, 1 },
				.addr = { f->at->evt_sem_addr, f->at->evt_sem_addr })));
	forget_writes();
	close_core(f);

	for (u32 reg = 0; reg < 0x6008; reg += 4)
		KUNIT_ASSERT_EQ_MSG(test, reg_get(regs_of(f, POOL) + reg), value_at_reset(reg),
				    "at %#x", reg);
	skip_writes_until(regs_of(f, POOL) + 0x2444);
	KUNIT_EXPECT_EQ_MSG(test, bytes_written(regs_of(f, POOL) + 0x2444, 0x1c), 0x1c,
			    "the valid bit goes first");
}

static void sundas_windows_are_left_pointing_at_sbuf(struct kunit *test)
{
	const struct neuron_tpb_window window = { .index = 3, .target = 0xfffc6000000 };
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CALL(f, WINDOW_SET,
			    ARG(window_set, .engine = PE, .count = 1,
				.windows = to_user(f, &window, sizeof(window)))));
	close_core(f);
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, PE) + 0x218), 0xc4000000);
	KUNIT_EXPECT_EQ(test, reg_get(regs_of(f, PE) + 0x21c), 0xfff);
}

/* Clearing a clear event is an error to the hardware. */
static void all_semaphores_are_zeroed_and_only_set_events_cleared(struct kunit *test)
{
	struct fixture *f = test->priv;

	EXPECT_DONE(f, CALL(f, SEM, ARG(sem, .op = { NEURON_TPB_EVENT_SET, 255, 1 })));
	forget_writes();
	close_core(f);
	skip_writes_until(f->at->evt_sem + 0x1400);
	EXPECT_LAST_WRITES(f->at->evt_sem, { 0x1400, .bytes = 0x400 }, { 0x3fc, 0 });
}

static struct kunit_case scrub_cases[] = {
	ON_ALL(a_core_that_has_run_is_reset_and_each_memory_zeroed),
	ON_ALL(a_core_that_never_ran_has_only_its_writes_undone),
	AFTER_SUNDA(each_register_that_a_call_wrote_is_restored),
	ON_SUNDA(sundas_windows_are_left_pointing_at_sbuf),
	ON_ALL(all_semaphores_are_zeroed_and_only_set_events_cleared),
	{},
};

FIXTURE_SUITE(scrub, scrub_cases);
