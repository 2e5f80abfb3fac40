// SPDX-License-Identifier: GPL-2.0-only
/* DMA engines that abort, hang or do not stop. JAMS sets at how many pairs an abort is tried. */
#include <sys/prctl.h>

#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/traffic.h"

#define FAILED	REFUSAL(EIO, COPY_FAILED)
#define SIZE	(40 * KIB)
#define CALLS	4
#define FOREVER 0xffffffff

CORE_FIXTURE(jam, claim_quietly);
ON_EACH_GENERATION(jam);

/* Data goes to HBM, on to SBUF and back, and then the semaphore counts it. */
static void round_trip(struct neuron_tpb_copy_op *ops, u32 hbm, u8 *source, u8 *back)
{
	ops[0] = OP_BYTES(AT_HBM(hbm, 0), AT_USER(source), SIZE);
	ops[1] = OP_BYTES(AT_SBUF(0), AT_HBM(hbm, 0), SIZE);
	ops[2] = OP_BYTES(AT_USER(back), AT_SBUF(0), SIZE);
	ops[3] = OP_SEM_ADD(0, 1);
}

/* All calls but the last are queued. Gives how many were done; each report of that must be true. */
static u32 make_round_trips(const struct core *core, struct ring *ring, u32 hbm, u32 seed)
{
	struct neuron_tpb_copy_op ops[4];
	struct neuron_tpb_copy calls[CALLS];
	int outcomes[CALLS];
	u8 *back[CALLS];
	u32 done = 0;

	for (u32 i = 0; i < CALLS; i++) {
		back[i] = patterned_pages(SIZE, 0);
		round_trip(ops, hbm, patterned_pages(SIZE, seed + i), back[i]);
		calls[i] = (struct neuron_tpb_copy){ .count = 4, .ops = address_of(ops) };
		if (i < CALLS - 1)
			calls[i].hdr.flags = NEURON_TPB_COPY_QUEUE | NEURON_TPB_COPY_RECORD;
		outcomes[i] = CALL(core, COPY, &calls[i]);
	}
	for (u32 i = 0; i < CALLS; i++) {
		if (!outcomes[i] && calls[i].ticket) {
			const struct neuron_tpb_record *end = ring_find(ring,
									NEURON_TPB_RECORD_COPY);

			outcomes[i] = copy_wait(core, calls[i].ticket, PATIENCE);
			MUST(end->copy.ticket == calls[i].ticket);
			MUST(outcomes[i] == OUTCOME(end->copy.error, end->copy.reason));
		}
		if (outcomes[i])
			MUST(outcomes[i] == FAILED);
		else
			MUST(done++ == i && has_pattern(back[i], SIZE, seed + i));
		/* A program that trusts the semaphore must not be misled either. */
		MUST(get_sem(core, 0) <= i || has_pattern(back[i], SIZE, seed + i));
	}
	MUST(get_sem(core, 0) >= done);
	return done;
}

static void must_recover(const struct core *core)
{
	MUST(COPY_NOW(core, OP_FILL(AT_SBUF(0), 0, 4)) == FAILED);
	DO(reset_core(core));
	must_hold_no_pins();
	must_owe_nothing(core);
	must_copy(core);
}

TEST_F_TIMEOUT(jam, an_abort_at_any_pair_is_reported_and_a_reset_cures_it, 3600)
{
	struct neuron_tpb_hbm kept = alloc_pages_of_hbm(self->core, SIZE);
	u32 hbm = alloc_pages_of_hbm(self->core, SIZE).index, trials = setting("JAMS", 2);
	struct ring *ring = ring_open(self->core, 0);
	u64 pairs;

	DO(COPY_NOW(self->core, OP_FILL(AT_HBM(kept.index, 0), 0x5a, SIZE)));
	pay_for_pins(true);
	pairs = -model_get(self->device, "dma-pairs");
	ASSERT_EQ(CALLS, make_round_trips(self->core, ring, hbm, 1));
	pairs += model_get(self->device, "dma-pairs");
	trials = trials < pairs ? trials : pairs;
	seed_draws(self->chip->arch);
	printf("# %u of %llu pairs\n", trials, pairs);

	for (u32 i = 0; i < trials; i++) {
		u32 first = pairs * i / trials, end = pairs * (i + 1) / trials;
		u64 aborts = model_get(self->device, "dma-aborts");
		u32 done;

		DO(sem_op(self->core, NEURON_TPB_SEM_SET, 0, 0));
		model_abort_dma(self->core, first + draw(end - first));
		pay_for_pins(true);
		done = make_round_trips(self->core, ring, hbm, 10 * (i + 1));
		/* How many pairs the calls take depends on how their pages and markers fall. */
		ASSERT_EQ(done == CALLS, model_get(self->device, "dma-aborts") == aborts);
		while (done == CALLS && !COPY_NOW(self->core, OP_FILL(AT_SBUF(0), 0, 4)))
			;
		must_recover(self->core);
	}
	EXPECT_EQ(0x5a5a5a5a, model_peek(self->device, kept.addr + SIZE - 4));
}

TEST_F(jam, a_hang_is_reported_and_keeps_its_pages_until_the_reset)
{
	u32 hbm = alloc_pages_of_hbm(self->core, SIZE).index;
	struct ring *ring = ring_open(self->core, 0);

	model_hang_dma(self->core, true);
	pay_for_pins(true);
	EXPECT_EQ(0, make_round_trips(self->core, ring, hbm, 1));
	EXPECT_LE(SIZE / (4 * KIB), pinned_pages());
	must_recover(self->core);
}

/* The wait gives the engine more, if it has just run out. */
static void hang_with_work(const struct core *core)
{
	model_hang_dma(core, true);
	MUST(copy_wait(core, 0, 100 * MSEC) == OUTCOME(ETIMEDOUT, 0));
}

static void start_traffic_and_die(struct core *core, bool hang)
{
	pid_t child;

	core_close(core);
	child = fork();
	if (!child) {
		struct neuron_tpb_hbm buffer;

		core = core_claim(core);
		buffer = alloc_hbm(core, MIB);
		start_traffic(core, &buffer);
		if (hang)
			hang_with_work(core);
		raise(SIGKILL);
	}
	MUST(reap(child) == 128 + SIGKILL);
}

static void must_be_as_new(const struct core *core)
{
	core = core_claim(core);
	must_be_clean(core);
	must_hold_no_pins();
	must_owe_nothing(core);
	must_copy(core);
}

/* While firmware is busy, the reset that would end the engine does not come. */
TEST_F(jam, a_hung_queue_keeps_a_dead_owners_pages_until_the_reset)
{
	model_pace_dma(self->device, SLOW_MB_PER_S);
	model_fault(self->device, "busy-ms", FOREVER);
	start_traffic_and_die(self->core, true);
	sleep_ns(300 * MSEC);
	EXPECT_LT(0, pinned_pages());
	model_pace_dma(self->device, 0);
	model_set(self->device, "busy-ms", 0);
	must_be_as_new(self->core);
}

/* Here the engine goes on to use the pages, so the IOMMU would refuse any that are gone. */
TEST_F(jam, a_queue_that_runs_on_keeps_a_dead_owners_pages)
{
	model_pace_dma(self->device, SLOW_MB_PER_S / 20);
	model_switch(self->device, "dma-ignores-disable", true);
	model_fault(self->device, "busy-ms", FOREVER);
	start_traffic_and_die(self->core, false);
	sleep_ns(300 * MSEC);
	model_pace_dma(self->device, 0);
	model_set(self->device, "busy-ms", 0);
	must_be_as_new(self->core);
}

TEST_F(jam, a_queue_that_runs_on_through_the_reset_keeps_them_too)
{
	model_pace_dma(self->device, SLOW_MB_PER_S / 20);
	model_switch(self->device, "dma-ignores-disable", true);
	model_switch(self->device, "dma-outlives-reset", true);
	start_traffic_and_die(self->core, false);
	sleep_ns(500 * MSEC);
	model_pace_dma(self->device, 0);
	self->core = core_claim(self->core);
	must_be_clean(self->core);
	must_copy(self->core);

	/* Nothing less may prove to the driver that the engine has let go. */
	core_close(self->core);
	rebind_later(self->device);
	device_unbind(self->device);
	must_hold_no_pins();
}

TEST_F(jam, an_unbind_takes_the_pages_from_a_hung_queue)
{
	struct neuron_tpb_hbm buffer = alloc_hbm(self->core, MIB);
	u64 ticket;

	model_pace_dma(self->device, SLOW_MB_PER_S);
	ticket = start_traffic(self->core, &buffer);
	hang_with_work(self->core);
	model_pace_dma(self->device, 0);
	rebind_later(self->device);
	device_unbind(self->device);
	EXPECT_EQ(OUTCOME(ENODEV, 0), copy_wait(self->core, ticket, 0));
	must_be_wiped(self->core);
	core_close(self->core);
	device_bind(self->device);
	must_be_as_new(self->core);
}

/* Keeps its engine busy, and checks each round trip, until semaphore 9 is set. */
static noreturn void copy_without_pause(const struct core *core)
{
	u32 hbm = alloc_pages_of_hbm(core, 16 * MIB).index, round = 0;
	u8 *back = patterned_pages(SIZE, 0);
	struct neuron_tpb_copy_op ops[5];

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	ops[0] = OP_FILL(AT_HBM(hbm, 0), 0, 16 * MIB);
	while (!get_sem(core, 9)) {
		u8 *source = patterned_pages(SIZE, ++round);

		round_trip(&ops[1], hbm, source, back);
		DO(round % 2 ? copy_ops(core, ops, 5) :
			       copy_wait(core, queue_ops(core, 0, ops, 5), PATIENCE));
		MUST(has_pattern(back, SIZE, round) && get_sem(core, 0) == round);
		munmap(source, SIZE);
	}
	_exit(0);
}

static void await_round(const struct core *core)
{
	DO(await_sem(core, 0, get_sem(core, 0) + 2));
}

/* The two cores share a stack, or on Sunda the fault by which a reset hangs the other's copy. */
TEST_F(jam, a_neighbours_copies_come_to_no_harm)
{
	struct core *core = self->core, *other = claim_neighbour(core);
	pid_t child;

	model_pace_dma(self->device, SLOW_MB_PER_S);
	model_fault(self->device, "dma-reset-hangs", 1);
	child = fork();
	if (!child) {
		core_close(core);
		copy_without_pause(other);
	}
	await_round(other);
	must_have_dma(other);

	model_abort_dma(core, 0);
	ASSERT_EQ(FAILED, COPY_NOW(core, OP_FILL(AT_SBUF(0), 1, SIZE)));
	await_round(other);
	DO(reset_core(core));
	await_round(other);

	model_hang_dma(core, true);
	COPY_LATER(core, OP_FILL(AT_SBUF(0), 1, SIZE));
	await_round(other);
	core_close(core);
	must_copy(core_claim(core));
	await_round(other);

	DO(sem_op(other, NEURON_TPB_SEM_SET, 9, 1));
	EXPECT_EQ(0, reap(child));
}

TEST_HARNESS_MAIN
