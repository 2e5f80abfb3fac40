/* SPDX-License-Identifier: GPL-2.0-only */
/* Claims, and the open files that make or watch them. */
#ifndef NEURON_TPB_CLAIM_H
#define NEURON_TPB_CLAIM_H

#include <linux/fs.h>

#include "claim/copies.h"
#include "claim/hbm.h"
#include "claim/reach.h"
#include "claim/share.h"
#include "claim/usage.h"
#include "core/gate.h"

/**
 * DOC: Claims
 *
 * All that an owner holds is in one &struct tpb_claim, and one destructor frees it. The file that
 * made the claim has a reference until it is closed. A claim that ends with buffers, or with a core
 * that is not clean, becomes the core's *former* claim. The core drops that reference once its
 * processors are seen stalled and the buffers are wiped, and only then can the next claim begin.
 * So whatever the chip may still use can be hung on the claim, and freed in the destructor.
 */

/* One owner's hold on a core. Under the core's gate; once ended, the scrub's */
struct tpb_claim {
	struct kref ref; /* held by its file, and by the core while it is the former claim */
	struct tpb_core *core;
	struct tpb_file *file; /* the file that made it, or NULL once it has ended */
	bool patient; /* that file was opened without O_NONBLOCK */
	bool started; /* it has had the core */
	bool resetting; /* it has asked for a reset and has not seen it finish */
	bool fence_off; /* it has asked that addresses outside its reach pass too */
	bool narrow; /* its fence passes SBUF, but not the rest of the slot around it */
	struct tpb_reach reach; /* the addresses that it may use */
	struct tpb_denies denies[TPB_MAX_GUARDS]; /* what each guard has denied it */
	struct tpb_counters counters_before; /* at its start; what other users see */
	struct tpb_usage public_usage; /* what they were last told of its work */
	struct mutex alloc_lock; /* serialises allocations, which leave the gate while they zero */
	struct tpb_buffers buffers; /* its HBM buffers */
	struct tpb_front front; /* the part of the share that they may lie in */
	struct tpb_sharing sharing; /* what it has lent to other cores, and borrowed */
	struct tpb_copies copies; /* its queue of copies, and its registered memory */
};

/* An open node */
struct tpb_file {
	struct tpb_core *core; /* the core, referenced */
	struct file *filp;
	struct list_head node; /* in the core's list, under its gate */
	struct tpb_claim *claim; /* its claim, referenced, or NULL for an observer */
	bool rawio; /* its opener had CAP_SYS_RAWIO */
	kuid_t uid; /* its opener's effective uid */
	struct pid *pid; /* its opener's process; only ever shown */
	int ended; /* 0, or the error that ended its claim or the device; under the gate */
	struct hlist_head restarts; /* deadlines of its interrupted calls; under the gate */
	struct tpb_ring *ring; /* its ring; set once, under the gate */
	wait_queue_head_t wait; /* woken by a record in @ring, and when @ended is set */
};

static inline bool tpb_file_privileged(const struct tpb_file *file)
{
	return file->rawio || READ_ONCE(file->core->trusted);
}

static inline bool tpb_file_nonblocking(const struct tpb_file *file)
{
	return READ_ONCE(file->filp->f_flags) & O_NONBLOCK;
}

static inline bool tpb_file_hung_up(const struct tpb_file *file)
{
	return smp_load_acquire(&file->ended); /* pairs with tpb_file_hang_up() */
}

static inline struct tpb_ring *tpb_file_ring(const struct tpb_file *file)
{
	return smp_load_acquire(&file->ring); /* pairs with tpb_file_attach_ring() */
}

static inline enum tpb_gate_wait tpb_gate_wait_of(const struct tpb_file *file)
{
	return tpb_file_nonblocking(file) ? TPB_GATE_NO_WAIT : TPB_GATE_INTERRUPTIBLE;
}

/* Returns the buffer that holds this SoC address, or NULL. It lasts until the gate is left. */
static inline struct tpb_buffer *tpb_claim_buffer_at(struct tpb_claim *claim, u64 addr)
{
	return tpb_buffers_at(&claim->buffers, addr) ?: tpb_import_at(claim, addr);
}

extern const struct tpb_claim_ops tpb_claim_ops;

bool tpb_file_may_inspect(const struct tpb_file *file);
int tpb_file_await(const struct tpb_file *file, enum tpb_gate_wait wait, u64 deadline);
int tpb_file_enter(const struct tpb_file *file, enum tpb_gate_wait wait);
void tpb_claim_choose_listeners(struct tpb_core *core);
int tpb_file_attach_ring(struct tpb_file *file, struct tpb_ring *ring);
enum neuron_tpb_fence_state tpb_claim_fence_state(struct tpb_core *core);
struct tpb_reach tpb_claim_fenced_reach(const struct tpb_claim *claim);
int tpb_file_open(struct tpb_file *file, bool claims);
void tpb_file_close(struct tpb_file *file);
int tpb_claim_reset(struct tpb_file *file);

#endif
