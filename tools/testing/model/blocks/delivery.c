// SPDX-License-Identifier: GPL-2.0-only
/* Records on their way from NOTIFIC to memory, where they can be late, garbled or refused. */
#include <inttypes.h>
#include <stdlib.h>

#include "../base/complaint.h"
#include "intc.h"
#include "notific.h"
#include "remapper.h"
#include "delivery.h"

#define POSTED_SLOTS 4096
#define RING_SPROT   1

static bool passes_sprot(struct tpb *tpb, uint64_t *address)
{
	unsigned int sprot = RING_SPROT % tpb->chip->layout.gen.sprots;
	bool passes;
	int entry;

	if (!tpb->chip->knobs.ring_crosses_sprot)
		return true;
	passes = soc_guard_passes(tpb->remapper[sprot].guard, AT(tpb->notific.reg, NQ_AXI_ID),
				  SOC_WRITE, address, &entry);
	remapper_account(tpb, sprot, SOC_WRITE, passes ? SOC_LANDS : SOC_WALL_USER_REMAPPER, 1);
	return passes;
}

static bool write_record(struct tpb *tpb, struct queue *queue, uint64_t address,
			 struct record record)
{
	struct chip *chip = tpb->chip;
	struct soc_place place;
	enum dma_result result;

	if (!passes_sprot(tpb, &address))
		return false;
	if (chip->knobs.garbage_records) {
		chip->knobs.garbage_records--;
		queue->garbled = true;
		for (unsigned int i = 0; i < 4; i++)
			record.word[i] = chip_random(chip);
	}
	place = soc_locate(chip->config.arch, address - address % sizeof(record));
	result = chip->wiring->bus_write_words(chip, &place, record.word, 4);
	if (result != DMA_NO_BUS_MASTER && tpb->notific.left_running)
		chip_complain(chip, "TPB %u: bus mastering is on while an inherited queue runs",
			      tpb->index);
	else if (result == DMA_REFUSED)
		chip_complain(chip, "TPB %u: no memory is mapped for a record at 0x%" PRIx64,
			      tpb->index, address);
	return result == DMA_DONE;
}

static void land(struct tpb *tpb, struct queue *queue, uint64_t address,
		 const struct record *record)
{
	if (write_record(tpb, queue, address, *record))
		return;
	AT(tpb->notific.reg, NQ_ERROR_ADDRESS) = address;
	AT(tpb->notific.reg, NQ_ERROR_ADDRESS + 4) = address >> 32;
	intc_trigger(tpb, TRIGGER_WRITE_FAILED);
}

static void land_oldest(struct tpb *tpb, struct queue *queue)
{
	const struct posted_write *write = &queue->posted[queue->posted_first];

	queue->posted_first = (queue->posted_first + 1) % POSTED_SLOTS;
	queue->posted_count--;
	land(tpb, queue, write->address, &write->record);
}

/* The writes of one queue land in order. */
void delivery_post(struct tpb *tpb, unsigned int k, uint64_t address, const struct record *record,
		   uint64_t delay_ns)
{
	struct queue *queue = &tpb->notific.queue[k];
	uint64_t due_ns;

	if (delay_ns && !queue->posted)
		queue->posted = calloc(POSTED_SLOTS, sizeof(*queue->posted));
	if (!queue->posted || (!delay_ns && !queue->posted_count)) {
		land(tpb, queue, address, record);
		return;
	}
	if (queue->posted_count == POSTED_SLOTS)
		land_oldest(tpb, queue);
	due_ns = chip_now(tpb->chip) + delay_ns;
	queue->posted[(queue->posted_first + queue->posted_count++) % POSTED_SLOTS] =
		(struct posted_write){ due_ns, address, *record };
	chip_wake_at(tpb->chip, due_ns);
}

void delivery_flush(struct tpb *tpb, unsigned int k)
{
	struct queue *queue = &tpb->notific.queue[k];

	while (queue->posted_count)
		land_oldest(tpb, queue);
}

void delivery_tick(struct tpb *tpb, uint64_t now_ns)
{
	for (struct queue *queue = tpb->notific.queue; queue < tpb->notific.queue + QUEUES;
	     queue++) {
		while (queue->posted_count && queue->posted[queue->posted_first].due_ns <= now_ns)
			land_oldest(tpb, queue);
		if (queue->posted_count)
			chip_wake_at(tpb->chip, queue->posted[queue->posted_first].due_ns);
	}
}
