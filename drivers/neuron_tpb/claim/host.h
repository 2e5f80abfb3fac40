/* SPDX-License-Identifier: GPL-2.0-only */
/* A range of a user's memory, pinned and mapped for the chip. */
#ifndef NEURON_TPB_HOST_H
#define NEURON_TPB_HOST_H

#include <linux/scatterlist.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include "core/copier.h"
#include "events/memlock.h"

/* Memory is pinned in chunks that end on multiples of this, so no step and no array is large. */
#define TPB_HOST_CHUNK SZ_2M

#define TPB_HOST_WRITABLE BIT(0) /* the chip may write to it */
#define TPB_HOST_LASTING  BIT(1) /* its user decides for how long, and so pays for it */

struct tpb_host_chunk {
	struct page **pages;
	struct scatterlist *runs; /* physically contiguous pages; mapping may merge them further */
	u32 *ends; /* where each mapped segment ends, in bytes from the start of the first */
	u16 run_count;
	u16 segments; /* that mapping has made of the runs; 0 while it is not mapped */
};

/* Its bytes are named by the addresses that they had when they were pinned. */
struct tpb_host {
	unsigned long addr;
	unsigned long size;
	unsigned int flags; /* TPB_HOST_* */
	bool mapped; /* if not, only the CPU can copy it */
	bool bounces; /* the chip sees a bounce buffer, or does not see the CPU's caches */
	bool written; /* a copy has had it as its destination */
	unsigned int users; /* its registration and operations; under the gate */
	struct device *dev; /* for which it is mapped */
	struct tpb_ticket ticket; /* of the last piece, if it was pinned for one operation */
	struct list_head node; /* in its job's list, then the flight's, then the queue's */
	struct tpb_hold hold; /* while an engine that will not stop may use it */
	struct work_struct unpin; /* after that */
	struct tpb_memlock charge;
	unsigned int chunk_count;
	struct tpb_host_chunk chunks[];
};

/* A position among the bus addresses of one chunk */
struct tpb_host_walk {
	struct scatterlist *segment;
	dma_addr_t bus;
	u32 left; /* bytes from @bus to the end of @segment */
};

/* Goes on to the next segment, which must exist. */
static inline void tpb_host_walk_on(struct tpb_host_walk *walk)
{
	walk->segment++;
	walk->bus = sg_dma_address(walk->segment);
	walk->left = sg_dma_len(walk->segment);
}

/* How many of @size bytes from @addr lie in one chunk */
static inline u32 tpb_host_in_chunk(unsigned long addr, u64 size)
{
	return min_t(u64, size, TPB_HOST_CHUNK - addr % TPB_HOST_CHUNK);
}

/* Outside the gate */
bool tpb_host_range_ok(u64 addr, u64 size, bool write);
struct tpb_host *tpb_host_pin(unsigned long addr, unsigned long size, unsigned int flags,
			      size_t longest_run);
void tpb_host_unpin(struct tpb_host *host);

/* Inside */
int tpb_host_map(struct tpb_host *host, struct device *dev);
void tpb_host_put(struct tpb_host *host, struct tpb_core *core, struct list_head *spent);
struct tpb_host_walk tpb_host_seek(const struct tpb_host *host, unsigned long addr);
struct page *tpb_host_page(const struct tpb_host *host, unsigned long addr);

#endif
