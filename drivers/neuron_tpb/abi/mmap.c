// SPDX-License-Identifier: GPL-2.0-only
/* Pages of the chip are mapped on fault, inside the gate, so that they can be taken away. */

#include <linux/file.h>
#include <linux/vmalloc.h>

#include "abi/ioctl.h"
#include "abi/node.h"
#include "compat.h"

/* A fault maps this many pages around its own, which saves most faults of a sweep */
#define FAULT_AROUND_PAGES 32

/* Whether @size bytes from @offset lie in the @length bytes from @start */
static bool tpb_within(u64 offset, u64 size, u64 start, u64 length)
{
	return offset - start < length && size <= length - (offset - start);
}

static struct tpb_buffer *tpb_buffer_in_bar(struct tpb_claim *claim, u64 bar_offset)
{
	for (unsigned int i = 0; i < claim->core->arch->cores; i++) {
		const struct tpb_hbm_share *share = &claim->core->tdev->cores[i]->hbm;
		u64 offset = bar_offset - share->bar_offset;

		if (offset < share->size)
			return tpb_claim_buffer_at(claim, share->addr + offset);
	}
	return NULL;
}

/* An offset may come to belong to another buffer, so a mapping knows its own by number. */
static bool tpb_mmap_bind_buffer(struct tpb_claim *claim, struct vm_area_struct *vma, u64 offset,
				 u64 size)
{
	struct tpb_buffer *buffer = tpb_buffer_in_bar(claim, offset - TPB_MMAP_HBM);

	if (!buffer || !tpb_within(offset - TPB_MMAP_HBM, size, buffer->bar_offset, buffer->size))
		return false;
	buffer->mapped = true;
	vma->vm_private_data = xa_mk_value(buffer->index);
	return true;
}

static bool tpb_mmap_allowed(struct tpb_claim *claim, struct vm_area_struct *vma)
{
	u64 offset = (u64)vma->vm_pgoff << PAGE_SHIFT, size = vma->vm_end - vma->vm_start;

	if (offset >= TPB_MMAP_HBM)
		return tpb_mmap_bind_buffer(claim, vma, offset, size);
	return tpb_within(offset, size, NEURON_TPB_MMAP_SBUF, TPB_SBUF_SIZE) ||
	       tpb_within(offset, size, NEURON_TPB_MMAP_EVT_SEM,
			  PAGE_ALIGN(NEURON_TPB_EVT_SEM_SIZE));
}

/* tpb_file_enter() without a wait, and -EFAULT if the mapping's buffer is gone */
static int tpb_mmap_enter(const struct vm_area_struct *vma)
{
	u64 offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	const struct tpb_file *file = vma->vm_file->private_data;
	int err = tpb_file_enter(file, TPB_GATE_NO_WAIT);
	struct tpb_buffer *buffer;

	if (err || offset < TPB_MMAP_HBM)
		return err;
	/* Numbers do come back in the end, so the place is checked too. */
	if (!tpb_buffers_find(&file->claim->buffers, xa_to_value(vma->vm_private_data), &buffer) &&
	    tpb_within(offset - TPB_MMAP_HBM, vma->vm_end - vma->vm_start, buffer->bar_offset,
		       buffer->size) &&
	    buffer->mapped)
		return 0;
	tpb_gate_leave(file->core);
	return -EFAULT;
}

/* The page behind an offset that tpb_mmap_allowed() has passed */
static unsigned long tpb_mmap_pfn(const struct tpb_core *core, u64 offset)
{
	phys_addr_t bar0 = pci_resource_start(core->tdev->pdev, TPB_REGISTER_BAR);

	if (offset >= TPB_MMAP_HBM)
		return PHYS_PFN(pci_resource_start(core->tdev->pdev, TPB_HBM_BAR) +
				(offset - TPB_MMAP_HBM));
	if (offset >= NEURON_TPB_MMAP_SBUF)
		return PHYS_PFN(bar0 + core->slot.offset + (offset - NEURON_TPB_MMAP_SBUF));
	return PHYS_PFN(bar0 + core->evt_sem.offset + (offset - NEURON_TPB_MMAP_EVT_SEM));
}

static bool tpb_mmap_in_sbuf(u64 offset)
{
	return offset - NEURON_TPB_MMAP_SBUF < TPB_SBUF_SIZE;
}

/* No source shows memory behind the usable bytes of an SBUF partition. */
static bool tpb_mmap_in_gap(const struct tpb_core *core, u64 offset)
{
	return tpb_mmap_in_sbuf(offset) &&
	       offset % TPB_SBUF_PITCH >= core->arch->sbuf_partition_size;
}

static u64 tpb_mmap_offset(const struct vm_area_struct *vma, unsigned long addr)
{
	return ((u64)vma->vm_pgoff << PAGE_SHIFT) + (addr - vma->vm_start);
}

/* An HBM buffer is wiped in any case; what the owner writes to the others is not seen. */
static void tpb_mmap_note_write(struct tpb_core *core, u64 offset)
{
	if (offset < TPB_MMAP_HBM)
		core->dirt.exposed = true;
}

static pgprot_t tpb_mmap_protection(const struct tpb_core *core, const struct vm_area_struct *vma)
{
	if (tpb_mmap_offset(vma, vma->vm_start) >= TPB_MMAP_HBM)
		return pgprot_writecombine(vm_get_page_prot(vma->vm_flags));
	/* Reading leaves the core clean, so its pages are read-only until the first write. */
	return pgprot_noncached(vm_get_page_prot(core->dirt.exposed ? vma->vm_flags :
								      vma->vm_flags & ~VM_WRITE));
}

static vm_fault_t tpb_mmap_insert_around(const struct tpb_core *core, struct vm_fault *vmf)
{
	const unsigned long span = FAULT_AROUND_PAGES * PAGE_SIZE;
	struct vm_area_struct *vma = vmf->vma;
	pgprot_t protection = tpb_mmap_protection(core, vma);
	unsigned long addr = ALIGN_DOWN(vmf->address, span);
	unsigned long end = min(addr + span, vma->vm_end);
	vm_fault_t result = VM_FAULT_NOPAGE;

	for (addr = max(addr, vma->vm_start); addr < end && result == VM_FAULT_NOPAGE;
	     addr += PAGE_SIZE) {
		u64 offset = tpb_mmap_offset(vma, addr);

		if (!tpb_mmap_in_gap(core, offset))
			result = vmf_insert_pfn_prot(vma, addr, tpb_mmap_pfn(core, offset),
						     protection);
	}
	return result;
}

/* A reset can take minutes, and the process's other threads need the lock that a fault holds. */
static vm_fault_t tpb_mmap_await_reset(struct vm_fault *vmf)
{
	/* A signal does not stop an access by the kernel, which would only fault again at once. */
	bool interruptible = vmf->flags & FAULT_FLAG_INTERRUPTIBLE && vmf->flags & FAULT_FLAG_USER;
	struct file *filp = vmf->vma->vm_file;
	const struct tpb_file *file = filp->private_data;

	if (!(vmf->flags & FAULT_FLAG_ALLOW_RETRY))
		return VM_FAULT_SIGBUS;
	if (vmf->flags & FAULT_FLAG_RETRY_NOWAIT)
		return VM_FAULT_RETRY;

	/* Without the lock, the mapping may go, and its reference to the file with it. */
	get_file(filp);
	release_fault_lock(vmf);
	if (!tpb_file_enter(file, interruptible ? TPB_GATE_INTERRUPTIBLE : TPB_GATE_KILLABLE))
		tpb_gate_leave(file->core);
	fput(filp);
	return VM_FAULT_RETRY;
}

static vm_fault_t tpb_mmap_fault(struct vm_fault *vmf)
{
	const struct tpb_file *file = vmf->vma->vm_file->private_data;
	u64 offset = tpb_mmap_offset(vmf->vma, vmf->address);
	struct tpb_core *core = file->core;
	vm_fault_t result;
	int err;

	if (tpb_mmap_in_gap(core, offset))
		return VM_FAULT_SIGBUS;
	err = tpb_mmap_enter(vmf->vma);
	if (err)
		return err == -EAGAIN ? tpb_mmap_await_reset(vmf) : VM_FAULT_SIGBUS;

	if (vmf->flags & FAULT_FLAG_WRITE)
		tpb_mmap_note_write(core, offset);
	result = tpb_mmap_insert_around(core, vmf);
	tpb_gate_leave(core);
	return result;
}

/* The first write to a page that a read has brought in */
static vm_fault_t tpb_mmap_mkwrite(struct vm_fault *vmf)
{
	const struct tpb_file *file = vmf->vma->vm_file->private_data;

	/* Whoever shut the gate or freed the buffer has taken the page away: this faults again. */
	if (tpb_mmap_enter(vmf->vma))
		return VM_FAULT_NOPAGE;
	tpb_mmap_note_write(file->core, tpb_mmap_offset(vmf->vma, vmf->address));
	tpb_gate_leave(file->core);
	return 0;
}

/* Copies any bytes of one page, with whole words. Returns their number. */
static int tpb_mmap_copy(struct tpb_core *core, u64 offset, u8 *data, u32 size, bool write)
{
	phys_addr_t phys = PFN_PHYS(tpb_mmap_pfn(core, offset));
	void __iomem *page = tpb_mmap_in_sbuf(offset) ? ioremap(phys, PAGE_SIZE) :
							ioremap_wc(phys, PAGE_SIZE);
	u32 start = offset_in_page(offset), end = min_t(u32, start + size, PAGE_SIZE);

	if (!page)
		return -ENOMEM;
	if (write)
		tpb_mmap_note_write(core, offset);

	for (u32 at = start, count; at < end; at += count, data += count) {
		void __iomem *address = page + ALIGN_DOWN(at, sizeof(u32));
		u32 skip = at % sizeof(u32);
		u8 word[sizeof(u32)];

		count = min_t(u32, sizeof(word) - skip, end - at);
		if (!write || count < sizeof(word))
			put_unaligned_le32(readl(address), word);
		if (write) {
			memcpy(word + skip, data, count);
			writel(get_unaligned_le32(word), address);
		} else {
			memcpy(data, word + skip, count);
		}
	}
	/* Out of the write-combining buffers before a reset can pass the gate. */
	mb();
	iounmap(page);
	return end - start;
}

/* For ptrace and /proc/PID/mem. They hold the process's mmap_lock, so this waits for no reset. */
static int tpb_mmap_access(struct vm_area_struct *vma, unsigned long addr, void *data, int size,
			   int write)
{
	const struct tpb_file *file = vma->vm_file->private_data;
	u64 offset = tpb_mmap_offset(vma, addr);
	struct tpb_core *core = file->core;
	int result;

	/* A debugger reads whole ranges, and much of EVT_SEM is not to be read. */
	if (offset < NEURON_TPB_MMAP_SBUF || tpb_mmap_in_gap(core, offset))
		return -EIO;
	if (write && !(vma->vm_flags & VM_WRITE))
		return -EACCES;

	result = tpb_mmap_enter(vma);
	if (result)
		return result;
	result = tpb_mmap_copy(core, offset, data, size, write);
	tpb_gate_leave(core);
	return result;
}

static const struct vm_operations_struct tpb_chip_vm_ops = {
	.fault = tpb_mmap_fault,
	.pfn_mkwrite = tpb_mmap_mkwrite,
	.access = tpb_mmap_access,
};

static int tpb_mmap_chip(const struct tpb_file *file, struct vm_area_struct *vma)
{
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (file->ended)
		return -ENODEV;
	if (!file->claim)
		return -EACCES;
	if (!tpb_mmap_allowed(file->claim, vma))
		return -EINVAL;

	vma->vm_ops = &tpb_chip_vm_ops;
	vma->vm_page_prot = tpb_mmap_protection(core, vma);
	vm_flags_set(vma, VM_IO | VM_PFNMAP);
	return 0;
}

static struct page *tpb_mmap_ring_page(const struct tpb_file *file, pgoff_t index)
{
	return vmalloc_to_page((void *)tpb_file_ring(file)->shared + index * PAGE_SIZE);
}

/* All pages are mapped at the start, but MADV_DONTNEED takes them out. */
static vm_fault_t tpb_mmap_ring_fault(struct vm_fault *vmf)
{
	vmf->page = tpb_mmap_ring_page(vmf->vma->vm_file->private_data, vmf->pgoff);
	get_page(vmf->page);
	return 0;
}

static const struct vm_operations_struct tpb_ring_vm_ops = {
	.fault = tpb_mmap_ring_fault,
};

static int tpb_mmap_ring(const struct tpb_file *file, struct vm_area_struct *vma)
{
	const struct tpb_ring *ring = tpb_file_ring(file);
	unsigned long size = vma->vm_end - vma->vm_start;
	int err = 0;

	if (!ring)
		return tpb_file_hung_up(file) ? -ENODEV : -ENODATA;
	if (size > tpb_ring_mmap_size(ring->size))
		return -EINVAL;
	if (vma->vm_flags & VM_WRITE)
		return -EACCES;

	vm_flags_clear(vma, VM_MAYWRITE);
	vma->vm_ops = &tpb_ring_vm_ops;
	for (pgoff_t index = 0; index < vma_pages(vma) && !err; index++)
		err = vm_insert_page(vma, vma->vm_start + index * PAGE_SIZE,
				     tpb_mmap_ring_page(file, index));
	return err;
}

int tpb_mmap(struct file *filp, struct vm_area_struct *vma)
{
	const struct tpb_file *file = filp->private_data;

	/* VM_SHARED would not do: it is dropped for a file that is open read-only. */
	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;

	vm_flags_set(vma, VM_DONTEXPAND | VM_DONTDUMP);
	return vma->vm_pgoff == PHYS_PFN(NEURON_TPB_MMAP_RING) ? tpb_mmap_ring(file, vma) :
								 tpb_mmap_chip(file, vma);
}
