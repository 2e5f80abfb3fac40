// SPDX-License-Identifier: GPL-2.0-only
/* Waiting for a ticket, and finding out why one is late. */

#include <linux/hrtimer.h>
#include <linux/sched/signal.h>

#include "core/core.h"

/* A short copy is done sooner than a task can go to sleep and wake up. */
#define SPIN_NS	       (10 * NSEC_PER_USEC)
#define FIRST_PAUSE_NS (10 * NSEC_PER_USEC)
#define LAST_PAUSE_NS  (10 * NSEC_PER_MSEC)
#define SLACK_NS       (2 * NSEC_PER_USEC)

/* How late a marker is before the engine's registers are read, and the pauses from then on */
#define FIRST_LOOK_NS NSEC_PER_MSEC
#define LAST_LOOK_NS  (100 * NSEC_PER_MSEC)

/* A queue hangs if it finishes no pair for this long. Looks count too: a guest can be paused. */
#define HANG_NS	   (2 * NSEC_PER_SEC)
#define HANG_LOOKS 10
/* After this many, a queue that another core's reset may have hung is started again. */
#define REVIVE_LOOKS 5

static int tpb_copier_outcome(const struct tpb_copier *copier, u64 number)
{
	const struct tpb_copier_loss *loss = &copier->loss;

	if (number > copier->landed)
		return -EINPROGRESS;
	if (likely(number > loss->last) || !number)
		return 0;
	if (number > loss->after)
		return loss->err;
	return number > loss->forgotten ? 0 : -EIO;
}

/* Doorbells add up, so after a dropped one the engine is only behind by as many pairs. */
static void tpb_copier_ring_again(struct tpb_copier *copier, enum tpb_dma_side side)
{
	u32 unheard = tpb_dma_unheard(&copier->dma, side, copier->kicked - copier->origin);

	if (unheard && unheard <= copier->kicked - copier->landed)
		tpb_dma_ring_side(&copier->dma, side, unheard);
}

static bool tpb_copier_may_be_disturbed(const struct tpb_core *core)
{
	return core->copier.dma.kind->hangs_in_resets &&
	       (READ_ONCE(core->tdev->resetting) || READ_ONCE(core->copier.disturbed));
}

/*
 * AWS's driver resets such a queue and repeats the whole copy. A pair may add to a semaphore, or
 * overwrite the source of another, so here the queue goes on from the very pair that it hung at.
 */
static void tpb_copier_revive(struct tpb_copier *copier)
{
	u32 unfinished = U32_MAX;

	WRITE_ONCE(copier->disturbed, false);
	if (tpb_dma_pause(&copier->dma))
		unfinished = tpb_dma_unfinished(&copier->dma, copier->kicked - copier->origin);
	if (!unfinished || unfinished > copier->kicked - copier->landed) {
		tpb_dma_unpause(&copier->dma);
		return;
	}

	tpb_copier_restart(copier, unfinished);
	tpb_dma_ring(&copier->dma, unfinished);
	copier->watch.since_ns = 0;
}

static void tpb_copier_give_up(struct tpb_core *core, const char *what)
{
	u64 causes = tpb_dma_causes(&core->copier.dma);
	int err = tpb_link_error(&core->link);

	if (!err)
		dev_err_ratelimited(&core->dev,
				    "the DMA engine has %s; its error causes are %#llx\n", what,
				    causes);
	tpb_copier_fail(core, err ?: -EIO);
}

static void tpb_copier_examine(struct tpb_core *core, u64 now)
{
	struct tpb_copier *copier = &core->copier;
	struct tpb_copier_watch *watch = &copier->watch;
	u32 finished;

	if (tpb_dma_aborted(&copier->dma) || tpb_link_error(&core->link)) {
		tpb_copier_give_up(core, "aborted");
		return;
	}
	tpb_copier_ring_again(copier, TPB_DMA_DESTINATION);
	tpb_copier_ring_again(copier, TPB_DMA_SOURCE);

	finished = copier->kicked -
		   tpb_dma_unfinished(&copier->dma, copier->kicked - copier->origin);
	if (finished != watch->finished)
		*watch = (struct tpb_copier_watch){ .since_ns = now, .finished = finished };
	else
		watch->looks++;
	watch->look_ns = now + clamp_t(u64, now - watch->since_ns, FIRST_LOOK_NS, LAST_LOOK_NS);

	if (watch->looks >= REVIVE_LOOKS && tpb_copier_may_be_disturbed(core))
		tpb_copier_revive(copier);
	if (watch->since_ns && watch->looks >= HANG_LOOKS && now - watch->since_ns >= HANG_NS)
		tpb_copier_give_up(core, "hung");
}

/* Looks once. Only this finds a failure or a dropped doorbell, so each ticket must be polled. */
int tpb_copier_poll(struct tpb_core *core, struct tpb_ticket ticket)
{
	struct tpb_copier *copier = &core->copier;
	struct tpb_copier_watch *watch = &copier->watch;
	u64 now;

	if (ticket.number > copier->landed)
		tpb_copier_collect(copier);
	if (ticket.number <= copier->landed)
		return tpb_copier_outcome(copier, ticket.number);

	tpb_core_assert_held(core);
	now = ktime_get_ns();
	if (!watch->since_ns) {
		watch->since_ns = now;
		watch->look_ns = max(now, ticket.due_ns) + FIRST_LOOK_NS;
		watch->looks = 0;
	} else if (now >= watch->look_ns) {
		tpb_copier_examine(core, now);
	}
	return tpb_copier_outcome(copier, ticket.number);
}

static u64 tpb_copier_pause_from(const struct tpb_copier *copier, struct tpb_ticket ticket, u64 now)
{
	u64 late_since = max(ticket.due_ns, copier->watch.since_ns ?: now);

	if (now < ticket.due_ns)
		return min(ticket.due_ns - now, (u64)LAST_PAUSE_NS);
	return clamp_t(u64, (now - late_since) / 4, FIRST_PAUSE_NS, LAST_PAUSE_NS);
}

/* How long to leave a ticket that is in progress before the next poll */
u64 tpb_copier_pause_ns(const struct tpb_core *core, struct tpb_ticket ticket)
{
	return tpb_copier_pause_from(&core->copier, ticket, ktime_get_ns());
}

static void tpb_copier_sleep(struct tpb_core *core, u64 pause_ns, unsigned int state)
{
	bool leave_gate = state != TASK_UNINTERRUPTIBLE;
	ktime_t pause = ns_to_ktime(pause_ns);

	if (leave_gate)
		mutex_unlock(&core->gate);
	set_current_state(state);
	schedule_hrtimeout_range(&pause, SLACK_NS, HRTIMER_MODE_REL);
	if (leave_gate)
		mutex_lock(&core->gate);
}

/**
 * tpb_copier_wait() - wait for a ticket: spin for a short copy, and sleep through a long one
 * @core: the core, whose gate the caller holds
 * @ticket: one of the core's
 * @sleep_state: %TASK_INTERRUPTIBLE or %TASK_KILLABLE, with which the gate is left for each sleep,
 *	so that the claim may have ended afterwards; or %TASK_UNINTERRUPTIBLE, with which it is not
 * @deadline: when to give up, in ktime_get_ns(), or 0 for never
 *
 * Return: the ticket's result; or -ERESTARTSYS or -ETIMEDOUT, with the ticket still in progress.
 */
int tpb_copier_wait(struct tpb_core *core, struct tpb_ticket ticket, unsigned int sleep_state,
		    u64 deadline)
{
	u64 spin_until = 0;
	int err;

	while ((err = tpb_copier_poll(core, ticket)) == -EINPROGRESS) {
		u64 now = ktime_get_ns();

		if (!spin_until)
			spin_until = now + (ticket.due_ns <= now + SPIN_NS ? SPIN_NS : 0);
		if (now < spin_until) {
			cpu_relax();
			continue;
		}
		if (deadline && now >= deadline)
			return -ETIMEDOUT;
		if (signal_pending_state(sleep_state, current))
			return -ERESTARTSYS;
		tpb_copier_sleep(core,
				 min(tpb_copier_pause_from(&core->copier, ticket, now),
				     deadline ? deadline - now : U64_MAX),
				 sleep_state);
	}
	return err;
}
