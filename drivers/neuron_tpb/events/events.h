/* SPDX-License-Identifier: GPL-2.0-only */
/* Collecting a core's notifications, denies and stops while someone listens. */
#ifndef NEURON_TPB_EVENTS_H
#define NEURON_TPB_EVENTS_H

#include <linux/completion.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/workqueue.h>

#include "events/poller.h"
#include "events/stream.h"
#include "hw/intc.h"
#include "hw/queue.h"

/**
 * DOC: Collecting events
 *
 * Two things drain the hardware's queue. The interrupt handler takes one bounded batch, which is
 * the quick way to a sleeping reader. If more is waiting, or interrupts come too often, it leaves
 * its cause set, which silences the trigger, and hands over to a work item. That rests between
 * batches for as long as each took, and gives the queue back to the interrupt once it finds it
 * empty. So a storm costs the host a schedulable share of one CPU.
 *
 * Without a proved vector, the poller takes the handler's place. A reader that spins does too.
 *
 * The work item also reads the deny counters, at a limited rate, and watches running programs,
 * since a stop raises no interrupt. It looks in at least every two seconds.
 */

struct tpb_events;

/**
 * struct tpb_events_ops - what the collector asks of its core, with the gate held
 * @watch_programs: posts a record for each program that has stopped; returns whether one runs
 * @report_denies: posts a record for each guard that has denied; returns whether one has
 * @queue_may_run: whether a queue that was told to stop may still write to the host
 */
struct tpb_events_ops {
	bool (*watch_programs)(struct tpb_events *events);
	bool (*report_denies)(struct tpb_events *events);
	bool (*queue_may_run)(struct tpb_events *events);
};

/* What the hardware has been proved to do */
struct tpb_events_setup {
	enum neuron_tpb_event_mode mode; /* how records are collected */
	u32 vector; /* the MSI-X vector, if by interrupt */
	bool denies; /* the guards are in use */
};

/* The collector */
struct tpb_events {
	/* Constant, and the core's own */
	const struct tpb_events_ops *ops;
	struct mutex *gate; /* for the work item, and for lockdep */
	struct device *dev; /* names the core in the log */
	struct device *dma_dev; /* the PCI function */
	const struct tpb_block *notific;
	const struct tpb_block *routes;
	const struct tpb_intc *intc;
	struct tpb_poller *poller;

	/* Under the poller's lock */
	struct list_head
		poller_node; /* in its list of all while the queue runs unarmed, else empty */
	struct list_head busy_node; /* in its list of the busy, or empty */
	unsigned long busy_until; /* the jiffy after which it leaves that */

	/* Under the stream's lock; the first three change under the gate as well */
	struct tpb_queue queue; /* has memory while @users is not 0, and a little longer */
	bool queue_on;
	bool armed; /* interrupts are on */
	bool throttled; /* the work item has the queue */
	bool deny_pending; /* the handler has seen a deny that the work item has not */
	unsigned long irq_jiffy; /* when the handler last ran */
	unsigned int irq_count; /* how often it has run in that jiffy */
	bool proving; /* the next interrupt completes @fired, for the proof of the vector */
	struct completion fired;
	struct tpb_stream stream;

	/* Under the gate */
	struct tpb_events_setup setup; /* changes only while interrupts are off */
	unsigned int users; /* rings on the core, listening or not, and one if @followed */
	bool watching; /* a ring listens, or @followed */
	bool followed; /* the queue runs for those who wait for semaphores */
	unsigned long followed_until; /* the jiffy after which they no longer need it */
	u32 q7_muted; /* a bit for each Q7 whose notifications are discarded */
	u32 pause_ns; /* the work item's present interval; also read without the gate */
	u64 progress_ns; /* when the queue was last seen to move, or to be empty */
	u64 next_deny_ns; /* no deny is reported before this */
	u64 stopped_ns; /* when the queue was last stopped */
	struct hrtimer timer; /* queues @work */
	struct work_struct work;
};

/* For all of the driver's work. Unbound, so that no core's work waits for another's. */
extern struct workqueue_struct *tpb_workqueue;

int tpb_events_alloc_queue(struct tpb_events *events, struct tpb_queue *queue, u32 size);
void tpb_events_free_queue(struct tpb_events *events, struct tpb_queue *queue);
irqreturn_t tpb_events_interrupt(int irq, void *data);
void tpb_events_post(struct tpb_events *events, struct neuron_tpb_record *record);
void tpb_events_hurry(struct tpb_events *events);
void tpb_events_expect(struct tpb_events *events);
void tpb_events_glance(struct tpb_events *events);
bool tpb_events_follow(struct tpb_events *events);
void tpb_events_start(struct tpb_events *events, struct tpb_events_setup setup);
void tpb_events_stop(struct tpb_events *events);
int tpb_events_get(struct tpb_events *events);
void tpb_events_put(struct tpb_events *events, bool gone);
void tpb_events_finish_stop(struct tpb_events *events, bool gone);
void tpb_events_init(struct tpb_events *events);

/* For events.c and poller.c */
void tpb_drain_report_loss(struct tpb_events *events);
void tpb_drain_report_garbage(struct tpb_events *events);
unsigned int tpb_drain(struct tpb_events *events);
void tpb_drain_hand_over(struct tpb_events *events);
void tpb_drain_or_hand_over(struct tpb_events *events);

#endif
