// SPDX-License-Identifier: GPL-2.0-only
/* A DMA engine's aborts, and the accesses that can cause them. */
#include <inttypes.h>

#include "engine.h"

void udma_abort(struct udma *engine)
{
	engine->chip->counters.dma_aborts += !engine->aborted;
	engine->aborted = true;
}

/* Returns false, for callers that give up. */
bool udma_fail(struct udma *engine, enum udma_side side, unsigned int cause)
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
	/* It is the last resort for a queue that does not stop, or cannot be told to. */
	else if (result == DMA_NO_BUS_MASTER && chip_answers(queue->engine->chip) &&
		 ring_is_enabled(&queue->ring[M2S]) && !udma_missed_accesses(queue))
		queue_complain(queue, "bus mastering went off while the queue had work");
	return result == DMA_DONE;
}

bool udma_read_bytes(struct udma_queue *queue, const struct soc_place *place, void *data,
		     uint32_t size)
{
	struct chip *chip = queue->engine->chip;

	return succeeded(queue, chip->wiring->bus_read_bytes(chip, place, data, size), place);
}

bool udma_write_bytes(struct udma_queue *queue, const struct soc_place *place, const void *data,
		      uint32_t size)
{
	struct chip *chip = queue->engine->chip;

	return succeeded(queue, chip->wiring->bus_write_bytes(chip, place, data, size), place);
}
