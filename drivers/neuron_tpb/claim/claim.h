/* SPDX-License-Identifier: GPL-2.0-only */
/* Open files, and which of them owns a core. */
#ifndef NEURON_TPB_CLAIM_H
#define NEURON_TPB_CLAIM_H

#include <linux/fs.h>

#include "core/core.h"

/**
 * struct tpb_file - an open node
 * @core: the core, referenced
 * @filp: the file itself
 * @node: in the core's list, under its gate
 * @claims: it was opened for writing
 * @rawio: its opener had CAP_SYS_RAWIO
 * @uid: its opener's effective uid
 * @pid: its opener's process; only ever shown
 * @started: its claim has had the core; under the gate, like the next two
 * @resetting: it asked for a reset and has not seen it finish
 * @ended: 0, or the error that ended its claim or, for an observer, the device
 * @restarts: deadlines of its calls that the kernel is to restart; under the gate
 * @ring: its ring; set once, under the gate
 * @wait: woken by a record in @ring, and when @ended is set
 * @hbm_lock: serialises its HBM allocations, which leave the gate while they zero
 */
struct tpb_file {
	struct tpb_core *core;
	struct file *filp;
	struct list_head node;
	bool claims;
	bool rawio;
	kuid_t uid;
	struct pid *pid;
	bool started;
	bool resetting;
	int ended;
	struct hlist_head restarts;
	struct tpb_ring *ring;
	wait_queue_head_t wait;
	struct mutex hbm_lock; /* see above */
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
	return smp_load_acquire(&file->ring); /* pairs with tpb_claim_attach_ring() */
}

int tpb_claim_open(struct tpb_file *file);
void tpb_claim_close(struct tpb_file *file);

/* With the gate held */
bool tpb_file_may_inspect(const struct tpb_file *file);
unsigned int tpb_file_count_observer_rings(const struct tpb_file *file, bool only_free);
int tpb_claim_attach_ring(struct tpb_file *file, struct tpb_ring *ring);
void tpb_claim_choose_listeners(struct tpb_core *core);
void tpb_claim_begin(struct tpb_core *core);
void tpb_claim_end(struct tpb_core *core, enum neuron_tpb_end cause, int err);
void tpb_claim_dismiss_observers(struct tpb_core *core);

#endif
