/* SPDX-License-Identifier: GPL-2.0-only */
/* The checked operations of one call, and handing them to the copier piece by piece. */
#ifndef NEURON_TPB_JOB_H
#define NEURON_TPB_JOB_H

#include <linux/neuron_tpb.h>
#include <linux/wait.h>

#include "claim/buffer.h"
#include "claim/flight.h"
#include "claim/host.h"

/* One end of an operation */
struct tpb_end {
	u64 addr; /* on the chip a SoC address, and else one in the user's memory */
	u32 space; /* an enum neuron_tpb_space */
	u32 index;
	union { /* referenced, once the job has looked @index up */
		struct tpb_buffer *buffer;
		struct tpb_host *host;
	};
};

struct tpb_job_op {
	u16 kind; /* an enum neuron_tpb_copy_kind */
	u16 semaphore;
	u32 value;
	u64 size;
	struct tpb_end to;
	struct tpb_end from;
};

/* Under the gate */
struct tpb_job {
	struct list_head node; /* in one of the queue's lists, until it has ended */
	u64 number; /* the user's ticket, or 0 if the call blocks */
	bool small; /* it can be kept as a spare */
	bool has_user_end; /* tpb_op_user_end() finds one in some operation */
	bool attended; /* its caller waits for it, feeds it and frees it */
	bool record; /* its end is to be posted */
	bool sent; /* no more of it will be handed over */
	bool ended; /* and its ticket is settled; it holds nothing any more */
	int error; /* why not all of it was carried out, or 0 */
	u32 count; /* of @ops */
	u32 next; /* the first operation that is not wholly handed over */
	u64 offset; /* how much of that one is */
	struct tpb_ticket ticket; /* for all that was handed over, once it is @sent */
	struct list_head pins; /* of its ends in NEURON_TPB_SPACE_USER, in the order of use */
	u64 blocked_ns; /* since when it waits for its present semaphore, or 0 */
	struct wait_queue_entry listener; /* meanwhile, hears of the core's records */
	struct tpb_job_op ops[];
};

/* What a job needs before more of it can be handed over */
enum tpb_need {
	TPB_NEEDS_NOTHING, /* all of it has been */
	TPB_NEEDS_PINS, /* its caller must call tpb_job_pin_step() */
	TPB_NEEDS_ROOM, /* the batch is full */
	TPB_NEEDS_IDLE, /* all that is in flight must land first */
	TPB_NEEDS_SEMAPHORE,
};

static inline bool tpb_end_on_chip(const struct tpb_end *end)
{
	return end->space >= NEURON_TPB_SPACE_HBM;
}

/* The end that lies in the caller's own memory, if the operation moves any bytes there */
static inline const struct tpb_end *tpb_op_user_end(const struct tpb_job_op *op)
{
	if (op->kind != NEURON_TPB_COPY_BYTES || !op->size)
		return NULL;
	if (op->to.space == NEURON_TPB_SPACE_USER)
		return &op->to;
	return op->from.space == NEURON_TPB_SPACE_USER ? &op->from : NULL;
}

struct tpb_job *tpb_job_alloc(u32 count, struct tpb_job **spare);
void tpb_job_free(struct tpb_job *job, struct tpb_job **spare);
int tpb_job_pin_step(const struct tpb_job *job, struct list_head *pins,
		     const struct tpb_pinner *pinner);
int tpb_job_feed(struct tpb_job *job, struct tpb_core *core, struct tpb_flight *flight);
void tpb_job_let_go(struct tpb_job *job, struct tpb_core *core, struct list_head *spent,
		    struct hlist_head *kept);

#endif
