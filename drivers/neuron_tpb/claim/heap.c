// SPDX-License-Identifier: GPL-2.0-only
/* First fit in logarithmic time: each node of the tree knows the largest hole below it. */

#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/rbtree_augmented.h>

#include "claim/heap.h"

/* After this many holes that are large enough but misaligned, a higher place will do. */
#define MAX_MISFITS 16

static struct tpb_extent *to_extent(const struct rb_node *node)
{
	return rb_entry_safe(node, struct tpb_extent, node);
}

static u64 tpb_extent_hole(const struct tpb_extent *extent)
{
	return extent->hole;
}

RB_DECLARE_CALLBACKS_MAX(static, tpb_holes, struct tpb_extent, node, u64, largest_hole,
			 tpb_extent_hole)

static void tpb_extent_set_hole(struct tpb_extent *extent, u64 hole)
{
	extent->hole = hole;
	tpb_holes.propagate(&extent->node, NULL);
}

static bool tpb_subtree_has_hole(const struct rb_node *node, u64 size)
{
	return node && to_extent(node)->largest_hole >= size;
}

/* Returns the subtree's lowest extent that has a hole of @size below it, or NULL. */
static struct tpb_extent *tpb_first_hole(const struct rb_node *node, u64 size)
{
	while (tpb_subtree_has_hole(node, size)) {
		if (tpb_subtree_has_hole(node->rb_left, size))
			node = node->rb_left;
		else if (to_extent(node)->hole >= size)
			return to_extent(node);
		else
			node = node->rb_right;
	}
	return NULL;
}

/* Likewise among the extents above @extent */
static struct tpb_extent *tpb_next_hole(const struct tpb_extent *extent, u64 size)
{
	const struct rb_node *node = &extent->node;
	struct tpb_extent *found = tpb_first_hole(node->rb_right, size);

	for (; !found && rb_parent(node); node = rb_parent(node)) {
		struct tpb_extent *parent = to_extent(rb_parent(node));

		if (node != parent->node.rb_left)
			continue;
		found = parent->hole >= size ? parent : tpb_first_hole(parent->node.rb_right, size);
	}
	return found;
}

static bool tpb_fits(u64 start, u64 end, u64 size, u64 align)
{
	return ALIGN(start, align) + size <= end;
}

/*
 * Returns the extent below which the buffer is to go, or NULL for the top. It looks at every hole
 * only when nothing but a tight one is left.
 */
static struct tpb_extent *tpb_heap_choose_hole(const struct tpb_heap *heap, u64 size, u64 align)
{
	struct tpb_extent *above = tpb_first_hole(heap->extents.rb_node, size);
	unsigned int misfits = 0;

	while (above && !tpb_fits(above->addr - above->hole, above->addr, size, align)) {
		if (++misfits == MAX_MISFITS) {
			struct tpb_extent *roomy = tpb_first_hole(heap->extents.rb_node,
								  size + align - 1);

			if (roomy || tpb_fits(heap->top, heap->end, size, align))
				return roomy;
		}
		above = tpb_next_hole(above, size);
	}
	return above;
}

static void tpb_heap_link(struct tpb_heap *heap, struct tpb_extent *extent)
{
	struct rb_node **link = &heap->extents.rb_node, *parent = NULL;

	while (*link) {
		parent = *link;
		link = extent->addr < to_extent(parent)->addr ? &parent->rb_left :
								&parent->rb_right;
	}
	extent->largest_hole = extent->hole;
	rb_link_node(&extent->node, parent, link);
	tpb_holes.propagate(parent, NULL);
	rb_insert_augmented(&extent->node, &heap->extents, &tpb_holes);
}

/* Gives @extent a place of @size bytes, aligned to the power of two @align, or returns -ENOSPC. */
int tpb_heap_insert(struct tpb_heap *heap, struct tpb_extent *extent, u64 size, u64 align)
{
	struct tpb_extent *above = tpb_heap_choose_hole(heap, size, align);
	u64 start = above ? above->addr - above->hole : heap->top;

	if (!above && !tpb_fits(start, heap->end, size, align))
		return -ENOSPC;

	extent->addr = ALIGN(start, align);
	extent->size = size;
	extent->hole = extent->addr - start;
	if (above)
		tpb_extent_set_hole(above, above->addr - (extent->addr + size));
	else
		heap->top = extent->addr + size;
	tpb_heap_link(heap, extent);
	WRITE_ONCE(heap->used, heap->used + size);
	return 0;
}

void tpb_heap_remove(struct tpb_heap *heap, struct tpb_extent *extent)
{
	struct tpb_extent *above = to_extent(rb_next(&extent->node));
	u64 start = extent->addr - extent->hole;

	if (above)
		tpb_extent_set_hole(above, above->addr - start);
	else
		heap->top = start;
	rb_erase_augmented(&extent->node, &heap->extents, &tpb_holes);
	WRITE_ONCE(heap->used, heap->used - extent->size);
}

/* Returns the extent that holds @addr, or NULL. */
struct tpb_extent *tpb_heap_find(const struct tpb_heap *heap, u64 addr)
{
	struct tpb_extent *extent = to_extent(heap->extents.rb_node);

	while (extent && addr - extent->addr >= extent->size)
		extent = to_extent(addr < extent->addr ? extent->node.rb_left :
							 extent->node.rb_right);
	return extent;
}
