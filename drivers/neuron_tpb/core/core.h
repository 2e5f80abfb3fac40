/* SPDX-License-Identifier: GPL-2.0-only */
/* One NeuronCore: the unit of ownership and of reset. */
#ifndef NEURON_TPB_CORE_H
#define NEURON_TPB_CORE_H

#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/wait.h>

#include "claim/hbm.h"
#include "claim/reach.h"
#include "core/cleaner.h"
#include "core/device.h"
#include "core/fence.h"
#include "core/proof.h"
#include "events/events.h"
#include "events/stream.h"
#include "hw/engine.h"

/**
 * DOC: Lifetime
 *
 * A core is a reference-counted &struct device. The binding holds one reference and each open file
 * another, so a file never points at freed memory and removal never waits for a close. What the
 * binding alone owns (BAR0, interrupts, DMA memory) is reached only through the core's gate, which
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
 * the next. In RESETTING nobody touches the core's registers; in SCRUBBING they belong to who runs
 * the scrub, which needs no gate because a stop waits for it.
 */

/**
 * DOC: Locking
 *
 * From the outside in:
 *
 * 1. ``tpb_device.stop_lock``, ``tpb_file.hbm_lock`` or the caller's ``mmap_lock``.
 * 2. ``tpb_core.gate``. No path holds two, so cores never wait for each other. It is not held
 *    across a user copy, a firmware request or a wait for a program, a reader or a reset.
 * 3. ``tpb_device.root_lock``, or ``tpb_stream.lock``, the only one that interrupts take.
 */

/**
 * struct tpb_counters - what has happened to a core since binding; each has one writer at a time
 * @claims: claims that started
 * @resets: resets that finished
 * @records: records offered to the rings
 * @dropped: records that a ring had no room for
 * @overflows: times that the hardware's queue lost records
 * @garbage: records and pointers that meant nothing
 * @interrupts: interrupts served
 * @polls: passes of the events work
 * @denied_reads: reads that the fence denied
 * @denied_writes: writes likewise
 */
struct tpb_counters {
	u64 claims;
	u64 resets;
	u64 records;
	u64 dropped;
	u64 overflows;
	u64 garbage;
	u64 interrupts;
	u64 polls;
	u64 denied_reads;
	u64 denied_writes;
};

/**
 * struct tpb_core - a core
 * @gate: stands between register access and reset or removal, and protects all that follows
 *	unless a member says otherwise
 * @state: where the core is in its life
 * @owner: the file that has claimed it or waits for it
 * @wanted: the core is to be made ready, even if the claim that asked for it has given up
 * @reset_queued: the reset worker has yet to take up its request
 * @needs_scrub: it has been reset, and its memories hold something unknown
 * @sbuf_dirty: SBUF is all zeros from this offset on, unless the core is @exposed
 * @exposed: firmware or a mapping has had access to it, so only a reset will clean it
 * @sems_written: a call has changed a semaphore or an event
 * @trusted: root has made its openers privileged
 * @proved: the proofs have run
 * @retry: when they run again, if one has failed
 * @proofs: an &enum neuron_tpb_verdict for each &enum neuron_tpb_proof
 * @changes: counts changes of @state and @owner, for those who wait on @wait
 * @wait: woken by such a change
 * @files: all open files
 * @cleaner: who scrubs the core
 * @link: the way to its blocks
 * @tdev: its device; constant, like the members down to @root
 * @arch: its generation
 * @index: its number in the device
 * @minor: its node's minor number
 * @soc: SoC address of its SBUF
 * @slot: its memories
 * @evt_sem: its events and semaphores
 * @notific: its notification queues
 * @routes: where notifications are assigned to queues
 * @leaf: its leaf interrupt controller, and the guards behind that
 * @root: its die's root interrupt controller
 * @engines: its engines
 * @reach: the addresses that it may use
 * @hbm: its share of HBM
 * @fence: its remappers
 * @events: how its notifications are collected
 * @stream: the rings that get them
 * @counters: for sysfs
 * @counters_at_claim: what other users see of them while the core is claimed
 * @sysfs_dirs: its engines' directories, youngest first
 * @dev: its node and reference count
 */
struct tpb_core {
	struct mutex gate; /* see above */
	enum neuron_tpb_state state;
	struct tpb_file *owner;
	bool wanted;
	bool reset_queued;
	bool needs_scrub;
	u32 sbuf_dirty;
	bool exposed;
	bool sems_written;
	bool trusted;
	bool proved;
	struct tpb_proof_retry retry;
	u8 proofs[NEURON_TPB_PROOFS];
	unsigned int changes;
	wait_queue_head_t wait;
	struct list_head files;
	struct tpb_cleaner cleaner;
	struct tpb_link link;

	struct tpb_device *tdev;
	const struct tpb_arch *arch;
	unsigned int index;
	unsigned int minor;
	u64 soc;
	struct tpb_block slot;
	struct tpb_block evt_sem;
	struct tpb_block notific;
	struct tpb_block routes;
	struct tpb_block leaf;
	struct tpb_block root;

	struct tpb_engine engines[NEURON_TPB_ENGINES];
	struct tpb_reach reach;
	struct tpb_hbm hbm;
	struct tpb_fence fence;
	struct tpb_events events;
	struct tpb_stream stream;
	struct tpb_counters counters;
	struct tpb_counters counters_at_claim;
	struct list_head sysfs_dirs;
	struct device dev;
};

static inline bool tpb_core_has(const struct tpb_core *core, u32 features)
{
	return (core->tdev->features & features) == features;
}

static inline bool tpb_core_proved(const struct tpb_core *core, enum neuron_tpb_proof proof)
{
	return READ_ONCE(core->proofs[proof]) == NEURON_TPB_CONFIRMED;
}

/* The SoC address of a block in the upper half of the core's slot */
static inline u64 tpb_core_control_addr(const struct tpb_core *core, u32 offset)
{
	return core->soc + core->arch->control_gap + offset;
}

struct tpb_core *tpb_core_create(struct tpb_device *tdev, unsigned int index);

/* With the gate held */
bool tpb_core_has_remains(const struct tpb_core *core);
void tpb_core_notify(struct tpb_core *core);
void tpb_core_prepare(struct tpb_core *core);
void tpb_core_request_reset(struct tpb_core *core);
void tpb_core_recycle(struct tpb_core *core);
int tpb_core_clean(struct tpb_core *core, bool background, u64 deadline);
void tpb_core_resume_clean(struct tpb_core *core);

/* For the reset worker and the device */
bool tpb_core_begin_reset(struct tpb_core *core, bool whole_device);
void tpb_core_end_reset(struct tpb_core *core, int err);
void tpb_core_stop(struct tpb_core *core, enum neuron_tpb_end cause);
void tpb_core_finish_stop(struct tpb_core *core);
void tpb_core_restart(struct tpb_core *core);

#endif
