/* SPDX-License-Identifier: GPL-2.0-only */
/* The timer that stands in for the interrupt, for all queues that have none. */
#ifndef NEURON_TPB_POLLER_H
#define NEURON_TPB_POLLER_H

#include <linux/hrtimer.h>
#include <linux/spinlock.h>

/**
 * DOC: Polling
 *
 * A queue is in host memory, so a look at its next slot costs one load and no access to the chip.
 * What costs is the timer's interrupt, and therefore the module has only one. It looks at a queue
 * every 25 us for a second after a record or the start of a wait, and otherwise every 11 ms.
 *
 * The timer drains one batch from a queue, as the interrupt handler would. A queue that has more
 * goes to its core's work item, and so do all that have records once a pass has used up its time.
 * After a pass the timer rests for at least as long as that took. So however many cores and readers
 * there are, they share at most half of one CPU here, and a storm on one core delays another's
 * records by one batch.
 */

struct tpb_events;

/* The poller. Its lock comes before those of the streams */
struct tpb_poller {
	spinlock_t lock; /* protects the rest, and the members of the lists */
	struct list_head all; /* the collectors whose queues run without an interrupt */
	struct list_head busy; /* those of them that get each look */
	ktime_t next_round; /* when all get one */
	struct hrtimer timer; /* runs while there are any */
};

extern struct tpb_poller tpb_poller;

void tpb_poller_init(struct tpb_poller *poller);
void tpb_poller_exit(struct tpb_poller *poller);
void tpb_poller_add(struct tpb_events *events);
void tpb_poller_remove(struct tpb_events *events);
void tpb_poller_hasten(struct tpb_events *events);
ktime_t tpb_poller_pass(struct tpb_poller *poller, ktime_t now);

#endif
