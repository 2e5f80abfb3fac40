// SPDX-License-Identifier: GPL-2.0-only
/* Callers that wait for copies, and meanwhile do the queue's work. */

#include <linux/sched/signal.h>

#include "claim/copies.h"
#include "core/gate.h"

/* A deadline that has passed */
#define ONLY_SPIN 1

/* Leaves the gate for the pause, or until a signal, a change since @changes or @deadline. */
static void tpb_copies_sleep(struct tpb_copies *copies, struct tpb_pause pause, int changes,
			     u64 deadline)
{
	struct tpb_core *core = copies->core;

	if (pause.ns)
		deadline = min(deadline, ktime_get_ns() + pause.ns);

	/* Also if there is nothing to wait for, so that a long job does not keep the gate. */
	tpb_copies_leave(copies);
	if (pause.for_ticket)
		cond_resched();
	else
		tpb_wait_until(copies->wait, atomic_read(&copies->changes) != changes, deadline);
	mutex_lock(&core->gate);

	if (pause.for_ticket)
		tpb_copier_wait(core, pause.ticket, TASK_INTERRUPTIBLE, deadline);
}

/* Leaves the gate to pin the next step of the caller's own job. */
static void tpb_copies_pin(struct tpb_copies *copies, struct tpb_job *job)
{
	LIST_HEAD(pins);
	int err;

	tpb_copies_leave(copies);
	err = tpb_job_pin_step(job, &pins, &copies->pinner);
	cond_resched();
	mutex_lock(&copies->core->gate);

	list_splice(&pins, job->ended ? &copies->spent : &job->pins);
	if (err && !job->ended)
		tpb_copies_send(copies, job, err);
}

/* Feeds the caller's own job once, and then gets or waits for what it needs. */
static void tpb_copies_attend(struct tpb_copies *copies, struct tpb_job *job)
{
	int changes = atomic_read(&copies->changes);
	int need;

	if (copies->flight.busy || copies->flight.load)
		tpb_copies_retire(copies);
	if (job->ended)
		return;

	need = job->error ?: tpb_job_feed(job, copies->core, &copies->flight);
	if (need <= 0)
		tpb_copies_send(copies, job, need);
	else if (signal_pending(current))
		tpb_copies_send(copies, job, -ERESTARTSYS);
	else if (need == TPB_NEEDS_PINS)
		tpb_copies_pin(copies, job);
	else
		tpb_copies_sleep(copies, tpb_copies_pause_for(copies, job, need), changes,
				 KTIME_MAX);
}

/* Works for the jobs before the caller's own, until that is the first or has been given up. */
static void tpb_copies_await_turn(struct tpb_copies *copies, struct tpb_job *job)
{
	while (!job->sent && !list_is_first(&job->node, &copies->waiting)) {
		int changes = atomic_read(&copies->changes);
		struct tpb_pause pause = tpb_copies_advance(copies);

		if (job->sent || list_is_first(&job->node, &copies->waiting))
			return;
		/* The wait can be long, and nobody pays for these pins. */
		list_splice_init(&job->pins, &copies->spent);
		if (signal_pending(current))
			tpb_copies_send(copies, job, -ERESTARTSYS);
		else
			tpb_copies_sleep(copies, pause, changes, KTIME_MAX);
	}
}

/* A short job that has the engine to itself ends before the gate is left, and needs no queue. */
static bool tpb_copies_end_at_once(struct tpb_copies *copies, struct tpb_job *job)
{
	struct tpb_flight *flight = &copies->flight;
	struct tpb_core *core = copies->core;
	int need;

	if (flight->busy || !list_empty(&copies->waiting))
		return false;

	need = tpb_job_feed(job, core, flight);
	if (need < 0)
		job->error = need;
	if (need || tpb_copier_wait(core, flight->last, TASK_INTERRUPTIBLE, ONLY_SPIN))
		return false;
	tpb_flight_settle(flight, core, 0, &copies->spent);
	tpb_job_let_go(job, core, &copies->spent, &copies->kept);
	return true;
}

/**
 * tpb_copies_perform() - carry out a job for a caller that blocks; leaves the gate meanwhile
 * @copies: the queue
 * @job: one that holds its buffers and registered memory
 * @in_turn: whether it stands behind the jobs that are there
 *
 * Return: 0 if @job has ended, well or not. Or -EINTR if the caller was killed before that, and the
 * queue has taken @job over.
 */
int tpb_copies_perform(struct tpb_copies *copies, struct tpb_job *job, bool in_turn)
{
	struct tpb_pause pause;

	if (tpb_copies_end_at_once(copies, job))
		return 0;

	job->attended = true;
	list_add_tail(&job->node, in_turn ? &copies->waiting : &copies->unordered);
	if (in_turn)
		tpb_copies_await_turn(copies, job);
	while (!job->sent)
		tpb_copies_attend(copies, job);

	for (;;) {
		pause = tpb_copies_advance(copies);
		if (job->ended || fatal_signal_pending(current))
			break;
		/* Even after a signal, since the chip may still use the caller's memory. */
		tpb_copier_wait(copies->core, job->ticket,
				signal_pending(current) ? TASK_KILLABLE : TASK_INTERRUPTIBLE, 0);
	}

	tpb_copies_schedule(copies, &pause, 0);
	job->attended = job->ended;
	return job->ended ? 0 : -EINTR;
}

static int tpb_copies_result(const struct tpb_copies *copies, u64 number)
{
	if (copies->first_failed && number >= copies->first_failed)
		return copies->error;
	if (number && number >= copies->first_canceled && number <= copies->last_canceled)
		return -ECANCELED;
	return 0;
}

/**
 * tpb_copies_wait() - work for the queue until a call has ended; leaves the gate meanwhile
 * @copies: the queue
 * @number: the call's ticket, which has been issued
 * @spin_end: until when not to sleep, in ktime_get_ns()
 * @deadline: when to give up, likewise
 *
 * Return: 0, an error for tpb_copies_reason(), -ETIMEDOUT or -ERESTARTSYS.
 */
int tpb_copies_wait(struct tpb_copies *copies, u64 number, u64 spin_end, u64 deadline)
{
	struct tpb_pause pause;
	u64 now;

	if (copies->ended >= number)
		return tpb_copies_result(copies, number);

	for (;;) {
		int changes = atomic_read(&copies->changes);

		pause = tpb_copies_advance(copies);
		now = ktime_get_ns();
		if (copies->ended >= number || now >= deadline || signal_pending(current))
			break;

		/* This task stands in for the work item until it returns. */
		hrtimer_try_to_cancel(&copies->timer);
		/* A ticket of zeros is done, so that pause only leaves the gate. */
		if (now < spin_end)
			pause = (struct tpb_pause){ .for_ticket = true };
		tpb_copies_sleep(copies, pause, changes, deadline);
	}

	tpb_copies_schedule(copies, &pause, 0);
	if (copies->ended >= number)
		return tpb_copies_result(copies, number);
	return now >= deadline ? -ETIMEDOUT : -ERESTARTSYS;
}
