// SPDX-License-Identifier: GPL-2.0-only
/* Each file of hw/ on a bare block of registers: no device, core, claim or file exists here. */

#include "hw/csr.h"
#include "hw/dma.h"
#include "hw/guard.h"
#include "hw/intc.h"
#include "hw/mailbox.h"
#include "hw/memory.h"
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

static void a_dma_engine_gets_each_setting_of_its_generation(struct kunit *test)
{
	const struct tpb_arch *archs[] = { &tpb_sunda, &tpb_cayman, &tpb_mariana };
	static const u32 writes[] = { 377, 131, 132 };

	for (unsigned int i = 0; i < ARRAY_SIZE(archs); i++) {
		forget_writes();
		tpb_dma_set_up(&(struct tpb_dma){ .regs = bench.block, .kind = archs[i]->dma });
		KUNIT_EXPECT_EQ(test, bytes_written(0, TPB_DMA_SIZE), 4 * writes[i]);
		KUNIT_EXPECT_EQ(test, reg_get(0x3a300), i ? 100000000 : U32_MAX);
	}
}

static void a_dma_destination_runs_until_all_that_was_begun_has_landed(struct kunit *test)
{
	const struct tpb_dma dma = { .regs = bench.block };

	reg_set(0x1040, 0x40000007);
	reg_set(0x104c, 0x40000007);
	reg_set(0x2104c, 0x40000006);
	KUNIT_EXPECT_FALSE(test, tpb_dma_stop(&dma));
	EXPECT_LAST_WRITES(0, { 0x1020, 0x03000000 });

	reg_set(0x2104c, 0x40000007);
	KUNIT_EXPECT_TRUE(test, tpb_dma_stop(&dma));
	EXPECT_LAST_WRITES(0, { 0x1020, 0x03000000 }, { 0x21020, 0x03000000 });

	reg_set(0x20200, 0x2010);
	KUNIT_EXPECT_FALSE_MSG(test, tpb_dma_stop(&dma), "it has aborted");
}

static void rewound_rings_keep_only_the_last_pairs_on_a_first_lap(struct kunit *test)
{
	struct tpb_dma_rings *rings = kunit_kzalloc(test, sizeof(*rings), GFP_KERNEL);
	const struct tpb_dma_descriptor *ring;

	KUNIT_ASSERT_NOT_NULL(test, rings);
	for (u32 pair = 0; pair < 2 * TPB_DMA_RING_PAIRS + 1; pair++)
		tpb_dma_write_pair(rings, pair, pair, 0, 4, 0);
	tpb_dma_rewind(rings, 2 * TPB_DMA_RING_PAIRS + 1, 3);

	ring = rings->side[TPB_DMA_DESTINATION];
	for (u32 i = 0; i < 3; i++) {
		KUNIT_EXPECT_EQ(test, le64_to_cpu(ring[i].control), 0x01000004);
		KUNIT_EXPECT_EQ(test, le64_to_cpu(ring[i].addr), 2 * TPB_DMA_RING_PAIRS - 2 + i);
	}
	KUNIT_EXPECT_NULL(test, memchr_inv(ring + 3, 0, (TPB_DMA_RING_PAIRS - 3) * sizeof(*ring)));
}

/* The recorder fails any access that is not an aligned word. */
static void ragged_bytes_of_a_memory_leave_their_neighbours_alone(struct kunit *test)
{
	const struct tpb_memory memory = { bench.block.base + 3, 6, &bench.link };
	char back[7] = {};

	reg_set(0, 0x11111111);
	reg_set(8, 0x22222222);
	tpb_memory_write(&memory, "abcdef");
	EXPECT_LAST_WRITES(0, { 0, 0x61111111 }, { 4, 0x65646362 }, { 8, 0x22222266 });
	tpb_memory_read(&memory, back);
	KUNIT_EXPECT_STREQ(test, back, "abcdef");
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
	KUNIT_CASE(a_dma_engine_gets_each_setting_of_its_generation),
	KUNIT_CASE(a_dma_destination_runs_until_all_that_was_begun_has_landed),
	KUNIT_CASE(rewound_rings_keep_only_the_last_pairs_on_a_first_lap),
	KUNIT_CASE(ragged_bytes_of_a_memory_leave_their_neighbours_alone),
	{},
};

static struct kunit_suite hw_suite = {
	.name = "neuron_tpb_hw",
	.init = bench_init,
	.test_cases = hw_cases,
};

kunit_test_suite(hw_suite);
