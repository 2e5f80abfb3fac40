/* SPDX-License-Identifier: GPL-2.0-only */
/* Mappings of the ring and of the chip. */
#ifndef NEURON_TPB_MMAP_H
#define NEURON_TPB_MMAP_H

struct file;
struct tpb_file;
struct vm_area_struct;

int tpb_mmap(struct file *filp, struct vm_area_struct *vma);
void tpb_mmap_revoke(const struct tpb_file *owner);

#endif
