// SPDX-License-Identifier: GPL-2.0-only
/* The states of a core: from whatever was found, through reset and scrub, to ready. */

#include <linux/pci.h>
#include <linux/poll.h>

#include "core/scrub.h"

/* A fault that returns with each attempt must not have the device reset for ever. */
#define MAX_SETBACKS 3
/* The management firmware keeps the start of each stack */
#define FIRMWARE_HBM SZ_16M

/* Wakes those who wait for the core's state or owner to change. */
void tpb_core_notify(struct tpb_core *core)
{
	lockdep_assert_held(&core->gate);
	WRITE_ONCE(core->changes, core->changes + 1);
	wake_up_poll(&core->wait, EPOLLOUT | EPOLLWRNORM);
}

static void tpb_core_set_state(struct tpb_core *core, enum neuron_tpb_state state)
{
	WRITE_ONCE(core->state, state);
	trace_tpb_state(core->minor, state);
	tpb_core_notify(core);
}

/* Whether the core or its share of HBM may hold a claim's data or running code */
bool tpb_core_has_remains(const struct tpb_core *core)
{
	return core->dirt.exposed || READ_ONCE(core->former) || tpb_scrub_needed(core);
}

void tpb_core_request_reset(struct tpb_core *core)
{
	core->wanted = true;
	core->reset_queued = true;
	tpb_core_set_state(core, NEURON_TPB_STATE_RESETTING);
	queue_work(tpb_workqueue, &core->tdev->reset_work);
}

static void tpb_core_request_scrub(struct tpb_core *core)
{
	tpb_core_set_state(core, NEURON_TPB_STATE_SCRUBBING);
	queue_work(tpb_workqueue, &core->scrub_work);
}

static void tpb_core_fail(struct tpb_core *core, int err)
{
	core->wanted = false;
	if (core->owner)
		core->tdev->ops->end(core->owner,
				     err == -ENODEV ? NEURON_TPB_END_ERROR : NEURON_TPB_END_RESET,
				     err);
	tpb_core_set_state(core, NEURON_TPB_STATE_FAILED);
}

static void tpb_core_set_ready(struct tpb_core *core)
{
	core->wanted = false;
	tpb_core_set_state(core, core->owner ? NEURON_TPB_STATE_CLAIMED : NEURON_TPB_STATE_READY);
	if (core->owner)
		core->tdev->ops->begin(core->owner);

	if (!tpb_link_error(&core->link))
		core->setbacks = 0;
	else if (core->owner)
		tpb_core_fail(core, -ENODEV);
}

/* Takes the next step towards handing the core to its new owner. */
void tpb_core_prepare(struct tpb_core *core, bool retry_proofs)
{
	core->wanted = true;
	if (retry_proofs)
		tpb_proof_plan_retry(core, true);
	switch (core->state) {
	case NEURON_TPB_STATE_UNKNOWN:
	case NEURON_TPB_STATE_FAILED:
		tpb_core_request_reset(core);
		break;
	case NEURON_TPB_STATE_UNSCRUBBED:
		tpb_core_request_scrub(core);
		break;
	case NEURON_TPB_STATE_READY:
		/* The DMA engine can fail in an observer's read. */
		if (core->dirt.exposed)
			tpb_core_request_reset(core);
		else if (core->proofs.retry_due)
			tpb_core_request_scrub(core);
		else
			tpb_core_set_ready(core);
		break;
	default:
		/* A reset or a scrub is under way and hands the core over, or a restart will. */
		break;
	}
}

/* Collects the last that the owner's programs have to say, and forgets what they had set up. */
void tpb_core_withdraw(struct tpb_core *core)
{
	tpb_copier_cancel(core);
	tpb_events_stop(&core->events);
	if (core->dirt.exposed)
		tpb_fence_report_denies(core);
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		tpb_engine_forget(&core->engines[i]);
	core->events.q7_muted = 0;
}

/* Cleans up after a claim, with as little work as it has made necessary. */
void tpb_core_recycle(struct tpb_core *core, bool retry_proofs)
{
	tpb_proof_plan_retry(core, retry_proofs);
	if (core->dirt.exposed) {
		tpb_core_request_reset(core);
	} else if (tpb_core_has_remains(core) || core->proofs.retry_due) {
		tpb_core_request_scrub(core);
	} else {
		tpb_fence_remove(core);
		tpb_core_set_ready(core);
	}
}

/* Returns whether the core takes part in the reset that the worker is about to ask for. */
bool tpb_core_begin_reset(struct tpb_core *core, bool whole_device)
{
	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_OFFLINE || core->state == NEURON_TPB_STATE_GONE)
		return false;
	/* Behind a lost link the queue may still run. The restart will reset everything. */
	if (!whole_device && (!core->reset_queued || tpb_link_error(&core->link)))
		return false;

	core->reset_queued = false;
	if (core->state != NEURON_TPB_STATE_RESETTING)
		tpb_core_set_state(core, NEURON_TPB_STATE_RESETTING);
	return true;
}

void tpb_core_end_reset(struct tpb_core *core, int err)
{
	guard(mutex)(&core->gate);
	if (core->state != NEURON_TPB_STATE_RESETTING)
		return;
	if (!err)
		err = tpb_copier_after_reset(core);
	if (err) {
		tpb_core_fail(core, err);
		return;
	}

	core->counters.resets++;
	core->dirt.after_reset = true;
	if (core->wanted || (tpb_core_has_remains(core) && core->setbacks < MAX_SETBACKS))
		tpb_core_request_scrub(core);
	else
		tpb_core_set_state(core, NEURON_TPB_STATE_UNSCRUBBED);
}

static void tpb_core_end_scrub(struct tpb_core *core, int err)
{
	if (tpb_copier_error(&core->copier) == -EIO)
		tpb_core_request_reset(core);
	else if (err)
		tpb_core_fail(core, err);
	/* A claim that has ended or come meanwhile may have added a wipe or a proof. */
	else if (core->former || core->proofs.retry_due)
		queue_work(tpb_workqueue, &core->scrub_work);
	else
		tpb_core_set_ready(core);
}

static void tpb_core_scrub_work(struct work_struct *work)
{
	struct tpb_core *core = container_of(work, struct tpb_core, scrub_work);
	bool retry;
	int err;

	if (core->tdev->leaving) {
		tpb_scrub(core);
		return;
	}

	scoped_guard(mutex, &core->gate) {
		if (core->state != NEURON_TPB_STATE_SCRUBBING)
			return;
		retry = core->proofs.retry_due;
	}

	if (retry)
		tpb_proof_begin_retry(core);
	err = tpb_scrub(core);
	if (!err && !core->proofs.done)
		err = tpb_prove(core);

	guard(mutex)(&core->gate);
	if (retry)
		core->proofs.retry_due = false;
	if (core->state == NEURON_TPB_STATE_SCRUBBING)
		tpb_core_end_scrub(core, err);
}

/* Shuts the gate, until a restart or for good. */
void tpb_core_stop(struct tpb_core *core, enum neuron_tpb_end cause)
{
	bool gone = cause == NEURON_TPB_END_REMOVED;

	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_GONE)
		return;

	if (cause == NEURON_TPB_END_ERROR && core->setbacks < MAX_SETBACKS &&
	    (core->wanted || core->state == NEURON_TPB_STATE_SCRUBBING ||
	     core->state == NEURON_TPB_STATE_FAILED))
		core->setbacks++;
	core->tdev->ops->stop(core, cause);
	core->wanted = false;
	core->reset_queued = false;
	tpb_core_set_state(core, gone ? NEURON_TPB_STATE_GONE : NEURON_TPB_STATE_OFFLINE);
}

/* This and the next are called once bus mastering has been turned off. */
void tpb_core_stop_copier(struct tpb_core *core)
{
	guard(mutex)(&core->gate);
	tpb_copier_after_stop(core, core->copier.unstopped && !tpb_watch_may_access_host(core));
}

void tpb_core_finish_stop(struct tpb_core *core)
{
	tpb_core_stop_copier(core);
	tpb_events_finish_stop(&core->events, READ_ONCE(core->state) == NEURON_TPB_STATE_GONE);

	/* The notes of what was written may be wrong, so only a reset and a whole scrub will do. */
	if (tpb_link_error(&core->link) && tpb_core_has_remains(core))
		core->dirt.exposed = true;
}

void tpb_core_restart(struct tpb_core *core)
{
	guard(mutex)(&core->gate);
	if (core->state != NEURON_TPB_STATE_OFFLINE)
		return;

	if (core->setbacks == MAX_SETBACKS) {
		dev_err_ratelimited(&core->dev,
				    "each attempt to clean the core has lost the device\n");
		tpb_core_fail(core, -EIO);
		return;
	}

	tpb_core_set_state(core, NEURON_TPB_STATE_UNKNOWN);
	if (core->owner)
		tpb_core_prepare(core, true);
}

/* The device has mapped the core's blocks, and has set @tdev and @index. */
void tpb_core_init(struct tpb_core *core)
{
	const struct tpb_arch *arch = core->tdev->arch;
	u64 share = arch->hbm_stack_size / arch->cores_per_stack;
	u64 start = core->index % arch->cores_per_stack * share;
	u64 first = max_t(u64, start, FIRMWARE_HBM);

	mutex_init(&core->gate);
	init_waitqueue_head(&core->wait);
	INIT_LIST_HEAD(&core->files);
	INIT_LIST_HEAD(&core->sysfs_dirs);
	INIT_WORK(&core->scrub_work, tpb_core_scrub_work);

	core->arch = arch;
	core->minor = core->tdev->number * TPB_MAX_CORES + core->index;
	core->soc = arch->core[core->index].soc;
	core->hbm.addr = arch->core[core->index].hbm_stack + first;
	core->hbm.firmware = (struct tpb_range){ core->hbm.addr - (first - start), first - start };
	core->hbm.size = start + share - first;
	core->hbm.bar_offset = core->index / arch->cores_per_stack * arch->hbm_bar_stride + first;
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		tpb_engine_init(&core->engines[i], arch, i, &core->slot, core->soc);

	tpb_copier_init(core);

	core->events.ops = &tpb_watch_ops;
	core->events.gate = &core->gate;
	core->events.dev = &core->dev;
	core->events.dma_dev = &core->tdev->pdev->dev;
	core->events.notific = &core->notific;
	core->events.routes = &core->routes;
	core->events.intc = &core->intc;
	tpb_stream_init(&core->events.stream, &core->counters, core->minor);
	tpb_events_init(&core->events);
}
