// SPDX-License-Identifier: GPL-2.0-only
/*
 * Executes a DMA engine's pairs. A pair's descriptors and source are read when its turn comes,
 * and its write lands later: soonest in EVT_SEM, then in the host, and last in the chip's memories.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "udma_engine.h"

#define LENGTH		 0xffffu
#define RING_ID_SHIFT	 24
#define FIRST_AND_LAST	 0x0c000000u
#define STRONGLY_ORDERED 0x20000000u
#define DMB		 0x40000000u
#define PLAIN_COPY	 0x01080003u
#define WRITE_BARRIER	 0x04000000u

#define PAIRS_AT_ONCE	64 /* then the guest gets a turn */
#define PAUSE_NS	1000
#define RING_ID_POLL_NS 100000

struct descriptor {
	uint32_t control, operation;
	uint64_t address;
};

/* Bits of the sides' cause registers */
static const unsigned int data_error[] = { 8, 1 }, fetch_error[] = { 11, 9 },
			  ring_id_error[] = { 17, 11 };
#define FIRST_BIT_ERROR 15
#define LAST_BIT_ERROR	16
#define LENGTH_ERROR	24

void udma_abort(struct udma *engine)
{
	engine->chip->counters.dma_aborts += !engine->aborted;
	engine->aborted = true;
}

/* Returns false, for callers that give up. */
static bool fail(struct udma *engine, enum udma_side side, unsigned int cause)
{
	AT(engine->reg, ERROR_CAUSE(side)) |= 1u << cause;
	if (!(AT(engine->reg, ERROR_NO_ABORT(side)) >> cause & 1))
		udma_abort(engine);
	return false;
}

static bool succeeded(struct udma_queue *queue, enum dma_result result,
		      const struct soc_place *place)
{
	if (result == DMA_REFUSED)
		queue_complain(queue, "no memory is mapped at bus address 0x%" PRIx64,
			       place->offset);
	else if (result == DMA_NO_BUS_MASTER && chip_answers(queue->engine->chip))
		queue_complain(queue, "bus mastering went off while the queue had work");
	return result == DMA_DONE;
}

static bool read_bytes(struct udma_queue *queue, const struct soc_place *place, void *data,
		       uint32_t size)
{
	struct chip *chip = queue->engine->chip;

	return succeeded(queue, chip->wiring->bus_read_bytes(chip, place, data, size), place);
}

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

static uint32_t checksum(const struct descriptor *descriptor)
{
	const uint64_t mixer = 0x9e3779b97f4a7c15;

	return ((descriptor->control * mixer + descriptor->operation) * mixer +
		descriptor->address) *
			       mixer >>
		       32 |
	       1;
}

/* The model looks at the doorbell only to notice a later change, and uses nothing that it sees. */
void udma_remember(struct udma_queue *queue, enum udma_side side, uint64_t count)
{
	struct udma_ring *ring = &queue->ring[side];
	struct chip *chip = queue->engine->chip;
	struct soc_place place = soc_locate(chip->config.arch, slot_address(ring, count));
	struct descriptor descriptor;
	bool valid;

	if (!ring->checksum)
		ring->checksum = calloc(AT(ring->reg, Q_LENGTH), sizeof(*ring->checksum));
	if (!ring->checksum)
		abort();
	valid = (place.target == SOC_HOST || place.target == SOC_HBM) &&
		place.offset % sizeof(descriptor) == 0 &&
		chip->wiring->bus_read_bytes(chip, &place, &descriptor, sizeof(descriptor)) ==
			DMA_DONE &&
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
	    !read_bytes(queue, &place, descriptor, sizeof(*descriptor)))
		return fail(queue->engine, side, fetch_error[side]);
	if (rung && rung != checksum(descriptor) && !queue->awaits_ring_id)
		queue_complain(queue, "a descriptor was changed after its doorbell");
	if (has_ring_id(ring, ring->current, descriptor))
		return true;
	if (!queue->awaits_ring_id)
		queue_complain(queue, "descriptor %u has the wrong ring id",
			       slot_of(ring, ring->current));
	queue->awaits_ring_id = true;
	return fail(queue->engine, side, ring_id_error[side]);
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
		return fail(engine, M2S,
			    m2s->control & 1u << 26 ? LAST_BIT_ERROR : FIRST_BIT_ERROR);
	}
	if ((m2s->control ^ s2m->control) & LENGTH) {
		queue_complain(queue, "the lengths of a pair differ");
		return fail(engine, S2M, LENGTH_ERROR);
	}
	return true;
}

void udma_drop_writes(struct udma_queue *queue)
{
	while (queue->posted_count)
		free(queue->posted[--queue->posted_count].data);
}

/* Nothing lands after a write that failed, and the completion head does not pass it. */
static void land(struct udma_queue *queue, unsigned int index)
{
	struct udma_write *write = &queue->posted[index];
	struct chip *chip = queue->engine->chip;

	if (!succeeded(queue,
		       chip->wiring->bus_write_bytes(chip, &write->to, write->data, write->size),
		       &write->to)) {
		queue->ring[S2M].current = queue->posted[0].pair;
		udma_drop_writes(queue);
		fail(queue->engine, S2M, data_error[S2M]);
		return;
	}
	chip->counters.dma_pairs++;
	chip->counters.dma_bytes += write->size;
	free(write->data);
	memmove(write, write + 1, (--queue->posted_count - index) * sizeof(*write));
}

/* Returns when the next write is due. */
static uint64_t land_until(struct udma_queue *queue, uint64_t now_ns)
{
	uint64_t next_ns = NEVER;

	for (unsigned int i = 0; i < queue->posted_count;) {
		uint64_t due_ns = queue->posted[i].due_ns;

		if (due_ns <= now_ns) {
			land(queue, i);
			continue;
		}
		next_ns = due_ns < next_ns ? due_ns : next_ns;
		i++;
	}
	return next_ns;
}

static bool overlaps(const struct soc_place *place, uint32_t size, const struct udma_write *write)
{
	return place->target == write->to.target && place->unit == write->to.unit &&
	       place->offset < write->to.offset + write->size &&
	       write->to.offset < place->offset + size;
}

static void check_read(struct udma_queue *queue, const struct soc_place *from,
		       const struct udma_write *write)
{
	if (overlaps(from, write->size, write))
		queue_complain(queue, "source and destination overlap");
	for (unsigned int i = 0; i < queue->posted_count; i++)
		if (overlaps(from, write->size, &queue->posted[i]) &&
		    !(write->dmb && queue->posted[i].dmb))
			queue_complain(queue,
				       "a read of an unfinished write, without a DMB on both");
}

static uint64_t later(uint64_t a_ns, uint64_t b_ns)
{
	return a_ns > b_ns ? a_ns : b_ns;
}

static void post(struct udma_queue *queue, struct udma_write *write, bool strongly_ordered,
		 bool barrier)
{
	struct udma *engine = queue->engine;
	const struct chip_knobs *knobs = &engine->chip->knobs;
	bool signals = write->to.target == SOC_HOST || write->to.target == SOC_EVT_SEM;
	uint64_t lag_ns = knobs->dma_landing_us * (!signals			? 1000 :
						   write->to.target == SOC_HOST ? 500 :
										  0);

	if (signals && queue->unordered && !strongly_ordered && !write->dmb)
		queue_complain(queue, "no barrier keeps this write behind those to the chip");
	queue->unordered = !signals && !barrier;

	engine->free_ns = later(engine->free_ns, queue->start_ns);
	if (knobs->dma_mb_per_s && !knobs->dma_at_doorbell)
		engine->free_ns += write->size * 1000ULL / knobs->dma_mb_per_s;
	write->due_ns = later(later(engine->free_ns, chip_now(engine->chip)) + lag_ns,
			      strongly_ordered ? queue->last_due_ns : queue->barrier_ns);
	queue->last_due_ns = later(queue->last_due_ns, write->due_ns);
	if (barrier)
		queue->barrier_ns = queue->last_due_ns;
	queue->posted[queue->posted_count++] = *write;
}

static bool execute_pair(struct udma_queue *queue)
{
	struct udma *engine = queue->engine;
	struct udma_write write = { .pair = queue->ring[S2M].current };
	struct descriptor m2s, s2m;
	struct soc_place from;

	if (!fetch(queue, M2S, &m2s) || !fetch(queue, S2M, &s2m))
		return false;
	queue->awaits_ring_id = false;
	if (engine->abort_countdown && !--engine->abort_countdown) {
		fail(engine, engine->abort_cause / 32, engine->abort_cause % 32);
		if (engine->aborted)
			return false;
	}
	if (!check_pair(queue, &m2s, &s2m))
		return false;
	write.size = ((m2s.control - 1) & LENGTH) + 1;
	write.dmb = m2s.control & DMB;
	if (!udma_locate(queue, m2s.address, write.size, SOC_READ, &from))
		return fail(engine, M2S, data_error[M2S]);
	if (!udma_locate(queue, s2m.address, write.size, SOC_WRITE, &write.to))
		return fail(engine, S2M, data_error[S2M]);
	check_read(queue, &from, &write);
	while (queue->posted_count > (write.dmb ? 0 : UDMA_POSTED - 1))
		land(queue, 0);
	if (engine->aborted)
		return false;

	write.data = malloc(write.size);
	if (!write.data)
		abort();
	if (!read_bytes(queue, &from, write.data, write.size)) {
		free(write.data);
		return fail(engine, M2S, data_error[M2S]);
	}
	post(queue, &write, s2m.control & STRONGLY_ORDERED, m2s.operation & WRITE_BARRIER);
	queue->ring[M2S].current++;
	queue->ring[S2M].current++;
	return true;
}

/* On Sunda, a reset of one TPB can hang a copy on the other's host engine. */
static bool loses_its_batch(const struct udma *engine)
{
	const struct chip *chip = engine->chip;

	return chip->knobs.dma_reset_hangs && chip->config.arch == SOC_SUNDA &&
	       !udma_is_local(chip, engine->id) && chip->tpb[!(engine->id % 2)].in_reset;
}

/* When the queue's next pair can start. */
static uint64_t next_start(struct udma_queue *queue)
{
	const struct udma *engine = queue->engine;

	for (const struct udma_ring *ring = queue->ring; ring < queue->ring + SIDES; ring++)
		if (ring->current >= ring->tail || !ring_is_enabled(ring) ||
		    !AT(ring->reg, Q_LENGTH))
			return NEVER;
	queue->lost |= loses_its_batch(engine);
	if (engine->aborted || engine->held || queue->lost || udma_is_hung(queue))
		return NEVER;
	return later(queue->start_ns, engine->free_ns);
}

/* The queues take turns, a pair at a time. */
static bool execute_one(struct udma *engine, uint64_t now_ns)
{
	for (unsigned int tried = 0; tried < UDMA_QUEUES; tried++) {
		struct udma_queue *queue = &engine->queue[engine->next_queue++ % UDMA_QUEUES];

		if (next_start(queue) > now_ns)
			continue;
		if (!execute_pair(queue))
			queue->start_ns = now_ns + RING_ID_POLL_NS;
		return true;
	}
	return false;
}

void udma_run(struct udma *engine)
{
	struct chip *chip = engine->chip;
	uint64_t now_ns = chip_now(chip), wake_ns = NEVER;
	bool at_once = chip->knobs.dma_at_doorbell;

	for (unsigned int q = 0; q < UDMA_QUEUES; q++)
		land_until(&engine->queue[q], now_ns);
	for (unsigned int pairs = 0; at_once || pairs < PAIRS_AT_ONCE; pairs++)
		if (!execute_one(engine, now_ns))
			break;
	for (unsigned int q = 0; q < UDMA_QUEUES; q++) {
		struct udma_queue *queue = &engine->queue[q];
		uint64_t due_ns = land_until(queue, at_once ? NEVER : now_ns);
		uint64_t start_ns = next_start(queue);

		if (start_ns <= now_ns)
			start_ns = chip_now(chip) + PAUSE_NS;
		wake_ns = due_ns < wake_ns ? due_ns : wake_ns;
		wake_ns = start_ns < wake_ns ? start_ns : wake_ns;
		queue->unordered &= udma_has_work(queue);
	}
	engine->busy = wake_ns != NEVER;
	chip_wake_at(chip, wake_ns);
}
