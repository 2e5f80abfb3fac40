// SPDX-License-Identifier: GPL-2.0-only
/* The proofs, which run between a core's scrub and its first claim. */

#include <linux/iopoll.h>

#include "core/scrub.h"
#include "hw/sem.h"

/**
 * DOC: Prove, then write
 *
 * No source gives the addresses of a core's interrupt controller and guards, and on silicon the
 * assumed ones may belong to something else. A signature of reset values shows what kind of block
 * is there. To show whose it is, the driver overfills a tiny queue of this core, through registers
 * that are known, and watches the block latch that. Only then is the block written. The guards'
 * addresses follow from the leaf's, so they are looked for only behind a proved leaf.
 *
 * The DMA engine's address is known, but not that it can access SBUF, the engines' memories or the
 * semaphores. So a few bytes are copied to each and back, before the scrub that then uses them.
 *
 * The driver does without what fails: it polls, has no fence, or copies by CPU.
 * The cause may have passed, so it logs the failure and tries again before the next three claims,
 * and then at most once a minute. A claim that will not wait has them run after it instead.
 */

/* Room for 15 records, and twice as many to send */
#define PROOF_QUEUE_BYTES 0x100
#define PROOF_TOGGLES	  16
#define PROOF_ADDEND	  0x01020304

#define POLL_US	       100
#define LATCH_LIMIT_US 10000
/* Generous, since a late record or interrupt must not cost a working fence or vector. */
#define ARRIVAL_LIMIT_US 200000

#define QUICK_RETRIES 3
#define RETRY_JIFFIES (60UL * HZ)

/* Gives the chip time to meet a condition; @met is the caller's variable for it */
#define COMES_TRUE(met, limit_us, condition, args...) \
	(!read_poll_timeout(condition, met, met, POLL_US, limit_us, false, args))

static bool tpb_record_landed(const struct tpb_queue *queue)
{
	return READ_ONCE(queue->slots[0].word[0]);
}

/* Stops the queue, and returns whether a record came. One that is merely late lands as it stops. */
static bool tpb_collect_record(struct tpb_core *core, struct tpb_queue *queue)
{
	bool met;

	read_poll_timeout(tpb_record_landed, met, met || tpb_link_error(&core->link), POLL_US,
			  ARRIVAL_LIMIT_US, false, queue);
	tpb_queue_route_semaphores(&core->routes, false);
	tpb_queue_stop(&core->notific);
	fsleep(TPB_QUEUE_SETTLE_US);
	return tpb_record_landed(queue);
}

/* Only a change from 0 to 1 counts, and the cause of an unproved block cannot be cleared. */
static int tpb_choose_leaf_trigger(struct tpb_core *core)
{
	if (!tpb_intc_leaf_shows_signature(&core->intc)) {
		tpb_judge(core, NEURON_TPB_PROOF_LEAF, false);
		return -ENODEV;
	}
	if (!tpb_intc_latched(&core->intc, TPB_TRIGGER_QUEUE_FULL))
		return TPB_TRIGGER_QUEUE_FULL;
	if (!tpb_intc_latched(&core->intc, TPB_TRIGGER_QUEUE_DISABLED))
		return TPB_TRIGGER_QUEUE_DISABLED;
	return -EBUSY;
}

static void tpb_prove_routing_and_leaf(struct tpb_core *core, struct tpb_queue *queue)
{
	int trigger = tpb_choose_leaf_trigger(core);
	bool met;

	tpb_queue_start(&core->notific, queue, core->arch->host_bit, false);
	tpb_queue_route_semaphores(&core->routes, true);
	tpb_toggle_event(&core->evt_sem, PROOF_TOGGLES);
	if (tpb_judge(core, NEURON_TPB_PROOF_ROUTING,
		      COMES_TRUE(met, LATCH_LIMIT_US, tpb_queue_is_full, &core->notific))) {
		if (trigger == TPB_TRIGGER_QUEUE_DISABLED) {
			tpb_queue_stop(&core->notific);
			tpb_toggle_event(&core->evt_sem, PROOF_TOGGLES);
		}
		if (trigger >= 0)
			tpb_judge(core, NEURON_TPB_PROOF_LEAF,
				  COMES_TRUE(met, LATCH_LIMIT_US, tpb_intc_latched, &core->intc,
					     trigger));
	}

	met = tpb_collect_record(core, queue);
	if (tpb_core_proved(core, NEURON_TPB_PROOF_ROUTING))
		tpb_judge(core, NEURON_TPB_PROOF_QUEUE, met);
}

static bool tpb_record_arrives(struct tpb_core *core, struct tpb_queue *queue)
{
	tpb_queue_start(&core->notific, queue, core->arch->host_bit, false);
	tpb_queue_route_semaphores(&core->routes, true);
	tpb_toggle_event(&core->evt_sem, 1);
	return tpb_collect_record(core, queue);
}

/* The queue's writes may cross a guard too. It takes two lost records to refute the fence. */
static void tpb_prove_fence(struct tpb_core *core, struct tpb_queue *queue)
{
	struct tpb_range ranges[TPB_OWN_RANGES];
	bool arrived = false;

	tpb_fence_own_ranges(core, ranges);
	tpb_fence_install(core, ranges, ARRAY_SIZE(ranges));
	if (!tpb_fence_all(core, tpb_guard_try_to_close)) {
		tpb_judge(core, NEURON_TPB_PROOF_REMAPPER, false);
	} else if (tpb_core_proved(core, NEURON_TPB_PROOF_QUEUE)) {
		for (unsigned int attempt = 0; attempt < 2 && !arrived; attempt++)
			arrived = tpb_record_arrives(core, queue);
		tpb_judge(core, NEURON_TPB_PROOF_FENCE, arrived);
	}
	tpb_fence_remove(core);
}

static void tpb_set_proving(struct tpb_core *core, bool proving)
{
	spin_lock_irq(&core->events.stream.lock);
	core->events.proving = proving;
	spin_unlock_irq(&core->events.stream.lock);
}

static bool tpb_trigger_latches_in_root(struct tpb_core *core)
{
	bool met;

	tpb_intc_arm(&core->intc, tpb_core_vector(core), false);
	tpb_intc_hold_at_root(&core->intc);
	tpb_intc_raise(&core->intc, TPB_TRIGGER_THRESHOLD);
	met = COMES_TRUE(met, LATCH_LIMIT_US, tpb_intc_root_latched, &core->intc);
	tpb_intc_disarm(&core->intc);
	return met;
}

static bool tpb_trigger_interrupts(struct tpb_core *core)
{
	bool fired;

	reinit_completion(&core->events.fired);
	tpb_intc_arm(&core->intc, tpb_core_vector(core), false);
	tpb_set_proving(core, true);
	tpb_intc_raise(&core->intc, TPB_TRIGGER_THRESHOLD);
	fired = wait_for_completion_timeout(&core->events.fired,
					    usecs_to_jiffies(ARRIVAL_LIMIT_US));
	tpb_intc_disarm(&core->intc);
	tpb_set_proving(core, false);
	return fired;
}

/* On a shared vector the interrupt may be a neighbour's, so the core's own part is seen first. */
static void tpb_prove_vector(struct tpb_core *core)
{
	bool shared = core->tdev->vectors < core->arch->cores;

	tpb_judge(core, NEURON_TPB_PROOF_VECTOR,
		  (!shared || tpb_trigger_latches_in_root(core)) && tpb_trigger_interrupts(core));
}

static void tpb_prove_behind_leaf(struct tpb_core *core, struct tpb_queue *queue)
{
	tpb_intc_clear_all(&core->intc);

	if (tpb_judge(core, NEURON_TPB_PROOF_ROOT, tpb_intc_root_shows_signature(&core->intc)) &&
	    core->tdev->vectors)
		tpb_prove_vector(core);

	if (tpb_judge(core, NEURON_TPB_PROOF_REMAPPER,
		      tpb_fence_all(core, tpb_guard_shows_signature))) {
		tpb_fence_wipe(core);
		tpb_prove_fence(core, queue);
	}

	tpb_intc_clear_all(&core->intc);
}

/* A reader of the ring must hear of such an addition as of any other. */
static void tpb_prove_semaphore(struct tpb_core *core, struct tpb_queue *queue)
{
	bool records = tpb_core_proved(core, NEURON_TPB_PROOF_QUEUE);
	bool works;

	if (records) {
		tpb_queue_start(&core->notific, queue, core->arch->host_bit, false);
		tpb_queue_route_semaphores(&core->routes, true);
	}
	works = !tpb_copier_append_sem_add(core, 0, PROOF_ADDEND) && !tpb_copier_finish(core);
	if (records)
		works &= tpb_collect_record(core, queue);
	works &= tpb_read(&core->evt_sem, NEURON_TPB_EVT_SEM_GET) == PROOF_ADDEND;
	tpb_sems_clear(&core->evt_sem);
	if (!tpb_link_check(&core->link))
		tpb_judge(core, NEURON_TPB_PROOF_DMA_SEMAPHORE, works);
}

static const char *tpb_or_working(const char *reason)
{
	return *reason ? reason : "working";
}

static void tpb_proof_note_outcome(struct tpb_core *core)
{
	struct tpb_proofs *proofs = &core->proofs;

	if (!memchr(proofs->verdicts, NEURON_TPB_REFUTED, sizeof(proofs->verdicts)) &&
	    !tpb_copier_lacks_memory(core)) {
		proofs->failures = 0;
		return;
	}

	proofs->failures++;
	proofs->failed_at = jiffies;
	if (proofs->failures <= QUICK_RETRIES)
		dev_warn(&core->dev,
			 "a proof failed and will be repeated; events: %s; fence: %s; DMA: %s\n",
			 tpb_or_working(tpb_proof_events_reason(core)),
			 tpb_or_working(tpb_proof_fence_reason(core)),
			 tpb_or_working(tpb_proof_copies_reason(core)));
}

/* Has the next scrub repeat the proofs, if that is @wanted and one has failed. */
void tpb_proof_plan_retry(struct tpb_core *core, bool wanted)
{
	struct tpb_proofs *proofs = &core->proofs;

	proofs->retry_due = wanted && proofs->failures &&
			    (proofs->failures <= QUICK_RETRIES ||
			     time_is_before_jiffies(proofs->failed_at + RETRY_JIFFIES));
}

/* Of the DMA engine's proofs, only those that have failed run again: each failure costs a reset. */
void tpb_proof_begin_retry(struct tpb_core *core)
{
	WRITE_ONCE(core->proofs.done, false);
	for (unsigned int path = NEURON_TPB_PROOF_DMA; path < NEURON_TPB_PROOFS; path++)
		if (core->proofs.verdicts[path] == NEURON_TPB_REFUTED)
			WRITE_ONCE(core->proofs.verdicts[path], NEURON_TPB_UNTESTED);
}

/* Those of the DMA engine have run earlier in the scrub, and stay. */
static void tpb_proof_forget(struct tpb_core *core)
{
	memset(core->proofs.verdicts, NEURON_TPB_UNTESTED, NEURON_TPB_PROOF_DMA);
}

/* Runs in the core's scrub. The verdicts last until it runs again or the driver is unbound. */
int tpb_prove(struct tpb_core *core)
{
	struct tpb_queue queue = {};
	int err = tpb_events_alloc_queue(&core->events, &queue, PROOF_QUEUE_BYTES);

	if (err)
		return err;

	tpb_proof_forget(core);
	if (tpb_queue_routes_show_signature(&core->routes))
		tpb_prove_routing_and_leaf(core, &queue);
	else
		tpb_judge(core, NEURON_TPB_PROOF_ROUTING, false);
	if (tpb_core_proved(core, NEURON_TPB_PROOF_LEAF))
		tpb_prove_behind_leaf(core, &queue);
	if (tpb_copier_serves(core, NEURON_TPB_PROOF_DMA) &&
	    core->proofs.verdicts[NEURON_TPB_PROOF_DMA_SEMAPHORE] == NEURON_TPB_UNTESTED)
		tpb_prove_semaphore(core, &queue);
	tpb_events_free_queue(&core->events, &queue);

	/* A device that was being stopped or had gone has refuted nothing. */
	err = tpb_scrub_cancelled(core)		  ?:
		      tpb_link_check(&core->link) ?:
						    tpb_copier_error(&core->copier);
	if (err)
		tpb_proof_forget(core);
	WRITE_ONCE(core->proofs.done, !err);
	if (!err)
		tpb_proof_note_outcome(core);
	return err;
}

/* Why the leaf, and so all that lies behind it, cannot be used; NULL if it can. */
static const char *tpb_proof_leaf_reason(const struct tpb_core *core)
{
	if (!READ_ONCE(core->proofs.done))
		return TPB_NOT_YET_PROVED;
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_ROUTING))
		return "the notification routes are not at their expected address";
	if (core->proofs.verdicts[NEURON_TPB_PROOF_LEAF] == NEURON_TPB_REFUTED)
		return "the core's interrupt controller is not at its assumed address";
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_LEAF))
		return "the interrupt controller cannot be tested: its causes were set already";
	return NULL;
}

/* Why events do not come by interrupt, or an empty string. */
const char *tpb_proof_events_reason(const struct tpb_core *core)
{
	const char *reason = tpb_proof_leaf_reason(core);

	if (READ_ONCE(core->proofs.verdicts[NEURON_TPB_PROOF_QUEUE]) == NEURON_TPB_REFUTED)
		return "records do not arrive in host memory";
	if (reason)
		return reason;
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_ROOT))
		return "the root interrupt controller is not at its expected address";
	if (!core->tdev->vectors)
		return "the device has no MSI-X vector";
	return tpb_core_proved(core, NEURON_TPB_PROOF_VECTOR) ? "" :
								"the MSI-X vector did not fire";
}

/* Why the hardware allows no fence, or an empty string. */
const char *tpb_proof_fence_reason(const struct tpb_core *core)
{
	const char *reason = tpb_proof_leaf_reason(core);

	if (reason)
		return reason;
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		return "the remappers are not at their assumed address";
	if (core->proofs.verdicts[NEURON_TPB_PROOF_FENCE] == NEURON_TPB_REFUTED)
		return "raising the fence stops the core's own notifications";
	return "";
}

enum neuron_tpb_event_mode tpb_proof_event_mode(const struct tpb_core *core)
{
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_QUEUE))
		return NEURON_TPB_EVENTS_UNAVAILABLE;
	return tpb_core_proved(core, NEURON_TPB_PROOF_VECTOR) ? NEURON_TPB_EVENTS_MSIX :
								NEURON_TPB_EVENTS_POLL;
}
