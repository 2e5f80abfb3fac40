// SPDX-License-Identifier: GPL-2.0-only
/* Moving records from the hardware's queue to the rings, with the stream's lock held. */

#include "events/events.h"
#include "hw/record.h"

#define SLOT_SIZE ((u32)sizeof(struct tpb_queue_slot))
/* Copies of records in one batch, which runs with interrupts off */
#define BATCH_COPIES 1024

void tpb_drain_report_loss(struct tpb_events *events)
{
	struct tpb_queue *queue = &events->queue;

	if (!queue->loss_told)
		tpb_stream_note_overflow(&events->stream);
	queue->loss_told = true;
}

void tpb_drain_report_garbage(struct tpb_events *events)
{
	struct tpb_queue *queue = &events->queue;
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_GARBAGE, 0);

	record.host_ns = ktime_get_ns();
	record.hw.raw[0] = queue->tail;
	record.hw.raw[1] = queue->head;
	events->stream.counters->garbage++;
	tpb_deliver(&events->stream, &record, TPB_RANK_PLAIN);
	tpb_count_delivered(&events->stream, 1);
}

/*
 * Takes slots that lie in a row. The tail can run ahead of the data, so only a slot's own contents
 * show that it has landed.
 */
static unsigned int tpb_drain_run(struct tpb_events *events, unsigned int budget)
{
	struct tpb_queue *queue = &events->queue;
	struct neuron_tpb_record record = { .host_ns = ktime_get_ns() };
	struct tpb_queue_slot *start = &queue->slots[queue->head / SLOT_SIZE], *slot;
	unsigned int room = (queue->size - queue->head) / SLOT_SIZE;
	struct tpb_queue_slot *end = start + min(budget, room);

	for (slot = start; slot < end; slot++) {
		u32 first = le32_to_cpu(READ_ONCE(slot->word[0]));

		if (!first)
			break;
		dma_rmb();
		if (unlikely(!tpb_record_decode(&record, first, slot)))
			events->stream.counters->garbage++;
		WRITE_ONCE(slot->word[0], 0);

		if (unlikely(first & TPB_SLOT_LOST_BEFORE))
			tpb_drain_report_loss(events);
		tpb_deliver(&events->stream, &record, TPB_RANK_PLAIN);
		queue->loss_told = false;
		if (unlikely(first & TPB_SLOT_LOST_AFTER))
			tpb_drain_report_loss(events);
	}

	WRITE_ONCE(queue->head, (slot - queue->slots) * SLOT_SIZE & (queue->size - 1));
	return slot - start;
}

/*
 * The hardware marks a drop only in the next record, which may never come. But it drops only while
 * the queue is full, with its tail one slot short of the head, and the tail stays there until the
 * next record. So reading the tail after each write of the head finds every unmarked drop.
 */
static void tpb_drain_check_tail(struct tpb_events *events, u32 old_head)
{
	struct tpb_queue *queue = &events->queue;
	u32 tail = tpb_queue_read_tail(events->notific);
	bool bad = tail >= queue->size || tail % SLOT_SIZE;

	queue->filled = (queue->filled && tail == queue->tail) ||
			tail == ((old_head - SLOT_SIZE) & (queue->size - 1));
	queue->tail = tail;

	if (queue->filled && !tpb_queue_behind(queue)) {
		queue->filled = false;
		tpb_drain_report_loss(events);
		/* If the last write of the head was dropped, no further batch would come. */
		tpb_queue_confirm_head(events->notific, queue->head);
	}
	if (bad && !queue->bad_tail && !tpb_link_error(events->notific->link))
		tpb_drain_report_garbage(events);
	queue->bad_tail = bad;
}

/* Hands one batch of records to the rings, for one write and one read of a register. */
unsigned int tpb_drain(struct tpb_events *events)
{
	struct tpb_stream *stream = &events->stream;
	unsigned int budget = DIV_ROUND_UP(BATCH_COPIES, (stream->listeners - stream->parked) ?: 1);
	struct tpb_queue *queue = &events->queue;
	u32 old_head = queue->head;
	unsigned int count = 0, run;

	/* A second run follows one that has come to the queue's end. */
	do {
		run = tpb_drain_run(events, budget - count);
		count += run;
	} while (run && !queue->head);

	if (count) {
		tpb_count_delivered(stream, count);
		tpb_stream_commit(stream);
		/* If this is dropped, the next batch makes up for it. */
		tpb_queue_post_head(events->notific, queue->head);
	}
	tpb_drain_check_tail(events, old_head);
	tpb_stream_commit(stream);
	if (count && wq_has_sleeper(&stream->activity))
		wake_up_all(&stream->activity);
	return count;
}

/* Leaves the queue to the work item, until that finds it empty. */
void tpb_drain_hand_over(struct tpb_events *events)
{
	if (!events->throttled)
		queue_work(tpb_workqueue, &events->work);
	events->throttled = true;
}

/* Takes one batch, unless the work item has the queue, and leaves to that what remains. */
void tpb_drain_or_hand_over(struct tpb_events *events)
{
	if (events->throttled)
		return;
	tpb_drain(events);
	if (tpb_queue_behind(&events->queue))
		tpb_drain_hand_over(events);
}
