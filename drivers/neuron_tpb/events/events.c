// SPDX-License-Identifier: GPL-2.0-only
/* The interrupt handler and the work item that collect events, and their budgets. */

#include <linux/delay.h>
#include <linux/dma-mapping.h>

#include "compat.h"
#include "events/events.h"

#define QUEUE_BYTES    SZ_256K
#define FOLLOW_JIFFIES HZ
#define IRQS_PER_JIFFY DIV_ROUND_UP(64000, HZ)

#define MIN_PAUSE_NS	 (50 * NSEC_PER_USEC)
#define MAX_PAUSE_NS	 (10 * NSEC_PER_MSEC)
#define BACKSTOP_NS	 (2 * NSEC_PER_SEC)
#define DENY_INTERVAL_NS (20 * NSEC_PER_MSEC)
/* A record that the tail has counted and that has not landed by then never will */
#define STUCK_NS  NSEC_PER_SEC
#define SETTLE_NS (TPB_QUEUE_SETTLE_US * NSEC_PER_USEC)

struct workqueue_struct *tpb_workqueue;

/*
 * Without an IOMMU the memory must be in one block, which a host that has run for long may not
 * have. A smaller queue then serves, down to one page. It overflows sooner, and that is reported.
 */
int tpb_events_alloc_queue(struct tpb_events *events, struct tpb_queue *queue, u32 size)
{
	for (;; size /= 2) {
		queue->slots = dma_alloc_coherent(events->dma_dev, size, &queue->dma,
						  GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
		queue->size = size;
		if (queue->slots)
			return 0;
		if (size <= PAGE_SIZE)
			return -ENOMEM;
	}
}

/* No sooner than TPB_QUEUE_SETTLE_US after tpb_queue_stop(). Keeps memory that is in use. */
void tpb_events_free_queue(struct tpb_events *events, struct tpb_queue *queue)
{
	if (events->ops->queue_may_run(events)) {
		dev_warn_ratelimited(events->dev,
				     "keeping the memory of a queue that may still run\n");
		return;
	}
	dma_free_coherent(events->dma_dev, queue->size, queue->slots, queue->dma);
	queue->slots = NULL;
}

static bool tpb_events_irq_allowed(struct tpb_events *events)
{
	if (time_is_before_jiffies(events->irq_jiffy)) {
		events->irq_jiffy = jiffies;
		events->irq_count = 0;
	}
	return ++events->irq_count <= IRQS_PER_JIFFY;
}

static void tpb_events_serve(struct tpb_events *events)
{
	events->stream.counters->interrupts++;
	if (!events->throttled && tpb_events_irq_allowed(events)) {
		tpb_intc_clear(events->intc, TPB_TRIGGER_THRESHOLD);
		tpb_drain_or_hand_over(events);
	} else {
		tpb_drain_hand_over(events);
	}

	if (events->setup.denies && !events->deny_pending && tpb_intc_denies(events->intc)) {
		events->deny_pending = true;
		queue_work(tpb_workqueue, &events->work);
	}
}

irqreturn_t tpb_events_interrupt(int irq, void *data)
{
	struct tpb_events *events = data;
	bool ours;

	spin_lock(&events->stream.lock);
	ours = events->armed || events->proving;
	if (events->proving)
		complete(&events->fired);
	else if (events->armed)
		tpb_events_serve(events);
	spin_unlock(&events->stream.lock);
	return IRQ_RETVAL(ours);
}

/* One look by a reader that spins. It stands in nobody's way at the lock. */
void tpb_events_glance(struct tpb_events *events)
{
	bool found;

	if (!spin_trylock_irq(&events->stream.lock))
		return;
	found = events->queue_on && tpb_queue_has_record(&events->queue);
	if (found)
		tpb_drain_or_hand_over(events);
	spin_unlock_irq(&events->stream.lock);
	/* The poller does not see these records, and would take the queue for silent. */
	if (found)
		tpb_poller_hasten(events);
}

/* Returns whether it found records. */
static bool tpb_events_poll_queue(struct tpb_events *events)
{
	unsigned int count = 0;

	spin_lock_irq(&events->stream.lock);
	if (events->queue_on)
		count = tpb_drain(events);
	/* The handler's writes may have been dropped, and then no interrupt would come again. */
	if (count && events->armed)
		events->throttled = true;
	if (events->throttled && !count && !tpb_queue_behind(&events->queue)) {
		events->throttled = false;
		if (events->armed) {
			tpb_intc_clear(events->intc, TPB_TRIGGER_THRESHOLD);
			/* A record that came just before the clear has raised no interrupt. */
			count = tpb_drain(events);
		}
	}
	spin_unlock_irq(&events->stream.lock);
	if (count)
		tpb_poller_hasten(events);
	return count;
}

/* Collects what the queue holds now, and no more however fast it refills. */
static void tpb_events_flush(struct tpb_events *events)
{
	int left = events->queue.size / sizeof(struct tpb_queue_slot);
	bool more = events->queue_on;

	while (more) {
		unsigned int count;

		spin_lock_irq(&events->stream.lock);
		count = tpb_drain(events);
		left -= count;
		more = count && left > 0 && tpb_queue_behind(&events->queue);
		spin_unlock_irq(&events->stream.lock);
		cond_resched();
	}
}

/* Posts one of the driver's own records, behind the notifications that came before its cause. */
void tpb_events_post(struct tpb_events *events, struct neuron_tpb_record *record)
{
	tpb_events_flush(events);
	tpb_stream_post(&events->stream, record);
}

static void tpb_events_start_queue(struct tpb_events *events)
{
	bool interrupt = events->setup.mode == NEURON_TPB_EVENTS_MSIX;

	tpb_queue_start(events->notific, &events->queue, events->intc->arch->host_bit, interrupt);
	events->progress_ns = ktime_get_ns();

	spin_lock_irq(&events->stream.lock);
	events->queue_on = true;
	events->armed = interrupt;
	spin_unlock_irq(&events->stream.lock);

	if (interrupt)
		tpb_intc_arm(events->intc, events->setup.vector, events->setup.denies);
	else
		tpb_poller_add(events);
	tpb_queue_route_engines(events->routes, events->q7_muted);
	tpb_queue_route_semaphores(events->routes, true);
}

static void tpb_events_stop_queue(struct tpb_events *events)
{
	bool armed = events->armed;

	if (!armed)
		tpb_poller_remove(events);
	tpb_queue_route_semaphores(events->routes, false);
	tpb_events_flush(events);

	spin_lock_irq(&events->stream.lock);
	if (tpb_queue_behind(&events->queue) && !tpb_link_error(events->notific->link)) {
		tpb_drain_report_loss(events);
		tpb_stream_commit(&events->stream);
	}
	events->queue_on = false;
	events->armed = false;
	events->throttled = false;
	events->deny_pending = false;
	spin_unlock_irq(&events->stream.lock);

	if (armed)
		tpb_intc_disarm(events->intc);
	tpb_queue_stop(events->notific);
	events->stopped_ns = ktime_get_ns();
}

/* What is sent while the queue is off is lost, even if it had just caught up. */
static void tpb_events_restart_queue(struct tpb_events *events)
{
	dev_warn_ratelimited(events->dev, "restarting the stuck notification queue\n");
	tpb_events_stop_queue(events);

	spin_lock_irq(&events->stream.lock);
	tpb_drain_report_loss(events);
	tpb_stream_commit(&events->stream);
	spin_unlock_irq(&events->stream.lock);

	tpb_events_start_queue(events);
}

/* Whether records have long been due and the work item has found none. With the stream's lock. */
static bool tpb_events_queue_stuck(struct tpb_events *events, bool progress, u64 now)
{
	if (progress || !events->throttled || !tpb_queue_behind(&events->queue))
		events->progress_ns = now;
	return now > events->progress_ns + STUCK_NS;
}

/* Returns whether the queue needs another look soon. Starts one afresh that has stopped moving. */
static bool tpb_events_check_queue(struct tpb_events *events, bool progress, u64 now)
{
	bool stuck, throttled;

	if (!events->queue_on) {
		/* There is no tail that would show it, and readers must hear of a lost device. */
		tpb_link_check(events->notific->link);
		return false;
	}

	spin_lock_irq(&events->stream.lock);
	stuck = tpb_events_queue_stuck(events, progress, now);
	if (stuck && !events->queue.bad_tail)
		tpb_drain_report_garbage(events);
	/* From here on progress is the work item's alone, so that it can tell if there is none. */
	if (tpb_queue_behind(&events->queue))
		events->throttled = true;
	throttled = events->throttled;
	spin_unlock_irq(&events->stream.lock);

	if (stuck && !tpb_link_error(events->notific->link))
		tpb_events_restart_queue(events);
	return throttled;
}

/* Returns how soon it wants to run again. */
static u64 tpb_events_check_denies(struct tpb_events *events, u64 now)
{
	if (now < events->next_deny_ns)
		return events->next_deny_ns - now;

	spin_lock_irq(&events->stream.lock);
	events->deny_pending = false;
	spin_unlock_irq(&events->stream.lock);

	if (events->ops->report_denies(events))
		events->next_deny_ns = now + DENY_INTERVAL_NS;
	/* While the queue runs, the interrupt or the poller asks for the next pass. */
	return events->queue_on || !events->setup.denies ? BACKSTOP_NS : MAX_PAUSE_NS;
}

static void tpb_events_schedule(struct tpb_events *events, u64 delay_ns)
{
	hrtimer_start_range_ns(&events->timer, ns_to_ktime(delay_ns), delay_ns / 8,
			       HRTIMER_MODE_REL);
}

/* Frees the queue's memory once nobody needs it and the chip has let go of it. */
static void tpb_events_reap(struct tpb_events *events)
{
	if (events->users || !events->queue.slots)
		return;
	if (ktime_get_ns() < events->stopped_ns + SETTLE_NS)
		tpb_events_schedule(events, SETTLE_NS);
	else
		tpb_events_free_queue(events, &events->queue);
}

static void tpb_events_unfollow(struct tpb_events *events)
{
	if (!events->followed)
		return;
	events->followed = false;
	if (!--events->users)
		tpb_events_schedule(events, SETTLE_NS);
}

static void tpb_events_work(struct work_struct *work)
{
	struct tpb_events *events = container_of(work, struct tpb_events, work);
	u64 start = ktime_get_ns();
	/* Outside the gate, so that a storm does not hold up the owner's calls. */
	bool progress = tpb_events_poll_queue(events);
	u64 spent = ktime_get_ns() - start;
	/* All idle cores share one wake-up of the CPU. */
	u64 delay = BACKSTOP_NS - start % BACKSTOP_NS;
	u64 pause = MIN_PAUSE_NS;
	bool soon;

	guard(mutex)(events->gate);
	if (events->followed && time_is_before_jiffies(events->followed_until)) {
		tpb_events_unfollow(events);
		if (!events->stream.listeners)
			tpb_events_stop(events);
	}
	if (!events->watching) {
		tpb_events_reap(events);
		return;
	}

	if (list_empty(&events->poller_node))
		events->stream.counters->polls++;
	soon = tpb_events_check_queue(events, progress, start);
	/* Stops and denies are kept for the first ring that listens. */
	if (events->stream.listeners) {
		soon |= events->ops->watch_programs(events);
		delay = min(delay, tpb_events_check_denies(events, start));
	}

	if (soon && !progress)
		pause = clamp_t(u64, READ_ONCE(events->pause_ns) * 5ULL / 4, pause, MAX_PAUSE_NS);
	WRITE_ONCE(events->pause_ns, pause);
	if (soon)
		delay = min(delay, clamp_t(u64, spent, pause, MAX_PAUSE_NS));
	tpb_events_schedule(events, delay);
}

static enum hrtimer_restart tpb_events_timer(struct hrtimer *timer)
{
	queue_work(tpb_workqueue, &container_of(timer, struct tpb_events, timer)->work);
	return HRTIMER_NORESTART;
}

/* Something is about to happen that only polling will find. */
void tpb_events_hurry(struct tpb_events *events)
{
	lockdep_assert_held(events->gate);
	if (!events->watching)
		return;
	WRITE_ONCE(events->pause_ns, MIN_PAUSE_NS);
	tpb_events_schedule(events, MIN_PAUSE_NS);
}

/* A reader is about to sleep, most likely on work that it has just begun: undo the back-off. */
void tpb_events_expect(struct tpb_events *events)
{
	tpb_poller_hasten(events);
	if (READ_ONCE(events->pause_ns) < 2 * MIN_PAUSE_NS || !mutex_trylock(events->gate))
		return;
	tpb_events_hurry(events);
	mutex_unlock(events->gate);
}

/* Asks for the queue for another second, even without a ring. Returns whether it has memory. */
bool tpb_events_follow(struct tpb_events *events)
{
	lockdep_assert_held(events->gate);
	events->followed = events->followed || !tpb_events_get(events);
	events->followed_until = jiffies + FOLLOW_JIFFIES;
	return events->followed;
}

void tpb_events_start(struct tpb_events *events, struct tpb_events_setup setup)
{
	lockdep_assert_held(events->gate);
	if (events->watching)
		return;

	events->watching = true;
	events->setup = setup;
	if (setup.mode != NEURON_TPB_EVENTS_UNAVAILABLE)
		tpb_events_start_queue(events);
	tpb_events_hurry(events);
}

/* Afterwards neither the handler nor the work item touches a register. */
void tpb_events_stop(struct tpb_events *events)
{
	lockdep_assert_held(events->gate);
	if (events->queue_on)
		tpb_events_stop_queue(events);
	events->watching = false;
	tpb_events_unfollow(events);
}

/* Each ring holds the queue's memory, so that starting to listen cannot fail. */
int tpb_events_get(struct tpb_events *events)
{
	lockdep_assert_held(events->gate);
	if (!events->queue.slots && tpb_events_alloc_queue(events, &events->queue, QUEUE_BYTES))
		return -ENOMEM;
	events->users++;
	/* The first ring gets no older notification, but the stops and denies that were kept. */
	if (events->followed && !events->stream.listeners) {
		tpb_events_flush(events);
		tpb_events_hurry(events);
	}
	return 0;
}

/* Once the device is @gone, tpb_events_finish_stop() frees the memory. */
void tpb_events_put(struct tpb_events *events, bool gone)
{
	lockdep_assert_held(events->gate);
	events->users--;
	if (!gone)
		tpb_events_reap(events);
}

/* For a core that has been stopped. DMA memory must not outlive the binding, as a ring may. */
void tpb_events_finish_stop(struct tpb_events *events, bool gone)
{
	if (READ_ONCE(events->queue.slots))
		fsleep(TPB_QUEUE_SETTLE_US);

	scoped_guard(mutex, events->gate)
		if (events->queue.slots && (!events->users || gone))
			tpb_events_free_queue(events, &events->queue);

	/* Nothing arms the timer now: there is no listener, and no memory waits to be freed. */
	hrtimer_cancel(&events->timer);
	cancel_work_sync(&events->work);
}

/* The caller has filled in the constant members. */
void tpb_events_init(struct tpb_events *events)
{
	events->poller = &tpb_poller;
	INIT_LIST_HEAD(&events->poller_node);
	INIT_LIST_HEAD(&events->busy_node);
	events->irq_jiffy = jiffies;
	init_completion(&events->fired);
	hrtimer_setup(&events->timer, tpb_events_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	INIT_WORK(&events->work, tpb_events_work);
}
