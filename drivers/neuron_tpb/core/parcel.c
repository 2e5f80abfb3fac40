// SPDX-License-Identifier: GPL-2.0-only
/* Images, tables and words of DRAM, on their way between host memory and the chip. */

#include <linux/dma-mapping.h>
#include <linux/highmem.h>
#include <linux/pci.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core/direct.h"
#include "core/parcel.h"

static unsigned int tpb_parcel_span(unsigned long addr, u32 size)
{
	if (size <= TPB_PARCEL_TINY_BYTES)
		return 0;
	return DIV_ROUND_UP(offset_in_page(addr) + size, PAGE_SIZE);
}

static struct tpb_parcel *tpb_parcel_create(u32 size, unsigned int pages)
{
	struct tpb_parcel *parcel = kzalloc(struct_size(parcel, pages, pages), GFP_KERNEL);

	if (parcel) {
		kref_init(&parcel->ref);
		parcel->size = size;
	}
	return parcel;
}

static void tpb_parcel_destroy(struct kref *ref)
{
	struct tpb_parcel *parcel = container_of(ref, struct tpb_parcel, ref);

	if (parcel->table.sgl)
		sg_free_table(&parcel->table);
	if (parcel->pinned)
		unpin_user_pages_dirty_lock(parcel->pages, parcel->pinned, parcel->inbound);
	if (parcel->buffer != parcel->tiny)
		kvfree(parcel->buffer);
	kfree(parcel);
}

void tpb_parcel_put(struct tpb_parcel *parcel)
{
	kref_put(&parcel->ref, tpb_parcel_destroy);
}

static struct tpb_parcel *tpb_parcel_list_pages(struct tpb_parcel *parcel, unsigned long addr)
{
	unsigned int pages = tpb_parcel_span(addr, parcel->size);

	if (!pages || !sg_alloc_table_from_pages(&parcel->table, parcel->pages, pages,
						 offset_in_page(addr), parcel->size, GFP_KERNEL))
		return parcel;
	tpb_parcel_put(parcel);
	return ERR_PTR(-ENOMEM);
}

/* Takes @buffer over, even if it fails. That has room for zeros up to the end of the last word. */
struct tpb_parcel *tpb_parcel_wrap(void *buffer, u32 size)
{
	u32 whole = ALIGN(size, sizeof(u32));
	unsigned int pages = tpb_parcel_span((unsigned long)buffer, whole);
	struct tpb_parcel *parcel = tpb_parcel_create(whole, pages);

	if (!parcel) {
		kvfree(buffer);
		return ERR_PTR(-ENOMEM);
	}

	memset(buffer + size, 0, whole - size);
	parcel->buffer = buffer;
	for (unsigned int i = 0; i < pages; i++) {
		const void *at = buffer + i * PAGE_SIZE;

		parcel->pages[i] = is_vmalloc_addr(buffer) ? vmalloc_to_page(at) : virt_to_page(at);
	}
	return tpb_parcel_list_pages(parcel, (unsigned long)buffer);
}

/* Returns NULL for memory that has to go through a buffer. */
static struct tpb_parcel *tpb_parcel_pin(unsigned long addr, u32 size, bool inbound)
{
	unsigned int pages = tpb_parcel_span(addr, size);
	struct tpb_parcel *parcel;
	int pinned;

	/* A word must not straddle two pages. */
	if (!IS_ALIGNED(addr | size, sizeof(u32)))
		return NULL;
	parcel = tpb_parcel_create(size, pages);
	if (!parcel)
		return ERR_PTR(-ENOMEM);

	pinned = pin_user_pages_fast(addr & PAGE_MASK, pages, inbound ? FOLL_WRITE : 0,
				     parcel->pages);
	parcel->pinned = max(pinned, 0);
	if (parcel->pinned == pages)
		return tpb_parcel_list_pages(parcel, addr);
	tpb_parcel_put(parcel);
	return NULL;
}

static struct tpb_parcel *tpb_parcel_bounce(const void __user *user, u32 size, bool inbound)
{
	/* With zeros, so that no fault of the device can hand the kernel's data to the caller */
	void *buffer = kvmalloc(ALIGN(size, sizeof(u32)),
				GFP_KERNEL_ACCOUNT | (inbound ? __GFP_ZERO : 0));

	if (!buffer)
		return ERR_PTR(-ENOMEM);
	if (inbound || !copy_from_user(buffer, user, size))
		return tpb_parcel_wrap(buffer, size);
	kvfree(buffer);
	return ERR_PTR(-EFAULT);
}

static struct tpb_parcel *tpb_parcel_inline(const void __user *user, u32 size, bool inbound)
{
	struct tpb_parcel *parcel = tpb_parcel_create(ALIGN(size, sizeof(u32)), 0);

	if (!parcel)
		return ERR_PTR(-ENOMEM);
	parcel->buffer = parcel->tiny;
	if (inbound || !copy_from_user(parcel->tiny, user, size))
		return parcel;
	tpb_parcel_put(parcel);
	return ERR_PTR(-EFAULT);
}

/* For at least one byte. An @inbound parcel needs tpb_parcel_deliver() after it has been moved. */
struct tpb_parcel *tpb_parcel_from_user(void __user *user, u32 size, bool inbound)
{
	struct tpb_parcel *parcel;

	if (size <= TPB_PARCEL_TINY_BYTES)
		parcel = tpb_parcel_inline(user, size, inbound);
	else
		parcel = tpb_parcel_pin((unsigned long)user, size, inbound);
	if (!parcel)
		parcel = tpb_parcel_bounce(user, size, inbound);
	if (!IS_ERR(parcel))
		parcel->inbound = inbound;
	return parcel;
}

int tpb_parcel_deliver(const struct tpb_parcel *parcel, void __user *user)
{
	return parcel->buffer && copy_to_user(user, parcel->buffer, parcel->size) ? -EFAULT : 0;
}

/* For a multiple of 4. Past the parcel's end it gives 0, as the padding in the chip would. */
u32 tpb_parcel_word(const struct tpb_parcel *parcel, u32 offset)
{
	__le32 word;

	if (offset >= parcel->size)
		return 0;
	if (parcel->buffer)
		return le32_to_cpup(parcel->buffer + offset);
	offset += parcel->table.sgl->offset;
	memcpy_from_page((char *)&word, parcel->pages[offset / PAGE_SIZE], offset_in_page(offset),
			 sizeof(word));
	return le32_to_cpu(word);
}

static enum dma_data_direction tpb_parcel_direction(const struct tpb_parcel *parcel)
{
	return parcel->inbound ? DMA_FROM_DEVICE : DMA_TO_DEVICE;
}

static void tpb_parcel_destroy_work(struct work_struct *work)
{
	tpb_parcel_destroy(&container_of(work, struct tpb_parcel, destroy)->ref);
}

/* A stuck engine has kept it past its call. Unpinning can wait for a page, so not in the gate. */
static void tpb_parcel_destroy_later(struct kref *ref)
{
	struct tpb_parcel *parcel = container_of(ref, struct tpb_parcel, ref);

	INIT_WORK(&parcel->destroy, tpb_parcel_destroy_work);
	queue_work(tpb_workqueue, &parcel->destroy);
}

static void tpb_parcel_unmap(struct tpb_hold *hold)
{
	struct tpb_parcel *parcel = container_of(hold, struct tpb_parcel, hold);

	dma_unmap_sgtable(parcel->mapped_for, &parcel->table, tpb_parcel_direction(parcel), 0);
	parcel->mapped_for = NULL;
	kref_put(&parcel->ref, tpb_parcel_destroy_later);
}

static bool tpb_parcel_map(struct tpb_core *core, struct tpb_parcel *parcel)
{
	struct device *dev = &core->tdev->pdev->dev;

	if (parcel->mapped_for)
		return true;
	if (!parcel->table.sgl ||
	    dma_map_sgtable(dev, &parcel->table, tpb_parcel_direction(parcel), DMA_ATTR_NO_WARN))
		return false;

	kref_get(&parcel->ref);
	parcel->mapped_for = dev;
	parcel->hold.free = tpb_parcel_unmap;
	list_add_tail(&parcel->hold.node, &core->copier.parcels);
	return true;
}

static int tpb_parcel_append(struct tpb_core *core, struct tpb_parcel *parcel, u64 addr)
{
	struct scatterlist *piece;
	int err, i;

	for_each_sgtable_dma_sg(&parcel->table, piece, i) {
		u64 host = tpb_copier_host(core, sg_dma_address(piece));

		err = parcel->inbound ? tpb_copier_append(core, host, addr, sg_dma_len(piece)) :
					tpb_copier_append(core, addr, host, sg_dma_len(piece));
		if (err)
			return err;
		addr += sg_dma_len(piece);
	}
	return 0;
}

static int tpb_parcel_move_piece(struct tpb_core *core, bool inbound, void *data, u64 addr,
				 size_t size, bool once)
{
	if (inbound)
		return tpb_direct_read(core, data, addr, size);
	return once ? tpb_direct_write_once(core, addr, data, size) :
		      tpb_direct_write(core, addr, data, size);
}

static int tpb_parcel_move_by_cpu(struct tpb_core *core, struct tpb_parcel *parcel, u64 addr,
				  bool once)
{
	struct sg_mapping_iter pieces;
	int err = 0;

	if (parcel->buffer)
		return tpb_parcel_move_piece(core, parcel->inbound, parcel->buffer, addr,
					     parcel->size, once);

	sg_miter_start(&pieces, parcel->table.sgl, parcel->table.orig_nents,
		       parcel->inbound ? SG_MITER_TO_SG : SG_MITER_FROM_SG);
	for (; !err && sg_miter_next(&pieces); addr += pieces.length)
		err = tpb_parcel_move_piece(core, parcel->inbound, pieces.addr, addr, pieces.length,
					    once);
	sg_miter_stop(&pieces);
	return err;
}

/**
 * tpb_parcel_move() - begin to copy a parcel to an engine's memory, or from it
 * @core: the core
 * @parcel: the parcel, which may be sent to several memories
 * @addr: the SoC address in that memory
 * @path: the proof that the DMA engine needs for it
 * @once: running firmware may take the words, so the CPU must not write them twice
 *
 * No copy of an earlier call can be under way to these memories, so the CPU need not wait for the
 * queue. But an engine that has failed may yet overwrite what it writes.
 *
 * Return: 0, or an error of the copier.
 */
int tpb_parcel_move(struct tpb_core *core, struct tpb_parcel *parcel, u64 addr,
		    enum neuron_tpb_proof path, bool once)
{
	int err = tpb_copier_error(&core->copier);

	if (err && !parcel->inbound)
		return err;
	if (!err && tpb_copier_serves(core, path) && tpb_parcel_map(core, parcel))
		return tpb_parcel_append(core, parcel, addr);
	return tpb_parcel_move_by_cpu(core, parcel, addr, once);
}

/* Waits for whatever the call has appended. Returns @err, or else the result of that. */
int tpb_parcels_finish(struct tpb_core *core, int err)
{
	struct tpb_copier *copier = &core->copier;
	struct tpb_parcel *parcel, *next;

	if (copier->appended != copier->kicked || !list_empty(&copier->parcels)) {
		int result = tpb_copier_finish(core);

		err = err ?: result;
	}
	list_for_each_entry_safe(parcel, next, &copier->parcels, hold.node) {
		list_del(&parcel->hold.node);
		tpb_copier_free_hold(core, &parcel->hold);
	}
	return err;
}
