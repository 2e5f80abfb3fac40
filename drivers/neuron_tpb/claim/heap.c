// SPDX-License-Identifier: GPL-2.0-only
/* First fit in logarithmic time, for any alignment: each node knows the room in its subtree. */

#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/rbtree_augmented.h>

#include "claim/heap.h"

static const struct tpb_room tpb_no_room;

static struct tpb_extent *to_extent(const struct rb_node *node)
{
	return rb_entry_safe(node, struct tpb_extent, node);
}

static const struct tpb_room *tpb_subtree_room(const struct rb_node *node)
{
	return node ? &to_extent(node)->room : &tpb_no_room;
}

/* The bytes from the first aligned address between @start and @end on */
static u64 tpb_room_between(u64 start, u64 end, u64 align)
{
	return end - min(ALIGN(start, align), end);
}

static u64 tpb_room_below(const struct tpb_extent *extent, u64 align)
{
	return tpb_room_between(extent->addr - extent->hole, extent->addr, align);
}

/* Brings the extent's room up to date. Returns true if it was, so that its parent's is too. */
static bool tpb_extent_measure(struct tpb_extent *extent, bool exit)
{
	const struct tpb_room *left = tpb_subtree_room(extent->node.rb_left);
	const struct tpb_room *right = tpb_subtree_room(extent->node.rb_right);
	u64 align = BIT_ULL(TPB_HEAP_UNIT_SHIFT);
	bool same = true;

	for (unsigned int i = 0; i < TPB_HEAP_ALIGNMENTS; i++, align *= 2) {
		u32 own = tpb_room_below(extent, align) >> TPB_HEAP_UNIT_SHIFT;
		u32 units = max3(own, left->units[i], right->units[i]);

		/* A larger alignment never has more room. */
		if (!units && !extent->room.units[i])
			break;
		same &= extent->room.units[i] == units;
		extent->room.units[i] = units;
	}
	return same;
}

RB_DECLARE_CALLBACKS(static, tpb_holes, struct tpb_extent, node, room, tpb_extent_measure)

static void tpb_extent_set_hole(struct tpb_extent *extent, u64 hole)
{
	extent->hole = hole;
	tpb_holes.propagate(&extent->node, NULL);
}

static bool tpb_subtree_takes(const struct rb_node *node, u64 size, u64 align)
{
	return tpb_subtree_room(node)->units[ilog2(align) - TPB_HEAP_UNIT_SHIFT] >= size >>
	       TPB_HEAP_UNIT_SHIFT;
}

/* Returns the lowest extent whose hole takes the buffer, or NULL. */
static struct tpb_extent *tpb_heap_first_fit(const struct tpb_heap *heap, u64 size, u64 align)
{
	const struct rb_node *node = heap->extents.rb_node;

	while (tpb_subtree_takes(node, size, align)) {
		if (tpb_subtree_takes(node->rb_left, size, align))
			node = node->rb_left;
		else if (tpb_room_below(to_extent(node), align) < size)
			node = node->rb_right;
		else
			return to_extent(node);
	}
	return NULL;
}

static void tpb_heap_link(struct tpb_heap *heap, struct tpb_extent *extent)
{
	struct rb_node **link = &heap->extents.rb_node, *parent = NULL;

	while (*link) {
		parent = *link;
		link = extent->addr < to_extent(parent)->addr ? &parent->rb_left :
								&parent->rb_right;
	}
	extent->room = tpb_no_room;
	rb_link_node(&extent->node, parent, link);
	if (extent->hole)
		tpb_holes.propagate(&extent->node, NULL);
	rb_insert_augmented(&extent->node, &heap->extents, &tpb_holes);
}

/* Gives @extent the lowest place of @size bytes that is aligned to @align, or returns -ENOSPC. */
int tpb_heap_insert(struct tpb_heap *heap, struct tpb_extent *extent, u64 size, u64 align)
{
	struct tpb_extent *above = tpb_heap_first_fit(heap, size, align);
	u64 start = above ? above->addr - above->hole : heap->top;

	if (!above && tpb_room_between(start, heap->end, align) < size)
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
