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

/**
 * struct tpb_cleaner - under the core's gate; from @background on, it belongs to who is @running
 * @work: scrubs what nobody waits for
 * @volunteers: threads of the owner that wait for the core, and will scrub it
 * @rationed: the ration applies to the last who claimed the core
 * @put_off: @work has used up its ration on the present scrub
 * @running: someone is scrubbing, outside the gate
 * @background: that is @work
 * @deadline: or else, when the caller's time is over, or 0
 * @steps: how many that caller has asked to take
 * @paused: why tpb_cleaner_step() has stopped the scrub, or 0
 * @ration_full_ns: when the ration will be whole again
 */
struct tpb_cleaner {
	struct delayed_work work;
	unsigned int volunteers;
	bool rationed;
	bool put_off;
	bool running;
	bool background;
	u64 deadline;
	unsigned int steps;
	int paused;
	u64 ration_full_ns;
};

void tpb_cleaner_note_claim(struct tpb_cleaner *cleaner, bool rawio);
int tpb_cleaner_step(struct tpb_cleaner *cleaner, u32 rationed_bytes);

#endif
