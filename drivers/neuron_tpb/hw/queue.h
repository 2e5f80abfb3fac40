/* SPDX-License-Identifier: GPL-2.0-only */
/* The hardware's notification queue. It is private to the kernel; users see rings. */
#ifndef NEURON_TPB_QUEUE_H
#define NEURON_TPB_QUEUE_H

#include "hw/io.h"

struct tpb_core;

/* Time that the chip may still write to a queue after it has been stopped */
#define TPB_QUEUE_SETTLE_US 1000

/**
 * struct tpb_queue_slot - a record as the hardware writes it
 * @word: flags, type and payload; more payload; the timestamp, low word first
 */
struct tpb_queue_slot {
	__le32 word[4];
};

/**
 * struct tpb_queue - a queue in host memory. Nothing that the device writes is used as an index
 * @slots: the memory, or NULL; a slot that has been read is zeroed
 * @dma: its bus address
 * @size: its size in bytes, a power of two
 * @head: offset of the next slot to read
 * @tail: the hardware's tail, as last read
 * @filled: the queue was full at @tail, so records may have been dropped there
 * @loss_told: the last thing that readers got was a report of loss
 * @bad_tail: @tail means nothing, and readers have been told
 */
struct tpb_queue {
	struct tpb_queue_slot *slots;
	dma_addr_t dma;
	u32 size;
	u32 head;
	u32 tail;
	bool filled;
	bool loss_told;
	bool bad_tail;
};

/* The hardware has counted records that have not been read, or have not even landed */
static inline bool tpb_queue_behind(const struct tpb_queue *queue)
{
	return queue->tail != queue->head;
}

int tpb_queue_alloc(struct tpb_core *core, struct tpb_queue *queue, u32 size);
void tpb_queue_free(struct tpb_core *core, struct tpb_queue *queue);
void tpb_queue_start(struct tpb_core *core, struct tpb_queue *queue, bool interrupt);
void tpb_queue_stop(struct tpb_core *core);
struct tpb_block tpb_queue_witness(const struct tpb_core *core);
u32 tpb_queue_enables(const struct tpb_core *core);
bool tpb_queue_is_full(const struct tpb_core *core);

/* With the stream's lock held */
unsigned int tpb_queue_drain(struct tpb_core *core, struct tpb_queue *queue, unsigned int budget);
void tpb_queue_report_garbage(struct tpb_core *core, const struct tpb_queue *queue);
void tpb_queue_report_loss(struct tpb_core *core, struct tpb_queue *queue);

bool tpb_queue_routes_show_signature(const struct tpb_core *core);
void tpb_queue_route_semaphores(struct tpb_core *core, bool on);
void tpb_queue_route_engines(struct tpb_core *core);
void tpb_queue_route_q7s(struct tpb_core *core);

#endif
