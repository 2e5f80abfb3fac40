// SPDX-License-Identifier: GPL-2.0-only
/* The life of a buffer: its place in the heap, its number and its references. */

#include <linux/cleanup.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "claim/buffer.h"

/* A buffer in the claim's own share */
struct tpb_allocation {
	struct tpb_buffer buffer;
	struct tpb_extent extent;
	struct tpb_buffers *buffers; /* outlives it */
};

static struct tpb_buffer *to_buffer(const struct rb_node *node)
{
	return rb_entry(node, struct tpb_buffer, node);
}

static void tpb_buffer_destroy(struct kref *ref)
{
	struct tpb_buffer *buffer = container_of(ref, struct tpb_buffer, ref);

	buffer->destroy(buffer);
}

/* May sleep. */
void tpb_buffer_put(struct tpb_buffer *buffer)
{
	kref_put(&buffer->ref, tpb_buffer_destroy);
}

static void tpb_allocation_destroy(struct tpb_buffer *buffer)
{
	struct tpb_allocation *allocation = container_of(buffer, struct tpb_allocation, buffer);
	struct tpb_buffers *buffers = allocation->buffers;

	guard(mutex)(&buffers->heap_lock);
	tpb_heap_remove(&buffers->heap, &allocation->extent);
	if (buffers->spare)
		kfree(allocation);
	else
		buffers->spare = allocation;
}

void tpb_buffers_init(struct tpb_buffers *buffers, u64 addr, u64 size)
{
	mutex_init(&buffers->heap_lock);
	tpb_heap_init(&buffers->heap, addr, size);
}

/* Copies and loans must have dropped their references. */
void tpb_buffers_destroy(struct tpb_buffers *buffers)
{
	struct tpb_buffer *buffer, *next;

	rbtree_postorder_for_each_entry_safe(buffer, next, &buffers->numbers, node) {
		tpb_buffer_put(buffer);
		cond_resched();
	}
	WARN_ON_ONCE(buffers->heap.used);
	kfree(buffers->spare);
	mutex_destroy(&buffers->heap_lock);
}

/* Returns a buffer with one reference and no number yet, or -ENOSPC or -ENOMEM. */
struct tpb_buffer *tpb_buffers_place(struct tpb_buffers *buffers, u64 size, u64 align)
{
	struct tpb_allocation *allocation;

	guard(mutex)(&buffers->heap_lock);
	allocation = buffers->spare ?: kmalloc(sizeof(*allocation), GFP_KERNEL_ACCOUNT);
	if (!allocation)
		return ERR_PTR(-ENOMEM);

	buffers->spare = NULL;
	if (tpb_heap_insert(&buffers->heap, &allocation->extent, size, align)) {
		kfree(allocation);
		return ERR_PTR(-ENOSPC);
	}
	allocation->buffers = buffers;
	allocation->buffer = (struct tpb_buffer){
		.ref = KREF_INIT(1),
		.addr = allocation->extent.addr,
		.size = size,
		.destroy = tpb_allocation_destroy,
	};
	return &allocation->buffer;
}

static int tpb_buffer_compare(struct rb_node *a, const struct rb_node *b)
{
	u32 left = to_buffer(a)->index, right = to_buffer(b)->index;

	return left < right ? -1 : left > right;
}

/* Gives @buffer the next number, which takes over the caller's reference. */
void tpb_buffers_list(struct tpb_buffers *buffers, struct tpb_buffer *buffer)
{
	/* After four billion the numbers start again, and pass over those in use. ~0 is none. */
	do {
		buffer->index = buffers->next_index++;
	} while (buffer->index == U32_MAX ||
		 rb_find_add(&buffer->node, &buffers->numbers, tpb_buffer_compare));
	buffer->listed = true;
	buffers->count++;
}

/* Takes the number away, and its reference. */
void tpb_buffers_unlist(struct tpb_buffers *buffers, struct tpb_buffer *buffer)
{
	rb_erase(&buffer->node, &buffers->numbers);
	buffer->listed = false;
	buffers->count -= !buffer->revoked;
	tpb_buffer_put(buffer);
}

/* The number stays until it is freed, so that its owner can be told what has happened. */
void tpb_buffers_revoke(struct tpb_buffers *buffers, struct tpb_buffer *buffer)
{
	buffers->count -= buffer->listed && !buffer->revoked;
	buffer->revoked = true;
}

/* Returns the buffer with the lowest number from @index on, even a revoked one, or NULL. */
struct tpb_buffer *tpb_buffers_from(const struct tpb_buffers *buffers, u32 index)
{
	const struct rb_node *node = buffers->numbers.rb_node;
	struct tpb_buffer *found = NULL;

	while (node) {
		if (to_buffer(node)->index < index) {
			node = node->rb_right;
		} else {
			found = to_buffer(node);
			node = node->rb_left;
		}
	}
	return found;
}

/* Sets @buffer to the one with this number, or returns why it cannot be used. */
enum neuron_tpb_reason tpb_buffers_find(const struct tpb_buffers *buffers, u32 index,
					struct tpb_buffer **buffer)
{
	*buffer = tpb_buffers_from(buffers, index);
	if (!*buffer || (*buffer)->index != index)
		return NEURON_TPB_WHY_INDEX;
	return (*buffer)->revoked ? NEURON_TPB_WHY_REVOKED : NEURON_TPB_WHY_NONE;
}

/* Returns the listed buffer that holds this address of the claim's own share, or NULL. */
struct tpb_buffer *tpb_buffers_at(struct tpb_buffers *buffers, u64 addr)
{
	struct tpb_extent *extent;
	struct tpb_buffer *buffer;

	guard(mutex)(&buffers->heap_lock);
	extent = tpb_heap_find(&buffers->heap, addr);
	buffer = extent ? &container_of(extent, struct tpb_allocation, extent)->buffer : NULL;
	return buffer && buffer->listed ? buffer : NULL;
}
