/* SPDX-License-Identifier: GPL-2.0-only */
/* The gate between register access and reset, error recovery or removal. */
#ifndef NEURON_TPB_GATE_H
#define NEURON_TPB_GATE_H

#include "claim/claim.h"

struct tpb_call;

/* What to do while the core is being reset */
enum tpb_gate_wait {
	TPB_GATE_NO_WAIT,
	TPB_GATE_NONBLOCK, /* likewise, but finish a scrub that has been put off */
	TPB_GATE_INTERRUPTIBLE,
	TPB_GATE_KILLABLE,
};

static inline enum tpb_gate_wait tpb_gate_wait_of(const struct tpb_file *file)
{
	return tpb_file_nonblocking(file) ? TPB_GATE_NONBLOCK : TPB_GATE_INTERRUPTIBLE;
}

/* The usual case: the caller owns the core, and it is in service. Needs the gate. */
static inline bool tpb_gate_open_for(const struct tpb_core *core, const struct tpb_file *file)
{
	return core->owner == file && core->state == NEURON_TPB_STATE_CLAIMED;
}

bool tpb_gate_ready(const struct tpb_file *file);
int tpb_gate_await(struct tpb_core *core, const struct tpb_file *file, enum tpb_gate_wait wait,
		   u64 deadline);

/**
 * tpb_gate_enter() - get the right to touch a core's registers, until tpb_gate_leave()
 * @core: the core
 * @file: its owner, an observer, or NULL for root through sysfs
 * @wait: what to do during a reset
 *
 * Return: 0, -ENODEV if the claim or the device has ended, -EPERM for an observer that may not
 * inspect, -EIO after a failed reset, -EAGAIN or -ERESTARTSYS.
 */
static inline int tpb_gate_enter(struct tpb_core *core, const struct tpb_file *file,
				 enum tpb_gate_wait wait)
{
	mutex_lock(&core->gate);
	return likely(tpb_gate_open_for(core, file)) ? 0 : tpb_gate_await(core, file, wait, 0);
}

static inline void tpb_gate_leave(struct tpb_core *core)
{
	mutex_unlock(&core->gate);
}

/* Sleeps interruptibly until @condition holds. Gives 0, -ETIMEDOUT or -ERESTARTSYS. */
#define tpb_wait_until(queue, condition, deadline)                                        \
	({                                                                                \
		s64 __left = max_t(s64, ktime_sub(deadline, ktime_get()), 0);             \
		int __err = wait_event_interruptible_hrtimeout(queue, condition, __left); \
		__err == -ETIME ? -ETIMEDOUT : __err;                                     \
	})

/* A check returns this to be asked again */
#define TPB_PENDING 1

int tpb_gate_poll(struct tpb_call *call, int (*check)(struct tpb_call *call, void *arg), void *arg,
		  u64 deadline, unsigned int sleep_state);

#endif
