// SPDX-License-Identifier: GPL-2.0-only
/* A queue's ring of records, with its policies for a full ring and its threshold. */
#include <string.h>

#include "intc.h"
#include "notific.h"
#include "queue.h"
#include "delivery.h"

#define RECORD_PHASE	   0x80000000u
#define RECORD_LOST_AFTER  0x40000000u
#define RECORD_LOST_BEFORE 0x20000000u

#define BUFFER_DEPTH 16

static void test_threshold(struct tpb *tpb, unsigned int k)
{
	struct notific *notific = &tpb->notific;
	uint32_t used = bytes_used(notific, k);

	if (!has(notific, NQ_THRESHOLD_ENABLE, k) || has(notific, NQ_THRESHOLD_PASSED, k) ||
	    !used || used < AT(notific->reg, NQ_THRESHOLD(k)))
		return;
	AT(notific->reg, NQ_THRESHOLD_PASSED) |= 1u << k;
	intc_trigger(tpb, TRIGGER_THRESHOLD);
}

/* The coalescer's cycles are taken as nanoseconds. */
static uint64_t landing_delay_ns(const struct tpb *tpb, unsigned int k)
{
	uint32_t coalesce = AT(tpb->notific.reg, NQ_COALESCE);
	uint64_t delay_ns = tpb->chip->knobs.dma_delay_us * 1000;

	if (!(coalesce & (COALESCE_BYPASS | COALESCE_FLUSH)) &&
	    (COALESCE_QUEUES(coalesce) >> k & 1))
		delay_ns += AT(tpb->notific.reg, NQ_COALESCE_TIMER);
	return delay_ns;
}

static void append(struct tpb *tpb, unsigned int k, struct record record)
{
	struct notific *notific = &tpb->notific;
	struct queue *queue = &notific->queue[k];
	uint32_t *tail = &AT(notific->reg, NQ_TAIL(k));
	uint64_t address = regs_pair(notific->reg, NQ_BASE(k), 4) + *tail;

	if (!queue->second_lap)
		record.word[0] |= RECORD_PHASE;
	if (queue->overflowed)
		record.word[0] |= RECORD_LOST_BEFORE;
	queue->overflowed = false;
	*tail = (*tail + RECORD_SIZE) % AT(notific->reg, NQ_SIZE(k));
	if (!*tail)
		queue->second_lap = !queue->second_lap;
	delivery_post(tpb, k, address, &record, landing_delay_ns(tpb, k));
	test_threshold(tpb, k);
}

/* Back-pressure can hold up a processor, but not a store by the host. */
static void hold(struct tpb *tpb, unsigned int buffer, unsigned int k, const struct record *record)
{
	struct notific *notific = &tpb->notific;
	struct queue *queue = &notific->queue[k];
	bool stalls = (regs_pair(notific->reg, NQ_HW_BACKPRESSURE, 4) >> buffer & 1) &&
		      !tpb->chip->access.active;

	if (queue->backlog_count >= (stalls ? BACKLOG_SLOTS : BUFFER_DEPTH)) {
		queue->backlog[queue->backlog_count - 1].word[0] |= RECORD_LOST_AFTER;
		intc_trigger(tpb, TRIGGER_DROPPED);
		return;
	}
	queue->backlog[queue->backlog_count++] = *record;
	if (stalls && queue->backlog_count >= BUFFER_DEPTH) {
		notific->stalling |= 1u << k;
		intc_trigger(tpb, TRIGGER_STALLED);
	}
}

void queue_send(struct tpb *tpb, unsigned int buffer, unsigned int k, uint32_t word0,
		uint32_t word1)
{
	struct notific *notific = &tpb->notific;
	struct record record = { { word0, word1 } };
	uint64_t timestamp;

	if (!(regs_pair(notific->reg, NQ_BUFFER_ENABLE, 4) >> buffer & 1))
		return;
	if (!is_running(notific, k)) {
		intc_trigger(tpb, TRIGGER_QUEUE_DISABLED);
		return;
	}
	timestamp = timestamp_ps(tpb->chip);
	record.word[2] = timestamp;
	record.word[3] = timestamp >> 32;
	AT(notific->reg, NQ_STATS)++;

	if (!is_full(notific, k) ||
	    (has(notific, NQ_OVERWRITE, k) && !has(notific, NQ_SW_BACKPRESSURE, k))) {
		append(tpb, k, record);
		return;
	}
	intc_trigger(tpb, TRIGGER_RING_FULL);
	if (has(notific, NQ_SW_BACKPRESSURE, k))
		hold(tpb, buffer, k, &record);
	else
		notific->queue[k].overflowed = true;
}

static void end_stall(struct tpb *tpb, unsigned int k)
{
	if (!(tpb->notific.stalling & 1u << k))
		return;
	tpb->notific.stalling &= ~(1u << k);
	tpb->chip->wiring->wake(tpb);
}

static void drain_backlog(struct tpb *tpb, unsigned int k)
{
	struct queue *queue = &tpb->notific.queue[k];
	unsigned int n = 0;

	while (n < queue->backlog_count && !is_full(&tpb->notific, k))
		append(tpb, k, queue->backlog[n++]);
	queue->backlog_count -= n;
	memmove(queue->backlog, &queue->backlog[n], queue->backlog_count * RECORD_SIZE);
	if (queue->backlog_count < BUFFER_DEPTH)
		end_stall(tpb, k);
}

void queue_head_moved(struct tpb *tpb, unsigned int k)
{
	drain_backlog(tpb, k);
	test_threshold(tpb, k);
}

void queue_stop(struct tpb *tpb, unsigned int k)
{
	struct queue *queue = &tpb->notific.queue[k];

	delivery_flush(tpb, k);
	queue->second_lap = false;
	queue->overflowed = false;
	queue->garbled = false;
	queue->backlog_count = 0;
	AT(tpb->notific.reg, NQ_TAIL(k)) = 0;
	end_stall(tpb, k);
}
