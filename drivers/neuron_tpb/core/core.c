// SPDX-License-Identifier: GPL-2.0-only
/* The states of a core: from whatever was found, through reset and scrub, to ready. */

#include <linux/pci.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "claim/claim.h"
#include "core/core.h"
#include "core/scrub.h"

#define ROUTES_BELOW_NOTIFIC 0x1000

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
	return core->exposed || core->hbm.abandoned || tpb_scrub_needed(core);
}

void tpb_core_request_reset(struct tpb_core *core)
{
	core->wanted = true;
	core->reset_queued = true;
	tpb_core_set_state(core, NEURON_TPB_STATE_RESETTING);
	queue_work(tpb_workqueue, &core->tdev->reset_work);
}

/* Leaves what remains of the scrub to the work item, unless a caller is there to do it. */
void tpb_core_resume_clean(struct tpb_core *core)
{
	struct tpb_cleaner *cleaner = &core->cleaner;

	if (core->state == NEURON_TPB_STATE_SCRUBBING && !cleaner->volunteers && !cleaner->running)
		mod_delayed_work(tpb_workqueue, &cleaner->work,
				 cleaner->put_off ? TPB_CLEANER_REST_JIFFIES : 0);
}

static void tpb_core_request_clean(struct tpb_core *core)
{
	WRITE_ONCE(core->cleaner.put_off, false);
	tpb_core_set_state(core, NEURON_TPB_STATE_SCRUBBING);
	tpb_core_resume_clean(core);
}

static void tpb_core_fail(struct tpb_core *core, int err)
{
	core->wanted = false;
	if (core->owner)
		tpb_claim_end(core, err == -ENODEV ? NEURON_TPB_END_ERROR : NEURON_TPB_END_RESET,
			      err);
	tpb_core_set_state(core, NEURON_TPB_STATE_FAILED);
}

static void tpb_core_set_ready(struct tpb_core *core)
{
	core->wanted = false;
	tpb_core_set_state(core, core->owner ? NEURON_TPB_STATE_CLAIMED : NEURON_TPB_STATE_READY);
	if (!core->owner)
		return;

	tpb_claim_begin(core);
	if (tpb_link_error(&core->link))
		tpb_core_fail(core, -ENODEV);
}

/* Takes the next step towards handing the core to its new owner. */
void tpb_core_prepare(struct tpb_core *core)
{
	core->wanted = true;
	WRITE_ONCE(core->retry.due, tpb_proof_worth_retrying(core));
	switch (core->state) {
	case NEURON_TPB_STATE_UNKNOWN:
	case NEURON_TPB_STATE_FAILED:
		tpb_core_request_reset(core);
		break;
	case NEURON_TPB_STATE_UNSCRUBBED:
		tpb_core_request_clean(core);
		break;
	case NEURON_TPB_STATE_READY:
		if (core->retry.due)
			tpb_core_request_clean(core);
		else
			tpb_core_set_ready(core);
		break;
	default:
		/* Whatever is under way comes back here or goes on to the end. */
		break;
	}
}

/* Cleans up after a claim, with as little work as it has made necessary. */
void tpb_core_recycle(struct tpb_core *core)
{
	if (core->exposed) {
		tpb_core_request_reset(core);
	} else if (tpb_core_has_remains(core)) {
		tpb_core_request_clean(core);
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
	if (err) {
		tpb_core_fail(core, err);
		return;
	}

	core->counters.resets++;
	core->needs_scrub = true;
	if (core->wanted || tpb_core_has_remains(core))
		tpb_core_request_clean(core);
	else
		tpb_core_set_state(core, NEURON_TPB_STATE_UNSCRUBBED);
}

/* Scrubs and proves the core outside the gate, which is held before and after. */
static int tpb_core_clean_ungated(struct tpb_core *core)
{
	bool prove;
	int err;

	WRITE_ONCE(core->cleaner.running, true);
	mutex_unlock(&core->gate);

	err = tpb_scrub(core);
	prove = !core->cleaner.paused && (!core->proved || READ_ONCE(core->retry.due));
	if (!err && prove)
		err = tpb_prove(core);

	mutex_lock(&core->gate);
	WRITE_ONCE(core->cleaner.running, false);
	if (prove)
		WRITE_ONCE(core->retry.due, false);
	return err;
}

/**
 * tpb_core_clean() - go on with the scrub, on this task's CPU time
 * @core: a core in SCRUBBING on which nobody else works. Its gate is left meanwhile
 * @background: this task is the work item
 * @deadline: or else, when the caller's time is over, or 0
 *
 * Return: 0, even if the scrub has failed, or why tpb_cleaner_step() has paused it.
 */
int tpb_core_clean(struct tpb_core *core, bool background, u64 deadline)
{
	struct tpb_cleaner *cleaner = &core->cleaner;
	int err;

	cleaner->background = background;
	cleaner->deadline = deadline;
	cleaner->steps = 0;
	cleaner->paused = 0;
	err = tpb_core_clean_ungated(core);
	if (cleaner->paused == -EDQUOT)
		WRITE_ONCE(cleaner->put_off, true);

	/* Meanwhile the owner may have left in the middle of its own reset, or a new one come. */
	if (core->state == NEURON_TPB_STATE_SCRUBBING && !cleaner->paused) {
		if (err)
			tpb_core_fail(core, err);
		else if (!core->hbm.abandoned && !core->retry.due)
			tpb_core_set_ready(core);
	}
	tpb_core_resume_clean(core);
	tpb_core_notify(core);
	return cleaner->paused;
}

static void tpb_core_clean_work(struct work_struct *work)
{
	struct tpb_core *core = container_of(work, struct tpb_core, cleaner.work.work);

	if (core->tdev->leaving) {
		tpb_scrub(core);
		return;
	}

	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_SCRUBBING && !core->cleaner.running)
		tpb_core_clean(core, true, 0);
}

/* Shuts the gate. A claim that has not started yet goes on waiting, unless the device is gone. */
void tpb_core_stop(struct tpb_core *core, enum neuron_tpb_end cause)
{
	bool gone = cause == NEURON_TPB_END_REMOVED;

	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_GONE)
		return;

	if (core->owner && (gone || core->owner->started))
		tpb_claim_end(core, cause, -ENODEV);
	if (gone)
		tpb_claim_dismiss_observers(core);
	core->wanted = false;
	core->reset_queued = false;
	tpb_core_set_state(core, gone ? NEURON_TPB_STATE_GONE : NEURON_TPB_STATE_OFFLINE);
}

/* Once the device cannot write to the host. */
void tpb_core_finish_stop(struct tpb_core *core)
{
	cancel_delayed_work_sync(&core->cleaner.work);
	wait_event(core->wait, !READ_ONCE(core->cleaner.running));
	tpb_events_finish_stop(core);

	/* The notes of what was written may be wrong, so only a reset and a whole scrub will do. */
	if (tpb_link_error(&core->link) && tpb_core_has_remains(core))
		core->exposed = true;
}

void tpb_core_restart(struct tpb_core *core)
{
	guard(mutex)(&core->gate);
	if (core->state != NEURON_TPB_STATE_OFFLINE)
		return;

	tpb_core_set_state(core, NEURON_TPB_STATE_UNKNOWN);
	if (core->owner)
		tpb_core_prepare(core);
}

static void tpb_core_release(struct device *dev)
{
	struct tpb_core *core = container_of(dev, struct tpb_core, dev);

	tpb_device_put(core->tdev);
	kfree(core);
}

static bool tpb_core_map(struct tpb_core *core, struct tpb_device *tdev,
			 const struct tpb_core_layout *layout)
{
	u32 last_guard = tdev->arch->guard_offset + (tdev->arch->guards - 1) * TPB_GUARD_STRIDE;

	if (!tpb_device_map(tdev, &core->link, &core->slot, layout->slot, TPB_SLOT_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->routes,
			    layout->notific - ROUTES_BELOW_NOTIFIC,
			    ROUTES_BELOW_NOTIFIC + TPB_BLOCK_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->leaf, layout->leaf,
			    last_guard + TPB_BLOCK_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->root, layout->root, TPB_BLOCK_SIZE))
		return false;

	core->evt_sem = tpb_block_at(&core->slot, TPB_EVT_SEM);
	core->notific = tpb_block_at(&core->routes, ROUTES_BELOW_NOTIFIC);
	tpb_device_init_link(tdev, &core->link, tpb_queue_witness(core));
	return true;
}

struct tpb_core *tpb_core_create(struct tpb_device *tdev, unsigned int index)
{
	const struct tpb_core_layout *layout = &tdev->arch->core[index];
	struct tpb_core *core = kzalloc(sizeof(*core), GFP_KERNEL);

	if (!core || !tpb_core_map(core, tdev, layout)) {
		kfree(core);
		return NULL;
	}

	mutex_init(&core->gate);
	init_waitqueue_head(&core->wait);
	INIT_LIST_HEAD(&core->files);
	INIT_LIST_HEAD(&core->sysfs_dirs);
	INIT_DELAYED_WORK(&core->cleaner.work, tpb_core_clean_work);

	kref_get(&tdev->ref);
	core->tdev = tdev;
	core->arch = tdev->arch;
	core->index = index;
	core->minor = tdev->number * TPB_MAX_CORES + index;
	core->soc = layout->soc;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		tpb_engine_init(core, i);
	tpb_reach_init(core);
	tpb_hbm_init(core);
	tpb_events_init(core);
	tpb_stream_init(&core->stream);

	device_initialize(&core->dev);
	core->dev.release = tpb_core_release;
	return core;
}
