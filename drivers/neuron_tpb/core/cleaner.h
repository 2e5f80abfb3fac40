/* SPDX-License-Identifier: GPL-2.0-only */
/* Who runs a core's scrub, and so whose CPU time it takes. */
#ifndef NEURON_TPB_CLEANER_H
#define NEURON_TPB_CLEANER_H

#include <linux/workqueue.h>

/**
 * DOC: Who pays for a scrub
 *
 * A scrub is millions of stores, and a work item's time counts against nobody's cgroup. So an owner
 * that waits for a scrub runs it itself, and stops for a signal or at its deadline. The work item
 * runs what nobody waits for, but only 128 MiB at once and 1 MiB a second from then on. Past that
 * ration the scrub is *put off*: it trickles on, and whoever needs the core does the rest at full
 * speed, even in a non-blocking call. So no user is ever made to wait for another's ration.
 *
 * Wiping HBM is not rationed, since its owner has paid as much to zero it. Nor is the scrub
 * after an owner that has ``CAP_SYS_RAWIO`` and is in no cgroup of the CPU controller.
 */

/* How long the work item rests when it has used up its ration */
#define TPB_CLEANER_REST_JIFFIES HZ

/* Under the core's gate; from @sleep_state on, it belongs to who is @running */
struct tpb_cleaner {
	struct delayed_work work; /* scrubs what nobody waits for */
	unsigned int volunteers; /* the owner's threads that wait for the core, and will scrub it */
	bool rationed; /* the ration applies to the last who claimed the core */
	bool put_off; /* @work has used up its ration on the present scrub */
	bool running; /* someone is scrubbing, outside the gate */
	unsigned int sleep_state; /* says which signals stop that caller; 0 if it is @work */
	u64 deadline; /* when the caller's time is over, or 0 */
	unsigned int steps; /* how many that caller has asked to take */
	int paused; /* why tpb_cleaner_step() has stopped the scrub, or 0 */
	u64 ration_full_ns; /* when the ration will be whole again */
};

void tpb_cleaner_note_claim(struct tpb_cleaner *cleaner, bool rawio);
int tpb_cleaner_step(struct tpb_cleaner *cleaner, u32 rationed_bytes);

#endif
