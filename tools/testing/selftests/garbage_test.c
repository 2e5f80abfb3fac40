// SPDX-License-Identifier: GPL-2.0-only
/* A device that writes nonsense into the queue, or reports nonsense about it */
#include "lib/fixture.h"
#include "lib/health.h"

/* More than the hardware's queue holds, in bursts that fit it */
#define BURST_RECORDS 1000
#define BURSTS	      (HARDWARE_QUEUE_RECORDS / BURST_RECORDS + 1)

static struct core *claim_for_bursts(struct core *core)
{
	core = claim_quietly(core);
	model_aim_bursts(core, 0, 0);
	return core;
}

CORE_FIXTURE(garbage, claim_for_bursts);
ON_EACH_GENERATION(garbage);
ON_DEVICE(garbage, polled, "sunda,msix=none");

static bool is_in_bounds(const struct neuron_tpb_record *record)
{
	if (record->type == NEURON_TPB_RECORD_SEM || record->type == NEURON_TPB_RECORD_EVENT)
		if (record->index >= NEURON_TPB_SEMAPHORES)
			return false;
	/* The device must not be able to forge the driver's own records. */
	return record->type >= NEURON_TPB_RECORD_SEM && record->type <= NEURON_TPB_RECORD_GARBAGE &&
	       (record->engine < ENGINES || record->engine == NEURON_TPB_NONE);
}

TEST_F(garbage, records_are_passed_on_in_bounds_and_counted)
{
	u64 counted = core_counter(self->core, "garbage"), reported = 0;
	struct ring *ring = ring_open(self->core, 0);

	model_fault(self->device, "garbage-records", BURSTS * BURST_RECORDS);
	for (int burst = 0; burst < BURSTS; burst++) {
		DO(ring_advance(ring, 0));
		model_act(self->core, "burst", BURST_RECORDS);
		for (int seen = 0; seen < BURST_RECORDS;) {
			const struct neuron_tpb_record *record = ring_next(ring);

			/* Random bits claim losses too. */
			if (record->type == NEURON_TPB_RECORD_LOST)
				continue;
			ASSERT_TRUE(is_in_bounds(record));
			reported += record->type == NEURON_TPB_RECORD_GARBAGE;
			seen++;
		}
	}
	EXPECT_LT(0, reported);
	EXPECT_EQ(counted + reported, core_counter(self->core, "garbage"));
	must_notify(ring);
}

TEST_F(garbage, tail_is_reported_and_steers_nothing)
{
	u64 counted = core_counter(self->core, "garbage");
	struct ring *ring = ring_open(self->core, 0);
	u32 value = 0, reported = 0;

	model_switch(self->device, "garbage-tail", true);
	model_act(self->core, "burst", BURST_RECORDS);
	while (value < BURST_RECORDS || !reported) {
		const struct neuron_tpb_record *record = ring_next(ring);

		if (record->type == NEURON_TPB_RECORD_SEM)
			ASSERT_EQ(++value, record->hw.value);
		reported += record->type == NEURON_TPB_RECORD_GARBAGE;
	}
	EXPECT_LT(counted, core_counter(self->core, "garbage"));

	model_switch(self->device, "garbage-tail", false);
	must_notify(ring);
}

TEST_F(garbage, tail_does_not_keep_a_core_from_changing_hands)
{
	struct ring *ring = ring_open(self->core, 0);

	model_switch(self->device, "garbage-tail", true);
	must_notify(ring);
	ring_unmap(ring);
	core_close(self->core);
	must_work(self->core);
}

TEST_HARNESS_MAIN
