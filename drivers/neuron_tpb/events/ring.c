// SPDX-License-Identifier: GPL-2.0-only
/* A ring's memory, its indices and its reports of loss. */

#include <linux/mm.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "events/ring.h"
#include "events/stream.h"

size_t tpb_ring_mmap_size(u32 records)
{
	return PAGE_SIZE + PAGE_ALIGN(records * sizeof(struct neuron_tpb_record));
}

/*
 * The memory is charged to the caller's cgroup, which vmalloc_user() would not do. A shortage is an
 * error for the caller: the OOM killer does not see who holds a ring, and would choose another.
 */
struct tpb_ring *tpb_ring_create(u32 records, wait_queue_head_t *wait)
{
	struct tpb_ring *ring __free(kfree) = kzalloc(sizeof(*ring), GFP_KERNEL_ACCOUNT);

	if (!ring)
		return NULL;

	ring->size = records;
	ring->shared = __vmalloc(tpb_ring_mmap_size(records), GFP_KERNEL_ACCOUNT | __GFP_ZERO |
								      __GFP_RETRY_MAYFAIL |
								      __GFP_NOWARN);
	if (!ring->shared)
		return NULL;

	ring->shared->records = records;
	ring->shared->offset = PAGE_SIZE;
	ring->slots = (void *)ring->shared + PAGE_SIZE;
	ring->wait = wait;
	INIT_LIST_HEAD(&ring->node);
	return no_free_ptr(ring);
}

void tpb_ring_destroy(struct tpb_ring *ring)
{
	if (!ring)
		return;
	vfree(ring->shared);
	tpb_memlock_uncharge(&ring->charge);
	kfree(ring);
}

/* Writes the report that is owed, if that leaves @room slots free. Returns whether it did. */
bool tpb_ring_report_loss(struct tpb_ring *ring, u32 room)
{
	struct neuron_tpb_record *slot;

	if (tpb_ring_room(ring) <= room)
		return false;

	slot = tpb_ring_next_slot(ring);
	*slot = TPB_RECORD(NEURON_TPB_RECORD_LOST, 0);
	slot->seq = ring->dropped ? ring->seq - ring->dropped : ring->seq++;
	slot->host_ns = ktime_get_ns();
	slot->flags = ring->overflowed ? NEURON_TPB_RECORD_HARDWARE : 0;
	slot->lost.count = ring->dropped;

	ring->owes_report = false;
	ring->overflowed = false;
	ring->dropped = 0;
	return true;
}

void tpb_ring_note_overflow(struct tpb_ring *ring)
{
	ring->owes_report = true;
	ring->overflowed = true;
	tpb_ring_report_loss(ring, TPB_RANK_PLAIN);
}

/* Shows the reader what has been written. */
void tpb_ring_commit(struct tpb_ring *ring)
{
	if (ring->shared->head == ring->head)
		return;

	/* Pairs with the reader's load-acquire of the head. */
	smp_store_release(&ring->shared->head, ring->head);
	if (wq_has_sleeper(ring->wait))
		wake_up_interruptible_poll(ring->wait, EPOLLIN | EPOLLRDNORM);
}

/* Returns false, and changes nothing, if @tail is not between the present tail and the head. */
bool tpb_ring_give_back(struct tpb_ring *ring, u32 tail)
{
	if (tail - ring->tail > ring->head - ring->tail)
		return false;

	ring->tail = tail;
	WRITE_ONCE(ring->shared->tail, tail);
	if (ring->owes_report && tpb_ring_report_loss(ring, TPB_RANK_PLAIN))
		tpb_ring_commit(ring);
	return true;
}

/* Needs no lock. */
bool tpb_ring_readable(const struct tpb_ring *ring)
{
	return READ_ONCE(ring->shared->head) != READ_ONCE(ring->shared->tail);
}
