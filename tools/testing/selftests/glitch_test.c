// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device stops answering for a moment, at some access of a call or of the driver's own work.
 * GLITCHES in the environment sets at how many accesses of each step; "0" means at all of them.
 */
#include "lib/chance.h"
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/tour.h"

#define NEVER	    0xffffffffU
#define NO_LIMIT    200000 /* seconds */
#define LONG_GLITCH (200 * MSEC)

/**
 * struct trial - one step on one claim
 * @core: the claim, or after a close the core that it had
 * @other: another file that the step needs
 * @tour: the calls
 * @call: the one to make
 * @healthy: what the core holds after that call without a fault
 */
struct trial {
	struct core *core;
	struct core *other;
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
	for (const struct step *step = trial->tour->steps; step < trial->call; step++)
		DO(take_step(trial->core->fd, step));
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

	MUST(!outcome || (point != NEVER && outcome == OUTCOME(ENODEV, 0)));
	if (!outcome && plan->check && (plan->take == unbind || !claim_has_ended(trial->core)))
		plan->check(trial);
	if (trial->core->fd >= 0)
		core_close(trial->core);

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
			.in_memory = call->request == NEURON_TPB_HBM_ALLOC,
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
	sweep_step(self->core,
		   (struct plan){ "wipe", have_used_hbm, close_claim, .in_memory = true });
}

TEST_F_TIMEOUT(glitch, in_a_reset_and_scrub, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "scrub", have_used_all, close_claim });
}

TEST_F_TIMEOUT(glitch, in_the_scrub_of_sbuf, NO_LIMIT)
{
	sweep_step(self->core,
		   (struct plan){ "SBUF", have_used_all, close_claim, .in_memory = true });
}

TEST_F_TIMEOUT(glitch, in_an_unbind, NO_LIMIT)
{
	sweep_step(self->core, (struct plan){ "unbind", have_used_all, unbind, check_unbound });
}

TEST_HARNESS_MAIN
