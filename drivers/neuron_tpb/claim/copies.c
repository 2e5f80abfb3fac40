// SPDX-License-Identifier: GPL-2.0-only
/* The queue of a claim's jobs: whose turn it is, who feeds them, and how they end. */

#include <linux/dma-mapping.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "claim/copies.h"
#include "claim/pinning.h"
#include "compat.h"
#include "core/gate.h"

/* Between two turns of the work item, or two reads of a semaphore */
#define MIN_PAUSE_NS (10 * NSEC_PER_USEC)
#define MAX_PAUSE_NS (10 * NSEC_PER_MSEC)
/* Where no record tells of a semaphore, it is seen at most this fraction of the wait late. */
#define LATENESS 16

static void tpb_copies_notify(struct tpb_copies *copies)
{
	atomic_inc(&copies->changes);
	if (wq_has_sleeper(&copies->wait))
		wake_up_all(&copies->wait);
}

/* The core has had records, so a semaphore may have changed. Runs in any context. */
static int tpb_copies_heard(struct wait_queue_entry *entry, unsigned int mode, int flags, void *key)
{
	struct tpb_copies *copies = entry->private;

	tpb_copies_notify(copies);
	if (!container_of(entry, struct tpb_job, listener)->attended)
		queue_work(tpb_workqueue, &copies->work);
	return 0;
}

static void tpb_copies_stop_listening(struct tpb_copies *copies, struct tpb_job *job)
{
	if (!job->listener.private)
		return;
	remove_wait_queue(&copies->core->events.stream.activity, &job->listener);
	job->listener.private = NULL;
}

/* Returns how long a job that has found its semaphore too low waits if it hears of no record. */
static u64 tpb_copies_listen(struct tpb_copies *copies, struct tpb_job *job)
{
	struct tpb_events *events = &copies->core->events;
	bool watched = tpb_watch_semaphores(copies->core);
	u64 now = ktime_get_ns();

	if (!job->blocked_ns) {
		job->blocked_ns = now;
		tpb_poller_hasten(events);
	}
	if (!job->listener.private) {
		init_waitqueue_func_entry(&job->listener, tpb_copies_heard);
		job->listener.private = copies;
		add_wait_queue(&events->stream.activity, &job->listener);
		/* It may have changed since it was read. */
		return MIN_PAUSE_NS;
	}
	if (watched)
		return MAX_PAUSE_NS;
	return clamp_t(u64, (now - job->blocked_ns) / LATENESS, MIN_PAUSE_NS, MAX_PAUSE_NS);
}

static void tpb_copies_post(struct tpb_copies *copies, const struct tpb_job *job)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_COPY, 0);

	record.copy.ticket = job->number;
	record.copy.error = -job->error;
	record.copy.reason = tpb_copies_reason(job->error);
	tpb_stream_post(&copies->core->events.stream, &record);
}

static void tpb_copies_end_job(struct tpb_copies *copies, struct tpb_job *job, int error)
{
	tpb_copies_stop_listening(copies, job);
	tpb_job_let_go(job, copies->core, &copies->spent, &copies->kept);
	list_del(&job->node);
	job->sent = true;
	job->ended = true;
	if (error)
		job->error = error;

	if (job->number) {
		if (job->error && !copies->first_failed)
			copies->first_failed = job->number;
		copies->queued_ops -= job->count;
		/* Pairs with tpb_copies_all_ended(). */
		smp_store_release(&copies->ended, job->number);
		if (job->record)
			tpb_copies_post(copies, job);
		if (copies->ended == copies->issued && wq_has_sleeper(&copies->emptied))
			wake_up_poll(&copies->emptied, EPOLLWRBAND);
		tpb_copies_notify(copies);
	}
	if (!job->attended)
		tpb_job_free(job, &copies->spare);
}

static void tpb_copies_end_list(struct tpb_copies *copies, struct list_head *list, int error)
{
	struct tpb_job *job, *next;

	list_for_each_entry_safe(job, next, list, node) {
		tpb_copies_end_job(copies, job, error);
		cond_resched();
	}
}

/* Ends all jobs, none of which has a ticket that is not settled. */
static void tpb_copies_fail(struct tpb_copies *copies, int error)
{
	copies->error = error;
	tpb_copies_end_list(copies, &copies->sent, error);
	tpb_copies_end_list(copies, &copies->waiting, error);
	tpb_copies_end_list(copies, &copies->unordered, error);
	tpb_copies_notify(copies);
}

/* Ends the jobs that the engine has finished with. */
void tpb_copies_retire(struct tpb_copies *copies)
{
	struct tpb_flight *flight = &copies->flight;
	int result = flight->busy ? tpb_copier_poll(copies->core, flight->last) : 0;
	struct tpb_job *job, *next;

	tpb_flight_settle(flight, copies->core, result, &copies->spent);
	list_for_each_entry_safe(job, next, &copies->sent, node) {
		if (result && !tpb_flight_has_landed(flight, copies->core, job->ticket))
			break;
		tpb_copies_end_job(copies, job, 0);
	}
	if (result && result != -EINPROGRESS)
		tpb_copies_fail(copies, copies->error ?: result);
}

/* No more of the job will be fed. It ends with @error, unless the engine has a worse one. */
void tpb_copies_send(struct tpb_copies *copies, struct tpb_job *job, int error)
{
	tpb_copies_stop_listening(copies, job);
	job->error = error;
	job->sent = true;
	job->ticket = copies->flight.last;
	list_move_tail(&job->node, &copies->sent);
	if (!list_empty(&copies->waiting))
		tpb_copies_notify(copies);
}

static void tpb_pause_for_ticket(struct tpb_pause *pause, struct tpb_ticket ticket)
{
	if (!pause->for_ticket || ticket.number < pause->ticket.number)
		pause->ticket = ticket;
	pause->for_ticket = true;
}

/* Makes @pause end when there is something to retire. */
static void tpb_copies_shorten(const struct tpb_copies *copies, struct tpb_pause *pause)
{
	if (!list_empty(&copies->sent))
		tpb_pause_for_ticket(pause,
				     list_first_entry(&copies->sent, struct tpb_job, node)->ticket);
	else if (copies->flight.busy)
		tpb_pause_for_ticket(pause, copies->flight.last);
}

/* The pause of a job that needs room, an idle engine or a semaphore */
struct tpb_pause tpb_copies_pause_for(struct tpb_copies *copies, struct tpb_job *job,
				      enum tpb_need need)
{
	const struct tpb_flight *flight = &copies->flight;
	struct tpb_pause pause = {};

	if (need == TPB_NEEDS_SEMAPHORE) {
		pause.ns = tpb_copies_listen(copies, job);
	} else {
		tpb_copies_stop_listening(copies, job);
		tpb_pause_for_ticket(&pause,
				     need == TPB_NEEDS_ROOM ? flight->earlier : flight->last);
	}
	tpb_copies_shorten(copies, &pause);
	return pause;
}

/* Feeds queued jobs, up to one that must wait or that its own caller feeds. */
static struct tpb_pause tpb_copies_feed(struct tpb_copies *copies)
{
	struct tpb_job *job, *next;

	list_for_each_entry_safe(job, next, &copies->waiting, node) {
		int need;

		if (job->attended)
			break;
		/* Those behind count on it, so all fail once those before have landed. */
		if (unlikely(job->error) && !copies->flight.busy) {
			tpb_copies_fail(copies, job->error);
			break;
		}
		need = job->error ?: tpb_job_feed(job, copies->core, &copies->flight);
		if (need < 0)
			job->error = need;
		if (need)
			return tpb_copies_pause_for(copies, job, need < 0 ? TPB_NEEDS_IDLE : need);
		tpb_copies_send(copies, job, 0);
	}
	return (struct tpb_pause){};
}

/* One turn for the jobs that no caller feeds */
struct tpb_pause tpb_copies_advance(struct tpb_copies *copies)
{
	struct tpb_pause pause = {};

	tpb_copies_retire(copies);
	if (!list_empty(&copies->waiting)) {
		pause = tpb_copies_feed(copies);
		if (!list_empty(&copies->sent))
			tpb_copies_retire(copies);
	}
	tpb_copies_shorten(copies, &pause);
	return pause;
}

/* Has the work item look after the pause, but no sooner than @rest_ns from now. */
void tpb_copies_schedule(struct tpb_copies *copies, const struct tpb_pause *pause, u64 rest_ns)
{
	u64 ns = pause->ns;
	ktime_t due;

	if (pause->for_ticket)
		ns = min_not_zero(ns, tpb_copier_pause_ns(copies->core, pause->ticket));
	if (!ns)
		return;
	ns = max3(ns, rest_ns, (u64)MIN_PAUSE_NS);
	due = ktime_add_ns(ktime_get(), ns);

	/* Moving a timer can cost a guest more than a small copy does. */
	if (!hrtimer_is_queued(&copies->timer) ||
	    ktime_before(due, hrtimer_get_softexpires(&copies->timer)))
		hrtimer_start_range_ns(&copies->timer, due, ns / 8, HRTIMER_MODE_ABS);
}

/* Leaves the gate, and then unpins the memory that the queue has finished with. */
void tpb_copies_leave(struct tpb_copies *copies)
{
	struct list_head spent;

	if (list_empty(&copies->spent)) {
		tpb_gate_leave(copies->core);
		return;
	}
	list_replace_init(&copies->spent, &spent);
	tpb_gate_leave(copies->core);
	tpb_hosts_unpin(&spent);
}

static void tpb_copies_work(struct work_struct *work)
{
	struct tpb_copies *copies = container_of(work, struct tpb_copies, work);
	struct tpb_pause pause;
	u64 start;

	mutex_lock(&copies->core->gate);
	start = ktime_get_ns();
	pause = tpb_copies_advance(copies);
	tpb_copies_schedule(copies, &pause, ktime_get_ns() - start);
	tpb_copies_leave(copies);
}

static enum hrtimer_restart tpb_copies_timer(struct hrtimer *timer)
{
	queue_work(tpb_workqueue, &container_of(timer, struct tpb_copies, timer)->work);
	return HRTIMER_NORESTART;
}

/* For a task that spins on something else, and need not wait for the work item. */
void tpb_copies_glance(struct tpb_copies *copies)
{
	struct tpb_pause pause;

	if (!READ_ONCE(copies->flight.busy) || !mutex_trylock(&copies->core->gate))
		return;
	pause = tpb_copies_advance(copies);
	tpb_copies_schedule(copies, &pause, 0);
	tpb_copies_leave(copies);
}

/* Takes over a job that has all its pins. Returns its ticket. */
u64 tpb_copies_queue(struct tpb_copies *copies, struct tpb_job *job)
{
	job->number = copies->issued + 1;
	WRITE_ONCE(copies->issued, job->number);
	copies->queued_ops += job->count;
	list_add_tail(&job->node, &copies->waiting);

	/* Otherwise whoever feeds the first will come to this one. */
	if (list_is_singular(&copies->waiting)) {
		struct tpb_pause pause = tpb_copies_advance(copies);

		tpb_copies_schedule(copies, &pause, 0);
	}
	return copies->issued;
}

static void tpb_copies_stop(struct tpb_copies *copies, int error)
{
	copies->error = error;
	/* The copier has been canceled, so this tells the jobs that finished from the rest. */
	tpb_copies_retire(copies);
	tpb_copies_fail(copies, error);
	if (!list_empty(&copies->spent))
		queue_work(tpb_workqueue, &copies->work);
}

/* For the owner's reset, once the core has been withdrawn */
void tpb_copies_cancel(struct tpb_copies *copies)
{
	tpb_copies_stop(copies, -ECANCELED);
	if (copies->first_failed) {
		copies->first_canceled = copies->first_canceled ?: copies->first_failed;
		copies->last_canceled = copies->issued;
	}
	copies->first_failed = 0;
	copies->before_reset = copies->issued;
	copies->error = 0;
}

/* For the claim's end, likewise. No memory stays mapped, except in the core's holds. */
void tpb_copies_end(struct tpb_copies *copies)
{
	struct tpb_host *host;
	unsigned long index;

	xa_for_each(&copies->hosts, index, host)
		tpb_host_put(host, copies->core, &copies->spent);
	xa_destroy(&copies->hosts);
	tpb_pinnings_unmap(&copies->pinner);
	tpb_copies_stop(copies, -ENODEV);
}

/* Once a reset has stopped the engine, or the device is gone */
void tpb_copies_drop_kept(struct tpb_copies *copies)
{
	struct tpb_buffer *buffer;
	struct hlist_node *next;

	hlist_for_each_entry_safe(buffer, next, &copies->kept, kept) {
		hlist_del_init(&buffer->kept);
		tpb_buffer_put(buffer);
	}
}

/* When the claim gets the core, at first and after each reset */
void tpb_copies_begin(struct tpb_copies *copies)
{
	tpb_copies_drop_kept(copies);
	copies->pinner.longest_run = dma_max_mapping_size(&copies->core->tdev->pdev->dev);
}

void tpb_copies_init(struct tpb_copies *copies, struct tpb_core *core)
{
	copies->core = core;
	xa_init_flags(&copies->pinner.losses, XA_FLAGS_ACCOUNT);
	INIT_LIST_HEAD(&copies->pinner.pinnings);
	INIT_LIST_HEAD(&copies->unordered);
	INIT_LIST_HEAD(&copies->waiting);
	INIT_LIST_HEAD(&copies->sent);
	INIT_LIST_HEAD(&copies->flight.pins);
	INIT_LIST_HEAD(&copies->spent);
	xa_init_flags(&copies->hosts, XA_FLAGS_ACCOUNT);
	init_waitqueue_head(&copies->wait);
	init_waitqueue_head(&copies->emptied);
	hrtimer_setup(&copies->timer, tpb_copies_timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS);
	INIT_WORK(&copies->work, tpb_copies_work);
}

/* At the close. The claim has ended, so nothing arms the timer any more. */
void tpb_copies_close(struct tpb_copies *copies)
{
	hrtimer_cancel(&copies->timer);
	cancel_work_sync(&copies->work);
	tpb_hosts_unpin(&copies->spent);
	xa_destroy(&copies->pinner.losses);
	kvfree(copies->spare);
}
