/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's records, copied to each ring that listens. */
#ifndef NEURON_TPB_STREAM_H
#define NEURON_TPB_STREAM_H

#include <linux/neuron_tpb.h>
#include <linux/spinlock.h>
#include <linux/wait.h>

struct tpb_core;
struct tpb_ring;

#define TPB_RECORD(kind, number) \
	((struct neuron_tpb_record){ .type = (kind), .engine = NEURON_TPB_NONE, .index = (number) })

/**
 * struct tpb_stream - the rings of a core
 * @lock: protects the lists and their rings, the hardware's queue while it runs, and the counters
 *	of records; taken by the interrupt handler
 * @rings: the rings that listen and are not parked
 * @full: those that are
 * @listeners: the number of both; changed under the gate as well
 * @parked: the number in @full
 * @activity: woken after each batch of records
 */
struct tpb_stream {
	spinlock_t lock; /* see above */
	struct list_head rings;
	struct list_head full;
	unsigned int listeners;
	unsigned int parked;
	wait_queue_head_t activity;
};

void tpb_stream_init(struct tpb_stream *stream);

/* With the gate held */
void tpb_stream_listen(struct tpb_core *core, struct tpb_ring *ring, bool listen);
void tpb_stream_post(struct tpb_core *core, struct neuron_tpb_record *record);
void tpb_stream_post_removal(struct tpb_core *core, struct tpb_ring *ring);

/* With the stream's lock held */
void tpb_stream_note_overflow(struct tpb_core *core);
void tpb_stream_commit(struct tpb_core *core);

#endif
