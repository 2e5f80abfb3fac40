// SPDX-License-Identifier: MIT
/*
 * The reader's side of the ring. The position lives in the mapping alone, so that processes which
 * share the file can take turns.
 */
#include "internal.h"

int ntpb_ring_map(struct ntpb_core *core, unsigned int records, struct ntpb_ring **ring)
{
	struct neuron_tpb_ring_setup arg = { .records = records };
	const struct neuron_tpb_ring *shared;
	void *addr;
	int err;

	*ring = NULL;
	err = ntpb_ioctl(core, NEURON_TPB_RING_SETUP, &arg.hdr, sizeof(arg));
	if (!err)
		err = ntpb_map(core, MAPPING_RING, NEURON_TPB_MMAP_RING, arg.mmap_size, &addr);
	if (err)
		return err;

	shared = addr;
	pthread_mutex_lock(&core->mappings_lock);
	if (!core->ring.core)
		core->ring = (struct ntpb_ring){
			.core = core,
			.shared = shared,
			.slots = (const void *)((const char *)addr + shared->offset),
			.records = shared->records,
		};
	pthread_mutex_unlock(&core->mappings_lock);
	*ring = &core->ring;
	return 0;
}

static uint32_t load_tail(const struct ntpb_ring *ring)
{
	return __atomic_load_n(&ring->shared->tail, __ATOMIC_RELAXED);
}

static uint32_t load_head(const struct ntpb_ring *ring)
{
	/* Pairs with the driver's smp_store_release() of the head, after it fills the slots. */
	return __atomic_load_n(&ring->shared->head, __ATOMIC_ACQUIRE);
}

/* The records from position up to the head, or up to the ring's edge if that comes first */
static uint32_t run_from(const struct ntpb_ring *ring, uint32_t position,
			 const struct neuron_tpb_record **records)
{
	uint32_t slot = position & (ring->records - 1);

	*records = &ring->slots[slot];
	return ntpb_saturate(load_head(ring) - position, ring->records - slot);
}

static int give_back(struct ntpb_ring *ring, uint32_t count, uint64_t timeout_ns)
{
	struct neuron_tpb_ring_advance arg = {
		.tail = load_tail(ring) + count,
		.timeout_ns = timeout_ns,
		.spin_ns = ntpb_spin_ns(ring->core),
	};

	/* The reads of the slots must finish before the driver may write them again. */
	__atomic_thread_fence(__ATOMIC_RELEASE);
	return ntpb_ioctl(ring->core, NEURON_TPB_RING_ADVANCE, &arg.hdr, sizeof(arg));
}

int ntpb_ring_peek(struct ntpb_ring *ring, const struct neuron_tpb_record **records)
{
	return (int)run_from(ring, load_tail(ring), records);
}

int ntpb_ring_advance(struct ntpb_ring *ring, unsigned int count)
{
	return count ? give_back(ring, count, 0) : 0;
}

int ntpb_ring_wait(struct ntpb_ring *ring, unsigned int done, uint64_t timeout_ns,
		   const struct neuron_tpb_record **records)
{
	if (done || (timeout_ns && load_head(ring) == load_tail(ring))) {
		int err = give_back(ring, done, timeout_ns);

		if (err)
			return err;
	}
	return ntpb_ring_peek(ring, records);
}

int ntpb_ring_read(struct ntpb_ring *ring, struct neuron_tpb_record *records, unsigned int max,
		   uint64_t timeout_ns)
{
	const struct neuron_tpb_record *run;
	uint32_t copied = 0, tail, count;
	int found;

	if (!max)
		return 0;
	found = ntpb_ring_wait(ring, 0, timeout_ns, &run);
	if (found <= 0)
		return found;

	tail = load_tail(ring);
	do {
		count = ntpb_saturate(run_from(ring, tail + copied, &run), max - copied);
		memcpy(records + copied, run, count * sizeof(*run));
		copied += count;
	} while (count && copied < max);
	return ntpb_ring_advance(ring, copied) ?: (int)copied;
}
