// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <sys/mman.h>

#include "ring.h"

struct ring *ring_open(const struct core *core, u32 records)
{
	struct neuron_tpb_ring_setup setup = { .records = records };
	struct ring *ring = zalloc(sizeof(*ring));

	DO(CALL(core, RING_SETUP, &setup));
	ring->core = core;
	ring->mmap_size = setup.mmap_size;
	ring->shared = mmap(NULL, setup.mmap_size, PROT_READ, MAP_SHARED, core->fd,
			    NEURON_TPB_MMAP_RING);
	MUST(ring->shared != MAP_FAILED);
	return ring;
}

void ring_unmap(struct ring *ring)
{
	MUST(!munmap((void *)ring->shared, ring->mmap_size));
}

u32 ring_unread(const struct ring *ring)
{
	return __atomic_load_n(&ring->shared->head, __ATOMIC_ACQUIRE) - ring->position;
}

int ring_advance(struct ring *ring, u64 timeout_ns)
{
	return TRY(ring->core, RING_ADVANCE, ring_advance, .tail = ring->position,
		   .timeout_ns = timeout_ns);
}

const struct neuron_tpb_record *ring_try_next(struct ring *ring, u64 timeout_ns)
{
	const struct neuron_tpb_record *slots = (const void *)ring->shared + ring->shared->offset;
	struct neuron_tpb_record *record = &ring->record;
	bool dropped;

	if (!ring_unread(ring) && (ring_advance(ring, timeout_ns) || !ring_unread(ring)))
		return NULL;
	*record = slots[ring->position++ % ring->shared->records];
	if (record->seq != ring->next_seq)
		fail("record %llu of type %u came in place of %llu", record->seq, record->type,
		     ring->next_seq);
	dropped = record->type == NEURON_TPB_RECORD_LOST && record->lost.count;
	ring->next_seq += dropped ? record->lost.count : 1;
	return record;
}

const struct neuron_tpb_record *ring_next(struct ring *ring)
{
	if (!ring_try_next(ring, PATIENCE))
		fail("record %llu did not come on %s", ring->next_seq, ring->core->name);
	return &ring->record;
}

const struct neuron_tpb_record *ring_find(struct ring *ring, int type)
{
	while (ring_next(ring)->type != type)
		;
	return &ring->record;
}

int ring_poll(const struct ring *ring)
{
	struct pollfd request = { .fd = ring->core->fd, .events = POLLIN };

	MUST(poll(&request, 1, 0) >= 0);
	return request.revents;
}
