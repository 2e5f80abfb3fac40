// SPDX-License-Identifier: GPL-2.0-only
/* Pages of the chip are mapped on fault, inside the gate, so that they can be taken away. */

#include <linux/file.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "gate.h"
#include "mmap.h"
#include "ring.h"

/* A fault maps this many pages around its own, which saves most faults of a sweep */
#define FAULT_AROUND_PAGES 32

/* Whether @size bytes from @offset lie in the @length bytes from @start */
static bool tpb_within(u64 offset, u64 size, u64 start, u64 length)
{
	return offset - start < length && size <= length - (offset - start);
}

static bool tpb_mmap_allowed(const struct tpb_core *core, u64 offset, u64 size)
{
	const struct tpb_hbm *hbm = &core->hbm;

	for (unsigned int i = 0; i < hbm->count; i++)
		if (tpb_within(offset, size, TPB_MMAP_HBM + (hbm->buffers[i].addr - hbm->addr),
			       hbm->buffers[i].size))
			return true;

	return tpb_within(offset, size, NEURON_TPB_MMAP_SBUF, TPB_SBUF_SIZE) ||
	       tpb_within(offset, size, NEURON_TPB_MMAP_EVT_SEM,
			  PAGE_ALIGN(NEURON_TPB_EVT_SEM_SIZE));
}

/* The page behind an offset that tpb_mmap_allowed() has passed */
static unsigned long tpb_mmap_pfn(const struct tpb_core *core, u64 offset)
{
	phys_addr_t bar0 = pci_resource_start(core->tdev->pdev, TPB_REGISTER_BAR);

	if (offset >= TPB_MMAP_HBM)
		return PHYS_PFN(tpb_hbm_phys(core, core->hbm.addr + (offset - TPB_MMAP_HBM)));
	if (offset >= NEURON_TPB_MMAP_SBUF)
		return PHYS_PFN(bar0 + core->slot.offset + (offset - NEURON_TPB_MMAP_SBUF));
	return PHYS_PFN(bar0 + core->evt_sem.offset + (offset - NEURON_TPB_MMAP_EVT_SEM));
}

static vm_fault_t tpb_mmap_insert_around(const struct tpb_core *core, struct vm_fault *vmf)
{
	const unsigned long span = FAULT_AROUND_PAGES * PAGE_SIZE;
	struct vm_area_struct *vma = vmf->vma;
	unsigned long first_pfn = tpb_mmap_pfn(core, (u64)vma->vm_pgoff << PAGE_SHIFT);
	unsigned long start = ALIGN_DOWN(vmf->address, span);
	unsigned long end = min(start + span, vma->vm_end);
	vm_fault_t result = VM_FAULT_NOPAGE;

	for (start = max(start, vma->vm_start); start < end && result == VM_FAULT_NOPAGE;
	     start += PAGE_SIZE)
		result = vmf_insert_pfn(vma, start, first_pfn + PHYS_PFN(start - vma->vm_start));
	return result;
}

/* A reset can take minutes, and the process's other threads need the lock that a fault holds. */
static vm_fault_t tpb_mmap_await_reset(struct vm_fault *vmf)
{
	bool interruptible = vmf->flags & FAULT_FLAG_INTERRUPTIBLE;
	struct file *filp = vmf->vma->vm_file;
	const struct tpb_file *file = filp->private_data;

	if (vmf->flags & FAULT_FLAG_RETRY_NOWAIT)
		return VM_FAULT_RETRY;

	/* Without the lock, the mapping may go, and its reference to the file with it. */
	get_file(filp);
	release_fault_lock(vmf);
	if (!tpb_gate_enter(file->core, file,
			    interruptible ? TPB_GATE_INTERRUPTIBLE : TPB_GATE_KILLABLE))
		tpb_gate_leave(file->core);
	fput(filp);
	return VM_FAULT_RETRY;
}

static vm_fault_t tpb_mmap_fault(struct vm_fault *vmf)
{
	const struct tpb_file *file = vmf->vma->vm_file->private_data;
	bool may_retry = fault_flag_allow_retry_first(vmf->flags);
	struct tpb_core *core = file->core;
	vm_fault_t result;
	int err;

	err = tpb_gate_enter(core, file, may_retry ? TPB_GATE_NO_WAIT : TPB_GATE_KILLABLE);
	if (err)
		return err == -EAGAIN ? tpb_mmap_await_reset(vmf) : VM_FAULT_SIGBUS;

	/* An HBM buffer is wiped in any case; what the owner does to the others is not seen. */
	if (vmf->pgoff < PHYS_PFN(TPB_MMAP_HBM))
		core->exposed = true;
	result = tpb_mmap_insert_around(core, vmf);
	tpb_gate_leave(core);
	return result;
}

static const struct vm_operations_struct tpb_vm_ops = {
	.fault = tpb_mmap_fault,
};

/* With the gate held. Only the owner's file can map the chip, so one address space has it all. */
void tpb_mmap_revoke(const struct tpb_file *owner)
{
	unmap_mapping_range(owner->filp->f_mapping, NEURON_TPB_MMAP_EVT_SEM, 0, true);
}

static int tpb_mmap_chip(const struct tpb_file *file, struct vm_area_struct *vma)
{
	u64 offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	struct tpb_core *core = file->core;

	guard(mutex)(&core->gate);
	if (file->ended)
		return -ENODEV;
	if (!file->claims)
		return -EACCES;
	if (!tpb_mmap_allowed(core, offset, vma->vm_end - vma->vm_start))
		return -EINVAL;

	vma->vm_ops = &tpb_vm_ops;
	vma->vm_page_prot = offset >= TPB_MMAP_HBM ? pgprot_writecombine(vma->vm_page_prot) :
						     pgprot_noncached(vma->vm_page_prot);
	vm_flags_set(vma, VM_IO | VM_PFNMAP);
	return 0;
}

static int tpb_mmap_ring(const struct tpb_file *file, struct vm_area_struct *vma)
{
	const struct tpb_ring *ring = tpb_file_ring(file);
	unsigned long size = vma->vm_end - vma->vm_start;
	int err = 0;

	if (!ring)
		return tpb_file_hung_up(file) ? -ENODEV : -ENODATA;
	if (size > tpb_ring_mmap_size(ring))
		return -EINVAL;
	if (vma->vm_flags & VM_WRITE)
		return -EACCES;

	vm_flags_clear(vma, VM_MAYWRITE);
	for (unsigned long offset = 0; offset < size && !err; offset += PAGE_SIZE)
		err = vm_insert_page(vma, vma->vm_start + offset,
				     vmalloc_to_page((void *)ring->shared + offset));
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
