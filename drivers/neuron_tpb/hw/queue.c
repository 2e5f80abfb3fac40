// SPDX-License-Identifier: GPL-2.0-only
/* Starting, draining and stopping the one queue that we use, and routing to it. */

#include <linux/dma-mapping.h>
#include <linux/iopoll.h>
#include <linux/pci.h>

#include "events/deliver.h"
#include "hw/record.h"
#include "hw/regs.h"

/* The first that is never coalesced. One queue for all sources keeps their records in order. */
#define QUEUE 4
/* Never enabled */
#define DISCARD_QUEUE 5

#define NOTIFIC_SW_BACKPRESSURE	   0x08
#define NOTIFIC_HW_BACKPRESSURE_LO 0x0c
#define NOTIFIC_HW_BACKPRESSURE_HI 0x10
#define NOTIFIC_ENABLE		   0x14
#define NOTIFIC_OVERWRITE	   0x18
#define NOTIFIC_INPUTS_LO	   0x30
#define NOTIFIC_INPUTS_HI	   0x34
#define NOTIFIC_THRESHOLD_ENABLE   0xc0
#define NOTIFIC_FULL		   0xc4
#define NOTIFIC_THRESHOLD_PASSED   0xc8

#define QUEUE_REG(offset) (0x100 + QUEUE * 0x28 + (offset))
#define QUEUE_BASE_LO	  QUEUE_REG(0x00)
#define QUEUE_BASE_HI	  QUEUE_REG(0x04)
#define QUEUE_SIZE	  QUEUE_REG(0x08)
#define QUEUE_HEAD	  QUEUE_REG(0x0c)
#define QUEUE_TAIL	  QUEUE_REG(0x10)
#define QUEUE_THRESHOLD	  QUEUE_REG(0x14)

/* The routes: each field of four bits holds a queue's number */
#define ROUTES_THRESHOLD_LOW  0x800
#define ROUTES_THRESHOLD_HIGH 0x804
#define ROUTES_SEMAPHORES_ON  0x808
#define ROUTES_PE_POOL	      0xa00
#define ROUTES_ACT_DVE	      0xa04
#define ROUTES_SP_SEMAPHORES  0xa08
#define ROUTES_ERRORS	      0xa0c
#define ROUTES_Q7S	      0xa14

#define TWO_ENGINES_FIELDS   0x01110111
#define SP_SEMAPHORES_FIELDS 0x00010011
#define ROUTE_BITS	     4

#define SLOT_SIZE	 ((u32)sizeof(struct tpb_queue_slot))
#define DISABLE_POLL_US	 100
#define DISABLE_LIMIT_US 5000

/*
 * Without an IOMMU the memory must be in one block, which a host that has run for long may not
 * have. A smaller queue then serves, down to one page. It overflows sooner, and that is reported.
 */
int tpb_queue_alloc(struct tpb_core *core, struct tpb_queue *queue, u32 size)
{
	for (;; size /= 2) {
		queue->slots = dma_alloc_coherent(&core->tdev->pdev->dev, size, &queue->dma,
						  GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
		queue->size = size;
		if (queue->slots)
			return 0;
		if (size <= PAGE_SIZE)
			return -ENOMEM;
	}
}

/* After a lost link the queue may still be on, until the device has been reset. */
static bool tpb_queue_may_run(struct tpb_core *core)
{
	struct pci_dev *pdev = core->tdev->pdev;
	u16 command;

	if (tpb_link_error(&core->link)) {
		pci_clear_master(pdev);
		fsleep(TPB_QUEUE_SETTLE_US);
	} else if (!READ_ONCE(core->tdev->needs_reset)) {
		return false;
	}

	/* A device that has been removed fails the read; one that is only silent gives all ones. */
	return !pci_read_config_word(pdev, PCI_COMMAND, &command) && command & PCI_COMMAND_MASTER;
}

/* No sooner than TPB_QUEUE_SETTLE_US after tpb_queue_stop(). Keeps memory that is in use. */
void tpb_queue_free(struct tpb_core *core, struct tpb_queue *queue)
{
	if (tpb_queue_may_run(core)) {
		dev_warn_ratelimited(&core->dev,
				     "keeping the memory of a queue that may still run\n");
		return;
	}
	dma_free_coherent(&core->tdev->pdev->dev, queue->size, queue->slots, queue->dma);
	queue->slots = NULL;
}

static void tpb_queue_disable(struct tpb_core *core)
{
	u32 tail;

	tpb_write(&core->notific, NOTIFIC_THRESHOLD_ENABLE, 0);
	tpb_insist(&core->notific, NOTIFIC_ENABLE, 0);
	if (read_poll_timeout(tpb_read, tail, !tail || tail == U32_MAX, DISABLE_POLL_US,
			      DISABLE_LIMIT_US, false, &core->notific, QUEUE_TAIL))
		dev_dbg(&core->dev, "the tail of a disabled queue stays at %#x\n", tail);
}

static void tpb_queue_set_memory(struct tpb_core *core, u64 addr, u32 size)
{
	tpb_write(&core->notific, QUEUE_BASE_HI, upper_32_bits(addr));
	tpb_write(&core->notific, QUEUE_BASE_LO, lower_32_bits(addr));
	tpb_write(&core->notific, QUEUE_SIZE, size);
}

/* A full queue drops records. Stalling instead would let a store from the host stall its CPU. */
void tpb_queue_start(struct tpb_core *core, struct tpb_queue *queue, bool interrupt)
{
	const struct tpb_block *notific = &core->notific;

	tpb_queue_disable(core);
	memset(queue->slots, 0, queue->size);
	*queue =
		(struct tpb_queue){ .slots = queue->slots, .dma = queue->dma, .size = queue->size };
	tpb_queue_set_memory(core, queue->dma | BIT_ULL(core->arch->host_bit), queue->size);

	tpb_write(notific, QUEUE_HEAD, 0);
	tpb_write(notific, QUEUE_THRESHOLD, 1);
	tpb_write(notific, NOTIFIC_SW_BACKPRESSURE, 0);
	tpb_write(notific, NOTIFIC_HW_BACKPRESSURE_LO, 0);
	tpb_write(notific, NOTIFIC_HW_BACKPRESSURE_HI, 0);
	tpb_write(notific, NOTIFIC_OVERWRITE, 0);

	/* All inputs, since their numbering is known for one generation only. */
	tpb_write(notific, NOTIFIC_INPUTS_LO, U32_MAX);
	tpb_write(notific, NOTIFIC_INPUTS_HI, U32_MAX);
	tpb_write(notific, NOTIFIC_ENABLE, BIT(QUEUE));
	if (interrupt)
		tpb_write(notific, NOTIFIC_THRESHOLD_ENABLE, BIT(QUEUE));
}

void tpb_queue_stop(struct tpb_core *core)
{
	tpb_queue_disable(core);
	tpb_queue_set_memory(core, 0, 0);
}

/* It has a bit for each of the ten queues, and is read-only. */
struct tpb_block tpb_queue_witness(const struct tpb_core *core)
{
	return tpb_block_at(&core->notific, NOTIFIC_THRESHOLD_PASSED);
}

/* A bit for each of the core's ten queues that is on; stopping ours turns them all off. */
u32 tpb_queue_enables(const struct tpb_core *core)
{
	return tpb_read(&core->notific, NOTIFIC_ENABLE);
}

bool tpb_queue_is_full(const struct tpb_core *core)
{
	return tpb_read(&core->notific, NOTIFIC_FULL) & BIT(QUEUE);
}

void tpb_queue_report_loss(struct tpb_core *core, struct tpb_queue *queue)
{
	if (!queue->loss_told)
		tpb_stream_note_overflow(core);
	queue->loss_told = true;
}

void tpb_queue_report_garbage(struct tpb_core *core, const struct tpb_queue *queue)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_GARBAGE, 0);

	record.host_ns = ktime_get_ns();
	record.hw.raw[0] = queue->tail;
	record.hw.raw[1] = queue->head;
	core->counters.garbage++;
	tpb_deliver(core, &record, TPB_RANK_PLAIN);
	tpb_count_delivered(core, 1);
}

/*
 * Takes slots that lie in a row. The tail can run ahead of the data, so only a slot's own contents
 * show that it has landed.
 */
static unsigned int tpb_queue_consume(struct tpb_core *core, struct tpb_queue *queue,
				      unsigned int budget)
{
	struct neuron_tpb_record record = { .host_ns = ktime_get_ns() };
	struct tpb_queue_slot *start = &queue->slots[queue->head / SLOT_SIZE], *slot;
	unsigned int room = (queue->size - queue->head) / SLOT_SIZE;
	struct tpb_queue_slot *end = start + min(budget, room);

	for (slot = start; slot < end; slot++) {
		u32 first = le32_to_cpu(READ_ONCE(slot->word[0]));

		if (!first)
			break;
		dma_rmb();
		if (unlikely(!tpb_record_decode(&record, first, slot)))
			core->counters.garbage++;
		WRITE_ONCE(slot->word[0], 0);

		if (unlikely(first & TPB_SLOT_LOST_BEFORE))
			tpb_queue_report_loss(core, queue);
		tpb_deliver(core, &record, TPB_RANK_PLAIN);
		queue->loss_told = false;
		if (unlikely(first & TPB_SLOT_LOST_AFTER))
			tpb_queue_report_loss(core, queue);
	}

	queue->head = (slot - queue->slots) * SLOT_SIZE & (queue->size - 1);
	return slot - start;
}

/*
 * The hardware marks a drop in the record that follows it, and there may never be one. But a queue
 * drops only while its tail is one slot short of the head that it knows, and without a later record
 * the tail stays there. So reading the tail after each write of the head finds every such drop.
 */
static void tpb_queue_check_tail(struct tpb_core *core, struct tpb_queue *queue, u32 old_head)
{
	u32 tail = tpb_read(&core->notific, QUEUE_TAIL);
	bool bad = tail >= queue->size || tail % SLOT_SIZE;

	queue->filled = (queue->filled && tail == queue->tail) ||
			tail == ((old_head - SLOT_SIZE) & (queue->size - 1));
	queue->tail = tail;

	if (queue->filled && !tpb_queue_behind(queue)) {
		queue->filled = false;
		tpb_queue_report_loss(core, queue);
		/* If the last write of the head was dropped, no further batch would come. */
		if (tpb_read(&core->notific, QUEUE_HEAD) != queue->head)
			tpb_write(&core->notific, QUEUE_HEAD, queue->head);
	}
	if (bad && !queue->bad_tail && !tpb_link_error(&core->link))
		tpb_queue_report_garbage(core, queue);
	queue->bad_tail = bad;
}

/* Hands up to @budget records to the rings, for one write and one read of a register. */
unsigned int tpb_queue_drain(struct tpb_core *core, struct tpb_queue *queue, unsigned int budget)
{
	u32 old_head = queue->head;
	unsigned int count = 0, run;

	/* A second run follows one that has reached the queue's end. */
	do {
		run = tpb_queue_consume(core, queue, budget - count);
		count += run;
	} while (run && !queue->head);

	if (count) {
		tpb_count_delivered(core, count);
		tpb_stream_commit(core);
		/* If this is dropped, the next batch makes up for it. */
		tpb_post(&core->notific, QUEUE_HEAD, queue->head);
	}
	tpb_queue_check_tail(core, queue, old_head);
	tpb_stream_commit(core);
	return count;
}

bool tpb_queue_routes_show_signature(const struct tpb_core *core)
{
	return tpb_read(&core->routes, ROUTES_THRESHOLD_LOW) == 0 &&
	       tpb_read(&core->routes, ROUTES_THRESHOLD_HIGH) == U32_MAX;
}

void tpb_queue_route_semaphores(struct tpb_core *core, bool on)
{
	if (on)
		tpb_write(&core->routes, ROUTES_SP_SEMAPHORES, QUEUE * SP_SEMAPHORES_FIELDS);
	tpb_write(&core->routes, ROUTES_SEMAPHORES_ON, on);
	if (!on)
		tpb_write(&core->routes, ROUTES_SP_SEMAPHORES, 0);
}

static u32 tpb_q7_routes(const struct tpb_core *core)
{
	u32 routes = 0;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		routes |= (core->events.q7_muted & BIT(q7) ? DISCARD_QUEUE : QUEUE)
			  << q7 * ROUTE_BITS;
	return routes;
}

void tpb_queue_route_engines(struct tpb_core *core)
{
	tpb_write(&core->routes, ROUTES_PE_POOL, QUEUE * TWO_ENGINES_FIELDS);
	tpb_write(&core->routes, ROUTES_ACT_DVE, QUEUE * TWO_ENGINES_FIELDS);
	tpb_write(&core->routes, ROUTES_ERRORS, QUEUE);
	tpb_write(&core->routes, ROUTES_Q7S, tpb_q7_routes(core));
}

/* POOL has routes of its own for four Q7s. No source says which set wins, so they agree. */
void tpb_queue_route_q7s(struct tpb_core *core)
{
	u32 routes = tpb_q7_routes(core);

	if (tpb_core_proved(core, NEURON_TPB_PROOF_ROUTING))
		tpb_write(&core->routes, ROUTES_Q7S, routes);
	if (tpb_core_has(core, NEURON_TPB_FEATURE_REGISTERS))
		tpb_engine_write(&core->engines[NEURON_TPB_ENGINE_POOL], TPB_Q7_QUEUES,
				 routes & TPB_Q7_QUEUES_FIELDS);
}
