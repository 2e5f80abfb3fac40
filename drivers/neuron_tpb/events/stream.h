/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's records, copied to each ring that listens. */
#ifndef NEURON_TPB_STREAM_H
#define NEURON_TPB_STREAM_H

#include <linux/spinlock.h>

#include "events/ring.h"
#include "hw/trace.h"

#define TPB_RECORD(kind, number) \
	((struct neuron_tpb_record){ .type = (kind), .engine = NEURON_TPB_NONE, .index = (number) })

/* What has happened to a core since binding; each has one writer at a time */
struct tpb_counters {
	u64 claims; /* claims that started */
	u64 resets; /* resets that finished */
	u64 records; /* records offered to the rings */
	u64 dropped; /* records that a ring had no room for */
	u64 overflows; /* times that the hardware's queue lost records */
	u64 garbage; /* records and pointers that meant nothing */
	u64 interrupts; /* interrupts served */
	u64 polls; /* looks of the poller while it has the queue, else passes of the work item */
	u64 denied_reads; /* reads that the fence denied */
	u64 denied_writes; /* writes likewise */
	u64 bytes_copied; /* bytes that owners' copies and fills have written */
};

/* The rings of a core */
struct tpb_stream {
	/*
	 * Protects the lists and their rings, the hardware's queue while it runs, and the counters
	 * of records; taken by the interrupt handler
	 */
	spinlock_t lock;
	struct list_head rings; /* the rings that listen and are not parked */
	struct list_head full; /* those that are */
	unsigned int listeners; /* the number of both; changed under the gate as well */
	unsigned int parked; /* the number in @full */
	wait_queue_head_t activity; /* woken after each batch of records */
	struct tpb_counters *counters; /* the core's */
	unsigned int minor; /* the core's number, for tracing */
};

/* Readers see the record after tpb_stream_commit(). */
static __always_inline void tpb_deliver(struct tpb_stream *stream,
					const struct neuron_tpb_record *record, enum tpb_rank rank)
{
	struct tpb_ring *ring;

	lockdep_assert_held(&stream->lock);
	trace_tpb_record(stream->minor, record);
	list_for_each_entry(ring, &stream->rings, node)
		if (!tpb_ring_push(ring, record, rank))
			stream->counters->dropped++;
}

/* Follows tpb_deliver(), once for a batch. */
static inline void tpb_count_delivered(struct tpb_stream *stream, unsigned int count)
{
	WRITE_ONCE(stream->counters->records, stream->counters->records + count);
	stream->counters->dropped += (u64)count * stream->parked;
}

void tpb_stream_init(struct tpb_stream *stream, struct tpb_counters *counters, unsigned int minor);
void tpb_stream_listen(struct tpb_stream *stream, struct tpb_ring *ring, bool listen);
bool tpb_stream_has_sleeper(struct tpb_stream *stream);
void tpb_stream_note_overflow(struct tpb_stream *stream);
void tpb_stream_commit(struct tpb_stream *stream);
void tpb_stream_post(struct tpb_stream *stream, struct neuron_tpb_record *record);
void tpb_stream_post_removal(struct tpb_stream *stream, struct tpb_ring *ring);
bool tpb_stream_advance(struct tpb_stream *stream, struct tpb_ring *ring, u32 tail);

#endif
