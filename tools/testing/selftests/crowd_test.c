// SPDX-License-Identifier: GPL-2.0-only
/* Every core of every device at work at once */
#include "lib/fixture.h"
#include "lib/health.h"

#define MAX_CORES (32 * 8)

struct worker {
	struct core *core;
	struct ring *ring;
	u32 *sbuf;
};

static struct worker workers[MAX_CORES];
static size_t worker_count;

/* The ticks of all cores together keep the guest about as busy, however many there are. */
static void start_workers(struct device **devices)
{
	for_each_device(device, devices) {
		for (u32 number = 0; number < device->chip->cores; number++) {
			struct worker *worker = &workers[worker_count++];

			worker->core = core_claim(core_at(device, number));
			worker->ring = ring_open(worker->core, 0);
			worker->sbuf = core_map(worker->core, NEURON_TPB_MMAP_SBUF, SBUF_SIZE);
		}
	}
	for (size_t i = 0; i < worker_count; i++)
		start_ticking(workers[i].core, worker_count * 20 * MSEC);
}

/* A call of each kind: registers, firmware, a page fault, an interrupt, sysfs and a new file */
static void must_answer(struct worker *worker, u32 turn)
{
	struct core *core = worker->core;
	u32 *fresh_page = &worker->sbuf[turn * MIB / 4];

	MUST(get_status(core, POOL).run == NEURON_TPB_RUN_IDLE);
	DO(SET_WINDOW(core, POOL, .index = BIG_WINDOW, .at = BIG_WINDOW_AT,
		      .size_mib = SLOT_SIZE / MIB, .target = core->info.sbuf_addr));
	DO(load_set(core, SP, stock_set(core->chip), 0));
	store32(fresh_page, turn + 1);
	MUST(load32(fresh_page) == turn + 1);
	must_notify(worker->ring);
	MUST(!core_csr(core, POOL, "nx/release_run_stall", 0));
	core_close(core_observe(core));
}

static void reset_and_restart(const struct worker *worker)
{
	DO(reset_core(worker->core));
	start_ticking(worker->core, worker_count * 20 * MSEC);
}

static struct worker *first_worker_of(const struct chip *chip)
{
	for (size_t i = 0; i < worker_count; i++)
		if (workers[i].core->chip == chip)
			return &workers[i];
	fail("this test needs a %s", chip->name);
}

GUEST_FIXTURE(crowd);

/* The reset cannot end before the test lets it, so a call that waited for it would never return. */
TEST_F_TIMEOUT(crowd, a_reset_holds_up_no_other_core, 3600)
{
	const struct chip *chips[] = { &sunda_chip, &cayman_chip, &mariana_chip };

	start_workers(self->devices);
	for (u32 turn = 0; turn < ARRAY_SIZE(chips); turn++) {
		struct worker *held = first_worker_of(chips[turn]);
		const struct device *device = held->core->device;
		u64 requests = model_resets(device);
		pid_t resetter;

		model_switch(device, "reset-hangs", true);
		resetter = fork();
		if (!resetter)
			_exit(reset_core(held->core) / 1000);
		ASSERT_TRUE(EVENTUALLY(model_resets(device) > requests));

		for (size_t i = 0; i < worker_count; i++)
			if (&workers[i] != held)
				must_answer(&workers[i], turn);
		/* A device has one mailbox, so only another device can reset a core meanwhile. */
		reset_and_restart(first_worker_of(chips[(turn + 1) % ARRAY_SIZE(chips)]));
		EXPECT_STREQ("resetting", core_attr(held->core, "state"));

		model_switch(device, "reset-hangs", false);
		ASSERT_EQ(0, reap(resetter));
		start_ticking(held->core, worker_count * 20 * MSEC);
	}
	printf("# %zu cores\n", worker_count);
}

TEST_HARNESS_MAIN
