/* SPDX-License-Identifier: GPL-2.0-only */
/* A reader of a file's ring. It ends the test if a sequence number is ever out of place. */
#ifndef SELFTESTS_RING_H
#define SELFTESTS_RING_H

#include "call.h"

/* The size that the driver gives a core's queue in the hardware */
#define HARDWARE_QUEUE_RECORDS 16384

struct ring {
	const struct core *core;
	const struct neuron_tpb_ring *shared;
	size_t mmap_size;
	u32 position; /* records read; they are given back when the ring runs dry */
	u64 next_seq;
	struct neuron_tpb_record record; /* the last one read */
};

/* 0 records gives the default. */
struct ring *ring_open(const struct core *core, u32 records);
/* The mapping keeps the file open until this. */
void ring_unmap(struct ring *ring);
u32 ring_unread(const struct ring *ring);
/* Give back all that was read, and wait; the call's outcome */
int ring_advance(struct ring *ring, u64 timeout_ns);
/* The next record, or NULL if none comes in time or the stream has ended */
const struct neuron_tpb_record *ring_try_next(struct ring *ring, u64 timeout_ns);
const struct neuron_tpb_record *ring_next(struct ring *ring);
/* Pass over records of other types */
const struct neuron_tpb_record *ring_find(struct ring *ring, int type);
/* What poll() reports now */
int ring_poll(const struct ring *ring);

#endif
