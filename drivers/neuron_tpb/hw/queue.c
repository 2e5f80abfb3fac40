// SPDX-License-Identifier: GPL-2.0-only
/* Starting and stopping the one queue that we use, and routing to it. */

#include <linux/iopoll.h>

#include "hw/queue.h"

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

#define DISABLE_POLL_US	 100
#define DISABLE_LIMIT_US 5000

static void tpb_queue_disable(const struct tpb_block *notific)
{
	u32 tail;

	tpb_write(notific, NOTIFIC_THRESHOLD_ENABLE, 0);
	tpb_insist(notific, NOTIFIC_ENABLE, 0);
	if (read_poll_timeout(tpb_read, tail, !tail || tail == U32_MAX, DISABLE_POLL_US,
			      DISABLE_LIMIT_US, false, notific, QUEUE_TAIL))
		pr_debug("tpb%u: the tail of a disabled queue stays at %#x\n",
			 notific->link->device, tail);
}

static void tpb_queue_set_memory(const struct tpb_block *notific, u64 addr, u32 size)
{
	tpb_write(notific, QUEUE_BASE_HI, upper_32_bits(addr));
	tpb_write(notific, QUEUE_BASE_LO, lower_32_bits(addr));
	tpb_write(notific, QUEUE_SIZE, size);
}

/* A full queue drops records. Stalling instead would let a store from the host stall its CPU. */
void tpb_queue_start(const struct tpb_block *notific, struct tpb_queue *queue,
		     unsigned int host_bit, bool interrupt)
{
	tpb_queue_disable(notific);
	memset(queue->slots, 0, queue->size);
	*queue =
		(struct tpb_queue){ .slots = queue->slots, .dma = queue->dma, .size = queue->size };
	tpb_queue_set_memory(notific, queue->dma | BIT_ULL(host_bit), queue->size);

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

void tpb_queue_stop(const struct tpb_block *notific)
{
	tpb_queue_disable(notific);
	tpb_queue_set_memory(notific, 0, 0);
}

/* A read-only register with a bit for each of the ten queues, so it never holds all ones. */
struct tpb_block tpb_queue_witness(const struct tpb_block *notific)
{
	return tpb_block_at(notific, NOTIFIC_THRESHOLD_PASSED);
}

/* A bit for each of the ten queues that is on; stopping ours turns them all off. */
u32 tpb_queue_enables(const struct tpb_block *notific)
{
	return tpb_read(notific, NOTIFIC_ENABLE);
}

bool tpb_queue_is_full(const struct tpb_block *notific)
{
	return tpb_read(notific, NOTIFIC_FULL) & BIT(QUEUE);
}

u32 tpb_queue_read_tail(const struct tpb_block *notific)
{
	return tpb_read(notific, QUEUE_TAIL);
}

/* One bare write, which gives the slots before @head back to the hardware */
void tpb_queue_post_head(const struct tpb_block *notific, u32 head)
{
	tpb_post(notific, QUEUE_HEAD, head);
}

/* Makes up for such a write if it was dropped. */
void tpb_queue_confirm_head(const struct tpb_block *notific, u32 head)
{
	if (tpb_read(notific, QUEUE_HEAD) != head)
		tpb_write(notific, QUEUE_HEAD, head);
}

bool tpb_queue_routes_show_signature(const struct tpb_block *routes)
{
	return tpb_read(routes, ROUTES_THRESHOLD_LOW) == 0 &&
	       tpb_read(routes, ROUTES_THRESHOLD_HIGH) == U32_MAX;
}

void tpb_queue_route_semaphores(const struct tpb_block *routes, bool on)
{
	if (on)
		tpb_write(routes, ROUTES_SP_SEMAPHORES, QUEUE * SP_SEMAPHORES_FIELDS);
	tpb_write(routes, ROUTES_SEMAPHORES_ON, on);
	if (!on)
		tpb_write(routes, ROUTES_SP_SEMAPHORES, 0);
}

/* The notifications of the Q7s in @muted are discarded. */
u32 tpb_q7_routes(u32 muted)
{
	u32 routes = 0;

	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		routes |= (muted & BIT(q7) ? DISCARD_QUEUE : QUEUE) << q7 * ROUTE_BITS;
	return routes;
}

void tpb_queue_route_q7s(const struct tpb_block *routes, u32 muted)
{
	tpb_write(routes, ROUTES_Q7S, tpb_q7_routes(muted));
}

void tpb_queue_route_engines(const struct tpb_block *routes, u32 muted_q7s)
{
	tpb_write(routes, ROUTES_PE_POOL, QUEUE * TWO_ENGINES_FIELDS);
	tpb_write(routes, ROUTES_ACT_DVE, QUEUE * TWO_ENGINES_FIELDS);
	tpb_write(routes, ROUTES_ERRORS, QUEUE);
	tpb_queue_route_q7s(routes, muted_q7s);
}
