/* SPDX-License-Identifier: GPL-2.0-only */
/* What older kernels lack. Kbuild probes for each TPB_HAVE_* feature. */
#ifndef NEURON_TPB_COMPAT_H
#define NEURON_TPB_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/pci.h>

#ifdef TPB_HAVE_LINUX_UNALIGNED
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

#ifndef __uninitialized
#define __uninitialized
#endif

/* MODULE_IMPORT_NS() took a bare name before it took a string, and no header shows which. */
#define TPB_MODULE_IMPORT_NS(name) MODULE_INFO(import_ns, name)

#ifndef TPB_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef TPB_HAVE_RELEASE_FAULT_LOCK
static inline void release_fault_lock(struct vm_fault *vmf)
{
	mmap_read_unlock(vmf->vma->vm_mm);
}
#endif

#ifndef TPB_HAVE_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#endif
