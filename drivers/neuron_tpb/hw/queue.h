/* SPDX-License-Identifier: GPL-2.0-only */
/* The hardware's notification queue. It is private to the kernel; users see rings. */
#ifndef NEURON_TPB_QUEUE_H
#define NEURON_TPB_QUEUE_H

#include "hw/io.h"

/* Time that the chip may still write to a queue after it has been stopped */
#define TPB_QUEUE_SETTLE_US 1000

/* A record as the hardware writes it */
struct tpb_queue_slot {
	__le32 word[4]; /* flags, type and payload; more payload; the timestamp, low word first */
};

/* A queue in host memory. Nothing that the device writes is used as an index */
struct tpb_queue {
	struct tpb_queue_slot *slots; /* the memory, or NULL; a slot that has been read is zeroed */
	dma_addr_t dma; /* its bus address */
	u32 size; /* its size in bytes, a power of two */
	u32 head; /* offset of the next slot to read */
	u32 tail; /* the hardware's tail, as last read */
	bool filled; /* the queue was full at @tail, so records may have been dropped there */
	bool loss_told; /* the last thing that readers got was a report of loss */
	bool bad_tail; /* @tail means nothing, and readers have been told */
};

/* The hardware has counted records that have not been read, or have not even landed */
static inline bool tpb_queue_behind(const struct tpb_queue *queue)
{
	return queue->tail != queue->head;
}

/* Needs no lock while the queue runs; the answer is then a hint. */
static inline bool tpb_queue_has_record(const struct tpb_queue *queue)
{
	return READ_ONCE(queue->slots[READ_ONCE(queue->head) / sizeof(*queue->slots)].word[0]);
}

void tpb_queue_start(const struct tpb_block *notific, struct tpb_queue *queue,
		     unsigned int host_bit, bool interrupt);
void tpb_queue_stop(const struct tpb_block *notific);
struct tpb_block tpb_queue_witness(const struct tpb_block *notific);
u32 tpb_queue_enables(const struct tpb_block *notific);
bool tpb_queue_is_full(const struct tpb_block *notific);
u32 tpb_queue_read_tail(const struct tpb_block *notific);
void tpb_queue_post_head(const struct tpb_block *notific, u32 head);
void tpb_queue_confirm_head(const struct tpb_block *notific, u32 head);
bool tpb_queue_routes_show_signature(const struct tpb_block *routes);
void tpb_queue_route_semaphores(const struct tpb_block *routes, bool on);
u32 tpb_q7_routes(u32 muted);
void tpb_queue_route_q7s(const struct tpb_block *routes, u32 muted);
void tpb_queue_route_engines(const struct tpb_block *routes, u32 muted_q7s);

#endif
