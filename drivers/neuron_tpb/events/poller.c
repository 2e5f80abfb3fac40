// SPDX-License-Identifier: GPL-2.0-only
/* Looking at the queues that have no interrupt. */

#include "compat.h"
#include "events/events.h"

#define LOOK_NS	 (25 * NSEC_PER_USEC)
#define ROUND_NS (11 * NSEC_PER_MSEC)
/* A pass begins no batch after this */
#define PASS_NS	     (20 * NSEC_PER_USEC)
#define BUSY_JIFFIES HZ

struct tpb_poller tpb_poller;

static void tpb_poller_mark_busy(struct tpb_poller *poller, struct tpb_events *events)
{
	lockdep_assert_held(&poller->lock);
	WRITE_ONCE(events->busy_until, jiffies + BUSY_JIFFIES);
	if (list_empty(&events->busy_node))
		list_add_tail(&events->busy_node, &poller->busy);
}

/* Returns whether there was a record. */
static bool tpb_poller_look(struct tpb_poller *poller, struct tpb_events *events, ktime_t start)
{
	events->stream.counters->polls++;
	if (likely(!tpb_queue_has_record(&events->queue)))
		return false;

	tpb_poller_mark_busy(poller, events);
	spin_lock(&events->stream.lock);
	if (ktime_sub(ktime_get(), start) > PASS_NS)
		tpb_drain_hand_over(events);
	else
		tpb_drain_or_hand_over(events);
	spin_unlock(&events->stream.lock);
	return true;
}

/* Denies and a lost device show only in registers, which the work item reads for those who wait. */
static void tpb_poller_tend(struct tpb_events *events)
{
	if (time_is_before_jiffies(READ_ONCE(events->busy_until)))
		list_del_init(&events->busy_node);
	if (!list_empty(&events->busy_node) || tpb_stream_has_sleeper(&events->stream))
		queue_work(tpb_workqueue, &events->work);
}

/* Looks at the queues that are due. Returns when the next are. */
ktime_t tpb_poller_pass(struct tpb_poller *poller, ktime_t now)
{
	struct tpb_events *events;
	bool worked = false;
	ktime_t next;

	lockdep_assert_held(&poller->lock);
	if (likely(ktime_before(now, poller->next_round))) {
		list_for_each_entry(events, &poller->busy, busy_node)
			worked |= tpb_poller_look(poller, events, now);
	} else {
		list_for_each_entry(events, &poller->all, poller_node) {
			tpb_poller_look(poller, events, now);
			tpb_poller_tend(events);
		}
		poller->next_round = ktime_add_ns(now, ROUND_NS);
		worked = true;
	}

	next = list_empty(&poller->busy) ? poller->next_round : ktime_add_ns(now, LOOK_NS);
	if (worked) {
		ktime_t end = ktime_get();

		next = max(next, ktime_add(end, ktime_sub(end, now)));
		/* Each queue has its turn at being first. */
		list_rotate_left(&poller->busy);
	}
	return next;
}

static enum hrtimer_restart tpb_poller_timer(struct hrtimer *timer)
{
	struct tpb_poller *poller = container_of(timer, struct tpb_poller, timer);
	bool again;

	spin_lock(&poller->lock);
	/* It may have been started again while this waited for the lock. */
	again = !list_empty(&poller->all) && !hrtimer_is_queued(timer);
	if (again)
		hrtimer_set_expires(timer, tpb_poller_pass(poller, ktime_get()));
	spin_unlock(&poller->lock);
	return again ? HRTIMER_RESTART : HRTIMER_NORESTART;
}

static void tpb_poller_wake(struct tpb_poller *poller, struct tpb_events *events)
{
	if (list_empty(&poller->busy))
		hrtimer_start(&poller->timer, ns_to_ktime(LOOK_NS), HRTIMER_MODE_REL);
	tpb_poller_mark_busy(poller, events);
}

/* Someone begins to wait for a record. In any context, but without the stream's lock. */
void tpb_poller_hasten(struct tpb_events *events)
{
	struct tpb_poller *poller = events->poller;
	unsigned long until = READ_ONCE(events->busy_until);
	unsigned long flags;

	/* All cores share the lock, so each takes it only a few times a second. */
	if (list_empty(&events->poller_node) ||
	    time_is_after_jiffies(until - BUSY_JIFFIES + BUSY_JIFFIES / 10))
		return;

	spin_lock_irqsave(&poller->lock, flags);
	if (!list_empty(&events->poller_node))
		tpb_poller_wake(poller, events);
	spin_unlock_irqrestore(&poller->lock, flags);
}

void tpb_poller_add(struct tpb_events *events)
{
	struct tpb_poller *poller = events->poller;

	spin_lock_irq(&poller->lock);
	list_add_tail(&events->poller_node, &poller->all);
	tpb_poller_wake(poller, events);
	spin_unlock_irq(&poller->lock);
}

/* Afterwards the poller touches neither the queue nor the work item. */
void tpb_poller_remove(struct tpb_events *events)
{
	spin_lock_irq(&events->poller->lock);
	list_del_init(&events->poller_node);
	list_del_init(&events->busy_node);
	spin_unlock_irq(&events->poller->lock);
}

void tpb_poller_init(struct tpb_poller *poller)
{
	spin_lock_init(&poller->lock);
	INIT_LIST_HEAD(&poller->all);
	INIT_LIST_HEAD(&poller->busy);
	hrtimer_setup(&poller->timer, tpb_poller_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
}

/* Once no queue runs */
void tpb_poller_exit(struct tpb_poller *poller)
{
	hrtimer_cancel(&poller->timer);
}
