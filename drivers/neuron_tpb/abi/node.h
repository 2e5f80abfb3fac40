/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's node, /dev/tpb<device>c<core>, and its directory in sysfs. */
#ifndef NEURON_TPB_ABI_NODE_H
#define NEURON_TPB_ABI_NODE_H

#include "claim/claim.h"

extern const struct file_operations tpb_file_operations;

int tpb_nodes_init(void);
void tpb_nodes_exit(void);
int tpb_nodes_number(const struct pci_dev *pdev);
int tpb_nodes_add(struct tpb_device *tdev);
void tpb_nodes_remove(struct tpb_device *tdev);
struct tpb_core *tpb_node_get(unsigned int minor);

int tpb_mmap(struct file *filp, struct vm_area_struct *vma);

/* Documentation/ABI describes each file. */
extern const struct attribute_group *tpb_core_groups[], *tpb_chip_groups[];
int tpb_sysfs_add_engines(struct tpb_core *core);
void tpb_sysfs_remove_engines(struct tpb_core *core);

/* Whether the reader of an attribute may follow any owner's work */
static inline bool tpb_reader_privileged(void)
{
	return ns_capable_noaudit(&init_user_ns, CAP_SYS_RAWIO);
}

#endif
