// SPDX-License-Identifier: GPL-2.0-only
/* Ownership: it lives in the open file, and never in a process. */

#include "abi/ioctl.h"
#include "abi/mmap.h"
#include "claim/claim.h"
#include "core/gate.h"
#include "core/scrub.h"
#include "events/ring.h"

/* The last fput() of an owner that has just exited may still be on its way. */
#define BUSY_WAIT_JIFFIES HZ

bool tpb_file_may_inspect(const struct tpb_file *file)
{
	const struct tpb_file *owner = file->core->owner;

	lockdep_assert_held(&file->core->gate);
	return tpb_file_privileged(file) || (owner && uid_eq(owner->uid, file->uid));
}

/* Decides which rings get the present claim's records, and collects records only if one does. */
void tpb_claim_choose_listeners(struct tpb_core *core)
{
	bool claimed = core->owner && core->owner->started;
	struct tpb_file *file;

	list_for_each_entry(file, &core->files, node) {
		/* The files with rings come first. */
		if (!file->ring)
			break;
		tpb_stream_listen(core, file->ring,
				  claimed && !file->ended && tpb_file_may_inspect(file));
	}

	if (core->stream.listeners && core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_events_start(core);
	else
		tpb_events_stop(core);
}

/*
 * Counts the rings of the observers that @file's user has on the core: all, or only the free ones.
 * For each user, so that nobody can use up the rings of another.
 */
unsigned int tpb_file_count_observer_rings(const struct tpb_file *file, bool only_free)
{
	const struct tpb_file *other;
	unsigned int rings = 0;

	list_for_each_entry(other, &file->core->files, node) {
		if (!other->ring)
			break;
		rings += !other->claims && uid_eq(other->uid, file->uid) &&
			 !(only_free && other->ring->charge.user);
	}
	return rings;
}

int tpb_claim_attach_ring(struct tpb_file *file, struct tpb_ring *ring)
{
	struct tpb_core *core = file->core;
	int err = tpb_events_get(core);

	if (err)
		return err;

	smp_store_release(&file->ring, ring); /* pairs with tpb_file_ring() */
	list_move(&file->node, &core->files);
	tpb_claim_choose_listeners(core);
	return tpb_link_error(&core->link);
}

static void tpb_claim_detach_ring(struct tpb_file *file)
{
	struct tpb_core *core = file->core;

	tpb_stream_listen(core, file->ring, false);
	tpb_claim_choose_listeners(core);
	tpb_events_put(core);
}

/* The core is clean: for a new owner, or again for one that has reset it. */
void tpb_claim_begin(struct tpb_core *core)
{
	if (!core->owner->started) {
		core->counters.claims++;
		core->counters_at_claim = core->counters;
	}
	core->owner->started = true;
	/* On Sunda the engines' memories follow SBUF, and a copy to them would change code. */
	core->fence.narrow = !tpb_file_privileged(core->owner);
	tpb_fence_install(core, tpb_fence_state(core) == NEURON_TPB_FENCE_ON);
	tpb_claim_choose_listeners(core);
}

/* Takes the chip out of the owner's hands, and tells readers the last that it has to say. */
static void tpb_claim_withdraw(struct tpb_core *core)
{
	tpb_mmap_revoke(core->owner);
	tpb_events_stop(core);
	if (core->exposed)
		tpb_fence_report_denies(core);
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		tpb_engine_forget(&core->engines[i]);
	core->events.q7_muted = 0;
}

static void tpb_file_hang_up(struct tpb_file *file, int err)
{
	/* Pairs with tpb_file_hung_up(): who sees the end also sees the records before it. */
	smp_store_release(&file->ended, err);
	wake_up_all(&file->wait);
}

/* The caller moves the core on to its next state. */
void tpb_claim_end(struct tpb_core *core, enum neuron_tpb_end cause, int err)
{
	struct tpb_file *file = core->owner;
	struct neuron_tpb_record end = TPB_RECORD(NEURON_TPB_RECORD_END, cause);

	if (core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_claim_withdraw(core);
	if (file->started) {
		/* After a removal, tpb_claim_dismiss_observers() tells the observers. */
		if (cause != NEURON_TPB_END_REMOVED)
			tpb_stream_post(core, &end);
		else if (file->ring)
			tpb_stream_post_removal(core, file->ring);
		tpb_fence_forget_claim(&core->fence);
		WRITE_ONCE(core->hbm.abandoned, core->hbm.count > 0);
	}

	WRITE_ONCE(core->owner, NULL);
	tpb_claim_choose_listeners(core);
	tpb_file_hang_up(file, err);
	tpb_core_notify(core);
}

/* The device is gone. Each ring ends with a record that says so. */
void tpb_claim_dismiss_observers(struct tpb_core *core)
{
	struct tpb_file *file;

	list_for_each_entry(file, &core->files, node) {
		if (file->ended)
			continue;
		if (file->ring)
			tpb_stream_post_removal(core, file->ring);
		tpb_file_hang_up(file, -ENODEV);
	}
}

static int tpb_claim_try_open(struct tpb_file *file)
{
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_GONE)
		return -ENODEV;
	if (file->claims && core->owner)
		return -EBUSY;

	list_add_tail(&file->node, &core->files);
	if (file->claims) {
		WRITE_ONCE(core->owner, file);
		tpb_cleaner_note_claim(&core->cleaner, file->rawio);
		tpb_core_prepare(core);
	}
	return 0;
}

/* Waits until the owner's core is ready; if the claim ends instead, returns why. */
static int tpb_claim_wait(struct tpb_file *file)
{
	int err = tpb_gate_enter(file->core, file, tpb_gate_wait_of(file));

	if (!err)
		tpb_gate_leave(file->core);
	return err == -ENODEV ? READ_ONCE(file->ended) : err;
}

int tpb_claim_open(struct tpb_file *file)
{
	long patience = tpb_file_nonblocking(file) ? 0 : BUSY_WAIT_JIFFIES;
	struct tpb_core *core = file->core;
	int err;

	while ((err = tpb_claim_try_open(file)) == -EBUSY && patience) {
		/* Only a fatal signal ends this short wait, which a restart would begin again. */
		patience = wait_event_killable_timeout(core->wait, !READ_ONCE(core->owner),
						       patience);
		if (patience < 0)
			return -ERESTARTSYS;
	}
	if (err || !file->claims)
		return err;

	err = tpb_claim_wait(file);
	if (err)
		tpb_claim_close(file);
	return err;
}

void tpb_claim_close(struct tpb_file *file)
{
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (core->owner == file) {
		tpb_claim_end(core, NEURON_TPB_END_CLOSED, -ENODEV);
		if (core->state == NEURON_TPB_STATE_CLAIMED)
			tpb_core_recycle(core);
	}
	list_del(&file->node);
	if (file->ring)
		tpb_claim_detach_ring(file);
}

int tpb_ioctl_reset(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_RESET, 0);
	struct tpb_file *file = call->file;
	struct tpb_core *core = call->core;
	int err;

	scoped_guard(mutex, &core->gate) {
		/* A repeated call waits for the reset of the first, if nothing was done since. */
		if (core->owner == file && core->state == NEURON_TPB_STATE_CLAIMED &&
		    (!file->resetting || core->exposed || tpb_scrub_needed(core))) {
			tpb_claim_withdraw(core);
			tpb_stream_post(core, &record);
			tpb_core_request_reset(core);
			file->resetting = true;
		}
	}

	err = tpb_claim_wait(file);
	if (err == -EIO)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESET_FAILED);
	if (err)
		return err;

	guard(mutex)(&core->gate);
	file->resetting = false;
	return 0;
}
