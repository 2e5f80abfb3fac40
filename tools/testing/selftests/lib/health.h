/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping a core busy before something happens to it, and examining it afterwards */
#ifndef SELFTESTS_HEALTH_H
#define SELFTESTS_HEALTH_H

#include "ring.h"

/* What a register such as "general/lr" holds on a clean core, given its value after a reset */
u32 clean_value(const struct core *core, const char *name, u32 reset);
/* The registers, semaphores and events that are not as on a clean core, as text */
char *leftovers(const struct core *core);
/* End the test unless the claim has none of those, nothing loaded, and all memories zero. */
void must_be_clean(const struct core *core);

#define HBM_SECRET 0x5ec7e75e

/* Fill the first HBM buffer of a claim; or that, SBUF and a running engine */
void leave_secret_in_hbm(const struct core *core);
void leave_secrets(const struct core *core);
/* End the test unless the secret is gone and the core's memories are zero. Needs no driver. */
void must_be_wiped(const struct core *core);

/* End the test unless a semaphore's change comes back through the ring. */
void must_notify(struct ring *ring);
/* Claim the core, see it notify behind its fence, and let it go. */
void must_work(const struct core *core);

/* Q7 c adds 1 to semaphore c for ever, so the device keeps writing to a ring's queue. */
void start_ticking(const struct core *core, u64 period_ns);

#endif
