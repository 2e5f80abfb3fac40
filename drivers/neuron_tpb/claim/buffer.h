/* SPDX-License-Identifier: GPL-2.0-only */
/* HBM buffers, and the numbers by which a claim knows them. */
#ifndef NEURON_TPB_BUFFER_H
#define NEURON_TPB_BUFFER_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/neuron_tpb.h>

#include "claim/heap.h"

/**
 * DOC: Buffers
 *
 * A buffer is reference-counted. Its number holds one reference, and so does each copy that uses
 * it and each loan to another core. Freeing takes the number and the mappings away at once, and the
 * last reference gives the memory back to the heap. Numbers count up, so a stale one names nothing.
 *
 * The reach does not follow single buffers. It holds the *front* of the share: all from its start
 * to a little past the highest buffer that the claim has had. So the fence needs few entries and is
 * seldom written. Memory is zeroed before it joins the front, and again when it is allocated anew.
 *
 * The core remembers which parts of its share hold zeros, from one claim to the next. An allocation
 * or a wipe skips those, and each step of theirs adds to them, so an interrupted one loses no work.
 * Code that has run may have written anywhere in its front, and without a fence anywhere on the
 * chip, so that is forgotten.
 */

struct tpb_allocation;

struct tpb_buffer {
	struct kref ref;
	u32 index; /* its number, while it is @listed */
	u64 addr; /* SoC address */
	u64 size;
	u64 bar_offset; /* where it is in BAR4 */
	void (*destroy)(struct tpb_buffer *buffer);

	/* Under the claim's gate */
	struct rb_node node; /* in the claim's numbers */
	struct hlist_node kept; /* in its copies' list, while a failed engine may use it */
	bool listed;
	bool mapped; /* some mapping has been made of it */
	bool revoked; /* an import that was taken back; only its number is left */
};

/* A claim's buffers. Under its gate, but for the heap */
struct tpb_buffers {
	struct rb_root numbers; /* the listed ones */
	u32 next_index;
	u32 count; /* of those that are listed and not revoked */
	/* Protects the next two, since a last reference can go in any core's gate, or in none */
	struct mutex heap_lock;
	struct tpb_heap heap;
	struct tpb_allocation *spare; /* the kernel memory of a freed buffer, for the next one */
};

static inline struct tpb_buffer *tpb_buffer_get(struct tpb_buffer *buffer)
{
	kref_get(&buffer->ref);
	return buffer;
}

void tpb_buffer_put(struct tpb_buffer *buffer);

void tpb_buffers_init(struct tpb_buffers *buffers, u64 addr, u64 size);
void tpb_buffers_destroy(struct tpb_buffers *buffers);
struct tpb_buffer *tpb_buffers_place(struct tpb_buffers *buffers, u64 size, u64 align);
void tpb_buffers_list(struct tpb_buffers *buffers, struct tpb_buffer *buffer);
void tpb_buffers_unlist(struct tpb_buffers *buffers, struct tpb_buffer *buffer);
void tpb_buffers_revoke(struct tpb_buffers *buffers, struct tpb_buffer *buffer);

/* These take no reference, so what they return lasts until the gate is left. */
struct tpb_buffer *tpb_buffers_from(const struct tpb_buffers *buffers, u32 index);
struct tpb_buffer *tpb_buffers_at(struct tpb_buffers *buffers, u64 addr);
enum neuron_tpb_reason tpb_buffers_find(const struct tpb_buffers *buffers, u32 index,
					struct tpb_buffer **buffer);

/* The bytes of the share that are taken, also by freed buffers that are still in use */
static inline u64 tpb_buffers_used(const struct tpb_buffers *buffers)
{
	return READ_ONCE(buffers->heap.used);
}

#endif
