/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping a core busy before something happens to it, and examining it afterwards */
#ifndef SELFTESTS_HEALTH_H
#define SELFTESTS_HEALTH_H

#include "ring.h"

/* What an owner can read of a core's registers and semaphores */
struct snapshot {
	size_t count;
	u32 words[4096];
};

void take_snapshot(const struct core *core, struct snapshot *snapshot);
/* End the test unless the claim is as one was when @fresh was taken, with all memories zero. */
void must_be_clean(const struct core *core, const struct snapshot *fresh);

/* End the test unless a semaphore's change comes back through the ring. */
void must_notify(struct ring *ring);
/* Claim the core, see it notify behind its fence, and let it go. */
void must_work(const struct core *core);

/* Q7 c adds 1 to semaphore c for ever, so the device keeps writing to a ring's queue. */
void start_ticking(const struct core *core, u64 period_ns);

#endif
