// SPDX-License-Identifier: GPL-2.0-only
/* The proofs, which run once for each core, between its scrub and its first claim. */

#include <linux/iopoll.h>

#include "core.h"
#include "intc.h"
#include "proof.h"
#include "scrub.h"

/**
 * DOC: Prove, then write
 *
 * No source gives the addresses of a core's interrupt controller and guards, and on silicon the
 * assumed ones may belong to something else. A signature of reset values shows what kind of block
 * is there. To show whose it is, the driver overfills a tiny queue of this core, through registers
 * that are known, and watches the block latch that. Only then is the block written. The guards'
 * addresses follow from the leaf's, so they are looked for only behind a proved leaf.
 *
 * The driver does without what fails: it polls instead of taking interrupts, and has no fence.
 */

/* Room for 15 records, and twice as many to send */
#define PROOF_QUEUE_BYTES 0x100
#define PROOF_TOGGLES	  16

#define POLL_US	       100
#define LATCH_LIMIT_US 10000
/* Generous, since a late record or interrupt must not cost a working fence or vector. */
#define ARRIVAL_LIMIT_US 200000

/* Gives the chip time to meet a condition; @met is the caller's variable for it */
#define COMES_TRUE(met, limit_us, condition, args...) \
	(!read_poll_timeout(condition, met, met, POLL_US, limit_us, false, args))

static bool tpb_judge(struct tpb_core *core, enum neuron_tpb_proof proof, bool confirmed)
{
	WRITE_ONCE(core->proofs[proof], confirmed ? NEURON_TPB_CONFIRMED : NEURON_TPB_REFUTED);
	return confirmed;
}

/* Sends two records for each toggle, and leaves the event clear. */
static void tpb_toggle_event(struct tpb_core *core, unsigned int toggles)
{
	while (toggles--) {
		tpb_write(&core->evt_sem, NEURON_TPB_EVT_SEM_EVENT, 1);
		tpb_write(&core->evt_sem, NEURON_TPB_EVT_SEM_EVENT, 0);
	}
}

static bool tpb_record_landed(const struct tpb_queue *queue)
{
	return READ_ONCE(queue->slots[0].word[0]);
}

/* Only a change from 0 to 1 counts, and the cause of an unproved block cannot be cleared. */
static int tpb_choose_leaf_trigger(struct tpb_core *core)
{
	if (!tpb_intc_leaf_shows_signature(core)) {
		tpb_judge(core, NEURON_TPB_PROOF_LEAF, false);
		return -ENODEV;
	}
	if (!tpb_intc_latched(core, TPB_TRIGGER_QUEUE_FULL))
		return TPB_TRIGGER_QUEUE_FULL;
	if (!tpb_intc_latched(core, TPB_TRIGGER_QUEUE_DISABLED))
		return TPB_TRIGGER_QUEUE_DISABLED;
	return -EBUSY;
}

static void tpb_prove_routing_and_leaf(struct tpb_core *core, struct tpb_queue *queue)
{
	int trigger = tpb_choose_leaf_trigger(core);
	bool met;

	tpb_queue_start(core, queue, false);
	tpb_queue_route_semaphores(core, true);
	tpb_toggle_event(core, PROOF_TOGGLES);
	if (tpb_judge(core, NEURON_TPB_PROOF_ROUTING,
		      COMES_TRUE(met, LATCH_LIMIT_US, tpb_queue_is_full, core))) {
		tpb_judge(core, NEURON_TPB_PROOF_QUEUE,
			  COMES_TRUE(met, ARRIVAL_LIMIT_US, tpb_record_landed, queue));
		if (trigger == TPB_TRIGGER_QUEUE_DISABLED) {
			tpb_queue_stop(core);
			tpb_toggle_event(core, PROOF_TOGGLES);
		}
		if (trigger >= 0)
			tpb_judge(core, NEURON_TPB_PROOF_LEAF,
				  COMES_TRUE(met, LATCH_LIMIT_US, tpb_intc_latched, core, trigger));
	}
	tpb_queue_route_semaphores(core, false);
	tpb_queue_stop(core);
	fsleep(TPB_QUEUE_SETTLE_US);
}

/* The queue's writes may cross a guard too. */
static void tpb_prove_fence(struct tpb_core *core, struct tpb_queue *queue)
{
	bool met;

	tpb_fence_install(core, true);
	tpb_queue_start(core, queue, false);
	tpb_queue_route_semaphores(core, true);
	tpb_toggle_event(core, 1);
	tpb_judge(core, NEURON_TPB_PROOF_FENCE,
		  COMES_TRUE(met, ARRIVAL_LIMIT_US, tpb_record_landed, queue));
	tpb_queue_route_semaphores(core, false);
	tpb_queue_stop(core);
	tpb_fence_remove(core);
	fsleep(TPB_QUEUE_SETTLE_US);
}

static void tpb_set_proving(struct tpb_core *core, bool proving)
{
	spin_lock_irq(&core->stream.lock);
	core->events.proving = proving;
	spin_unlock_irq(&core->stream.lock);
}

static bool tpb_trigger_reaches_root(struct tpb_core *core)
{
	bool met;

	tpb_intc_arm(core);
	tpb_intc_hold_at_root(core);
	tpb_intc_raise(core, TPB_TRIGGER_THRESHOLD);
	met = COMES_TRUE(met, LATCH_LIMIT_US, tpb_intc_root_latched, core);
	tpb_intc_disarm(core);
	return met;
}

static bool tpb_trigger_interrupts(struct tpb_core *core)
{
	bool fired;

	reinit_completion(&core->events.fired);
	tpb_intc_arm(core);
	tpb_set_proving(core, true);
	tpb_intc_raise(core, TPB_TRIGGER_THRESHOLD);
	fired = wait_for_completion_timeout(&core->events.fired,
					    usecs_to_jiffies(ARRIVAL_LIMIT_US));
	tpb_intc_disarm(core);
	tpb_set_proving(core, false);
	return fired;
}

/* On a shared vector the interrupt may be a neighbour's, so the core's own part is seen first. */
static void tpb_prove_vector(struct tpb_core *core)
{
	bool shared = core->tdev->vectors < core->arch->cores;

	tpb_judge(core, NEURON_TPB_PROOF_VECTOR,
		  (!shared || tpb_trigger_reaches_root(core)) && tpb_trigger_interrupts(core));
}

static void tpb_prove_behind_leaf(struct tpb_core *core, struct tpb_queue *queue)
{
	tpb_intc_clear_all(core);

	if (tpb_judge(core, NEURON_TPB_PROOF_ROOT, tpb_intc_root_shows_signature(core)) &&
	    core->tdev->vectors)
		tpb_prove_vector(core);

	if (tpb_judge(core, NEURON_TPB_PROOF_REMAPPER, tpb_fence_shows_signature(core))) {
		tpb_fence_wipe(core);
		if (tpb_core_proved(core, NEURON_TPB_PROOF_QUEUE))
			tpb_prove_fence(core, queue);
	}

	tpb_intc_clear_all(core);
}

/* Runs in the core's scrub. The verdicts last until the driver is unbound. */
int tpb_prove(struct tpb_core *core)
{
	struct tpb_queue queue = {};
	int err = tpb_queue_alloc(core, &queue, PROOF_QUEUE_BYTES);

	if (err)
		return err;

	if (tpb_queue_routes_show_signature(core))
		tpb_prove_routing_and_leaf(core, &queue);
	else
		tpb_judge(core, NEURON_TPB_PROOF_ROUTING, false);
	if (tpb_core_proved(core, NEURON_TPB_PROOF_LEAF))
		tpb_prove_behind_leaf(core, &queue);
	tpb_queue_free(core, &queue);

	/* A device that was being stopped or had gone has refuted nothing. */
	err = tpb_scrub_cancelled(core) ?: tpb_core_check_alive(core);
	if (err)
		memset(core->proofs, NEURON_TPB_UNTESTED, sizeof(core->proofs));
	WRITE_ONCE(core->proved, !err);
	return err;
}

/* Why the leaf, and so all that lies behind it, cannot be used; NULL if it can. */
static const char *tpb_proof_leaf_reason(const struct tpb_core *core)
{
	if (!READ_ONCE(core->proved))
		return "the hardware is tested at the core's first claim";
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_ROUTING))
		return "the notification routes are not at their expected address";
	if (core->proofs[NEURON_TPB_PROOF_LEAF] == NEURON_TPB_REFUTED)
		return "the core's interrupt controller is not at its assumed address";
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_LEAF))
		return "the interrupt controller cannot be tested: its causes were set already";
	return NULL;
}

/* Why events do not come by interrupt, or an empty string. */
const char *tpb_proof_events_reason(const struct tpb_core *core)
{
	const char *reason = tpb_proof_leaf_reason(core);

	if (READ_ONCE(core->proofs[NEURON_TPB_PROOF_QUEUE]) == NEURON_TPB_REFUTED)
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

/* Why the fence is not on, or an empty string. */
const char *tpb_proof_fence_reason(const struct tpb_core *core)
{
	const char *reason = tpb_proof_leaf_reason(core);

	if (reason)
		return reason;
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		return "the remappers are not at their assumed address";
	if (core->proofs[NEURON_TPB_PROOF_FENCE] == NEURON_TPB_REFUTED)
		return "raising the fence stops the core's own notifications";
	return READ_ONCE(core->fence.switched_off) ? "the owner has switched it off" : "";
}
