// SPDX-License-Identifier: GPL-2.0-only
/* Q7s that loop on a denied access or on a semaphore starve nobody. */
#include "lib/fixture.h"

#define STOP			    200 /* the semaphore that ends a loop */
#define MAX_DENY_RECORDS_PER_SECOND 200

CORE_FIXTURE(storm, core_claim);
ON_EACH_GENERATION(storm);
ON_DEVICE(storm, cayman_one_vector, "cayman,msix=one");

enum access {
	POSTS,
	DENIED_STORES
};

/* Each Q7 repeats the access, and counts, until it is told to stop. */
static void start_storm(const struct core *core, enum access access)
{
	START_Q7S(core, "storm", STOP, access);
}

static u64 end_storm(const struct core *core)
{
	u64 accesses = 0;

	DO(sem_op(core, NEURON_TPB_SEM_SET, STOP, 1));
	await_q7s(core);
	for (int q7 = 0; q7 < Q7S; q7++)
		accesses += q7_result(core, q7, 0);
	return accesses;
}

static void converse(struct ring *ring)
{
	for (u32 value = 1; value <= 20; value++) {
		DO(sem_op(ring->core, NEURON_TPB_SEM_INC, 0, 1));
		MUST(ring_next(ring)->type == NEURON_TPB_RECORD_SEM);
		MUST(ring->record.hw.value == value);
	}
}

static struct ring *neighbours_ring(const struct core *core)
{
	return ring_open(core_claim(core_at(core->device, core->number ^ 1)), 0);
}

TEST_F(storm, of_denies_is_rate_limited_with_exact_totals)
{
	const struct core *core = self->core;
	struct ring *neighbour = neighbours_ring(core), *ring = ring_open(core, 0);
	u64 interrupts = core_counter(core, "interrupts");
	u64 counted = core_counter(core, "denied_writes");
	u64 start = now_ns(), records = 0, writes = 0, accesses, allowed;

	start_storm(core, DENIED_STORES);
	converse(neighbour);
	ASSERT_TRUE(EVENTUALLY(core_counter(core, "denied_writes") > counted + 10000));
	accesses = end_storm(core);

	for (; writes < accesses; records++) {
		writes += ring_find(ring, NEURON_TPB_RECORD_DENY)->deny.writes;
		ASSERT_EQ(writes, ring->record.deny.total_writes);
		ASSERT_EQ(0, ring->record.deny.total_reads);
	}
	EXPECT_EQ(accesses, writes);
	EXPECT_EQ(counted + accesses, core_counter(core, "denied_writes"));

	allowed = 10 + (now_ns() - start) * MAX_DENY_RECORDS_PER_SECOND / SEC;
	EXPECT_LE(records, allowed);
	/* A shared vector also counts the neighbour's. */
	EXPECT_LE(core_counter(core, "interrupts") - interrupts, allowed + 20);
}

TEST_F(storm, of_posts_leaves_the_neighbour_its_events_and_the_owner_its_calls)
{
	const struct core *core = self->core;
	struct ring *neighbour = neighbours_ring(core), *unread = ring_open(core, 0);

	start_storm(core, POSTS);
	/* More than the ring and the chip's queue hold together, however slowly that is drained */
	ASSERT_EQ(0, await_sem(core, 0, 2 * NEURON_TPB_DEFAULT_RECORDS + HARDWARE_QUEUE_RECORDS));
	converse(neighbour);
	EXPECT_FALSE(q7_is_done(core, 0));
	EXPECT_EQ(end_storm(core), get_sem(core, 0));
	ring_find(unread, NEURON_TPB_RECORD_LOST);
}

TEST_HARNESS_MAIN
