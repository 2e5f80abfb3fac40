// SPDX-License-Identifier: GPL-2.0-only
/* Pinning a user's memory, and finding its pages and bus addresses. */

#include <linux/dma-map-ops.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "claim/host.h"
#include "core/core.h"

#define HOST_GFP (GFP_KERNEL_ACCOUNT | __GFP_NOWARN)
/* One page can be mapped several times, which the DMA API allows only with explicit syncs. */
#define HOST_DMA_ATTRS (DMA_ATTR_SKIP_CPU_SYNC | DMA_ATTR_NO_WARN)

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
		if (addr < end)
			cond_resched();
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

/* How many of @count pages lie side by side from the first on */
static unsigned int tpb_run_length(struct page *const *pages, unsigned int count)
{
	unsigned long pfn = page_to_pfn(pages[0]);
	unsigned int length = 1;

	while (length < count && page_to_pfn(pages[length]) == pfn + length)
		length++;
	return length;
}

/* The runs cover the very bytes, since a bounce buffer would write back what lies beside them. */
static int tpb_chunk_find_runs(struct tpb_host_chunk *chunk, u32 offset, u32 size, size_t longest)
{
	struct page **pages = chunk->pages;
	size_t left = chunk->page_count;
	size_t length = tpb_run_length(pages, min(left, longest));
	size_t most = 1 + left - length;
	struct scatterlist *run;

	run = most <= TPB_HOST_FEW ? chunk->few_runs : kvcalloc(most, sizeof(*run), HOST_GFP);
	if (!run)
		return -ENOMEM;

	for (chunk->runs = run;; run++) {
		sg_set_page(run, *pages, length * PAGE_SIZE, 0);
		pages += length;
		left -= length;
		if (!left)
			break;
		length = tpb_run_length(pages, min(left, longest));
	}
	sg_mark_end(run);
	chunk->run_count = run + 1 - chunk->runs;

	run->length -= chunk->page_count * PAGE_SIZE - offset - size;
	chunk->runs->offset = offset;
	chunk->runs->length -= offset;
	return 0;
}

static void tpb_chunk_free(struct tpb_host_chunk *chunk)
{
	if (chunk->pages != chunk->few_pages)
		kfree(chunk->pages);
	if (chunk->runs != chunk->few_runs)
		kvfree(chunk->runs);
	kfree(chunk->ends);
}

static int tpb_chunk_pin(struct tpb_host_chunk *chunk, unsigned long addr, u32 size,
			 unsigned int flags, size_t longest)
{
	int count = PFN_UP(offset_in_page(addr) + size);
	int err;

	chunk->page_count = count;
	chunk->pages = count <= TPB_HOST_FEW ?
			       chunk->few_pages :
			       kmalloc_array(count, sizeof(*chunk->pages), HOST_GFP);
	if (!chunk->pages)
		return -ENOMEM;

	err = tpb_host_pin_pages(addr, count, flags, chunk->pages);
	if (!err) {
		err = tpb_chunk_find_runs(chunk, offset_in_page(addr), size, longest);
		if (err)
			unpin_user_pages(chunk->pages, count);
	}
	if (err)
		tpb_chunk_free(chunk);
	return err;
}

static int tpb_host_pin_chunks(struct tpb_host *host, size_t longest_run, u64 deaf_until)
{
	unsigned long addr = host->addr, end = addr + host->size;

	for (;;) {
		u32 size = tpb_host_in_chunk(addr, end - addr);
		int err = tpb_chunk_pin(&host->chunks[host->chunk_count], addr, size, host->flags,
					PFN_DOWN(longest_run));

		if (err)
			return err;
		host->chunk_count++;
		addr += size;
		if (addr == end)
			return 0;
		if (tpb_host_must_yield(deaf_until))
			return -ERESTARTSYS;
		cond_resched();
	}
}

/**
 * tpb_host_pin() - pin a range of the caller's memory
 * @pinner: the claim's
 * @addr: its start
 * @size: its length; tpb_host_range_ok() has passed the two
 * @flags: ``TPB_HOST_*``
 * @deaf_until: from when a signal ends the work between two chunks
 *
 * Return: the memory, with one user. Or -EDQUOT for the caller's ``RLIMIT_MEMLOCK``, -EFAULT,
 * -ENOMEM, -EINTR or -ERESTARTSYS.
 */
struct tpb_host *tpb_host_pin(const struct tpb_pinner *pinner, unsigned long addr,
			      unsigned long size, unsigned int flags, u64 deaf_until)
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
	host->may_bounce = pinner->longest_run != SIZE_MAX;
	host->charge = charge;
	err = tpb_host_pin_chunks(host, pinner->longest_run, deaf_until);
	if (!err)
		return host;
	tpb_host_unpin(host);
	return ERR_PTR(err);
}

/* Frees memory that is not mapped. Dirtying a page takes its lock, and so may wait for long. */
void tpb_host_unpin(struct tpb_host *host)
{
	for (unsigned int i = 0; i < host->chunk_count; i++) {
		struct tpb_host_chunk *chunk = &host->chunks[i];

		if (chunk->run_count == 1)
			unpin_user_page_range_dirty_lock(chunk->pages[0], chunk->page_count,
							 host->written);
		else
			unpin_user_pages_dirty_lock(chunk->pages, chunk->page_count, host->written);
		tpb_chunk_free(chunk);
		cond_resched();
	}
	tpb_memlock_uncharge(&host->charge);
	kvfree(host);
}

void tpb_hosts_unpin(struct list_head *hosts)
{
	struct tpb_host *host, *next;

	list_for_each_entry_safe(host, next, hosts, node)
		tpb_host_unpin(host);
}

static enum dma_data_direction tpb_host_direction(const struct tpb_host *host)
{
	if (!(host->flags & TPB_HOST_WRITABLE))
		return DMA_TO_DEVICE;
	return host->flags & TPB_HOST_LASTING ? DMA_BIDIRECTIONAL : DMA_FROM_DEVICE;
}

void tpb_host_unmap(struct tpb_host *host)
{
	enum dma_data_direction direction = tpb_host_direction(host);

	for (unsigned int i = 0; i < host->chunk_count && host->chunks[i].segments; i++) {
		struct tpb_host_chunk *chunk = &host->chunks[i];

		if (host->written)
			dma_sync_sg_for_cpu(host->dev, chunk->runs, chunk->run_count, direction);
		dma_unmap_sg_attrs(host->dev, chunk->runs, chunk->run_count, direction,
				   HOST_DMA_ATTRS);
		chunk->segments = 0;
		cond_resched();
	}
	host->mapped_chunks = 0;
	host->mapped = false;
}

/* dma_need_sync() alone will not do: many kernels say yes for anything behind an IOMMU. */
static bool tpb_chunk_bounces(const struct tpb_host *host, const struct tpb_host_chunk *chunk)
{
	if (!dev_is_dma_coherent(host->dev))
		return true;
	for (unsigned int i = 0; host->may_bounce && i < chunk->segments; i++)
		if (dma_need_sync(host->dev, sg_dma_address(&chunk->runs[i])))
			return true;
	return false;
}

/* Only a copy of lasting memory can begin in the middle of a chunk. */
static int tpb_chunk_index(struct tpb_host_chunk *chunk)
{
	u32 end = 0;

	chunk->ends = kmalloc_array(chunk->segments, sizeof(*chunk->ends), HOST_GFP);
	if (!chunk->ends)
		return -ENOMEM;
	for (unsigned int i = 0; i < chunk->segments; i++) {
		end += sg_dma_len(&chunk->runs[i]);
		chunk->ends[i] = end;
	}
	return 0;
}

static int tpb_chunk_map(struct tpb_host *host, struct tpb_host_chunk *chunk)
{
	chunk->segments = dma_map_sg_attrs(host->dev, chunk->runs, chunk->run_count,
					   tpb_host_direction(host), HOST_DMA_ATTRS);
	if (!chunk->segments)
		return -ENOMEM;
	dma_sync_sg_for_device(host->dev, chunk->runs, chunk->run_count, tpb_host_direction(host));
	host->bounces |= tpb_chunk_bounces(host, chunk);
	return host->flags & TPB_HOST_LASTING && chunk->segments > 1 ? tpb_chunk_index(chunk) : 0;
}

/*
 * Maps the next chunk. Returns 1 if there is another, or 0, or -ENOMEM with nothing mapped. Lasting
 * memory that would bounce stays unmapped: the driver cannot know when its user writes.
 */
int tpb_host_map_chunk(struct tpb_host *host, struct device *dev)
{
	int err;

	host->dev = dev;
	err = tpb_chunk_map(host, &host->chunks[host->mapped_chunks++]);
	if (err || (host->flags & TPB_HOST_LASTING && host->bounces)) {
		tpb_host_unmap(host);
		return err;
	}
	host->mapped = host->mapped_chunks == host->chunk_count;
	return !host->mapped;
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
	if (host->handed && core->state != NEURON_TPB_STATE_SCRUBBING && tpb_copier_stuck(core)) {
		host->hold.free = tpb_host_let_go;
		tpb_copier_free_hold(core, &host->hold);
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

/* Returns the mapped segment that holds @addr, and sets @skip to the bytes before it there. */
const struct scatterlist *tpb_host_seek(const struct tpb_host *host, unsigned long addr, u32 *skip)
{
	const struct tpb_host_chunk *chunk = tpb_host_chunk(host, addr);
	unsigned long start = tpb_host_chunk_start(host, addr);
	u32 offset = addr - start;
	/* Each segment has a page or more. */
	int page = PFN_DOWN(addr) - PFN_DOWN(start);
	int low = max(page - (chunk->page_count - chunk->segments), 0);
	int high = min(page, chunk->segments - 1);

	while (low < high) {
		int middle = (low + high) / 2;

		if (chunk->ends[middle] > offset)
			high = middle;
		else
			low = middle + 1;
	}
	*skip = low ? offset - chunk->ends[low - 1] : offset;
	return &chunk->runs[low];
}

struct page *tpb_host_page(const struct tpb_host *host, unsigned long addr)
{
	unsigned long first = PFN_DOWN(tpb_host_chunk_start(host, addr));

	return tpb_host_chunk(host, addr)->pages[PFN_DOWN(addr) - first];
}
