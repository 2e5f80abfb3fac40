/* SPDX-License-Identifier: GPL-2.0-only */
/* The gate between register access and reset, error recovery or removal. */
#ifndef NEURON_TPB_GATE_H
#define NEURON_TPB_GATE_H

#include "core/core.h"

/* What to do while the core is being reset */
enum tpb_gate_wait {
	TPB_GATE_NO_WAIT,
	TPB_GATE_INTERRUPTIBLE,
	TPB_GATE_KILLABLE,
};

/* Someone at the gate */
struct tpb_visit {
	enum tpb_gate_wait wait; /* what to do during a reset */
	u64 deadline; /* when an interruptible wait ends, in ktime_get_ns(), or 0 */
	int (*admit)(const void *who); /* if set, is asked before each look, and may refuse */
	const void *who; /* for @admit */
};

bool tpb_gate_ready(const struct tpb_core *core);
int tpb_gate_await(struct tpb_core *core, const struct tpb_visit *visit);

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

#endif
