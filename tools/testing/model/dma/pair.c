// SPDX-License-Identifier: GPL-2.0-only
/*
 * Executes a DMA engine's pairs. A pair's descriptors and source are read when its turn comes,
 * and its write lands later: soonest in EVT_SEM, then in the host, and last in the chip's memories.
 */
#include <stdlib.h>
#include <string.h>

#include "../blocks/evtsem.h"
#include "../blocks/ram.h"
#include "engine.h"

/* Bits of the sides' cause registers */
static const unsigned int data_error[] = { 8, 1 };

void udma_drop_writes(struct udma_queue *queue)
{
	while (queue->posted_count)
		free(queue->posted[--queue->posted_count].data);
}

static bool deliver(struct udma_queue *queue, const struct udma_write *write)
{
	struct chip *chip = queue->engine->chip;
	const void *data = write->data ? write->data : ram_zeros;

	if (udma_path_is_lost(chip, &write->to, SOC_WRITE))
		return true;
	if (write->to.target != SOC_EVT_SEM || !chip->knobs.dma_silent_semaphores)
		return udma_write_bytes(queue, &write->to, data, write->size);
	evtsem_write_silently(&chip->tpb[write->to.unit], write->to.offset - EVT_SEM_BASE,
			      *(const uint32_t *)data);
	return true;
}

/* Nothing lands after a write that failed, and the completion head does not pass it. */
static void land(struct udma_queue *queue, unsigned int index)
{
	struct udma_write *write = &queue->posted[index];
	struct udma *engine = queue->engine;

	if (!deliver(queue, write)) {
		queue->ring[S2M].current = queue->posted[0].pair;
		udma_drop_writes(queue);
		udma_fail(engine, S2M, data_error[S2M]);
		return;
	}
	engine->chip->counters.dma_pairs++;
	engine->chip->counters.dma_bytes += write->size;
	if (write->data)
		engine->zeros_size = 0;
	free(write->data);
	memmove(write, write + 1, (--queue->posted_count - index) * sizeof(*write));
}

/* Returns when the next write is due. */
uint64_t udma_land_until(struct udma_queue *queue, uint64_t now_ns)
{
	uint64_t next_ns = NEVER;

	for (unsigned int i = 0; i < queue->posted_count;) {
		uint64_t due_ns = queue->posted[i].due_ns;

		if (due_ns <= now_ns) {
			land(queue, i);
			continue;
		}
		next_ns = earlier(due_ns, next_ns);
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

static bool read_source(struct udma_queue *queue, const struct udma_pair *pair,
			const struct soc_place *from, struct udma_write *write)
{
	struct udma *engine = queue->engine;
	char *data;

	if (pair->from == engine->zeros_address && pair->size <= engine->zeros_size)
		return true;
	data = malloc(pair->size);
	if (!data)
		abort();
	if (udma_path_is_lost(engine->chip, from, SOC_READ)) {
		for (uint32_t i = 0; i < pair->size; i++)
			data[i] = NO_ANSWER >> i % 4 * 8;
	} else if (!udma_read_bytes(queue, from, data, pair->size)) {
		free(data);
		return false;
	}
	if (!ram_is_zero(data, pair->size)) {
		write->data = data;
		return true;
	}
	engine->zeros_address = pair->from;
	engine->zeros_size = pair->size;
	free(data);
	return true;
}

static uint64_t landing_ns(const struct chip *chip, const struct soc_place *to)
{
	if (to->target == SOC_EVT_SEM)
		return 0;
	return chip->knobs.dma_landing_us * (to->target == SOC_HOST ? 500 : 1000);
}

static void post(struct udma_queue *queue, const struct udma_pair *pair, struct udma_write *write)
{
	struct udma *engine = queue->engine;
	struct chip *chip = engine->chip;
	uint64_t rate = chip->knobs.dma_at_doorbell ? 0 : chip->knobs.dma_mb_per_s;
	bool to_host = write->to.target == SOC_HOST;
	bool signals = to_host || write->to.target == SOC_EVT_SEM;

	if (signals && queue->unordered && !pair->strongly_ordered && !pair->dmb)
		queue_complain(queue, "no barrier keeps this write behind those to the chip");
	queue->unordered = !signals && !pair->barrier;

	engine->pair_ns = rate ? pair->size * 1000ULL / rate : 0;
	engine->free_ns = later(engine->free_ns, queue->start_ns) + engine->pair_ns;
	write->due_ns = later(later(engine->free_ns, chip_now(chip)) + landing_ns(chip, &write->to),
			      pair->strongly_ordered ? queue->last_due_ns : queue->barrier_ns);
	/* Writes to the host share one path, and so keep their order. */
	if (to_host) {
		write->due_ns = later(write->due_ns, queue->last_host_due_ns);
		queue->last_host_due_ns = write->due_ns;
	}
	queue->last_due_ns = later(queue->last_due_ns, write->due_ns);
	if (pair->barrier)
		queue->barrier_ns = queue->last_due_ns;
	queue->posted[queue->posted_count++] = *write;
}

/* False if the pair was not begun. */
bool udma_execute_pair(struct udma_queue *queue)
{
	struct udma *engine = queue->engine;
	struct udma_write write = { .pair = queue->ring[S2M].current };
	struct udma_pair pair;
	struct soc_place from;

	if (!udma_fetch_pair(queue, &pair))
		return false;
	if (engine->abort_countdown && !--engine->abort_countdown) {
		udma_fail(engine, engine->abort_cause / 32, engine->abort_cause % 32);
		if (engine->aborted)
			return false;
	}
	write.size = pair.size;
	write.dmb = pair.dmb;
	if (!udma_locate(queue, pair.from, pair.size, SOC_READ, &from))
		return udma_fail(engine, M2S, data_error[M2S]);
	if (!udma_locate(queue, pair.to, pair.size, SOC_WRITE, &write.to))
		return udma_fail(engine, S2M, data_error[S2M]);
	check_read(queue, &from, &write);
	while (queue->posted_count > (pair.dmb ? 0 : UDMA_POSTED - 1))
		land(queue, 0);
	if (engine->aborted)
		return false;
	if (!read_source(queue, &pair, &from, &write))
		return udma_fail(engine, M2S, data_error[M2S]);
	post(queue, &pair, &write);
	queue->ring[M2S].current++;
	queue->ring[S2M].current++;
	return true;
}
