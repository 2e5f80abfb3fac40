// SPDX-License-Identifier: GPL-2.0-only
/* A file's ring: nothing is lost silently, whatever the writer and the reader do. */

#include "chip.h"
#include "events/ring.h"

#define SLOTS 128

/* A ring, and what its writer and its reader know */
struct session {
	struct kunit *test;
	struct tpb_ring *ring;
	wait_queue_head_t wait;
	u64 sent;
	u64 dropped;
	bool overflow_untold;
	u32 tail;
	u64 next_seq;
	u64 received;
	u64 lost;
};

KUNIT_DEFINE_ACTION_WRAPPER(destroy_ring, tpb_ring_destroy, struct tpb_ring *);

/* The indices start just short of their wrap. */
static struct session *new_session(struct kunit *test)
{
	struct session *s = kunit_kzalloc(test, sizeof(*s), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, s);
	s->test = test;
	init_waitqueue_head(&s->wait);
	s->ring = tpb_ring_create(SLOTS, &s->wait);
	KUNIT_ASSERT_NOT_NULL(test, s->ring);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, destroy_ring, s->ring), 0);

	s->tail = -50;
	s->ring->head = s->tail;
	s->ring->tail = s->tail;
	s->ring->shared->head = s->tail;
	s->ring->shared->tail = s->tail;
	return s;
}

/* Each record carries the number of those that were sent before it. */
static unsigned int send(struct session *s, unsigned int count, enum tpb_rank rank)
{
	unsigned int accepted = 0;

	for (unsigned int i = 0; i < count; i++) {
		struct neuron_tpb_record record = { .type = NEURON_TPB_RECORD_SEM };

		record.words[3] = s->sent++;
		accepted += tpb_ring_push(s->ring, &record, rank);
	}
	s->dropped += count - accepted;
	tpb_ring_commit(s->ring);
	return accepted;
}

static u32 unread(const struct session *s)
{
	return s->ring->shared->head - s->tail;
}

static void receive(struct session *s, u32 count)
{
	const struct neuron_tpb_record *slots = (void *)s->ring->shared + s->ring->shared->offset;

	KUNIT_ASSERT_LE(s->test, unread(s), SLOTS);
	while (count--) {
		const struct neuron_tpb_record *record = &slots[s->tail++ % SLOTS];

		KUNIT_ASSERT_EQ(s->test, record->seq, s->next_seq);
		if (record->type == NEURON_TPB_RECORD_LOST) {
			KUNIT_ASSERT_TRUE(s->test, record->lost.count || record->flags);
			s->overflow_untold &= !(record->flags & NEURON_TPB_RECORD_HARDWARE);
			s->lost += record->lost.count;
			s->next_seq += record->lost.count ?: 1;
		} else {
			KUNIT_ASSERT_EQ(s->test, record->words[3], s->received + s->lost);
			s->received++;
			s->next_seq++;
		}
	}
	KUNIT_ASSERT_TRUE(s->test, tpb_ring_give_back(s->ring, s->tail));
	KUNIT_ASSERT_EQ(s->test, s->ring->shared->tail, s->tail);
	KUNIT_ASSERT_EQ(s->test, tpb_ring_readable(s->ring), unread(s) != 0);
}

static void receive_all(struct session *s)
{
	while (unread(s))
		receive(s, unread(s));
	KUNIT_ASSERT_EQ(s->test, s->lost, s->dropped);
	KUNIT_ASSERT_EQ(s->test, s->received + s->lost, s->sent);
	KUNIT_ASSERT_FALSE(s->test, s->overflow_untold);
}

static void a_reader_that_keeps_up_loses_nothing(struct kunit *test)
{
	struct session *s = new_session(test);

	for (unsigned int lap = 0; lap < 10; lap++) {
		KUNIT_EXPECT_EQ(test, send(s, SLOTS - 32, TPB_RANK_PLAIN), SLOTS - 32);
		receive_all(s);
	}
}

static void a_loss_is_reported_even_if_nothing_follows(struct kunit *test)
{
	struct session *s = new_session(test);

	KUNIT_EXPECT_EQ(test, send(s, 100, TPB_RANK_PLAIN), 96);
	receive(s, 96);
	KUNIT_EXPECT_EQ(test, unread(s), 1);
	receive_all(s);
	KUNIT_EXPECT_EQ(test, s->lost, 4);
}

static void a_flood_leaves_room_for_the_higher_ranks(struct kunit *test)
{
	struct session *s = new_session(test);

	KUNIT_EXPECT_EQ(test, send(s, 1000, TPB_RANK_PLAIN), 96);
	KUNIT_EXPECT_GE(test, send(s, 1000, TPB_RANK_ALERT), 16);
	KUNIT_EXPECT_GE(test, send(s, 1000, TPB_RANK_RESET), 1);
	KUNIT_EXPECT_EQ(test, send(s, 1, TPB_RANK_END), 1);
	receive_all(s);
}

static void the_shared_header_cannot_steer_the_writer(struct kunit *test)
{
	struct session *s = new_session(test);

	send(s, 10, TPB_RANK_PLAIN);
	s->ring->shared->head = 0x12345678;
	s->ring->shared->tail = 0x9abcdef0;
	s->ring->shared->records = U32_MAX;
	KUNIT_EXPECT_EQ(test, send(s, 1000, TPB_RANK_PLAIN), 86);
	receive_all(s);
}

static void give_back_what_it_never_had(struct fixture *f, struct session *s)
{
	u32 head = s->ring->shared->head;
	u32 any = head + 1 + random_below(f, U32_MAX - SLOTS);
	const u32 tails[] = { head + 1, s->tail - 1, s->tail - SLOTS, s->tail + SLOTS + 1, any };

	for (unsigned int i = 0; i < ARRAY_SIZE(tails); i++)
		KUNIT_ASSERT_FALSE(s->test, tpb_ring_give_back(s->ring, tails[i]));
	KUNIT_ASSERT_EQ(s->test, s->ring->shared->tail, s->tail);
}

static void in_any_history_received_plus_lost_equals_sent(struct kunit *test)
{
	static const enum tpb_rank ranks[] = { TPB_RANK_PLAIN, TPB_RANK_PLAIN, TPB_RANK_ALERT,
					       TPB_RANK_RESET, TPB_RANK_END };
	struct session *s = new_session(test);
	struct fixture *f = test->priv;

	for (unsigned int step = 0; step < 20000; step++) {
		u32 choice = random_below(f, 16);

		if (choice < 8) {
			send(s, random_below(f, 40), ranks[random_below(f, ARRAY_SIZE(ranks))]);
		} else if (choice < 13) {
			receive(s, random_below(f, unread(s) + 1));
		} else if (choice == 13) {
			tpb_ring_note_overflow(s->ring);
			tpb_ring_commit(s->ring);
			s->overflow_untold = true;
		} else if (choice == 14) {
			give_back_what_it_never_had(f, s);
		} else {
			receive_all(s);
		}
	}
	receive_all(s);
	KUNIT_EXPECT_GT(test, s->lost, 1000);
	KUNIT_EXPECT_GT(test, s->received, 1000);
}

static void the_calls_check_sizes_and_positions(struct kunit *test)
{
	struct neuron_tpb_ring_setup setup = {};
	struct fixture *f = test->priv;

	EXPECT_REFUSED(f, CALL(f, RING_ADVANCE, ARG(ring_advance)), ENODATA, NO_RING);
	EXPECT_REFUSED(f, CALL(f, RING_SETUP, ARG(ring_setup, .records = 64)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, RING_SETUP, ARG(ring_setup, .records = 129)), EINVAL, COUNT);
	EXPECT_REFUSED(f, CALL(f, RING_SETUP, ARG(ring_setup, .records = SZ_2M)), EINVAL, COUNT);

	EXPECT_DONE(f, CALL(f, RING_SETUP, &setup));
	KUNIT_EXPECT_EQ(test, setup.records, 4096);
	KUNIT_EXPECT_EQ(test, setup.mmap_size, PAGE_SIZE + 4096 * 64);
	EXPECT_REFUSED(f, CALL(f, RING_SETUP, ARG(ring_setup, .records = 128)), EEXIST,
		       RING_EXISTS);
	EXPECT_REFUSED(f, CALL(f, RING_ADVANCE, ARG(ring_advance, .tail = 1)), EINVAL,
		       RING_POSITION);
	EXPECT_REFUSED(f, CALL(f, RING_ADVANCE, ARG(ring_advance, .timeout_ns = 1)), ETIMEDOUT,
		       NONE);
}

static int observe_with_ring(struct fixture *f, uid_t uid)
{
	KUNIT_ASSERT_EQ(f->test, open_core(f, f->core->index, false), 0);
	f->file->uid = KUIDT_INIT(uid);
	f->file->rawio = false;
	return CALL(f, RING_SETUP, ARG(ring_setup, .records = SLOTS));
}

static void a_stranger_cannot_use_up_the_rings_of_the_owners_observers(struct kunit *test)
{
	struct fixture *f = test->priv;
	const uid_t owner = 0, stranger = 1000;

	for (unsigned int i = 0; i < NEURON_TPB_MAX_OBSERVER_RINGS; i++)
		EXPECT_DONE(f, observe_with_ring(f, stranger));
	EXPECT_REFUSED(f, observe_with_ring(f, stranger), ENOSPC, OBSERVERS);
	EXPECT_DONE(f, observe_with_ring(f, owner));
	KUNIT_EXPECT_EQ(test, f->core->events.stream.listeners, 1);
}

static void send_batches(struct fixture *f, unsigned int batches)
{
	while (batches--) {
		for (unsigned int i = 0; i < 1000; i++)
			chip_notify(f, SEM_SET_RECORD(3), i);
		poll_events(f);
	}
}

static void full_rings_do_not_shorten_a_batch_and_still_count_their_losses(struct kunit *test)
{
	struct fixture *f = test->priv;
	const u32 observers = 8, room = SLOTS - TPB_RANK_PLAIN;
	const struct neuron_tpb_record *lost;
	const struct tpb_ring *owners;

	set_up_ring(f, SZ_16K);
	owners = f->file->ring;
	for (unsigned int i = 0; i < observers; i++)
		EXPECT_DONE(f, observe_with_ring(f, 0));
	send_batches(f, 1);
	poll_events(f);
	KUNIT_ASSERT_EQ(test, owners->head, 1000);
	send_batches(f, 9);
	KUNIT_EXPECT_EQ(test, owners->head, 10000);
	KUNIT_EXPECT_EQ(test, f->core->counters.dropped, observers * (10000 - room));

	scoped_guard(spinlock_irq, &f->core->events.stream.lock)
		tpb_stream_note_overflow(&f->core->events.stream);
	f->records_read = room;
	EXPECT_DONE(f, CALL(f, RING_ADVANCE, ARG(ring_advance, .tail = room)));
	lost = EXPECT_RECORD(f, LOST, 0);
	KUNIT_EXPECT_EQ(test, lost->lost.count, 10000 - room);
	KUNIT_EXPECT_EQ(test, lost->flags, NEURON_TPB_RECORD_HARDWARE);
	chip_notify(f, SEM_SET_RECORD(3), 0);
	poll_events(f);
	KUNIT_EXPECT_EQ(test, EXPECT_RECORD(f, SEM, 3)->seq, 10000);
}

static void a_full_ring_still_gets_the_end_of_the_claim(struct kunit *test)
{
	struct fixture *f = test->priv;
	const u32 room = SLOTS - TPB_RANK_PLAIN;

	set_up_ring(f, SLOTS);
	send_batches(f, 3);
	tpb_device_stop(f->tdev, NEURON_TPB_END_SUSPEND);
	f->records_read = room;
	KUNIT_EXPECT_EQ(test, EXPECT_RECORD(f, LOST, 0)->lost.count, 3000 - room);
	KUNIT_EXPECT_EQ(test, EXPECT_RECORD(f, END, NEURON_TPB_END_SUSPEND)->seq, 3000);
}

static struct kunit_case ring_cases[] = {
	ON_ALL(a_reader_that_keeps_up_loses_nothing),
	ON_ALL(a_loss_is_reported_even_if_nothing_follows),
	ON_ALL(a_flood_leaves_room_for_the_higher_ranks),
	ON_ALL(the_shared_header_cannot_steer_the_writer),
	ON_ALL(in_any_history_received_plus_lost_equals_sent),
	ON_ALL(the_calls_check_sizes_and_positions),
	ON_ALL(a_stranger_cannot_use_up_the_rings_of_the_owners_observers),
	ON_ALL(full_rings_do_not_shorten_a_batch_and_still_count_their_losses),
	ON_ALL(a_full_ring_still_gets_the_end_of_the_claim),
	{},
};

FIXTURE_SUITE(ring, ring_cases);
