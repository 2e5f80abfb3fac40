/* SPDX-License-Identifier: GPL-2.0-only */
/* The copy layer: all bulk data moves through here, by the core's DMA engine or else by the CPU. */
#ifndef NEURON_TPB_CORE_COPIER_H
#define NEURON_TPB_CORE_COPIER_H

#include <linux/list.h>

#include "hw/dma.h"

/**
 * DOC: The copier
 *
 * Each core has one DMA engine to itself, which its reset resets. A caller inside the gate, or the
 * scrub, appends copies, fills and semaphore additions, and then *kicks* before it leaves. The kick
 * appends a *marker*, a copy of one word to host memory that waits for all before it, and gives a
 * *ticket*. So whether a ticket is done shows in host memory, with no read of the chip.
 *
 * Addresses are SoC addresses, which the caller has checked. Operations start in order, but
 * their writes may overtake each other between two kicks. One that reads what another writes has to
 * wait for the other's ticket. Where the engine is not proved to cover a memory, the CPU waits for
 * the queue to empty and does the work on the spot.
 *
 * An engine that aborts or hangs fails its tickets for good, and refuses all further work until the
 * core is reset. It may still touch what it was given, so memory is freed through a *hold*:
 * that waits until the queue is seen to have stopped, a reset has covered the engine, or bus
 * mastering is seen to be off.
 */

struct scatterlist;
struct tpb_core;

/* Stands for all that was appended before a kick. One of zeros is done */
struct tpb_ticket {
	u64 number; /* rises from kick to kick, for as long as the core exists */
	u64 due_ns; /* it cannot be done much before this, in ktime_get_ns() */
};

/* Something that the engine may use: host memory with its mapping, or HBM */
struct tpb_hold {
	struct list_head node;
	void (*free)(struct tpb_hold *hold); /* is called inside the gate, or by the scrub */
};

#define TPB_COPIER_PATTERN_BYTES 128
#define TPB_COPIER_TRIAL_BYTES	 64

/* The host memory of a copier, which only the driver maps. The engine writes the last two */
struct tpb_copier_memory {
	struct tpb_dma_rings rings;
	u8 zeros[TPB_DMA_PAIR_BYTES];
	u8 patterns[256][TPB_COPIER_PATTERN_BYTES]; /* each value of a byte, to start a fill with */
	__le32 words[TPB_DMA_RING_PAIRS]; /* in turn, the sources of markers and additions */
	u8 sent[TPB_COPIER_TRIAL_BYTES]; /* for the proofs, like the next */
	u8 received[TPB_COPIER_TRIAL_BYTES];
	__le32 marker; /* the low half of the last ticket that is done */
};

enum tpb_copier_state {
	TPB_COPIER_OFF, /* the engine is not set up, and the CPU copies */
	TPB_COPIER_RUNNING,
	TPB_COPIER_FAILED, /* until the core is reset */
};

/* The tickets that will never be done */
struct tpb_copier_loss {
	u64 after; /* those above this one */
	u64 last; /* up to this one */
	u64 forgotten; /* the last of the loss before; none up to it counts as done any more */
	int err;
};

/* What has been seen of a queue whose marker is late */
struct tpb_copier_watch {
	u64 since_ns; /* when it last moved, or 0 if nobody has had to wait since */
	u64 look_ns; /* when its registers are read next */
	unsigned int looks; /* how often in a row they have shown no progress */
	u32 finished; /* the pairs that they showed as finished */
};

/* Under the gate, except while a scrub has it. Positions count pairs, like tickets' numbers */
struct tpb_copier {
	enum tpb_copier_state state;
	u64 appended; /* the position after the last pair */
	u64 kicked; /* after the last that the engine has been told of */
	u64 landed; /* after the last marker that was seen; the three are equal unless running */
	u64 origin; /* of the first pair since the queue's reset */
	bool wrote_chip; /* a pair since the last write barrier goes to the chip */
	u32 next_word; /* counts the uses of the memory's words */
	u64 due_ns; /* the earliest that all pairs can be done */
	u64 untimed_bytes; /* what @due_ns does not include */
	struct tpb_copier_loss loss;
	struct tpb_copier_watch watch;
	bool disturbed; /* another core was reset since the queue was idle; set without a lock */
	bool unstopped; /* the engine has failed, and has not been seen to let go since */
	unsigned int failed_scrubs; /* how many in a row it has failed in */
	struct list_head holds; /* wait for it to let go */
	struct list_head parcels; /* are mapped for pairs that may not have landed */
	struct tpb_copier_memory *memory; /* from the first scrub until the device is unbound */
	u64 memory_addr; /* its SoC address */
	u64 host; /* the address bit that selects host memory */
	struct tpb_dma dma;
};

#define TPB_COPIER_ADDR(copier, member) \
	((copier)->memory_addr + offsetof(struct tpb_copier_memory, member))

/* What a caller should append between two kicks, and between two looks at its signals */
#define TPB_COPIER_STEP_PAIRS 1024

/* The SoC address of host memory that is mapped for the device */
u64 tpb_copier_host(const struct tpb_core *core, dma_addr_t bus);
/* Whether the engine serves this SBUF, HBM or EVT_SEM. If not, host memory needs the CPU. */
bool tpb_copier_covers(const struct tpb_core *core, u64 addr);
/* How many bytes at this address on the chip take a few milliseconds */
u64 tpb_copier_step(const struct tpb_core *core, u64 addr);
/* How many pieces of up to 64 KiB can be appended without waiting; a fill needs 20 more */
u32 tpb_copier_room(struct tpb_core *core);

/*
 * These return 0, -EIO if the engine has failed, -ENODEV or -ENOMEM. If the ring is full they wait
 * for room, inside the gate. They note what the scrub must undo in SBUF and the semaphores.
 */
int tpb_copier_copy(struct tpb_core *core, u64 to, u64 from, u64 size);
int tpb_copier_copy_segments(struct tpb_core *core, u64 chip, bool to_chip,
			     const struct scatterlist *segment, u32 skip, u32 size);
int tpb_copier_fill(struct tpb_core *core, u64 to, u8 value, u64 size);
int tpb_copier_sem_add(struct tpb_core *core, unsigned int semaphore, u32 value);
int tpb_copier_write_by_cpu(struct tpb_core *core, u64 to, const void *from, size_t size);
int tpb_copier_read_by_cpu(struct tpb_core *core, void *to, u64 from, size_t size);
void tpb_copier_order(struct tpb_core *core);
struct tpb_ticket tpb_copier_kick(struct tpb_core *core);

/*
 * A ticket gives 0, -EIO after an abort or a hang, -ECANCELED if a reset or the claim's end cut it
 * short, or -ENODEV. These need the gate, but work in any state of the core.
 */
int tpb_copier_poll(struct tpb_core *core, struct tpb_ticket ticket); /* or -EINPROGRESS */
u64 tpb_copier_pause_ns(const struct tpb_core *core, struct tpb_ticket ticket);
int tpb_copier_wait(struct tpb_core *core, struct tpb_ticket ticket, unsigned int sleep_state,
		    u64 deadline);
int tpb_copier_finish(struct tpb_core *core);

void tpb_copier_cancel(struct tpb_core *core);
bool tpb_copier_stuck(const struct tpb_core *core);
void tpb_copier_free_hold(struct tpb_core *core, struct tpb_hold *hold);

/* For the rest of core/. A path is one of the proofs from NEURON_TPB_PROOF_DMA on. */
bool tpb_copier_serves(const struct tpb_core *core, enum neuron_tpb_proof path);
int tpb_copier_append(struct tpb_core *core, u64 to, u64 from, u64 size);
int tpb_copier_append_zeros(struct tpb_core *core, u64 to, u64 size);
int tpb_copier_append_sem_add(struct tpb_core *core, unsigned int semaphore, u32 value);

/* copier_queue.c */
void tpb_copier_init(struct tpb_core *core);
int tpb_copier_start(struct tpb_core *core);
bool tpb_copier_lacks_memory(const struct tpb_core *core);
void tpb_copier_collect(struct tpb_copier *copier);
void tpb_copier_restart(struct tpb_copier *copier, u32 keep);
void tpb_copier_fail(struct tpb_core *core, int err);
int tpb_copier_check_reset(struct tpb_core *core);
int tpb_copier_after_reset(struct tpb_core *core);
void tpb_copier_after_stop(struct tpb_core *core, bool cut_off);
void tpb_copier_leave(struct tpb_core *core);
void tpb_copier_free(struct tpb_core *core);

static inline bool tpb_copier_idle(const struct tpb_copier *copier)
{
	return copier->landed == copier->kicked;
}

static inline int tpb_copier_error(const struct tpb_copier *copier)
{
	return unlikely(copier->state == TPB_COPIER_FAILED) ? copier->loss.err : 0;
}

#endif
