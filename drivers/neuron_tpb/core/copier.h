/* SPDX-License-Identifier: GPL-2.0-only */
/* The copy layer: all bulk data moves through here, by the core's DMA engine or else by the CPU. */
#ifndef NEURON_TPB_CORE_COPIER_H
#define NEURON_TPB_CORE_COPIER_H

#include <linux/list.h>
#include <linux/types.h>

/**
 * DOC: The copier
 *
 * Each core has one DMA engine to itself, which its reset resets. A caller inside the gate, or the
 * scrub, appends copies, fills and semaphore additions, and then *kicks* before it leaves. The kick
 * appends a *marker*, a copy of one word to host memory that waits for all before it, and gives a
 * *ticket*. So whether a ticket is done shows in host memory, with no read of the chip.
 *
 * Addresses are SoC addresses, which the caller has checked. Operations start in order, but only
 * a barrier makes one see the effects of another. Where the engine is not proved to reach a memory,
 * the CPU waits for the queue to empty and does the work on the spot.
 *
 * An engine that aborts or hangs fails its tickets for good, and refuses all further work until the
 * core is reset. It may still touch what it was given, so memory is released through a *hold*:
 * that waits until the queue is seen to have stopped, a reset has covered the engine, or bus
 * mastering is seen to be off.
 */

struct tpb_core;

/* Stands for all that was appended before a kick. One of zeros is done */
struct tpb_ticket {
	u64 number; /* rises from kick to kick, for as long as the core exists */
	u64 due_ns; /* it cannot be done much before this, in ktime_get_ns() */
};

/* Something that the engine may use: host memory with its mapping, or HBM */
struct tpb_hold {
	struct list_head node;
	void (*release)(struct tpb_hold *hold); /* is called inside the gate, or by the scrub */
};

/* What a caller should append between two kicks, and between two looks at its signals */
#define TPB_COPIER_STEP_PAIRS 1024

/* The SoC address of host memory that is mapped for the device */
u64 tpb_copier_host(const struct tpb_core *core, dma_addr_t bus);
/* Whether the engine serves this address on the chip. If not, host memory needs the CPU's calls. */
bool tpb_copier_reaches(const struct tpb_core *core, u64 addr);
/* How many bytes at this address on the chip take a few milliseconds */
u64 tpb_copier_step(const struct tpb_core *core, u64 addr);
/* How many pieces of up to 64 KiB can be appended without waiting; a fill needs 20 more */
u32 tpb_copier_room(struct tpb_core *core);

/*
 * These return 0, -EIO if the engine has failed, -ENODEV or -ENOMEM. If the ring is full they wait
 * for room, inside the gate. They note what the scrub must undo in SBUF and the semaphores.
 */
int tpb_copier_copy(struct tpb_core *core, u64 to, u64 from, u64 size);
int tpb_copier_fill(struct tpb_core *core, u64 to, u8 value, u64 size);
int tpb_copier_barrier(struct tpb_core *core);
int tpb_copier_sem_add(struct tpb_core *core, unsigned int semaphore, u32 value);
int tpb_copier_write_by_cpu(struct tpb_core *core, u64 to, const void *from, size_t size);
int tpb_copier_read_by_cpu(struct tpb_core *core, void *to, u64 from, size_t size);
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
void tpb_copier_release(struct tpb_core *core, struct tpb_hold *hold);

#endif
