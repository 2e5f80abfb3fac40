// SPDX-License-Identifier: GPL-2.0-only
/* Each file of hw/ on a bare block of registers: no device, core, claim or file exists here. */

#include "hw/csr.h"
#include "hw/guard.h"
#include "hw/intc.h"
#include "hw/mailbox.h"
#include "hw/queue.h"
#include "hw/run.h"
#include "hw/sem.h"
#include "recorder.h"

#define WITNESS_AT 0x8000000
#define SBUF	   0x3000000000ULL

static struct bench {
	struct tpb_link link;
	struct tpb_block block;
	struct recorder_hooks hooks;
	unsigned int reports;
} bench;

static void count_report(void *data)
{
	bench.reports++;
}

static u32 plain_storage(struct kunit *test, u64 offset, u32 value)
{
	return value;
}

static u32 deaf_registers(struct kunit *test, u64 offset, u32 value)
{
	return reg_get(offset);
}

static int bench_init(struct kunit *test)
{
	bench = (struct bench){ .link.report = count_report, .hooks.write = plain_storage };
	recorder_start(test, &bench.hooks);
	recorder_add_witness(WITNESS_AT);
	bench.block = (struct tpb_block){ recorder_map(NULL, 0, 0), &bench.link };
	bench.link.witness = tpb_block_at(&bench.block, WITNESS_AT);
	return 0;
}

static void a_guard_commits_an_entry_with_its_last_word(struct kunit *test)
{
	tpb_guard_write_entry(&bench.block, 3, (struct tpb_range){ SBUF, SZ_32M }, true);
	skip_writes_until(0x144);
	EXPECT_LAST_WRITES(0, { 0x144, 0x03000000 });
	KUNIT_EXPECT_EQ(test, reg_get(0x134), 0xf0000030);
	KUNIT_EXPECT_EQ(test, reg_get(0x138), 0x01ffffff);
}

static void a_guard_that_stays_open_loses_the_link_unless_it_is_being_proved(struct kunit *test)
{
	reg_set(0, 0x11);
	bench.hooks.write = deaf_registers;
	KUNIT_EXPECT_FALSE(test, tpb_guard_try_to_close(&bench.block));
	KUNIT_EXPECT_EQ(test, bench.reports, 0);
	tpb_guard_set_closed(&bench.block, true);
	KUNIT_EXPECT_EQ(test, bench.reports, 1);
}

static void an_engine_is_released_and_started(struct kunit *test)
{
	struct tpb_engine *engine = kunit_kzalloc(test, sizeof(*engine), GFP_KERNEL);
	u32 run_state;

	KUNIT_ASSERT_NOT_NULL(test, engine);
	tpb_engine_init(engine, &tpb_cayman, NEURON_TPB_ENGINE_SP, &bench.block, SBUF);
	tpb_engine_write_address(engine);
	engine->loaded = TPB_NX_PARTS;
	reg_set(0x2840000, NEURON_TPB_SENTINEL_BOOT);
	KUNIT_EXPECT_EQ(test, tpb_engine_release(engine, true, 0), 0);
	KUNIT_EXPECT_EQ(test, reg_get(0x2840000), NEURON_TPB_SENTINEL_CLAIMED);

	forget_writes();
	tpb_run_start(engine, NULL, 0, false);
	EXPECT_LAST_WRITES(0x2860000, { 0x4, 1 });
	KUNIT_EXPECT_FALSE(test, tpb_run_observe(engine, &run_state));
	reg_set(0x2860004, 0);
	reg_set(0x2860008, 2);
	KUNIT_EXPECT_TRUE(test, tpb_run_observe(engine, &run_state));
	KUNIT_EXPECT_EQ(test, engine->run, NEURON_TPB_RUN_PAUSED);
}

static void a_window_is_programmed_and_then_restored(struct kunit *test)
{
	const struct neuron_tpb_window window = { .size_mib = 1, .at = SZ_1G, .target = SBUF };

	tpb_windows_write(&bench.block, &tpb_cayman, SBUF, &window, 1);
	KUNIT_EXPECT_EQ(test, reg_get(0x2000), 1);
	KUNIT_EXPECT_EQ(test, reg_get(0x2018), 0x30);
	tpb_csr_restore(&bench.block, &tpb_cayman, false);
	KUNIT_EXPECT_EQ(test, reg_get(0x2000) | reg_get(0x2018), 0);
}

static void a_queue_is_given_memory_and_gives_it_up(struct kunit *test)
{
	struct tpb_queue_slot slots[16];
	struct tpb_queue queue = { slots, 0x5000, sizeof(slots) };

	tpb_queue_start(&bench.block, &queue, 46, false);
	KUNIT_EXPECT_EQ(test, tpb_queue_enables(&bench.block), 0x10);
	KUNIT_EXPECT_EQ(test, reg_get(0x1a4), 0x4000);
	tpb_queue_stop(&bench.block);
	KUNIT_EXPECT_EQ(test, tpb_queue_enables(&bench.block) | reg_get(0x1a4), 0);
}

static void a_leaf_names_the_guards_that_have_denied(struct kunit *test)
{
	const struct tpb_intc intc = { .leaf = bench.block, .arch = &tpb_cayman };

	reg_set(0x1000, BIT(8) | BIT(20));
	KUNIT_EXPECT_EQ(test, tpb_intc_denies(&intc), 0x5);
}

static void only_an_event_that_is_set_is_cleared(struct kunit *test)
{
	reg_set(NEURON_TPB_EVT_SEM_EVENT + 8, 1);
	tpb_sems_clear(&bench.block);
	KUNIT_EXPECT_EQ(test, bytes_written(NEURON_TPB_EVT_SEM_EVENT, 1024), 4);
	KUNIT_EXPECT_EQ(test, reg_get(NEURON_TPB_EVT_SEM_EVENT + 8), 0);
}

static u32 prompt_firmware(struct kunit *test, u64 offset, u32 value)
{
	if (offset == 0x800)
		reg_set(0x1ec, 0);
	return value;
}

static void the_mailbox_asks_for_a_reset_unless_it_is_closed(struct kunit *test)
{
	struct tpb_mailbox mailbox = { .regs = bench.block, .limit_s = 9, .deadline = KTIME_MAX };

	bench.hooks.write = prompt_firmware;
	KUNIT_EXPECT_EQ(test, tpb_mailbox_reset(&mailbox, 0x101, false), 0);
	mailbox.closed = true;
	KUNIT_EXPECT_EQ(test, tpb_mailbox_reset(&mailbox, 0x101, false), -ECANCELED);
	EXPECT_LAST_WRITES(0, { 0x1d8, 0x101 }, { 0x1ec, 2 }, { 0x800, 1 });
}

static struct kunit_case hw_cases[] = {
	KUNIT_CASE(a_guard_commits_an_entry_with_its_last_word),
	KUNIT_CASE(a_guard_that_stays_open_loses_the_link_unless_it_is_being_proved),
	KUNIT_CASE(an_engine_is_released_and_started),
	KUNIT_CASE(a_window_is_programmed_and_then_restored),
	KUNIT_CASE(a_queue_is_given_memory_and_gives_it_up),
	KUNIT_CASE(a_leaf_names_the_guards_that_have_denied),
	KUNIT_CASE(only_an_event_that_is_set_is_cleared),
	KUNIT_CASE(the_mailbox_asks_for_a_reset_unless_it_is_closed),
	{},
};

static struct kunit_suite hw_suite = {
	.name = "neuron_tpb_hw",
	.init = bench_init,
	.test_cases = hw_cases,
};

kunit_test_suite(hw_suite);
