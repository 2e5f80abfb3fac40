// SPDX-License-Identifier: GPL-2.0-only
/* Handing records to the rings. */

#include "events/stream.h"

void tpb_stream_init(struct tpb_stream *stream, struct tpb_counters *counters, unsigned int minor)
{
	stream->counters = counters;
	stream->minor = minor;
	spin_lock_init(&stream->lock);
	INIT_LIST_HEAD(&stream->rings);
	INIT_LIST_HEAD(&stream->full);
	init_waitqueue_head(&stream->activity);
}

static void tpb_stream_park(struct tpb_stream *stream, struct tpb_ring *ring)
{
	ring->parked = true;
	ring->parked_records = stream->counters->records;
	ring->parked_overflows = stream->counters->overflows;
	list_move_tail(&ring->node, &stream->full);
	stream->parked++;
}

/* Tells a parked ring what it has missed, and lets it take records again. */
static void tpb_stream_unpark(struct tpb_stream *stream, struct tpb_ring *ring)
{
	if (!ring->parked)
		return;

	ring->parked = false;
	tpb_ring_note_drops(ring, stream->counters->records - ring->parked_records);
	if (stream->counters->overflows != ring->parked_overflows)
		tpb_ring_note_overflow(ring);
	list_move_tail(&ring->node, &stream->rings);
	stream->parked--;
}

void tpb_stream_listen(struct tpb_stream *stream, struct tpb_ring *ring, bool listen)
{
	spin_lock_irq(&stream->lock);
	if (listen == list_empty(&ring->node)) {
		tpb_stream_unpark(stream, ring);
		if (listen)
			list_add_tail(&ring->node, &stream->rings);
		else
			list_del_init(&ring->node);
		stream->listeners += listen ? 1 : -1;
	}
	spin_unlock_irq(&stream->lock);
}

/* Whether a ring with room has a reader that sleeps, or that is in an epoll set */
bool tpb_stream_has_sleeper(struct tpb_stream *stream)
{
	struct tpb_ring *ring;
	unsigned long flags;
	bool found = false;

	spin_lock_irqsave(&stream->lock, flags);
	list_for_each_entry(ring, &stream->rings, node)
		found = found || wq_has_sleeper(ring->wait);
	spin_unlock_irqrestore(&stream->lock, flags);
	return found;
}

void tpb_stream_note_overflow(struct tpb_stream *stream)
{
	struct tpb_ring *ring;

	lockdep_assert_held(&stream->lock);
	stream->counters->overflows++;
	list_for_each_entry(ring, &stream->rings, node)
		tpb_ring_note_overflow(ring);
}

/* Ends a batch, which has been counted. A ring owes a report only while it is full. */
void tpb_stream_commit(struct tpb_stream *stream)
{
	struct tpb_ring *ring, *next;

	lockdep_assert_held(&stream->lock);
	list_for_each_entry_safe(ring, next, &stream->rings, node) {
		tpb_ring_commit(ring);
		if (unlikely(ring->owes_report))
			tpb_stream_park(stream, ring);
	}
}

/* For the driver's own records. */
void tpb_stream_post(struct tpb_stream *stream, struct neuron_tpb_record *record)
{
	enum tpb_rank rank = TPB_RANK_ALERT;
	struct tpb_ring *ring, *next;

	if (record->type == NEURON_TPB_RECORD_RESET)
		rank = TPB_RANK_RESET;
	else if (record->type == NEURON_TPB_RECORD_END)
		rank = TPB_RANK_END;
	else if (record->type == NEURON_TPB_RECORD_COPY)
		rank = TPB_RANK_PLAIN;
	record->host_ns = ktime_get_ns();

	spin_lock_irq(&stream->lock);
	list_for_each_entry_safe(ring, next, &stream->full, node)
		tpb_stream_unpark(stream, ring);
	tpb_deliver(stream, record, rank);
	tpb_count_delivered(stream, 1);
	tpb_stream_commit(stream);
	spin_unlock_irq(&stream->lock);
	wake_up_all(&stream->activity);
}

/* A removal concerns each ring, whether it listens to a claim or not. */
void tpb_stream_post_removal(struct tpb_stream *stream, struct tpb_ring *ring)
{
	struct neuron_tpb_record end = TPB_RECORD(NEURON_TPB_RECORD_END, NEURON_TPB_END_REMOVED);

	end.host_ns = ktime_get_ns();
	spin_lock_irq(&stream->lock);
	tpb_stream_unpark(stream, ring);
	tpb_ring_push(ring, &end, TPB_RANK_END);
	tpb_ring_commit(ring);
	spin_unlock_irq(&stream->lock);
}

/* The reader is done with the slots before @tail. Returns false if that is no such position. */
bool tpb_stream_advance(struct tpb_stream *stream, struct tpb_ring *ring, u32 tail)
{
	bool accepted;

	spin_lock_irq(&stream->lock);
	tpb_stream_unpark(stream, ring);
	accepted = tpb_ring_give_back(ring, tail);
	spin_unlock_irq(&stream->lock);
	return accepted;
}
