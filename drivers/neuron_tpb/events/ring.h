/* SPDX-License-Identifier: GPL-2.0-only */
/* The ring of one open file. */
#ifndef NEURON_TPB_RING_H
#define NEURON_TPB_RING_H

#include <linux/list.h>
#include <linux/neuron_tpb.h>
#include <linux/wait.h>

#include "events/memlock.h"

/**
 * DOC: The ring
 *
 * The kernel writes records and the reader maps them read-only, so nothing in shared memory can
 * steer the kernel: both indices are private, and the header holds only copies. They run freely
 * and are masked on use. The reader gives slots back by ioctl, which checks the new tail.
 *
 * The writer never waits. A ring that is full counts what it drops, and the next record in it is a
 * report of that; if none comes, giving slots back produces the report. Records have ranks, and
 * each rank leaves some slots to those above, so a flood of notifications cannot crowd out a deny,
 * nor a flood of denies a reset.
 *
 * After a batch in which a ring has dropped a record, it is parked, and later batches pass it by.
 * When its reader or one of the driver's own records comes, the core's counters tell exactly what
 * it has missed. So a reader that is stuck costs the others nothing.
 */

/* How many slots a record of each rank must leave free */
enum tpb_rank {
	TPB_RANK_END = 0,
	TPB_RANK_RESET = 2,
	TPB_RANK_ALERT = 8,
	TPB_RANK_PLAIN = 32,
};

/* A ring; all of it is under the lock of its core's stream */
struct tpb_ring {
	struct neuron_tpb_record *slots; /* the records, in the mapping */
	u32 size; /* their number, a power of two */
	u32 head; /* records written; the reader sees them at the next commit */
	u32 tail; /* records given back */
	bool owes_report; /* @dropped or @overflowed has yet to be reported */
	bool overflowed; /* the hardware's queue has lost records */
	u64 seq; /* the next record's number */
	u64 dropped; /* records that found no room */
	struct neuron_tpb_ring *shared; /* the start of the mapping */
	wait_queue_head_t *wait; /* its file's readers */
	struct list_head node; /* in one of the stream's lists while it listens, else empty */
	bool parked; /* that is the list of full rings */
	u64 parked_records; /* the core's count of records when it was parked */
	u64 parked_overflows; /* its count of overflows likewise */
	struct tpb_memlock charge; /* what its memory costs a user; constant */
};

struct tpb_ring *tpb_ring_create(u32 records, wait_queue_head_t *wait);
void tpb_ring_destroy(struct tpb_ring *ring);
size_t tpb_ring_mmap_size(u32 records);
bool tpb_ring_report_loss(struct tpb_ring *ring, u32 room);
void tpb_ring_note_overflow(struct tpb_ring *ring);
void tpb_ring_commit(struct tpb_ring *ring);
bool tpb_ring_give_back(struct tpb_ring *ring, u32 tail);
bool tpb_ring_readable(const struct tpb_ring *ring);

/* Needs no lock. */
static inline bool tpb_ring_listens(const struct tpb_ring *ring)
{
	return !list_empty(&ring->node);
}

static inline u32 tpb_ring_room(const struct tpb_ring *ring)
{
	return ring->size - (ring->head - ring->tail);
}

static inline struct neuron_tpb_record *tpb_ring_next_slot(struct tpb_ring *ring)
{
	return &ring->slots[ring->head++ & (ring->size - 1)];
}

static inline void tpb_ring_note_drops(struct tpb_ring *ring, u64 count)
{
	ring->owes_report = true;
	ring->dropped += count;
	ring->seq += count;
}

/* Returns false if the record was dropped. */
static inline bool tpb_ring_push(struct tpb_ring *ring, const struct neuron_tpb_record *record,
				 enum tpb_rank rank)
{
	struct neuron_tpb_record *slot;

	if (unlikely(ring->owes_report ? !tpb_ring_report_loss(ring, rank + 1) :
					 tpb_ring_room(ring) <= rank)) {
		tpb_ring_note_drops(ring, 1);
		return false;
	}

	slot = tpb_ring_next_slot(ring);
	*slot = *record;
	slot->seq = ring->seq++;
	return true;
}

#endif
