// SPDX-License-Identifier: GPL-2.0-only
/*
 * Many notifications from all eight Q7s. Q7 c adds 1 to semaphore c, so the values show order and
 * gaps. NOTIFICATIONS in the environment sets how many.
 */
#include "lib/chance.h"
#include "lib/fixture.h"

#define DEFAULT_NOTIFICATIONS (HARDWARE_QUEUE_RECORDS * 5 / 4) /* enough to wrap it */
#define ROUND		      125 /* posts of each Q7 for each credit */
#define CREDIT		      200 /* the semaphore by which the host paces them */

/* What a reader has seen. A value may skip only after a record of loss. */
struct tally {
	struct ring *ring;
	u32 last[NEURON_TPB_SEMAPHORES];
	u64 losses_at_last[NEURON_TPB_SEMAPHORES];
	u64 losses; /* records of loss */
	u64 received;
	u64 lost;
	bool hardware_lost;
};

static struct tally *tally_open(const struct core *core, u32 records)
{
	struct tally *tally = zalloc(sizeof(*tally));

	tally->ring = ring_open(core, records);
	return tally;
}

static void tally_next(struct tally *tally)
{
	const struct neuron_tpb_record *record = ring_next(tally->ring);
	u32 index = record->index, value = record->hw.value;

	if (record->type == NEURON_TPB_RECORD_LOST) {
		tally->losses++;
		tally->lost += record->lost.count;
		tally->hardware_lost |= !!(record->flags & NEURON_TPB_RECORD_HARDWARE);
		return;
	}
	MUST(record->type == NEURON_TPB_RECORD_SEM && (index < Q7S || index == CREDIT));
	if (value <= tally->last[index] ||
	    (value != tally->last[index] + 1 && tally->losses == tally->losses_at_last[index]))
		fail("semaphore %u went from %u to %u", index, tally->last[index], value);
	tally->last[index] = value;
	tally->losses_at_last[index] = tally->losses;
	tally->received++;
}

static void tally_up_to(struct tally *tally, u64 sent)
{
	while (tally->received + tally->lost < sent)
		tally_next(tally);
}

static u32 rounds(void)
{
	return (setting("NOTIFICATIONS", DEFAULT_NOTIFICATIONS) + Q7S * ROUND - 1) / (Q7S * ROUND);
}

CORE_FIXTURE(stream, core_claim);
ON_EACH_GENERATION(stream);
ON_DEVICE(stream, cayman_no_msix, "cayman,msix=none");

/* The owner hands out credits as it reads, so it keeps up however slow the machine is. */
TEST_F_TIMEOUT(stream, reaches_each_reader_whole_or_with_its_losses_counted, 1800)
{
	const struct core *core = self->core;
	struct tally *owner = tally_open(core, 0);
	struct tally *prompt = tally_open(core_observe(core), 0);
	struct tally *slow = tally_open(core_observe(core), NEURON_TPB_MIN_RECORDS);
	struct tally *stuck = tally_open(core_observe(core), 0);
	u64 sent = 0;

	START_Q7S(core, "stream", CREDIT, ROUND);
	for (u32 round = 0; round < rounds(); round++) {
		DO(sem_op(core, NEURON_TPB_SEM_INC, CREDIT, 1));
		sent += 1 + Q7S * ROUND;
		tally_up_to(owner, sent);
		tally_up_to(prompt, sent);
		for (int i = 0; i < 50 && ring_unread(slow->ring); i++)
			tally_next(slow);
		DO(ring_advance(owner->ring, 0));
		DO(ring_advance(prompt->ring, 0));
		DO(ring_advance(slow->ring, 0));
	}
	tally_up_to(slow, sent);
	tally_up_to(stuck, sent);

	for (int q7 = 0; q7 < Q7S; q7++) {
		EXPECT_EQ(rounds() * ROUND, get_sem(core, q7));
		EXPECT_EQ(rounds() * ROUND, owner->last[q7]);
		EXPECT_EQ(rounds() * ROUND, prompt->last[q7]);
	}
	EXPECT_EQ(0, owner->losses + prompt->losses);
	EXPECT_GT(slow->lost, 0);
	EXPECT_EQ(sent, slow->received + slow->lost);
	EXPECT_GT(stuck->lost, 0);
	EXPECT_EQ(sent, stuck->received + stuck->lost);
	EXPECT_FALSE(slow->hardware_lost || stuck->hardware_lost);
}

static bool is_accounted_for(const struct tally *tally, u32 posts)
{
	for (int q7 = 0; q7 < Q7S; q7++)
		if (tally->last[q7] != posts && tally->losses == tally->losses_at_last[q7])
			return false;
	return tally->hardware_lost || tally->received + tally->lost >= (u64)Q7S * posts;
}

/* The hardware's queue may overflow too, which has no count. */
TEST_F_TIMEOUT(stream, at_full_speed_has_no_silent_gap, 1800)
{
	struct tally *tally = tally_open(self->core, 0);
	const u32 posts = rounds() * ROUND;

	start_posting(self->core, posts);
	while (!q7_is_done(self->core, Q7S - 1)) {
		ring_advance(tally->ring, 100 * MSEC);
		while (ring_unread(tally->ring))
			tally_next(tally);
	}
	await_q7s(self->core);
	while (ring_unread(tally->ring) || !is_accounted_for(tally, posts))
		tally_next(tally);
	EXPECT_LE(tally->received + tally->lost, (u64)Q7S * posts);
	TH_LOG("%llu received, %llu dropped by the ring, %s by the hardware", tally->received,
	       tally->lost, tally->hardware_lost ? "some" : "none");
}

TEST_F(stream, goes_on_after_the_hardware_overflowed)
{
	u64 overflows = core_counter(self->core, "overflows");
	const u32 burst = 2 * HARDWARE_QUEUE_RECORDS;
	struct tally *tally;

	model_aim_bursts(self->core, 0, 0);
	tally = tally_open(self->core, 2 * HARDWARE_QUEUE_RECORDS);
	model_set(self->device, "burst", burst);
	while (!tally->hardware_lost)
		tally_next(tally);
	/* The loss is reported where it happened, after all that the queue held. */
	EXPECT_GE(tally->received, HARDWARE_QUEUE_RECORDS - 1);
	EXPECT_EQ(0, tally->lost);
	DO(sem_op(self->core, NEURON_TPB_SEM_INC, 0, 1));
	while (tally->last[0] != burst + 1)
		tally_next(tally);
	/* The flag on the record after the gap tells of the same loss. */
	EXPECT_EQ(1, tally->losses);
	EXPECT_EQ(overflows + 1, core_counter(self->core, "overflows"));
}

TEST_HARNESS_MAIN
