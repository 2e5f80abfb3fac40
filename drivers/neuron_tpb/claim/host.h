/* SPDX-License-Identifier: GPL-2.0-only */
/* A range of a user's memory, pinned and mapped for the chip. */
#ifndef NEURON_TPB_HOST_H
#define NEURON_TPB_HOST_H

#include <linux/scatterlist.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "core/copier.h"
#include "events/memlock.h"

/* Memory is pinned in chunks that end on multiples of this, so no step and no array is large. */
#define TPB_HOST_CHUNK SZ_2M

#define TPB_HOST_WRITABLE BIT(0) /* the chip may write to it */
#define TPB_HOST_LASTING  BIT(1) /* its user decides for how long, and so pays for it */

/* So many pages, and so many runs, need no array of their own. */
#define TPB_HOST_FEW 2

/* What a claim's calls share when they pin */
struct tpb_pinner {
	size_t longest_run; /* the most that the device can have mapped in one piece */
	struct xarray losses; /* the calls that signals have cost each thread */
	struct list_head pinnings; /* that are mapped in part; under the gate */
};

struct tpb_host_chunk {
	struct page **pages;
	struct scatterlist *runs; /* physically contiguous pages; mapping may merge them further */
	u32 *ends; /* of the segments, in bytes; only in lasting memory, and if there are several */
	u16 page_count;
	u16 run_count;
	u16 segments; /* that mapping has made of the runs; 0 while it is not mapped */
	struct page *few_pages[TPB_HOST_FEW];
	struct scatterlist few_runs[TPB_HOST_FEW];
};

/* Its bytes are named by the addresses that they had when they were pinned. */
struct tpb_host {
	unsigned long addr;
	unsigned long size;
	unsigned int flags; /* TPB_HOST_* */
	bool mapped; /* if not, only the CPU can copy it */
	bool may_bounce; /* mappings are limited in size, which only bounce buffers cause */
	bool bounces; /* the chip sees a bounce buffer, or does not see the CPU's caches */
	bool handed; /* the engine has been given an address in it */
	bool written; /* a copy has had it as its destination */
	unsigned int users; /* its registration and operations; under the gate */
	struct device *dev; /* for which it is mapped */
	struct tpb_ticket ticket; /* of the last piece, if it was pinned for one operation */
	struct list_head node; /* in its job's list, then the flight's, then the queue's */
	struct tpb_hold hold; /* while an engine that will not stop may use it */
	struct work_struct unpin; /* after that */
	struct tpb_memlock charge;
	unsigned int chunk_count;
	unsigned int mapped_chunks;
	struct tpb_host_chunk chunks[];
};

/* How many of @size bytes from @addr lie in one chunk */
static inline u32 tpb_host_in_chunk(unsigned long addr, u64 size)
{
	return min_t(u64, size, TPB_HOST_CHUNK - addr % TPB_HOST_CHUNK);
}

/* @deaf_until is in ktime_get_ns(). */
static inline bool tpb_host_must_yield(u64 deaf_until)
{
	return signal_pending(current) &&
	       (fatal_signal_pending(current) || ktime_get_ns() >= deaf_until);
}

/* Outside the gate */
bool tpb_host_range_ok(u64 addr, u64 size, bool write);
struct tpb_host *tpb_host_pin(const struct tpb_pinner *pinner, unsigned long addr,
			      unsigned long size, unsigned int flags, u64 deaf_until);
void tpb_host_unpin(struct tpb_host *host);
void tpb_hosts_unpin(struct list_head *hosts);

/* Inside */
int tpb_host_map_chunk(struct tpb_host *host, struct device *dev);
void tpb_host_unmap(struct tpb_host *host);
void tpb_host_put(struct tpb_host *host, struct tpb_core *core, struct list_head *spent);
const struct scatterlist *tpb_host_seek(const struct tpb_host *host, unsigned long addr, u32 *skip);
struct page *tpb_host_page(const struct tpb_host *host, unsigned long addr);

#endif
