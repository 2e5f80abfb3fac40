/* SPDX-License-Identifier: GPL-2.0-only */
/* One NeuronCore: the unit of ownership and of reset. */
#ifndef NEURON_TPB_CORE_H
#define NEURON_TPB_CORE_H

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/wait.h>

#include "core/copier.h"
#include "core/device.h"
#include "core/fence.h"
#include "core/proof.h"
#include "core/zeros.h"
#include "events/events.h"
#include "hw/engine.h"

/**
 * DOC: Lifetime
 *
 * A core is a reference-counted &struct device. The binding holds one reference and each open file
 * another, so a file never points at freed memory and removal never waits for a close. What the
 * binding alone owns (BAR0, interrupts, DMA memory) is used only through the core's gate, which
 * stays shut once the core is gone.
 *
 * A core moves through these states, always under its gate::
 *
 *   UNKNOWN, FAILED --claim--> RESETTING --> SCRUBBING --> READY --claim--> CLAIMED
 *                                 |              ^                             |
 *                                 v              |                             |
 *                             UNSCRUBBED --claim-+<--close, nothing has run----+
 *                                                                              |
 *                              RESETTING <--close, or the owner's reset--------+
 *
 * Stopping the device takes a core from any state to OFFLINE, and from there to UNKNOWN, or to
 * GONE. A core that still holds something of a claim is then reset and scrubbed without waiting for
 * the next. In RESETTING nobody touches the core's registers; in SCRUBBING they belong to the
 * scrub's work item, which needs no gate because a stop waits for it.
 */

/**
 * DOC: Locking
 *
 * From the outside in:
 *
 * 1. ``tpb_device.stop_lock``, ``tpb_claim.alloc_lock`` or the caller's ``mmap_lock``.
 * 2. ``tpb_core.gate``. No path holds two, so cores never wait for each other. It is not held
 *    across a user copy, a firmware request or a wait for a program, a reader or a reset.
 * 3. ``tpb_device.root_lock``, or ``tpb_poller.lock`` and then ``tpb_stream.lock``, the
 *    only ones that interrupts take; or the lock of all loans and then ``tpb_buffers.heap_lock``.
 * 4. ``tpb_monitor.lock``, or the lock of the nodes. Neither is held while another is taken.
 */

struct tpb_claim;

/**
 * struct tpb_claim_ops - what a core tells the layer of claims, which it knows by pointer only
 * @begin: the core is clean, for a new owner or for one that has reset it
 * @end: the core cannot serve its owner, whose calls fail with @err from now on
 * @stop: the device is being stopped
 * @denied: a guard has denied accesses of the owner, whose totals go into @record
 * @wipe: zeroes what a former claim holds outside the core, in steps; the only one without the gate
 * @put: drops the core's reference to a former claim
 */
struct tpb_claim_ops {
	void (*begin)(struct tpb_claim *claim);
	void (*end)(struct tpb_claim *claim, enum neuron_tpb_end cause, int err);
	void (*stop)(struct tpb_core *core, enum neuron_tpb_end cause);
	void (*denied)(struct tpb_claim *claim, struct neuron_tpb_record *record);
	int (*wipe)(struct tpb_claim *claim);
	void (*put)(struct tpb_claim *claim);
};

struct tpb_hbm_share {
	u64 addr; /* SoC address */
	u64 size;
	u64 bar_offset; /* in BAR4 */
	struct tpb_range firmware; /* what the management firmware keeps right below it, if any */
	struct tpb_zeros zeros; /* the owner's, under the gate; between owners, the scrub's */
	atomic_t doubted; /* something outside the core's claims may have overwritten those */
};

/* How a core differs from a clean one; each engine has its own notes */
struct tpb_dirt {
	/* Firmware or a mapping has had access, or the DMA engine has failed: it needs a reset */
	bool exposed;
	bool after_reset; /* it has been reset, and its memories hold something unknown */
	bool sems; /* a call has changed a semaphore or an event */
	u32 sbuf; /* SBUF is all zeros from this offset on, unless the core is @exposed */
};

struct tpb_core {
	struct mutex gate; /* stands between register access and reset or removal */

	/* Under the gate */
	enum neuron_tpb_state state;
	struct tpb_claim *owner; /* has the core, or waits for it */
	bool wanted; /* make it ready, even if the claim that asked has given up */
	bool reset_queued; /* the reset worker has yet to take up its request */
	u8 setbacks; /* device errors that have cut its cleaning short since it was ready */
	bool trusted; /* root has made its openers privileged */
	unsigned int changes; /* of @state and @owner; each wakes @wait */
	struct list_head files; /* all open files */

	/* Under the gate, except while a scrub has them */
	struct tpb_claim *former; /* has ended and is not yet wiped; referenced */
	struct tpb_dirt dirt;
	struct tpb_proofs proofs;
	struct tpb_fence fence;
	struct tpb_copier copier;
	struct tpb_engine engines[NEURON_TPB_ENGINES];

	/* With rules of their own */
	struct work_struct scrub_work;
	struct tpb_events events;
	struct tpb_counters counters;
	wait_queue_head_t wait;
	struct tpb_link link;
	struct device dev; /* its node and reference count */

	/* Constant while the node exists */
	struct tpb_device *tdev;
	const struct tpb_arch *arch;
	unsigned int index; /* in the device */
	unsigned int minor;
	u64 soc; /* SoC address of its SBUF */
	struct tpb_hbm_share hbm;
	struct tpb_block slot; /* its memories */
	struct tpb_block evt_sem;
	struct tpb_block notific; /* its notification queues */
	struct tpb_block routes; /* where notifications are assigned to queues */
	struct tpb_intc intc; /* the guards lie behind its leaf */
	struct list_head sysfs_dirs; /* its engines' directories, youngest first */
};

/* The caller holds the gate, runs the core's scrub, or is giving the device up. */
static inline void tpb_core_assert_held(struct tpb_core *core)
{
	lockdep_assert(lockdep_is_held(&core->gate) || current_work() == &core->scrub_work ||
		       core->tdev->leaving);
}

static inline bool tpb_core_has(const struct tpb_core *core, u32 features)
{
	return (core->tdev->features & features) == features;
}

static inline bool tpb_core_proved(const struct tpb_core *core, enum neuron_tpb_proof proof)
{
	return READ_ONCE(core->proofs.verdicts[proof]) == NEURON_TPB_CONFIRMED;
}

static inline bool tpb_judge(struct tpb_core *core, enum neuron_tpb_proof proof, bool confirmed)
{
	WRITE_ONCE(core->proofs.verdicts[proof],
		   confirmed ? NEURON_TPB_CONFIRMED : NEURON_TPB_REFUTED);
	return confirmed;
}

static inline u32 tpb_core_vector(const struct tpb_core *core)
{
	return core->index % (core->tdev->vectors ?: 1);
}

static inline u64 tpb_core_evt_sem_addr(const struct tpb_core *core)
{
	return core->soc + core->arch->control_gap + TPB_EVT_SEM;
}

void tpb_core_init(struct tpb_core *core);

/* With the gate held */
bool tpb_core_has_remains(const struct tpb_core *core);
void tpb_core_notify(struct tpb_core *core);
void tpb_core_prepare(struct tpb_core *core, bool retry_proofs);
void tpb_core_request_reset(struct tpb_core *core);
void tpb_core_withdraw(struct tpb_core *core);
void tpb_core_recycle(struct tpb_core *core, bool retry_proofs);

/* watch.c; likewise */
extern const struct tpb_events_ops tpb_watch_ops;
int tpb_watch_engine(struct tpb_core *core, struct tpb_engine *engine);
bool tpb_watch_may_access_host(struct tpb_core *core);
void tpb_watch_update(struct tpb_core *core);
bool tpb_watch_semaphores(struct tpb_core *core);
void tpb_watch_route_q7s(struct tpb_core *core);

/* For the reset worker and the device */
bool tpb_core_begin_reset(struct tpb_core *core, bool whole_device);
void tpb_core_end_reset(struct tpb_core *core, int err);
void tpb_core_stop(struct tpb_core *core, enum neuron_tpb_end cause);
void tpb_core_stop_copier(struct tpb_core *core);
void tpb_core_finish_stop(struct tpb_core *core);
void tpb_core_restart(struct tpb_core *core);

#endif
