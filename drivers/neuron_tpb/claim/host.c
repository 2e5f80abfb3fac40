// SPDX-License-Identifier: GPL-2.0-only
/* Pinning a user's memory, and finding its pages and bus addresses. */

#include <linux/dma-mapping.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "claim/host.h"
#include "core/core.h"

#define HOST_GFP (GFP_KERNEL_ACCOUNT | __GFP_NOWARN)

static unsigned long tpb_pages_spanned(unsigned long addr, unsigned long size)
{
	return PFN_UP(offset_in_page(addr) + size);
}

/* Whether the caller's mappings allow pinning all of the range. It holds at least one byte. */
bool tpb_host_range_ok(u64 addr, u64 size, bool write)
{
	unsigned long needed = write ? VM_WRITE : VM_READ, end = addr + size;
	struct mm_struct *mm = current->mm;

	if (size > ULONG_MAX - addr || addr > ULONG_MAX)
		return false;

	if (mmap_read_lock_killable(mm))
		return false;
	while (addr < end) {
		const struct vm_area_struct *vma = vma_lookup(mm, addr);

		if (!vma || (vma->vm_flags & (needed | VM_IO | VM_PFNMAP)) != needed)
			break;
		addr = vma->vm_end;
	}
	mmap_read_unlock(mm);
	return addr >= end;
}

static int tpb_host_pin_some(unsigned long addr, int count, unsigned int flags, struct page **pages)
{
	unsigned int gup = flags & TPB_HOST_LASTING ? FOLL_LONGTERM : 0;
	int pinned = -EFAULT;

	/* Before Linux 6.2, a pin for reading stays on the old page when its owner first writes. */
	if (flags & (TPB_HOST_WRITABLE | TPB_HOST_LASTING))
		pinned = pin_user_pages_fast(addr, count, gup | FOLL_WRITE, pages);
	if (pinned == -EFAULT && !(flags & TPB_HOST_WRITABLE))
		pinned = pin_user_pages_fast(addr, count, gup, pages);
	return pinned;
}

static int tpb_host_pin_pages(unsigned long addr, int count, unsigned int flags,
			      struct page **pages)
{
	for (int done = 0, pinned; done < count; done += pinned) {
		pinned = tpb_host_pin_some((addr & PAGE_MASK) + done * PAGE_SIZE, count - done,
					   flags, pages + done);
		if (pinned <= 0) {
			unpin_user_pages(pages, done);
			return pinned == -ENOMEM || pinned == -EINTR ? pinned : -EFAULT;
		}
	}
	return 0;
}

/* Returns the end of the physically contiguous pages that begin at @pages. */
static struct page **tpb_run_end(struct page **pages, struct page **end, size_t longest)
{
	unsigned long pfn = page_to_pfn(*pages);

	if (end - pages > longest)
		end = pages + longest;
	do
		pages++;
	while (pages < end && page_to_pfn(*pages) == ++pfn);
	return pages;
}

/* The runs cover the very bytes, since a bounce buffer would write back what lies beside them. */
static int tpb_chunk_find_runs(struct tpb_host_chunk *chunk, unsigned long addr, u32 size,
			       size_t longest)
{
	struct page **page, **end = chunk->pages + tpb_pages_spanned(addr, size);
	u32 offset = offset_in_page(addr);
	unsigned int count = 0;
	struct scatterlist *run;

	for (page = chunk->pages; page < end; page = tpb_run_end(page, end, longest))
		count++;
	run = kvzalloc(count * (sizeof(*run) + sizeof(*chunk->ends)), HOST_GFP);
	if (!run)
		return -ENOMEM;

	sg_init_marker(run, count);
	chunk->runs = run;
	chunk->ends = (u32 *)(run + count);
	chunk->run_count = count;
	for (page = chunk->pages; size; run++) {
		struct page **next = count == 1 ? end : tpb_run_end(page, end, longest);
		u32 length = min_t(u32, size, (next - page) * PAGE_SIZE - offset);

		sg_set_page(run, *page, length, offset);
		size -= length;
		offset = 0;
		page = next;
	}
	return 0;
}

static int tpb_chunk_pin(struct tpb_host_chunk *chunk, unsigned long addr, u32 size,
			 unsigned int flags, size_t longest)
{
	int count = tpb_pages_spanned(addr, size);
	int err;

	chunk->pages = kmalloc_array(count, sizeof(*chunk->pages), HOST_GFP);
	if (!chunk->pages)
		return -ENOMEM;

	err = tpb_host_pin_pages(addr, count, flags, chunk->pages);
	if (!err) {
		err = tpb_chunk_find_runs(chunk, addr, size, longest);
		if (err)
			unpin_user_pages(chunk->pages, count);
	}
	if (err)
		kfree(chunk->pages);
	return err;
}

static int tpb_host_pin_chunks(struct tpb_host *host, size_t longest)
{
	unsigned long addr = host->addr, end = addr + host->size;

	for (;;) {
		unsigned long faults = current->min_flt + current->maj_flt;
		u32 size = tpb_host_in_chunk(addr, end - addr);
		int err = tpb_chunk_pin(&host->chunks[host->chunk_count], addr, size, host->flags,
					longest);

		if (err)
			return err;
		host->chunk_count++;
		addr += size;
		if (addr == end)
			return 0;

		/*
		 * Faults are what takes long, and a restart need not take them again. Yielding
		 * without one would let a periodic signal keep the call from ever ending.
		 */
		if (current->min_flt + current->maj_flt != faults ? signal_pending(current) :
								    fatal_signal_pending(current))
			return -ERESTARTSYS;
		cond_resched();
	}
}

/**
 * tpb_host_pin() - pin a range of the caller's memory
 * @addr: its start
 * @size: its length; tpb_host_range_ok() has passed the two
 * @flags: ``TPB_HOST_*``
 * @longest_run: the most bytes that the device can have mapped in one piece
 *
 * Return: the memory, with one user. Or -EDQUOT for the caller's ``RLIMIT_MEMLOCK``, -EFAULT,
 * -ENOMEM, -EINTR or -ERESTARTSYS.
 */
struct tpb_host *tpb_host_pin(unsigned long addr, unsigned long size, unsigned int flags,
			      size_t longest_run)
{
	size_t chunks = DIV_ROUND_UP(addr % TPB_HOST_CHUNK + size, TPB_HOST_CHUNK);
	struct tpb_memlock charge = {};
	struct tpb_host *host;
	int err;

	if (flags & TPB_HOST_LASTING && !tpb_memlock_charge(&charge, offset_in_page(addr) + size))
		return ERR_PTR(-EDQUOT);
	host = kvzalloc(struct_size(host, chunks, chunks), HOST_GFP);
	if (!host) {
		tpb_memlock_uncharge(&charge);
		return ERR_PTR(-ENOMEM);
	}

	host->addr = addr;
	host->size = size;
	host->flags = flags;
	host->users = 1;
	host->charge = charge;
	err = tpb_host_pin_chunks(host, PFN_DOWN(longest_run));
	if (!err)
		return host;
	tpb_host_unpin(host);
	return ERR_PTR(err);
}

/* Frees memory that is not mapped. Dirtying a page takes its lock, and so may wait for long. */
void tpb_host_unpin(struct tpb_host *host)
{
	for (unsigned int i = 0; i < host->chunk_count; i++) {
		const struct tpb_host_chunk *chunk = &host->chunks[i];
		struct scatterlist *run = chunk->runs, *end = run + chunk->run_count;

		for (; run < end; run++)
			unpin_user_page_range_dirty_lock(sg_page(run),
							 tpb_pages_spanned(run->offset,
									   run->length),
							 host->written);
		kvfree(chunk->runs);
		kfree(chunk->pages);
		cond_resched();
	}
	tpb_memlock_uncharge(&host->charge);
	kvfree(host);
}

static enum dma_data_direction tpb_host_direction(const struct tpb_host *host)
{
	if (!(host->flags & TPB_HOST_WRITABLE))
		return DMA_TO_DEVICE;
	return host->flags & TPB_HOST_LASTING ? DMA_BIDIRECTIONAL : DMA_FROM_DEVICE;
}

static void tpb_host_unmap(struct tpb_host *host)
{
	for (unsigned int i = 0; i < host->chunk_count && host->chunks[i].segments; i++) {
		struct tpb_host_chunk *chunk = &host->chunks[i];

		dma_unmap_sg(host->dev, chunk->runs, chunk->run_count, tpb_host_direction(host));
		chunk->segments = 0;
		cond_resched();
	}
	host->mapped = false;
}

static bool tpb_chunk_needs_sync(const struct tpb_host_chunk *chunk, struct device *dev)
{
	for (unsigned int i = 0; i < chunk->segments; i++)
		if (dma_need_sync(dev, sg_dma_address(&chunk->runs[i])))
			return true;
	return false;
}

/* Lasting memory that would bounce stays unmapped: the driver cannot know when its user writes. */
int tpb_host_map(struct tpb_host *host, struct device *dev)
{
	host->dev = dev;
	for (unsigned int i = 0; i < host->chunk_count; i++) {
		struct tpb_host_chunk *chunk = &host->chunks[i];
		unsigned int segments = dma_map_sg_attrs(dev, chunk->runs, chunk->run_count,
							 tpb_host_direction(host),
							 DMA_ATTR_NO_WARN);
		u32 end = 0;

		chunk->segments = segments;
		host->bounces |= tpb_chunk_needs_sync(chunk, dev);
		if (!segments || (host->flags & TPB_HOST_LASTING && host->bounces)) {
			tpb_host_unmap(host);
			return segments ? 0 : -ENOMEM;
		}
		for (unsigned int segment = 0; segment < segments; segment++) {
			end += sg_dma_len(&chunk->runs[segment]);
			chunk->ends[segment] = end;
		}
		cond_resched();
	}
	host->mapped = true;
	return 0;
}

static void tpb_host_unpin_work(struct work_struct *work)
{
	tpb_host_unpin(container_of(work, struct tpb_host, unpin));
}

/* Its claim may be long gone. */
static void tpb_host_let_go(struct tpb_hold *hold)
{
	struct tpb_host *host = container_of(hold, struct tpb_host, hold);

	tpb_host_unmap(host);
	INIT_WORK(&host->unpin, tpb_host_unpin_work);
	queue_work(tpb_workqueue, &host->unpin);
}

/**
 * tpb_host_put() - drop a user of pinned memory
 * @host: the memory. The tickets of all that this user has handed to the engine are settled
 * @core: its core
 * @spent: gets it when it has no user and is unmapped, for tpb_host_unpin() outside the gate
 *
 * If the engine has not been seen to stop, the core keeps the memory until it has.
 */
void tpb_host_put(struct tpb_host *host, struct tpb_core *core, struct list_head *spent)
{
	if (--host->users)
		return;

	/* A scrub has the copier to itself, and begins only when the engine has let go of this. */
	if (host->mapped && core->state != NEURON_TPB_STATE_SCRUBBING && tpb_copier_stuck(core)) {
		host->hold.release = tpb_host_let_go;
		tpb_copier_release(core, &host->hold);
		return;
	}
	tpb_host_unmap(host);
	/* Now, so that whoever sees a call end can lock as much again. */
	tpb_memlock_uncharge(&host->charge);
	host->charge = (struct tpb_memlock){};
	list_add_tail(&host->node, spent);
}

static const struct tpb_host_chunk *tpb_host_chunk(const struct tpb_host *host, unsigned long addr)
{
	return &host->chunks[addr / TPB_HOST_CHUNK - host->addr / TPB_HOST_CHUNK];
}

static unsigned long tpb_host_chunk_start(const struct tpb_host *host, unsigned long addr)
{
	return max(host->addr, ALIGN_DOWN(addr, TPB_HOST_CHUNK));
}

struct tpb_host_walk tpb_host_seek(const struct tpb_host *host, unsigned long addr)
{
	const struct tpb_host_chunk *chunk = tpb_host_chunk(host, addr);
	u32 offset = addr - tpb_host_chunk_start(host, addr);
	unsigned int low = 0, high = chunk->segments - 1;
	struct tpb_host_walk walk;

	while (low < high) {
		unsigned int middle = (low + high) / 2;

		if (chunk->ends[middle] > offset)
			high = middle;
		else
			low = middle + 1;
	}

	walk.segment = &chunk->runs[low];
	walk.left = chunk->ends[low] - offset;
	walk.bus = sg_dma_address(walk.segment) + sg_dma_len(walk.segment) - walk.left;
	return walk;
}

struct page *tpb_host_page(const struct tpb_host *host, unsigned long addr)
{
	return tpb_host_chunk(host, addr)
		->pages[PFN_DOWN(addr) - PFN_DOWN(tpb_host_chunk_start(host, addr))];
}
