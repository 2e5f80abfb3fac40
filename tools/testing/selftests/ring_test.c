// SPDX-License-Identifier: GPL-2.0-only
/* The ring's records and rules, with the host as the source */
#include "lib/fixture.h"

#define SMALL	       NEURON_TPB_MIN_RECORDS
#define RESERVED_SLOTS 32

CORE_FIXTURE(ring, core_claim);
ON_EACH_GENERATION(ring);

/* Add 1 to semaphore 0 so many times, and wait until the driver has seen them. */
static void post(const struct core *core, u32 count)
{
	struct neuron_tpb_sem_op *ops = zalloc(count * sizeof(*ops));
	u64 records = core_counter(core, "records") + count;

	for (u32 i = 0; i < count; i++)
		ops[i] = (struct neuron_tpb_sem_op){ NEURON_TPB_SEM_INC, 0, 1 };
	DO(sem_batch(core, ops, count));
	MUST(EVENTUALLY(core_counter(core, "records") >= records));
}

static void expect_values(struct ring *ring, u32 first, u32 count)
{
	for (u32 value = first; value < first + count; value++)
		if (ring_next(ring)->type != NEURON_TPB_RECORD_SEM ||
		    ring->record.hw.value != value)
			fail("type %u, value %u came in place of value %u", ring->record.type,
			     ring->record.hw.value, value);
}

TEST_F(ring, records_are_typed_numbered_and_timed)
{
	static const struct {
		struct neuron_tpb_sem_op op;
		u16 type;
		u32 value;
		u32 mode;
	} cases[] = {
		{ { NEURON_TPB_SEM_SET, 255, 10 }, NEURON_TPB_RECORD_SEM, 10, 0x19 },
		{ { NEURON_TPB_SEM_INC, 255, 5 }, NEURON_TPB_RECORD_SEM, 15, 0x15 },
		{ { NEURON_TPB_SEM_DEC, 255, 3 }, NEURON_TPB_RECORD_SEM, 12, 0x17 },
		{ { NEURON_TPB_EVENT_SET, 7, 1 }, NEURON_TPB_RECORD_EVENT, 1, 0x11 },
		{ { NEURON_TPB_EVENT_SET, 7, 0 }, NEURON_TPB_RECORD_EVENT, 0, 0x12 },
	};
	u64 earliest = now_ns(), device_time = 0;
	struct ring *ring = ring_open(self->core, 0);
	const struct neuron_tpb_record *record = &ring->record;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		u64 sent = now_ns();

		DO(TRY(self->core, SEM, sem, .op = cases[i].op));
		ASSERT_EQ(cases[i].type, ring_next(ring)->type);
		EXPECT_EQ(i, record->seq);
		EXPECT_EQ(cases[i].op.index, record->index);
		EXPECT_EQ(cases[i].value, record->hw.value);
		EXPECT_EQ(cases[i].value, record->hw.raw[1]);
		EXPECT_EQ(cases[i].mode, record->hw.detail);
		EXPECT_EQ(NEURON_TPB_NONE, record->engine);
		EXPECT_EQ(0, record->flags);
		EXPECT_EQ(0, record->words[2] | record->words[3]);
		/* The driver may have begun to look at any time since the previous record. */
		EXPECT_GE(record->host_ns, earliest);
		EXPECT_LE(record->host_ns, now_ns());
		EXPECT_GT(record->device_time, device_time);
		earliest = sent;
		device_time = record->device_time;
	}
	DO(sem_op(self->core, NEURON_TPB_EVENT_SET, 7, 0));
	EXPECT_EQ(NEURON_TPB_RECORD_REPEATED, ring_find(ring, NEURON_TPB_RECORD_EVENT)->flags);
}

TEST_F(ring, the_cores_errors_are_records_too)
{
	struct ring *ring = ring_open(self->core, 0);

	model_act(self->core, "inject-error", 0x0a);
	EXPECT_EQ(NEURON_TPB_RECORD_ERROR, ring_next(ring)->type);
	EXPECT_EQ(0x0a, ring->record.index);
	DO(sem_op(self->core, NEURON_TPB_SEM_DEC, 0, 1));
	EXPECT_EQ(0x06, ring_find(ring, NEURON_TPB_RECORD_ERROR)->index);
}

TEST_F(ring, an_interrupt_that_overtakes_its_record_loses_nothing)
{
	struct ring *ring = ring_open(self->core, 0);

	model_fault(self->device, "dma-delay-us", 20000);
	for (u32 value = 1; value <= 3; value++) {
		DO(sem_op(self->core, NEURON_TPB_SEM_INC, 0, 1));
		expect_values(ring, value, 1);
	}
	post(self->core, 50);
	expect_values(ring, 4, 50);
}

TEST_F(ring, when_full_counts_what_it_drops_and_says_so_with_nothing_after)
{
	const u32 usable = SMALL - RESERVED_SLOTS;
	struct ring *ring = ring_open(self->core, SMALL);
	u64 dropped = core_counter(self->core, "dropped");
	u64 lost = 0;

	post(self->core, 500);
	expect_values(ring, 1, usable);
	while (lost < 500 - usable) {
		ASSERT_EQ(NEURON_TPB_RECORD_LOST, ring_next(ring)->type);
		ASSERT_EQ(0, ring->record.flags);
		lost += ring->record.lost.count;
	}
	EXPECT_EQ(500 - usable, lost);
	EXPECT_EQ(dropped + lost, core_counter(self->core, "dropped"));
	DO(ring_advance(ring, 0));
	post(self->core, 1);
	expect_values(ring, 501, 1);
}

CORE_FIXTURE(reader, core_claim);
ON_CAYMAN(reader);

TEST_F(reader, that_gives_back_slots_it_never_had_changes_nothing)
{
	static const u32 tails[] = { 11, 3, SMALL + 4, 0x80000004, ~0U };
	struct ring *ring = ring_open(self->core, SMALL);

	post(self->core, 10);
	expect_values(ring, 1, 4);
	DO(ring_advance(ring, 0));
	for (size_t i = 0; i < ARRAY_SIZE(tails); i++) {
		EXPECT_EQ(REFUSAL(EINVAL, RING_POSITION),
			  TRY(self->core, RING_ADVANCE, ring_advance, .tail = tails[i]));
		EXPECT_EQ(4, ring->shared->tail);
	}
	post(self->core, 10);
	expect_values(ring, 5, 16);
}

TEST_F(reader, can_poll_wait_time_out_and_be_interrupted)
{
	struct ring *ring = ring_open(self->core, 0);
	u64 start;

	EXPECT_EQ(0, ring_poll(ring));
	EXPECT_EQ(0, ring_advance(ring, 0));
	post(self->core, 2);
	expect_values(ring, 1, 1);
	EXPECT_EQ(0, ring_advance(ring, NEURON_TPB_FOREVER));
	EXPECT_EQ(POLLIN, ring_poll(ring));
	expect_values(ring, 2, 1);

	start = now_ns();
	EXPECT_EQ(OUTCOME(ETIMEDOUT, 0), ring_advance(ring, 20 * MSEC));
	EXPECT_GE(now_ns() - start, 20 * MSEC);
	EXPECT_EQ(2, ring->shared->tail);
	EXPECT_EQ(0, ring_poll(ring));
	interrupt_every(10 * MSEC);
	EXPECT_EQ(OUTCOME(EINTR, 0), ring_advance(ring, NEURON_TPB_FOREVER));
	interrupt_every(0);
}

TEST_F(reader, gets_one_ring_of_a_valid_size)
{
	static const u32 sizes[] = { SMALL / 2, SMALL + 1, 2 * NEURON_TPB_MAX_RECORDS };
	struct neuron_tpb_ring_setup again = {};
	const struct core *core = self->core;

	EXPECT_EQ(REFUSAL(ENODATA, NO_RING), TRY(core, RING_ADVANCE, ring_advance));
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		EXPECT_EQ(REFUSAL(EINVAL, COUNT),
			  TRY(core, RING_SETUP, ring_setup, .records = sizes[i]));
	EXPECT_EQ(SMALL, ring_open(core, SMALL)->shared->records);
	EXPECT_EQ(0, TRY(core, RING_SETUP, ring_setup, .records = SMALL));
	EXPECT_EQ(0, CALL(core, RING_SETUP, &again));
	EXPECT_EQ(SMALL, again.records);
	EXPECT_EQ(REFUSAL(EEXIST, RING_EXISTS),
		  TRY(core, RING_SETUP, ring_setup, .records = 2 * SMALL));
	EXPECT_EQ(NEURON_TPB_DEFAULT_RECORDS, ring_open(core_observe(core), 0)->shared->records);
}

TEST_F(reader, that_observes_follows_one_claim_after_another)
{
	struct ring *ring = ring_open(core_observe(self->core), 0);

	for (int claim = 0; claim < 2; claim++) {
		post(self->core, 3);
		core_close(self->core);
		expect_values(ring, 1, 3);
		EXPECT_EQ(NEURON_TPB_RECORD_END, ring_next(ring)->type);
		EXPECT_EQ(NEURON_TPB_END_CLOSED, ring->record.index);
		/* The driver's own clean-up is no part of the stream. */
		self->core = core_claim(self->core);
		DO(ring_advance(ring, 0));
		EXPECT_EQ(0, ring_poll(ring));
	}
}

TEST_F(reader, that_observes_cannot_take_the_owners_place_at_the_limit)
{
	struct core *last = core_observe(self->core);
	struct ring *rings[NEURON_TPB_MAX_OBSERVER_RINGS];

	for (size_t i = 0; i < ARRAY_SIZE(rings); i++)
		rings[i] = ring_open(core_observe(self->core), SMALL);
	EXPECT_EQ(REFUSAL(ENOSPC, OBSERVERS), TRY(last, RING_SETUP, ring_setup));
	EXPECT_EQ(0, TRY(self->core, RING_SETUP, ring_setup));
	post(self->core, 2);
	for (size_t i = 0; i < ARRAY_SIZE(rings); i++)
		expect_values(rings[i], 1, 2);
}

TEST_F(reader, with_a_full_ring_still_hears_of_denies_resets_and_the_end)
{
	struct ring *ring = ring_open(core_observe(self->core), SMALL);
	u64 denied = core_counter(self->core, "denied_reads") + Q7S;

	post(self->core, 500);
	START_Q7S(self->core, "trespass");
	ASSERT_TRUE(EVENTUALLY(core_counter(self->core, "denied_reads") == denied));
	DO(reset_core(self->core));
	core_close(self->core);

	expect_values(ring, 1, SMALL - RESERVED_SLOTS);
	EXPECT_EQ(NEURON_TPB_RECORD_LOST, ring_next(ring)->type);
	EXPECT_EQ(NEURON_TPB_RECORD_DENY, ring_next(ring)->type);
	ring_find(ring, NEURON_TPB_RECORD_RESET);
	EXPECT_EQ(NEURON_TPB_RECORD_END, ring_next(ring)->type);
}

TEST_HARNESS_MAIN
