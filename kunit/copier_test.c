// SPDX-License-Identifier: GPL-2.0-only
/* The copy layer: descriptors, tickets, failing engines, and when memory is let go. */

#include <linux/pci.h>

#include "dma.h"
#include "images.h"

#define RING_PAIRS 4096
#define ALL	   U64_MAX

static struct {
	struct tpb_hold hold;
	bool freed;
} page;

static void note_free(struct tpb_hold *hold)
{
	page.freed = true;
}

static void give_back_page(struct fixture *f)
{
	guard(mutex)(&f->core->gate);
	page.freed = false;
	page.hold.free = note_free;
	tpb_copier_free_hold(f->core, &page.hold);
}

static struct fixture *with_dma(struct kunit *test)
{
	use_dma(test->priv);
	forget_writes();
	return test->priv;
}

/* One pair and its marker */
static struct tpb_ticket send(struct fixture *f, u32 offset, u8 value)
{
	guard(mutex)(&f->core->gate);
	KUNIT_EXPECT_EQ(f->test, tpb_copier_fill(f->core, f->at->hbm + offset, value, 1), 0);
	return tpb_copier_kick(f->core);
}

static int poll(struct fixture *f, struct tpb_ticket ticket)
{
	guard(mutex)(&f->core->gate);
	return tpb_copier_poll(f->core, ticket);
}

/* Makes up to 30 looks at the engine, as if seconds passed between them. */
static int poll_patiently(struct fixture *f, struct tpb_ticket ticket)
{
	struct tpb_copier_watch *watch = &f->core->copier.watch;
	int err = poll(f, ticket);

	for (unsigned int i = 0; i < 30 && err == -EINPROGRESS; i++) {
		if (watch->since_ns)
			watch->since_ns -= NSEC_PER_SEC;
		watch->look_ns = 0;
		err = poll(f, ticket);
	}
	return err;
}

static void cancel(struct fixture *f)
{
	guard(mutex)(&f->core->gate);
	tpb_copier_cancel(f->core);
}

static int reset(struct fixture *f)
{
	return CALL(f, RESET, ARG(reset));
}

static u32 semaphore(struct fixture *f, unsigned int index)
{
	return reg_get(f->at->evt_sem + 0x1000 + 4 * index);
}

static void expect_pair(struct fixture *f, u32 pair, u32 m2s0, u32 m2s1, u32 s2m0)
{
	const __le32 *source = dma_descriptor(f, M2S, pair), *target = dma_descriptor(f, S2M, pair);

	KUNIT_EXPECT_EQ(f->test, le32_to_cpu(source[0]), m2s0);
	KUNIT_EXPECT_EQ(f->test, le32_to_cpu(source[1]), m2s1);
	KUNIT_EXPECT_EQ(f->test, le32_to_cpu(target[0]), s2m0);
	KUNIT_EXPECT_EQ(f->test, le32_to_cpu(target[1]), 0);
}

static void a_queue_is_reset_before_it_gets_its_rings(struct kunit *test)
{
	struct fixture *f = test->priv;
	u64 rings;

	use_dma(f);
	rings = virt_to_phys(f->core->copier.memory) | f->gen->host_bit;
	skip_writes_until(f->gen->dma + M2S + 0x74);
	EXPECT_WRITES(f->gen->dma + M2S, { 0x74, 3 }, { 0x20, 0x03000000 }, { 0xb0, 0x100 },
		      { 0x28, lower_32_bits(rings) }, { 0x2c, upper_32_bits(rings) },
		      { 0x30, RING_PAIRS }, { 0xa0, 0 }, { 0x20, 0x03030000 });
	rings += 16 * RING_PAIRS;
	EXPECT_LAST_WRITES(f->gen->dma + S2M, { 0x20, 0x03000000 }, { 0x64, 0x100 },
			   { 0x28, lower_32_bits(rings) }, { 0x2c, upper_32_bits(rings) },
			   { 0x30, RING_PAIRS }, { 0x54, 0 }, { 0x20, 0x03030000 });
}

static void a_copy_costs_two_doorbells_and_ends_behind_a_barrier(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	u64 reads = recorder_reads();

	soc_set(f, f->at->hbm + SZ_64K + 4096, 0x77);
	scoped_guard(mutex, &f->core->gate) {
		KUNIT_EXPECT_EQ(test,
				tpb_copier_copy(f->core, f->at->sbuf, f->at->hbm + 1,
						SZ_64K + 4096),
				0);
		KUNIT_EXPECT_EQ(test, tpb_copier_finish(f->core), 0);
	}
	EXPECT_LAST_WRITES(f->gen->dma, { S2M + 0x38, 3 }, { M2S + 0x38, 3 });
	KUNIT_EXPECT_EQ(test, recorder_reads(), reads);
	expect_pair(f, 0, 0x0d000000, 0x01080003, 0x01000000);
	expect_pair(f, 1, 0x0d001000, 0x05080003, 0x01001000);
	expect_pair(f, 2, 0x0d000004, 0x01080003, 0x01000004);
	KUNIT_EXPECT_EQ(test, soc_get(f, f->at->sbuf + SZ_64K + 4095), 0x77);
}

/* The engine checks the ring id of each pair. */
static void a_full_ring_makes_room_and_goes_round_all_four_ids(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	guard(mutex)(&f->core->gate);
	for (unsigned int i = 0; i < 5 * RING_PAIRS; i++) {
		KUNIT_EXPECT_EQ(test, tpb_copier_sem_add(f->core, 3, 2), 0);
		KUNIT_EXPECT_LE(test, f->core->copier.appended - dma.pairs, RING_PAIRS - 16);
	}
	KUNIT_EXPECT_EQ(test, tpb_copier_finish(f->core), 0);
	KUNIT_EXPECT_EQ(test, semaphore(f, 3), 10 * RING_PAIRS);
}

static void try_fills_and_copies(struct fixture *f)
{
	const u64 bases[] = { f->at->hbm, f->at->sbuf };
	u8 shadow[2][600] = {};
	unsigned int wrong = 0;

	guard(mutex)(&f->core->gate);
	for (unsigned int round = 0; round < 60; round++) {
		u32 side = random_below(f, 2), size = 1 + random_below(f, 500);
		u32 to = random_below(f, 100), from = random_below(f, 100);
		u8 value = random_below(f, 3) * 0x7f;
		int err;

		if (round % 2) {
			err = tpb_copier_copy(f->core, bases[side] + to, bases[!side] + from, size);
			memcpy(shadow[side] + to, shadow[!side] + from, size);
		} else {
			err = tpb_copier_fill(f->core, bases[side] + to, value, size);
			memset(shadow[side] + to, value, size);
		}
		KUNIT_EXPECT_EQ(f->test, err ?: tpb_copier_finish(f->core), 0);
		for (u32 i = 0; i < sizeof(shadow[0]); i++)
			if (soc_get(f, bases[side] + i) != shadow[side][i])
				wrong++;
	}
	KUNIT_EXPECT_EQ(f->test, wrong, 0);
}

static void the_engine_fills_and_copies_at_any_alignment(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	try_fills_and_copies(f);
	KUNIT_EXPECT_EQ(test, bytes_written(0, U64_MAX), bytes_written(f->gen->dma, SZ_256K));
}

static void the_cpu_takes_over_what_touches_an_unproved_sbuf(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	f->core->proofs.verdicts[NEURON_TPB_PROOF_DMA_SBUF] = NEURON_TPB_REFUTED;
	dma.lost_from = f->at->sbuf;
	dma.lost_bytes = SZ_32M;
	try_fills_and_copies(f);
}

static void only_its_marker_makes_a_ticket_done(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket first, second;

	dma_allow(f, 0);
	first = send(f, 0, 1);
	second = send(f, 1, 2);
	dma_allow(f, 1);
	KUNIT_EXPECT_EQ(test, poll(f, first), -EINPROGRESS);

	f->core->copier.memory->marker = cpu_to_le32(U32_MAX);
	KUNIT_EXPECT_EQ(test, poll(f, first), -EINPROGRESS);
	f->core->copier.memory->marker = cpu_to_le32(second.number + 1);
	KUNIT_EXPECT_EQ(test, poll(f, first), -EINPROGRESS);

	dma_allow(f, 2);
	KUNIT_EXPECT_EQ(test, poll(f, first), 0);
	KUNIT_EXPECT_EQ(test, poll(f, second), -EINPROGRESS);
	scoped_guard(mutex, &f->core->gate)
		KUNIT_EXPECT_EQ(test,
				tpb_copier_wait(f->core, second, TASK_INTERRUPTIBLE,
						ktime_get_ns() + NSEC_PER_MSEC),
				-ETIMEDOUT);
	dma_allow(f, ALL);
	KUNIT_EXPECT_EQ(test, poll(f, second), 0);
}

static void a_dropped_doorbell_is_made_up_for_once(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	for (unsigned int doorbell = 0; doorbell < 2; doorbell++) {
		struct tpb_ticket ticket;

		recorder_glitch(doorbell, 1);
		ticket = send(f, doorbell, 9);
		KUNIT_EXPECT_TRUE(test, recorder_end_glitch());
		KUNIT_EXPECT_EQ(test, poll(f, ticket), -EINPROGRESS);
		KUNIT_EXPECT_EQ(test, poll_patiently(f, ticket), 0);
		KUNIT_EXPECT_EQ(test, soc_get(f, f->at->hbm + doorbell), 9);
		KUNIT_EXPECT_EQ(test, dma.rung[0] + dma.rung[1], 4 * (doorbell + 1));
	}
}

static void an_abort_fails_what_had_not_landed_until_a_reset(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket landed, lost;

	dma_abort_after(3);
	landed = send(f, 0, 1);
	lost = send(f, 1, 2);
	KUNIT_EXPECT_EQ(test, poll_patiently(f, lost), -EIO);
	KUNIT_EXPECT_EQ(test, poll(f, landed), 0);
	EXPECT_REFUSED(f, load_usual(f, SP, NEURON_TPB_LOAD_NX), EIO, COPY_FAILED);
	give_back_page(f);
	KUNIT_EXPECT_FALSE(test, page.freed);

	EXPECT_DONE(f, reset(f));
	KUNIT_EXPECT_TRUE(test, page.freed);
	KUNIT_EXPECT_EQ(test, poll(f, send(f, 2, 3)), 0);
	KUNIT_EXPECT_EQ(test, poll(f, lost), -EIO);
}

/* The driver looks at the state only when it waits, here for room in the ring. */
static void land_most_and_abort(struct kunit *test, u64 offset)
{
	struct fixture *f = test->priv;

	if (offset == f->gen->dma + 0x200 && !dma.aborts) {
		dma.aborts = true;
		dma_allow(f, 3500);
	}
}

static void nothing_is_appended_to_an_engine_that_failed_while_it_made_room(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	int err = 0;

	dma_allow(f, 0);
	f->hooks.read = land_most_and_abort;
	guard(mutex)(&f->core->gate);
	for (unsigned int i = 1; i < RING_PAIRS && !err; i++) {
		err = tpb_copier_sem_add(f->core, 0, 1);
		if (i == 3000)
			tpb_copier_kick(f->core);
	}
	KUNIT_EXPECT_EQ(test, err, -EIO);
	KUNIT_EXPECT_EQ(test, f->core->copier.appended, f->core->copier.kicked);
}

static void a_slow_queue_is_left_alone_and_a_hung_one_fails(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_copier_watch *watch = &f->core->copier.watch;
	struct tpb_ticket ticket;

	dma_allow(f, 0);
	scoped_guard(mutex, &f->core->gate) {
		for (unsigned int i = 0; i < 30; i++)
			tpb_copier_sem_add(f->core, 0, 1);
		ticket = tpb_copier_kick(f->core);
	}
	for (unsigned int i = 0; i < 25; i++) {
		KUNIT_ASSERT_EQ(test, poll(f, ticket), -EINPROGRESS);
		dma_allow(f, 1);
		watch->since_ns -= 3 * NSEC_PER_SEC;
		watch->look_ns = 0;
	}
	KUNIT_EXPECT_EQ(test, poll_patiently(f, ticket), -EIO);
}

static void a_cancel_stops_the_source_first_and_the_queue_serves_again(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket ticket;

	dma_allow(f, 0);
	ticket = send(f, 0, 1);
	forget_writes();
	cancel(f);
	EXPECT_WRITES(f->gen->dma, { M2S + 0x20, 0x03000000 }, { S2M + 0x20, 0x03000000 });
	give_back_page(f);
	KUNIT_EXPECT_TRUE(test, page.freed);

	dma_allow(f, ALL);
	KUNIT_EXPECT_EQ(test, poll(f, send(f, 1, 2)), 0);
	KUNIT_EXPECT_EQ(test, poll(f, ticket), -ECANCELED);
	KUNIT_EXPECT_EQ(test, soc_get(f, f->at->hbm), 0);
}

static void leave_a_queue_that_never_stops(struct fixture *f)
{
	dma.never_stops = true;
	dma_allow(f, 0);
	send(f, 0, 1);
	cancel(f);
	give_back_page(f);
	KUNIT_EXPECT_FALSE(f->test, page.freed);
}

static void a_queue_that_never_stops_keeps_its_memory_until_the_close_resets_it(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	leave_a_queue_that_never_stops(f);
	close_core(f);
	KUNIT_EXPECT_TRUE(test, page.freed);
	KUNIT_EXPECT_EQ(test, f->core->counters.resets, 1);
	KUNIT_EXPECT_EQ(test, f->core->state, NEURON_TPB_STATE_READY);
}

static void a_queue_that_never_stops_loses_its_memory_with_bus_mastering(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	leave_a_queue_that_never_stops(f);
	f->config_silent = true;
	tpb_device_stop(f->tdev, NEURON_TPB_END_ERROR);
	KUNIT_EXPECT_FALSE(test, page.freed);

	f->config_silent = false;
	tpb_device_stop(f->tdev, NEURON_TPB_END_ERROR);
	KUNIT_EXPECT_TRUE(test, page.freed);
	KUNIT_EXPECT_FALSE(test, f->command & PCI_COMMAND_MASTER);
}

static void bus_mastering_stays_off_for_a_queue_that_outlives_every_reset(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	dma.outlives_reset = true;
	leave_a_queue_that_never_stops(f);
	close_core(f);
	KUNIT_EXPECT_EQ(test, f->core->state, NEURON_TPB_STATE_FAILED);
	KUNIT_EXPECT_FALSE(test, page.freed);

	tpb_device_stop(f->tdev, NEURON_TPB_END_ERROR);
	KUNIT_EXPECT_TRUE(test, page.freed);
	tpb_device_restart(f->tdev);
	KUNIT_EXPECT_EQ(test, open_core(f, f->gen->usual_core, true), -EIO);
	KUNIT_EXPECT_FALSE(test, f->command & PCI_COMMAND_MASTER);
}

static void a_device_that_reads_all_ones_is_not_taken_to_have_stopped(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket ticket;

	disable_work(&f->tdev->lost_work);
	dma_allow(f, 0);
	ticket = send(f, 0, 1);
	recorder_glitch(0, ALL);
	KUNIT_EXPECT_EQ(test, poll_patiently(f, ticket), -ENODEV);
	give_back_page(f);
	KUNIT_EXPECT_FALSE(test, page.freed);

	tpb_device_stop(f->tdev, NEURON_TPB_END_ERROR);
	KUNIT_EXPECT_TRUE(test, page.freed);
}

static void the_next_driver_finds_the_queue_disabled(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	tpb_device_leave(f->tdev, KTIME_MAX);
	KUNIT_EXPECT_EQ(test, reg_get(f->gen->dma + M2S + 0x20), 0x03000000);
	KUNIT_EXPECT_EQ(test, reg_get(f->gen->dma + S2M + 0x20), 0x03000000);
}

static u32 cured_by_a_queue_reset(struct kunit *test, u64 offset, u32 value)
{
	struct fixture *f = test->priv;

	value = chip_with_dma(test, offset, value);
	if (offset == f->gen->dma + S2M + 0x64)
		dma.allowance = ALL;
	return value;
}

static void a_queue_that_the_other_cores_reset_hung_goes_on_at_that_pair(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket ticket;

	f->hooks.write = cured_by_a_queue_reset;
	dma_allow(f, RING_PAIRS - 5);
	scoped_guard(mutex, &f->core->gate) {
		for (unsigned int i = 0; i < RING_PAIRS + 10; i++)
			tpb_copier_sem_add(f->core, 0, 1);
		ticket = tpb_copier_kick(f->core);
	}
	f->tdev->resetting = true;
	KUNIT_EXPECT_EQ(test, poll_patiently(f, ticket), 0);
	KUNIT_EXPECT_EQ(test, semaphore(f, 0), RING_PAIRS + 10);
}

static void a_reset_that_was_given_up_does_not_excuse_a_hang_for_ever(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_ticket ticket;

	dma_allow(f, 0);
	ticket = send(f, 0, 1);
	f->tdev->mailbox.in_reset = true;
	f->core->copier.disturbed = true;
	KUNIT_EXPECT_EQ(test, poll_patiently(f, ticket), -EIO);
}

static int load_words(struct fixture *f, const u32 *words, size_t size)
{
	struct neuron_tpb_blob image = make_blob(f, words, size);
	struct neuron_tpb_blob blobs[] = { image, image, image, image };

	return load_images(f, POOL, NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7, blobs);
}

static void a_load_goes_by_dma_and_clears_what_the_last_one_left(struct kunit *test)
{
	static const u32 longer[64] = { [0 ... 63] = 5 }, shorter[16] = { [0 ... 15] = 6 };
	struct fixture *f = with_dma(test);
	u32 iram = f->at->slot + f->gen->q7_iram + 7 * f->gen->q7_stride;

	EXPECT_DONE(f, load_words(f, longer, sizeof(longer)));
	EXPECT_DONE(f, load_words(f, shorter, sizeof(shorter) - 1));
	for (u32 i = 0; i < ARRAY_SIZE(longer); i++)
		KUNIT_EXPECT_EQ(test, reg_get(iram + 4 * i), i < 16 ? 6 : 0);
	KUNIT_EXPECT_EQ(test, bytes_written(iram, SZ_64K), 0);
}

static void a_load_that_aborts_leaves_nothing_to_release_and_dram_readable(struct kunit *test)
{
	static const u32 image[16] = { [0 ... 15] = 6 };
	struct fixture *f = with_dma(test);
	struct neuron_tpb_blob blob = make_blob(f, image, sizeof(image)), blobs[] = { blob, blob };
	u32 words[16] = {};
	u64 user = to_user(f, words, sizeof(words));

	EXPECT_DONE(f, load_images(f, POOL, NEURON_TPB_LOAD_NX, blobs));
	dma_abort_after(1);
	KUNIT_EXPECT_EQ(test, load_words(f, image, sizeof(image)), -EIO);
	KUNIT_EXPECT_EQ(test, f->why.reason, NEURON_TPB_WHY_COPY_FAILED);
	KUNIT_EXPECT_EQ(test, list_count_nodes(&f->core->copier.holds), 2);
	EXPECT_REFUSED(f, release_engine(f, POOL, 0, 0), ENODATA, NO_FIRMWARE);

	EXPECT_DONE(f, CALL(f, MEM_READ,
			    ARG(mem, .engine = POOL, .length = sizeof(words), .data = user)));
	from_user(f, words, user, sizeof(words));
	KUNIT_EXPECT_MEMEQ(test, words, image, sizeof(words));
}

static void an_engine_that_failed_in_an_observers_read_is_reset_for_the_claim(struct kunit *test)
{
	struct fixture *f = with_dma(test);

	close_core(f);
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, false));
	dma_abort_after(0);
	KUNIT_EXPECT_EQ(test,
			CALL(f, MEM_READ, ARG(mem, .engine = SP, .length = 64, .data = f->user)),
			-EIO);
	EXPECT_DONE(f, open_core(f, f->gen->usual_core, true));
	KUNIT_EXPECT_EQ(test, poll(f, send(f, 0, 1)), 0);
}

static u32 last_word_of_hbm(struct fixture *f)
{
	return reg_get(RECORDER_BAR4 + f->at->hbm_in_bar4 + f->at->hbm_size - 8);
}

static void hbm_is_tried_between_claims_and_never_under_one(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	struct tpb_proofs *proofs = &f->core->proofs;

	memset(proofs->verdicts, NEURON_TPB_UNTESTED, sizeof(proofs->verdicts));
	proofs->failures = 1;
	dma.lost_from = f->at->hbm;
	dma.lost_bytes = f->at->hbm_size;
	reclaim_core(f);
	KUNIT_EXPECT_EQ(test, proofs->verdicts[NEURON_TPB_PROOF_DMA], NEURON_TPB_REFUTED);
	KUNIT_EXPECT_STREQ(test, tpb_proof_copies_reason(f->core),
			   "the core's DMA engine does not copy");

	dma.lost_bytes = 0;
	soc_set(f, f->at->hbm + f->at->hbm_size - 8, 0x55);
	EXPECT_DONE(f, reset(f));
	KUNIT_EXPECT_EQ(test, last_word_of_hbm(f), 0x55);

	reclaim_core(f);
	KUNIT_EXPECT_STREQ(test, tpb_proof_copies_reason(f->core), "");
	KUNIT_EXPECT_EQ(test, last_word_of_hbm(f), 0);
}

/* It has twice as much as can be loaded. */
static void a_proof_in_pools_dram_does_not_shorten_its_scrub(struct kunit *test)
{
	struct fixture *f = with_dma(test);
	u32 last_word = f->at->slot + f->gen->engine[POOL].dram + SZ_128K - 4;

	f->core->proofs.verdicts[NEURON_TPB_PROOF_DMA_DRAM] = NEURON_TPB_UNTESTED;
	reg_set(last_word, 0x55);
	EXPECT_DONE(f, reset(f));
	KUNIT_EXPECT_TRUE(test, tpb_core_proved(f->core, NEURON_TPB_PROOF_DMA_DRAM));
	KUNIT_EXPECT_EQ(test, reg_get(last_word), 0);
}

static struct kunit_case copier_cases[] = {
	ON_ALL(a_queue_is_reset_before_it_gets_its_rings),
	ON_ALL(a_copy_costs_two_doorbells_and_ends_behind_a_barrier),
	ON_CAYMAN(a_full_ring_makes_room_and_goes_round_all_four_ids),
	ON_CAYMAN(the_engine_fills_and_copies_at_any_alignment),
	ON_ALL(the_cpu_takes_over_what_touches_an_unproved_sbuf),
	ON_CAYMAN(only_its_marker_makes_a_ticket_done),
	ON_CAYMAN(a_dropped_doorbell_is_made_up_for_once),
	ON_ALL(an_abort_fails_what_had_not_landed_until_a_reset),
	ON_CAYMAN(nothing_is_appended_to_an_engine_that_failed_while_it_made_room),
	ON_CAYMAN(a_slow_queue_is_left_alone_and_a_hung_one_fails),
	ON_CAYMAN(a_cancel_stops_the_source_first_and_the_queue_serves_again),
	ON_CAYMAN(a_queue_that_never_stops_keeps_its_memory_until_the_close_resets_it),
	ON_CAYMAN(a_queue_that_never_stops_loses_its_memory_with_bus_mastering),
	ON_SUNDA(bus_mastering_stays_off_for_a_queue_that_outlives_every_reset),
	ON_CAYMAN(a_device_that_reads_all_ones_is_not_taken_to_have_stopped),
	ON_ALL(the_next_driver_finds_the_queue_disabled),
	ON_SUNDA(a_queue_that_the_other_cores_reset_hung_goes_on_at_that_pair),
	ON_SUNDA(a_reset_that_was_given_up_does_not_excuse_a_hang_for_ever),
	ON_ALL(a_load_goes_by_dma_and_clears_what_the_last_one_left),
	ON_CAYMAN(a_load_that_aborts_leaves_nothing_to_release_and_dram_readable),
	ON_CAYMAN(an_engine_that_failed_in_an_observers_read_is_reset_for_the_claim),
	ON_SUNDA(hbm_is_tried_between_claims_and_never_under_one),
	ON_MARIANA(a_proof_in_pools_dram_does_not_shorten_its_scrub),
	{},
};

FIXTURE_SUITE(copier, copier_cases);
