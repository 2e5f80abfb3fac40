/* SPDX-License-Identifier: GPL-2.0-only */
/* A claim's queue of copies, and the memory that it has registered for them. */
#ifndef NEURON_TPB_COPIES_H
#define NEURON_TPB_COPIES_H

#include <linux/hrtimer.h>
#include <linux/xarray.h>

#include "claim/job.h"

/**
 * DOC: Users' copies
 *
 * A call becomes a *job*: its operations, checked, with a reference to each buffer and each piece
 * of registered memory. Jobs wait in one queue for each claim, and the first is *fed* to the copier
 * in batches, of which two are in flight. A wait for a semaphore only holds this queue, so the
 * driver's own copies never stand behind it. An operation that may read what one in flight writes
 * waits for the marker; one that may write there gets a barrier.
 *
 * A blocking call feeds its own job, and leaves the gate to pin each chunk of its memory while the
 * engine works on those before. Queued jobs are fed by whoever waits for them, on that task's CPU
 * time. If nobody does, a work item steps in, and rests after each turn for as long as it took. It
 * never touches a user's address space: a queued call pins its memory at once, and pays for it.
 *
 * A job ends, and lets go of what it holds, only when its ticket is settled. So a signal waits for
 * the two batches, and a job whose caller is killed stays in the queue. Memory is unmapped inside
 * the gate, while the device is certain to be bound, and unpinned outside it. If the engine has not
 * been seen to stop, the memory passes to the core as a hold, and the claim keeps the buffers.
 *
 * The engine makes even the smallest copy. That costs the CPU two posted writes, while by itself it
 * would have to map HBM and make at least one read, which stalls it for a trip over the link.
 */

/* When the queue is worth another look: whichever comes first, or never */
struct tpb_pause {
	bool for_ticket; /* when @ticket is settled */
	struct tpb_ticket ticket;
	u64 ns; /* after this time, unless it is 0 */
};

/* Under the core's gate */
struct tpb_copies {
	struct tpb_core *core;
	struct tpb_pinner pinner;

	struct list_head unordered; /* jobs that take no turn */
	struct list_head waiting; /* jobs in their turn; the first is being fed */
	struct list_head sent; /* jobs that only wait for the engine */
	struct tpb_flight flight;
	struct list_head spent; /* memory to unpin outside the gate */
	struct hlist_head kept; /* buffers that an engine which has not stopped may use */
	struct tpb_job *spare; /* for tpb_job_alloc(); needs no gate */
	struct xarray hosts; /* registered memory, by its number */
	u32 next_host;

	u64 issued; /* the last ticket that a queued call has got; also read without the gate */
	u64 ended; /* up to this ticket, all calls have ended; likewise */
	u64 before_reset; /* @issued at the last reset */
	u64 first_failed; /* the first ticket since then to fail, as all after it do; or 0 */
	u64 first_canceled, last_canceled; /* before then, none outside these has failed */
	u32 queued_ops; /* in queued calls that have not ended */
	int error; /* what stops all further jobs until a reset, or 0 */

	atomic_t changes; /* of the lists, or perhaps of a semaphore; each wakes @wait */
	wait_queue_head_t wait;
	wait_queue_head_t emptied; /* woken when @ended comes to @issued */
	struct hrtimer timer; /* queues @work */
	struct work_struct work; /* moves the queue on while nobody waits for it */
};

static inline bool tpb_copies_all_ended(const struct tpb_copies *copies)
{
	/* Pairs with tpb_copies_end_job(): who sees the end also sees the data. */
	return smp_load_acquire(&copies->ended) == READ_ONCE(copies->issued);
}

/* Whether any call has not ended, even a blocking one, or an error has stopped the queue */
static inline bool tpb_copies_need_cancel(const struct tpb_copies *copies)
{
	return copies->error || !list_empty(&copies->waiting) || !list_empty(&copies->sent) ||
	       !list_empty(&copies->unordered);
}

/* Why a job has failed, from the errors of tpb_job_feed() and of its ticket */
static inline enum neuron_tpb_reason tpb_copies_reason(int error)
{
	switch (error) {
	case -EIO:
		return NEURON_TPB_WHY_COPY_FAILED;
	case -ECANCELED:
		return NEURON_TPB_WHY_CANCELED;
	case -ESTALE:
		return NEURON_TPB_WHY_REVOKED;
	default:
		return NEURON_TPB_WHY_NONE;
	}
}

/* Outside the gate */
void tpb_copies_init(struct tpb_copies *copies, struct tpb_core *core);
void tpb_copies_glance(struct tpb_copies *copies);
void tpb_copies_close(struct tpb_copies *copies);
void tpb_copies_drop_kept(struct tpb_copies *copies);

/* Inside */
void tpb_copies_begin(struct tpb_copies *copies);
void tpb_copies_leave(struct tpb_copies *copies);
u64 tpb_copies_queue(struct tpb_copies *copies, struct tpb_job *job);
void tpb_copies_cancel(struct tpb_copies *copies);
void tpb_copies_end(struct tpb_copies *copies);

/* For copies_wait.c */
void tpb_copies_retire(struct tpb_copies *copies);
void tpb_copies_send(struct tpb_copies *copies, struct tpb_job *job, int error);
struct tpb_pause tpb_copies_pause_for(struct tpb_copies *copies, struct tpb_job *job,
				      enum tpb_need need);
struct tpb_pause tpb_copies_advance(struct tpb_copies *copies);
void tpb_copies_schedule(struct tpb_copies *copies, const struct tpb_pause *pause, u64 rest_ns);

/* copies_wait.c */
int tpb_copies_perform(struct tpb_copies *copies, struct tpb_job *job, bool in_turn);
int tpb_copies_wait(struct tpb_copies *copies, u64 number, u64 spin_end, u64 deadline);

#endif
