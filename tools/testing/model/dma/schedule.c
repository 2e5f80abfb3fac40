// SPDX-License-Identifier: GPL-2.0-only
/* When a DMA engine begins its pairs, and when the model must next look at it. */
#include "engine.h"

#define PAIRS_AT_ONCE	64 /* then the guest gets a turn */
#define PAUSE_NS	1000
#define LONGEST_NAP_NS	100000
#define RING_ID_POLL_NS 100000

/* On Sunda, a reset of one TPB can hang a copy for the other. */
static bool loses_its_batch(const struct udma_queue *queue)
{
	const struct chip *chip = queue->engine->chip;

	return chip->knobs.dma_reset_hangs && chip->config.arch == SOC_SUNDA &&
	       (chip->management.resetting_tpbs & ~udma_tpbs_of(queue));
}

/* When the queue's next pair can start. */
static uint64_t next_start(struct udma_queue *queue)
{
	const struct udma *engine = queue->engine;

	for (const struct udma_ring *ring = queue->ring; ring < queue->ring + SIDES; ring++)
		if (ring->current >= ring->tail || !ring_goes_on(queue, ring) ||
		    !AT(ring->reg, Q_LENGTH))
			return NEVER;
	queue->lost |= loses_its_batch(queue);
	if (engine->aborted || engine->held || queue->lost || udma_is_hung(queue) ||
	    engine->chip->knobs.dma_dead)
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
		if (!udma_execute_pair(queue))
			queue->start_ns = now_ns + RING_ID_POLL_NS;
		return true;
	}
	return false;
}

/* Lands what is due. A timer for each pair of a long copy would cost more than the copy. */
static uint64_t next_look(struct udma_queue *queue, uint64_t now_ns)
{
	const struct udma *engine = queue->engine;
	const struct udma_ring *m2s = &queue->ring[M2S];
	uint64_t due_ns = udma_land_until(queue,
					  engine->chip->knobs.dma_at_doorbell ? NEVER : now_ns);
	uint64_t start_ns = next_start(queue);

	if (start_ns <= now_ns)
		return earlier(due_ns, chip_now(engine->chip) + PAUSE_NS);
	if (start_ns == NEVER || !queue->posted_count || m2s->tail - m2s->current < PAIRS_AT_ONCE)
		return earlier(due_ns, start_ns);
	return later(earlier(due_ns, start_ns),
		     now_ns + earlier(engine->pair_ns * PAIRS_AT_ONCE / 2, LONGEST_NAP_NS));
}

void udma_run(struct udma *engine)
{
	struct chip *chip = engine->chip;
	uint64_t now_ns = chip_now(chip), wake_ns = NEVER;

	engine->zeros_size = 0;
	for (unsigned int q = 0; q < UDMA_QUEUES; q++)
		udma_land_until(&engine->queue[q], now_ns);
	for (unsigned int pairs = 0; chip->knobs.dma_at_doorbell || pairs < PAIRS_AT_ONCE; pairs++)
		if (!execute_one(engine, now_ns))
			break;
	for (unsigned int q = 0; q < UDMA_QUEUES; q++) {
		struct udma_queue *queue = &engine->queue[q];

		wake_ns = earlier(wake_ns, next_look(queue, now_ns));
		queue->unordered &= udma_has_work(queue);
	}
	engine->busy = wake_ns != NEVER;
	chip_wake_at(chip, wake_ns);
}
