// SPDX-License-Identifier: GPL-2.0-only
/* Fetches a DMA queue's descriptors, and checks them. */
#include <stdlib.h>

#include "engine.h"

#define LENGTH		 0xffffu
#define RING_ID_SHIFT	 24
#define FIRST_AND_LAST	 0x0c000000u
#define STRONGLY_ORDERED 0x20000000u
#define DMB		 0x40000000u
#define PLAIN_COPY	 0x01080003u
#define WRITE_BARRIER	 0x04000000u

struct descriptor {
	uint32_t control, operation;
	uint64_t address;
};

/* Bits of the sides' cause registers */
static const unsigned int fetch_error[] = { 11, 9 }, ring_id_error[] = { 17, 11 };
#define FIRST_BIT_ERROR 15
#define LAST_BIT_ERROR	16
#define LENGTH_ERROR	24

static uint32_t slot_of(const struct udma_ring *ring, uint64_t count)
{
	return count % AT(ring->reg, Q_LENGTH);
}

static uint64_t slot_address(const struct udma_ring *ring, uint64_t count)
{
	return regs_pair(ring->reg, Q_BASE, 4) + slot_of(ring, count) * sizeof(struct descriptor);
}

static bool has_ring_id(const struct udma_ring *ring, uint64_t count,
			const struct descriptor *descriptor)
{
	return (descriptor->control >> RING_ID_SHIFT & 3) == ring_id(ring, count);
}

static uint32_t size_of(const struct descriptor *descriptor)
{
	return ((descriptor->control - 1) & LENGTH) + 1;
}

/* Never 0. */
static uint32_t checksum(const struct descriptor *descriptor)
{
	const uint64_t mixer = 0x9e3779b97f4a7c15;
	uint64_t sum = descriptor->control * mixer;

	sum = (sum + descriptor->operation) * mixer;
	sum = (sum + descriptor->address) * mixer;
	return sum >> 32 | 1;
}

/* A look of the model's own, which is no access of the engine's and raises no error. */
static enum dma_result peek(struct udma_queue *queue, enum udma_side side, uint64_t count,
			    struct descriptor *descriptor)
{
	struct chip *chip = queue->engine->chip;
	struct soc_place place = soc_locate(chip->config.arch,
					    slot_address(&queue->ring[side], count));

	if ((place.target != SOC_HOST && place.target != SOC_HBM) ||
	    place.offset % sizeof(*descriptor))
		return DMA_REFUSED;
	return chip->wiring->bus_read_bytes(chip, &place, descriptor, sizeof(*descriptor));
}

/* The model looks at the doorbell only to notice a later change, and uses nothing that it sees. */
void udma_remember(struct udma_queue *queue, enum udma_side side, uint64_t count)
{
	struct udma_ring *ring = &queue->ring[side];
	struct descriptor descriptor;
	bool valid;

	if (!ring->checksum)
		ring->checksum = calloc(AT(ring->reg, Q_LENGTH), sizeof(*ring->checksum));
	if (!ring->checksum)
		abort();
	valid = peek(queue, side, count, &descriptor) == DMA_DONE &&
		has_ring_id(ring, count, &descriptor);
	ring->checksum[slot_of(ring, count)] = valid ? checksum(&descriptor) : 0;
}

static bool fetch(struct udma_queue *queue, enum udma_side side, struct descriptor *descriptor)
{
	const struct udma_ring *ring = &queue->ring[side];
	uint32_t rung = ring->checksum ? ring->checksum[slot_of(ring, ring->current)] : 0;
	struct soc_place place;

	if (!udma_locate(queue, slot_address(ring, ring->current), sizeof(*descriptor), SOC_READ,
			 &place) ||
	    !udma_read_bytes(queue, &place, descriptor, sizeof(*descriptor)))
		return udma_fail(queue->engine, side, fetch_error[side]);
	if (rung && rung != checksum(descriptor) && !queue->awaits_ring_id)
		queue_complain(queue, "a descriptor was changed after its doorbell");
	if (has_ring_id(ring, ring->current, descriptor))
		return true;
	if (!queue->awaits_ring_id)
		queue_complain(queue, "descriptor %u has the wrong ring id",
			       slot_of(ring, ring->current));
	queue->awaits_ring_id = true;
	return udma_fail(queue->engine, side, ring_id_error[side]);
}

/* False if the engine cannot execute the pair. It takes a masked DMB out. */
static bool check_pair(struct udma_queue *queue, struct descriptor *m2s, struct descriptor *s2m)
{
	struct udma *engine = queue->engine;

	if ((m2s->control & ~0x5f00ffffu) || (s2m->control & ~0x3300ffffu) || s2m->operation)
		queue_complain(queue, "a descriptor has bits that must be 0");
	if ((m2s->operation & ~WRITE_BARRIER) != PLAIN_COPY)
		queue_complain(queue, "0x%x is not a plain copy", m2s->operation);
	if ((s2m->control & STRONGLY_ORDERED) && engine->chip->config.arch == SOC_SUNDA) {
		queue_complain(queue, "Sunda has no strongly ordered write");
		s2m->control &= ~STRONGLY_ORDERED;
	}
	if ((m2s->control & DMB) && (AT(queue->ring[M2S].reg, Q_RATE_MASK) & Q_IGNORE_DMB)) {
		queue_complain(queue, "a DMB, but the queue ignores them");
		m2s->control &= ~DMB;
	}
	if (~m2s->control & FIRST_AND_LAST) {
		queue_complain(queue, "a descriptor is not both first and last");
		return udma_fail(engine, M2S,
				 m2s->control & 1u << 26 ? LAST_BIT_ERROR : FIRST_BIT_ERROR);
	}
	if ((m2s->control ^ s2m->control) & LENGTH) {
		queue_complain(queue, "the lengths of a pair differ");
		return udma_fail(engine, S2M, LENGTH_ERROR);
	}
	return true;
}

/* False if there is nothing that the engine can execute. */
bool udma_fetch_pair(struct udma_queue *queue, struct udma_pair *pair)
{
	struct descriptor m2s, s2m;

	if (!fetch(queue, M2S, &m2s) || !fetch(queue, S2M, &s2m))
		return false;
	queue->awaits_ring_id = false;
	if (!check_pair(queue, &m2s, &s2m))
		return false;
	*pair = (struct udma_pair){
		.from = m2s.address,
		.to = s2m.address,
		.size = size_of(&m2s),
		.dmb = m2s.control & DMB,
		.barrier = m2s.operation & WRITE_BARRIER,
		.strongly_ordered = s2m.control & STRONGLY_ORDERED,
	};
	return true;
}

/* Whether the host has taken away a descriptor, or the memory that it names. */
static bool is_unmapped(struct udma_queue *queue, enum udma_side side, uint64_t count)
{
	struct chip *chip = queue->engine->chip;
	struct descriptor descriptor;
	enum dma_result result = peek(queue, side, count, &descriptor);
	struct soc_place place;

	if (result != DMA_DONE)
		return result == DMA_REFUSED;
	place = soc_locate(chip->config.arch, descriptor.address);
	return place.target == SOC_HOST &&
	       chip->host->dma_probe(chip, place.offset, size_of(&descriptor), side == S2M) ==
		       DMA_REFUSED;
}

/*
 * A hung or aborted queue makes no access that the IOMMU could refuse. Silicon might, up to the
 * engine's reset, so that is when the model looks.
 */
void udma_check_still_mapped(struct udma_queue *queue)
{
	if (!queue->engine->aborted && !udma_is_hung(queue))
		return;
	for (enum udma_side side = M2S; side < SIDES; side++) {
		const struct udma_ring *ring = &queue->ring[side];

		for (uint64_t count = ring->current; ring->checksum && count < ring->tail;
		     count++) {
			if (!is_unmapped(queue, side, count))
				continue;
			queue_complain(queue, "pair %u's memory was unmapped before the reset",
				       slot_of(ring, count));
			return;
		}
	}
}
