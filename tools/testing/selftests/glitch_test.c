// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device stops answering for a moment, at some access of a call or of the driver's own work.
 * GLITCHES in the environment sets at how many accesses of each step; "0" means at all of them.
 */
#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/prober.h"
#include "lib/tour.h"
#include "lib/traffic.h"

#define NEVER	    0xffffffffU
#define NO_LIMIT    200000 /* seconds */
#define LONG_GLITCH (200 * MSEC)
#define COPIED	    (100 * KIB)

/**
 * struct trial - one step on one claim
 * @core: the claim, or after a close the core that it had
 * @other: another file that the step needs
 * @import: a buffer of @core's, as @other has it
 * @tour: the calls
 * @call: the one to make
 * @healthy: what the core holds after that call without a fault
 */
struct trial {
	struct core *core;
	struct core *other;
	struct neuron_tpb_hbm import;
	const struct tour *tour;
	const struct step *call;
	const char *healthy;
};

/**
 * struct plan - a step
 * @name: for the report
 * @prepare: gets a fresh claim ready for it
 * @take: the step, to the end of the work that it causes; returns its outcome
 * @check: what must hold after a success, beyond a clean next claim; or NULL
 * @in_memory: its accesses to SBUF and HBM count too, which is slow
 * @unrepeatable: it makes a write whose loss shows only if the fault outlasts it
 */
struct plan {
	const char *name;
	void (*prepare)(struct trial *trial);
	int (*take)(struct trial *trial);
	void (*check)(struct trial *trial);
	bool in_memory;
	bool unrepeatable;
};

static bool claim_has_ended(const struct core *core)
{
	return TRY(core, SEM, sem) == OUTCOME(ENODEV, 0);
}

/* The driver may still be ending the claims of the last fault. */
static struct core *claim_afresh(const struct core *core)
{
	struct core *claim;

	MUST(EVENTUALLY((claim = core_try_open(core, O_RDWR))));
	device_settle(core->device);
	return claim;
}

static u32 first_guard(const struct core *core)
{
	if (is_sunda(core->chip))
		return 0x30533000 + core->number * 0x700000;
	return 0x0c805000 + core->number / 4 * 0x40000000 + core->number % 4 * 0x100000;
}

static void must_be_as_new(const struct core *core)
{
	const struct device *device = core->device;
	u64 dma_writes;

	must_be_clean(core);
	must_hold_no_pins();
	model_set(device, "peek-offset", first_guard(core));
	MUST(model_get(device, "peek") == 0);

	/* Without a ring, no queue may be running. */
	dma_writes = model_get(device, "dma-writes");
	DO(sem_op(core, NEURON_TPB_SEM_SET, 0, 0));
	MUST(model_get(device, "dma-writes") == dma_writes);
}

static char *contents(const struct core *core)
{
	model_set(core->device, "tpb", core->number);
	return format("%llu words,%s", model_get(core->device, "nonzero-words"), leftovers(core));
}

static void make_earlier_calls(struct trial *trial)
{
	for (const struct step *step = trial->tour->steps; step <= trial->call; step++) {
		if (step->request == NEURON_TPB_HBM_IMPORT)
			MUST(lend_to_tour(trial->tour));
		if (step < trial->call)
			DO(take_step(trial->core->fd, step));
	}
}

static int make_call(struct trial *trial)
{
	return take_step(trial->core->fd, trial->call);
}

/* Firmware that the call has released or started takes a moment. */
static void check_call(struct trial *trial)
{
	if (!trial->healthy) {
		do {
			trial->healthy = contents(trial->core);
			sleep_ns(20 * MSEC);
		} while (strcmp(trial->healthy, contents(trial->core)));
	}
	MUST(EVENTUALLY(!strcmp(trial->healthy, contents(trial->core))));
}

static int close_claim(struct trial *trial)
{
	core_close(trial->core);
	device_settle(trial->core->device);
	return 0;
}

static void be_free(struct trial *trial)
{
	close_claim(trial);
}

static void be_newly_bound(struct trial *trial)
{
	core_close(trial->core);
	device_unbind(trial->core->device);
	model_act(trial->core, "fill", 0x5ec7e75e);
	device_bind(trial->core->device);
}

static int open_claim(struct trial *trial)
{
	struct core *claim = core_try_open(trial->core, O_RDWR);

	if (!claim)
		return OUTCOME(errno, 0);
	trial->core = claim;
	return 0;
}

static void check_claim(struct trial *trial)
{
	must_be_as_new(trial->core);
}

static void be_observed(struct trial *trial)
{
	trial->other = core_observe(trial->core);
	ring_unmap(ring_open(trial->other, 0));
}

static int close_ring(struct trial *trial)
{
	core_close(trial->other);
	return 0;
}

static void have_a_ring(struct trial *trial)
{
	ring_unmap(ring_open(trial->core, 0));
}

static void have_used_hbm(struct trial *trial)
{
	leave_secret_in_hbm(trial->core);
}

static void have_used_all(struct trial *trial)
{
	have_a_ring(trial);
	leave_secrets(trial->core);
}

static void have_a_buffer(struct trial *trial)
{
	alloc_hbm(trial->core, MIB);
}

/* Several calls, so that the engine is at work while the driver rings for the next. */
static int make_round_trip(struct trial *trial)
{
	u8 *back = patterned_pages(COPIED, 0);
	const struct neuron_tpb_copy_op ops[] = {
		OP_BYTES(AT_HBM(0, 0), AT_USER(patterned_pages(COPIED, 1)), COPIED),
		OP_BYTES(AT_SBUF(0), AT_HBM(0, 0), COPIED),
		OP_SEM_ADD(0, 1),
		OP_BYTES(AT_USER(back), AT_SBUF(0), COPIED),
	};
	int outcome = 0;

	for (size_t i = 0; i < ARRAY_SIZE(ops) && !outcome; i++)
		outcome = TRY(trial->core, COPY, copy, .hdr.flags = NEURON_TPB_COPY_QUEUE,
			      .count = 1, .ops = address_of(&ops[i]));
	outcome = outcome ?: copy_wait(trial->core, 0, PATIENCE);
	/* This must hold even if the claim ends right afterwards. */
	MUST(outcome || has_pattern(back, COPIED, 1));
	return outcome;
}

static void check_round_trip(struct trial *trial)
{
	MUST(get_sem(trial->core, 0) == 1);
}

static void have_copies_in_flight(struct trial *trial)
{
	struct neuron_tpb_hbm buffer = alloc_hbm(trial->core, MIB);

	model_pace_dma(trial->core->device, SLOW_MB_PER_S);
	start_traffic(trial->core, &buffer);
}

static int reset(struct trial *trial)
{
	return reset_core(trial->core);
}

static void check_reset(struct trial *trial)
{
	must_copy(trial->core);
}

static void have_lent(struct trial *trial)
{
	int dmabuf = export_hbm(trial->core, alloc_hbm(trial->core, MIB).index);

	trial->other = claim_afresh(core_beside(trial->core));
	trial->import = import_hbm(trial->other, dmabuf);
	MUST(!close(dmabuf));
	start_prober(trial->other);
}

static void have_lent_to_copies(struct trial *trial)
{
	have_lent(trial);
	model_pace_dma(trial->core->device, SLOW_MB_PER_S);
	start_traffic(trial->other, &trial->import);
}

static int free_import(struct trial *trial)
{
	return free_hbm(trial->other, trial->import.index);
}

static void check_shut_out(struct trial *trial)
{
	MUST(claim_has_ended(trial->other) || !can_reach(trial->other, trial->import.addr));
}

static int unbind(struct trial *trial)
{
	device_unbind(trial->core->device);
	return 0;
}

static void check_unbound(struct trial *trial)
{
	must_be_wiped(trial->core);
	device_bind(trial->core->device);
}

/* With a fault from @point on, for @accesses or else for long. Returns the points left over. */
static u32 try_point(const struct plan *plan, struct trial *trial, u32 point, u32 accesses)
{
	const struct device *device = trial->core->device;
	u64 aborts = model_get(device, "dma-aborts");
	u32 left;
	int outcome;

	plan->prepare(trial);
	model_switch(device, "glitch-memory", plan->in_memory);
	model_set(device, "glitch-us", accesses ? 0 : LONG_GLITCH / 1000);
	model_set(device, "glitch-accesses", accesses ?: 1);
	model_set(device, "glitch-at", point);
	outcome = plan->take(trial);
	left = model_get(device, "glitch-at");
	model_set(device, "glitch-at", 0);
	if (point != NEVER)
		printf("# %s, %u accesses from %u: outcome %d\n", plan->name, accesses, point,
		       outcome);

	/* A DMA engine that needs the host during the fault aborts, and a copy fails with it. */
	MUST(!outcome || (point != NEVER && outcome == OUTCOME(ENODEV, 0)) ||
	     (outcome == REFUSAL(EIO, COPY_FAILED) && model_get(device, "dma-aborts") > aborts));
	if (!outcome && plan->check && (plan->take == unbind || !claim_has_ended(trial->core)))
		plan->check(trial);
	if (trial->core->fd >= 0)
		core_close(trial->core);
	if (trial->other && trial->other->fd >= 0)
		core_close(trial->other);

	trial->core = claim_afresh(trial->core);
	must_be_as_new(trial->core);
	return left;
}

/* With fewer trials than points, each trial draws from its own share of them. */
static void sweep(const struct plan *plan, struct trial *trial)
{
	u32 points, trials = setting("GLITCHES", 1);

	model_switch(trial->core->device, "glitch-runs", true);
	points = NEVER - try_point(plan, trial, NEVER, 0);
	seed_draws(points);
	if (!trials || trials > points)
		trials = points;
	printf("# %s: %u of %u accesses\n", plan->name, trials, points);

	if (points)
		try_point(plan, trial, 1, 0);
	for (u32 i = 0; i < trials; i++) {
		u32 first = (u64)points * i / trials, end = (u64)points * (i + 1) / trials;
		u32 lengths[] = { 0, 1, 1, 2 + draw(40) };

		try_point(plan, trial, 1 + first + draw(end - first),
			  plan->unrepeatable ? 0 : lengths[draw(ARRAY_SIZE(lengths))]);
	}
}

static struct core *prepare_device(struct core *core)
{
	rebind_later(core->device);
	model_fault(core->device, "glitch-at", 0);
	return claim_quietly(core);
}

CORE_FIXTURE(glitch, prepare_device);
ON_EACH_GENERATION(glitch);

static bool unrepeatable(unsigned long request)
{
	return request == NEURON_TPB_SEM || request == NEURON_TPB_SEM_BATCH ||
	       request == NEURON_TPB_ATOMIC || request == NEURON_TPB_START ||
	       request == NEURON_TPB_HALT;
}

TEST_F_TIMEOUT(glitch, in_each_call, NO_LIMIT)
{
	struct trial trial = { .core = self->core, .tour = tour_of(self->core) };

	for_each_step(call, trial.tour) {
		const struct plan plan = {
			call->name,
			make_earlier_calls,
			make_call,
			check_call,
			.unrepeatable = unrepeatable(call->request),
		};

		trial.call = call;
		trial.healthy = NULL;
		sweep(&plan, &trial);
	}
}

static void sweep_step(struct core *core, struct plan plan)
{
	sweep(&plan, &(struct trial){ .core = core });
}

TEST_F_TIMEOUT(glitch, in_an_open, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "open", be_free, open_claim, check_claim });
}

TEST_F_TIMEOUT(glitch, in_the_first_reset_scrub_and_proofs, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "first open", be_newly_bound, open_claim, check_claim });
}

TEST_F_TIMEOUT(glitch, in_the_close_of_the_last_ring, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "ring close", be_observed, close_ring });
}

TEST_F_TIMEOUT(glitch, in_a_close_with_a_ring, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "close", have_a_ring, close_claim });
}

TEST_F_TIMEOUT(glitch, in_a_wipe, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "wipe", have_used_hbm, close_claim });
}

TEST_F_TIMEOUT(glitch, in_a_reset_and_scrub, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "scrub", have_used_all, close_claim });
}

TEST_F_TIMEOUT(glitch, in_queued_copies, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "copies", have_a_buffer, make_round_trip, check_round_trip });
}

TEST_F_TIMEOUT(glitch, in_a_reset_with_copies_in_flight, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "busy reset", have_copies_in_flight, reset, check_reset });
}

TEST_F_TIMEOUT(glitch, in_a_close_with_copies_in_flight, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "busy close", have_copies_in_flight, close_claim });
}

TEST_F_TIMEOUT(glitch, in_the_free_of_an_import, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "free", have_lent, free_import, check_shut_out });
}

TEST_F_TIMEOUT(glitch, in_a_revocation_with_copies_in_flight, NO_LIMIT)
{
	const struct plan plan = { "revocation", have_lent_to_copies, close_claim, check_shut_out };

	sweep_step(self->core, plan);
}

TEST_F_TIMEOUT(glitch, in_an_unbind, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "unbind", have_used_all, unbind, check_unbound });
}

static struct core *prepare_device_without_dma(struct core *core)
{
	core_close(claim_without_dma(core));
	return prepare_device(core);
}

/* The CPU's stores to SBUF and HBM can be lost too. */
CORE_FIXTURE(by_cpu, prepare_device_without_dma);
ON_SUNDA(by_cpu);
ON_CAYMAN(by_cpu);

static void have_freed_a_secret(struct trial *trial)
{
	leave_secret_in_hbm(trial->core);
	DO(free_hbm(trial->core, 0));
}

static int allocate(struct trial *trial)
{
	return TRY(trial->core, HBM_ALLOC, hbm, .size = MIB);
}

static void check_allocated(struct trial *trial)
{
	struct neuron_tpb_hbm buffer = { .hdr.flags = NEURON_TPB_HBM_NEXT };
	u32 *words;

	DO(CALL(trial->core, HBM_QUERY, &buffer));
	words = core_map(trial->core, buffer.mmap_offset, MIB);
	MUST(first_nonzero(words, MIB) == MIB && !munmap(words, MIB));
}

TEST_F_TIMEOUT(by_cpu, in_an_allocation, NO_LIMIT)
{
	const struct plan plan = { "allocation", have_freed_a_secret, allocate, check_allocated,
				   .in_memory = true };

	sweep_step(self->core, plan);
}

TEST_F_TIMEOUT(by_cpu, in_copies, NO_LIMIT)
{
	const struct plan plan = { "copies",	     have_a_buffer,	make_round_trip,
				   check_round_trip, .in_memory = true, .unrepeatable = true };

	sweep_step(self->core, plan);
}

TEST_F_TIMEOUT(by_cpu, in_a_wipe, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "wipe", have_used_hbm, close_claim, .in_memory = true });
}

TEST_F_TIMEOUT(by_cpu, in_the_scrub_of_sbuf, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "SBUF", have_used_all, close_claim, .in_memory = true });
}

TEST_HARNESS_MAIN
