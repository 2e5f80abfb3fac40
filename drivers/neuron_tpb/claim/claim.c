// SPDX-License-Identifier: GPL-2.0-only
/* Ownership: it lives in the open file, and never in a process. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "claim/claim.h"
#include "core/scrub.h"

/* The last fput() of an owner that has just exited may still be on its way. */
#define BUSY_WAIT_JIFFIES HZ

static struct tpb_claim *tpb_claim_create(struct tpb_file *file)
{
	struct tpb_claim *claim = kzalloc(sizeof(*claim), GFP_KERNEL_ACCOUNT);

	if (!claim)
		return NULL;

	kref_init(&claim->ref);
	claim->core = file->core;
	claim->file = file;
	claim->patient = !tpb_file_nonblocking(file);
	mutex_init(&claim->alloc_lock);
	tpb_hbm_init(claim);
	tpb_sharing_init(claim);
	tpb_copies_init(&claim->copies, file->core);
	tpb_fence_own_ranges(file->core, claim->reach.ranges);
	claim->reach.count = TPB_OWN_RANGES;
	return claim;
}

/* Runs after the wipe, or when a device that could not be wiped has left the bus for good. */
static void tpb_claim_destroy(struct kref *ref)
{
	struct tpb_claim *claim = container_of(ref, struct tpb_claim, ref);

	tpb_copies_drop_kept(&claim->copies);
	tpb_sharing_destroy(claim);
	tpb_buffers_destroy(&claim->buffers);
	mutex_destroy(&claim->alloc_lock);
	kfree(claim);
}

static void tpb_claim_put(struct tpb_claim *claim)
{
	kref_put(&claim->ref, tpb_claim_destroy);
}

bool tpb_file_may_inspect(const struct tpb_file *file)
{
	const struct tpb_claim *owner = file->core->owner;

	lockdep_assert_held(&file->core->gate);
	return tpb_file_privileged(file) || (owner && uid_eq(owner->file->uid, file->uid));
}

static int tpb_file_admit(const void *who)
{
	const struct tpb_file *file = who;

	if (file->ended)
		return -ENODEV;
	return tpb_file_may_inspect(file) ? 0 : -EPERM;
}

/* tpb_gate_await() for a file: -ENODEV once it has ended, and -EPERM if it may not inspect. */
int tpb_file_await(const struct tpb_file *file, enum tpb_gate_wait wait, u64 deadline)
{
	return tpb_gate_await(file->core,
			      &(struct tpb_visit){ wait, deadline, tpb_file_admit, file });
}

int tpb_file_enter(const struct tpb_file *file, enum tpb_gate_wait wait)
{
	mutex_lock(&file->core->gate);
	return tpb_file_await(file, wait, 0);
}

/* Decides which rings get the present claim's records, and collects records only if one does. */
void tpb_claim_choose_listeners(struct tpb_core *core)
{
	bool claimed = core->owner && core->owner->started;
	struct tpb_file *file;

	lockdep_assert_held(&core->gate);
	list_for_each_entry(file, &core->files, node) {
		/* The files with rings come first. */
		if (!file->ring)
			break;
		tpb_stream_listen(&core->events.stream, file->ring,
				  claimed && !file->ended && tpb_file_may_inspect(file));
	}
	tpb_watch_update(core);
}

int tpb_file_attach_ring(struct tpb_file *file, struct tpb_ring *ring)
{
	struct tpb_core *core = file->core;
	int err = tpb_events_get(&core->events);

	if (err)
		return err;

	smp_store_release(&file->ring, ring); /* pairs with tpb_file_ring() */
	list_move(&file->node, &core->files);
	tpb_claim_choose_listeners(core);
	return tpb_link_error(&core->link);
}

enum neuron_tpb_fence_state tpb_claim_fence_state(struct tpb_core *core)
{
	lockdep_assert_held(&core->gate);
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		return NEURON_TPB_FENCE_UNAVAILABLE;
	if ((core->owner && core->owner->fence_off) ||
	    READ_ONCE(core->proofs.verdicts[NEURON_TPB_PROOF_FENCE]) == NEURON_TPB_REFUTED)
		return NEURON_TPB_FENCE_OFF;
	return NEURON_TPB_FENCE_ON;
}

/* What the fence lets pass */
struct tpb_reach tpb_claim_fenced_reach(const struct tpb_claim *claim)
{
	struct tpb_reach reach = claim->reach;

	if (claim->narrow)
		reach.ranges[TPB_RANGE_SBUF].size = TPB_SBUF_SIZE;
	return reach;
}

static void tpb_claim_begin(struct tpb_claim *claim)
{
	struct tpb_core *core = claim->core;

	if (!claim->started) {
		core->counters.claims++;
		claim->counters_before = core->counters;
	}
	claim->started = true;
	tpb_copies_begin(&claim->copies);
	/* On Sunda the engines' memories follow SBUF, and a copy to them would change code. */
	claim->narrow = !tpb_file_privileged(claim->file);

	if (tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER)) {
		struct tpb_reach reach = tpb_claim_fenced_reach(claim);

		tpb_fence_install(core, reach.ranges, reach.count);
		tpb_fence_set_closed(core, tpb_claim_fence_state(core) == NEURON_TPB_FENCE_ON);
	}
	tpb_claim_choose_listeners(core);
}

static void tpb_claim_denied(struct tpb_claim *claim, struct neuron_tpb_record *record)
{
	struct tpb_denies *total = &claim->denies[record->index];

	total->reads += record->deny.reads;
	total->writes += record->deny.writes;
	record->deny.total_reads = total->reads;
	record->deny.total_writes = total->writes;
}

/* Takes the chip out of the owner's hands. Only its file can have mapped the chip. */
static void tpb_claim_withdraw(struct tpb_claim *claim)
{
	unmap_mapping_range(claim->file->filp->f_mapping, NEURON_TPB_MMAP_EVT_SEM, 0, true);
	tpb_core_withdraw(claim->core);
	tpb_hbm_withdraw(claim);
	tpb_sharing_withdraw(claim);
}

static void tpb_file_hang_up(struct tpb_file *file, int err)
{
	/* Pairs with tpb_file_hung_up(): who sees the end also sees the records before it. */
	smp_store_release(&file->ended, err);
	wake_up_all(&file->wait);
}

/* The caller moves the core on to its next state. */
static void tpb_claim_end(struct tpb_claim *claim, enum neuron_tpb_end cause, int err)
{
	struct neuron_tpb_record end = TPB_RECORD(NEURON_TPB_RECORD_END, cause);
	struct tpb_core *core = claim->core;
	struct tpb_file *file = claim->file;

	lockdep_assert_held(&core->gate);
	if (core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_claim_withdraw(claim);
	tpb_copies_end(&claim->copies);
	/* After a removal, tpb_claim_stop() tells the observers. */
	if (claim->started && cause != NEURON_TPB_END_REMOVED)
		tpb_stream_post(&core->events.stream, &end);
	else if (claim->started && file->ring)
		tpb_stream_post_removal(&core->events.stream, file->ring);

	tpb_sharing_close(claim);
	claim->file = NULL;
	WRITE_ONCE(core->owner, NULL);
	if (claim->started && (tpb_hbm_end(claim) || tpb_core_has_remains(core))) {
		kref_get(&claim->ref);
		smp_store_release(&core->former, claim); /* pairs with tpb_scrub_former() */
	}

	tpb_claim_choose_listeners(core);
	tpb_file_hang_up(file, err);
	tpb_core_notify(core);
}

/* A claim that has not started goes on waiting, unless the device is gone. Then all files end. */
static void tpb_claim_stop(struct tpb_core *core, enum neuron_tpb_end cause)
{
	bool gone = cause == NEURON_TPB_END_REMOVED;
	struct tpb_file *file;

	/* HBM may lose its contents before the device is back. */
	atomic_set(&core->hbm.doubted, true);
	if (core->owner && (gone || core->owner->started))
		tpb_claim_end(core->owner, cause, -ENODEV);

	list_for_each_entry(file, &core->files, node) {
		if (!gone || file->ended)
			continue;
		if (file->ring)
			tpb_stream_post_removal(&core->events.stream, file->ring);
		tpb_file_hang_up(file, -ENODEV);
	}
}

static int tpb_claim_wipe(struct tpb_claim *claim)
{
	return tpb_sharing_revoke(claim) ?: tpb_hbm_wipe(claim);
}

const struct tpb_claim_ops tpb_claim_ops = {
	.begin = tpb_claim_begin,
	.end = tpb_claim_end,
	.stop = tpb_claim_stop,
	.denied = tpb_claim_denied,
	.wipe = tpb_claim_wipe,
	.put = tpb_claim_put,
};

static int tpb_file_try_open(struct tpb_file *file)
{
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (core->state == NEURON_TPB_STATE_GONE)
		return -ENODEV;
	if (file->claim && core->owner)
		return -EBUSY;

	list_add_tail(&file->node, &core->files);
	if (file->claim) {
		WRITE_ONCE(core->owner, file->claim);
		tpb_core_prepare(core, file->claim->patient);
	}
	return 0;
}

/* Waits until the owner's core is ready; if the claim ends instead, returns why. */
static int tpb_claim_wait(struct tpb_file *file)
{
	int err = tpb_file_enter(file, tpb_gate_wait_of(file));

	if (!err)
		tpb_gate_leave(file->core);
	return err == -ENODEV ? READ_ONCE(file->ended) : err;
}

/* Adds @file to its core, as an observer or with a claim. */
int tpb_file_open(struct tpb_file *file, bool claims)
{
	long patience = tpb_file_nonblocking(file) ? 0 : BUSY_WAIT_JIFFIES;
	struct tpb_core *core = file->core;
	int err;

	file->claim = claims ? tpb_claim_create(file) : NULL;
	if (claims && !file->claim)
		return -ENOMEM;

	while ((err = tpb_file_try_open(file)) == -EBUSY && patience > 0) {
		/* Only a fatal signal ends this short wait, which a restart would begin again. */
		patience = wait_event_killable_timeout(core->wait, !READ_ONCE(core->owner),
						       patience);
	}
	if (err && claims)
		tpb_claim_put(file->claim);
	if (err || !claims)
		return patience < 0 ? -ERESTARTSYS : err;

	err = tpb_claim_wait(file);
	if (err)
		tpb_file_close(file);
	return err;
}

static void tpb_file_leave(struct tpb_file *file)
{
	struct tpb_claim *claim = file->claim;
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (claim && claim == core->owner) {
		tpb_claim_end(claim, NEURON_TPB_END_CLOSED, -ENODEV);
		/* A non-blocking open does not repeat failed proofs, so its close does. */
		if (core->state == NEURON_TPB_STATE_CLAIMED)
			tpb_core_recycle(core, !claim->patient);
	}

	list_del(&file->node);
	if (file->ring) {
		tpb_stream_listen(&core->events.stream, file->ring, false);
		tpb_claim_choose_listeners(core);
		tpb_events_put(&core->events, core->state == NEURON_TPB_STATE_GONE);
	}
}

void tpb_file_close(struct tpb_file *file)
{
	tpb_file_leave(file);
	if (!file->claim)
		return;
	tpb_copies_close(&file->claim->copies);
	tpb_claim_put(file->claim);
}

/* Resets and scrubs the core for the owner of @file, and waits for that. */
int tpb_claim_reset(struct tpb_file *file)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_RESET, 0);
	struct tpb_claim *claim = file->claim;
	struct tpb_core *core = file->core;
	int err;

	scoped_guard(mutex, &core->gate) {
		/* A repeated call waits for the reset of the first, if nothing was done since. */
		if (core->owner == claim && core->state == NEURON_TPB_STATE_CLAIMED &&
		    (!claim->resetting || tpb_core_has_remains(core) ||
		     tpb_copies_need_cancel(&claim->copies))) {
			tpb_claim_withdraw(claim);
			tpb_copies_cancel(&claim->copies);
			tpb_stream_post(&core->events.stream, &record);
			tpb_core_request_reset(core);
			claim->resetting = true;
		}
	}

	err = tpb_claim_wait(file);
	if (err)
		return err;

	guard(mutex)(&core->gate);
	claim->resetting = false;
	return 0;
}
