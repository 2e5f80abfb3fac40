/* SPDX-License-Identifier: GPL-2.0-only */
/* Collecting a core's notifications, denies and stops while someone listens. */
#ifndef NEURON_TPB_EVENTS_H
#define NEURON_TPB_EVENTS_H

#include <linux/completion.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/neuron_tpb.h>
#include <linux/workqueue.h>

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
 * Without a proved vector the work item does it all, at intervals that grow while nothing happens.
 * It also reads the deny counters, at a limited rate, and watches running programs, since a stop
 * raises no interrupt. With a vector it still looks in every two seconds.
 */

/**
 * struct tpb_events - the collector
 * @queue: the hardware's queue; its memory is there while @users is not 0, and a little longer
 * @queue_on: it is running. Changed under the gate and the stream's lock, like @armed
 * @armed: interrupts are on
 * @throttled: the work item has the queue. Under the stream's lock, like the next three
 * @deny_pending: the handler has seen a deny that the work item has not
 * @irq_jiffy: when the handler last ran
 * @irq_count: how often it has run in that jiffy
 * @proving: the next interrupt completes @fired
 * @fired: for the proof of the vector
 * @users: rings on the core, listening or not. Under the gate, like all below
 * @watching: someone listens
 * @q7_muted: a bit for each Q7 whose notifications are discarded
 * @pause_ns: the work item's present interval; cut without the gate
 * @progress_ns: when the queue was last seen to move, or to be empty
 * @next_deny_ns: no deny is reported before this
 * @stopped_ns: when the queue was last stopped
 * @timer: queues @work
 * @work: the work item
 */
struct tpb_events {
	struct tpb_queue queue;
	bool queue_on;
	bool armed;
	bool throttled;
	bool deny_pending;
	unsigned long irq_jiffy;
	unsigned int irq_count;
	bool proving;
	struct completion fired;
	unsigned int users;
	bool watching;
	u32 q7_muted;
	u32 pause_ns;
	u64 progress_ns;
	u64 next_deny_ns;
	u64 stopped_ns;
	struct hrtimer timer;
	struct work_struct work;
};

void tpb_events_init(struct tpb_core *core);
enum neuron_tpb_event_mode tpb_events_mode(const struct tpb_core *core);
irqreturn_t tpb_events_interrupt(int irq, void *data);
void tpb_events_expect(struct tpb_core *core);
void tpb_events_finish_stop(struct tpb_core *core);

/* With the gate held */
int tpb_events_get(struct tpb_core *core);
void tpb_events_put(struct tpb_core *core);
void tpb_events_start(struct tpb_core *core);
void tpb_events_stop(struct tpb_core *core);
void tpb_events_hurry(struct tpb_core *core);
void tpb_events_post(struct tpb_core *core, struct neuron_tpb_record *record);

#endif
