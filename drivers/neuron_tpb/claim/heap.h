/* SPDX-License-Identifier: GPL-2.0-only */
/* Where buffers lie in a core's share of HBM. The caller serialises. */
#ifndef NEURON_TPB_HEAP_H
#define NEURON_TPB_HEAP_H

#include <linux/rbtree.h>

/* Sizes and addresses are multiples of 4 KiB, and alignments go from there to 32 GiB. */
#define TPB_HEAP_UNIT_SHIFT 12
#define TPB_HEAP_ALIGNMENTS 24
#define TPB_HEAP_MAX_ALIGN  (1ULL << (TPB_HEAP_UNIT_SHIFT + TPB_HEAP_ALIGNMENTS - 1))

/* For each alignment, the largest buffer that one of some holes can take */
struct tpb_room {
	u32 units[TPB_HEAP_ALIGNMENTS];
};

/* The place of one buffer */
struct tpb_extent {
	struct rb_node node;
	u64 addr;
	u64 size;
	u64 hole; /* free bytes right below @addr */
	struct tpb_room room; /* in the holes of its subtree */
};

/*
 * The kernel's own allocators do not fit: gen_pool scans a bitmap of the whole share, a buddy
 * allocator rounds sizes, and drm_mm is missing from cloud kernels.
 */
struct tpb_heap {
	struct rb_root extents; /* by address */
	u64 top; /* all is free from here on */
	u64 end;
	u64 used; /* bytes in all extents */
};

static inline void tpb_heap_init(struct tpb_heap *heap, u64 addr, u64 size)
{
	*heap = (struct tpb_heap){ .extents = RB_ROOT, .top = addr, .end = addr + size };
}

int tpb_heap_insert(struct tpb_heap *heap, struct tpb_extent *extent, u64 size, u64 align);
void tpb_heap_remove(struct tpb_heap *heap, struct tpb_extent *extent);
struct tpb_extent *tpb_heap_find(const struct tpb_heap *heap, u64 addr);

#endif
