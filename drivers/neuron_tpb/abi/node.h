/* SPDX-License-Identifier: GPL-2.0-only */
/* The device nodes, /dev/tpb<device>c<core>. */
#ifndef NEURON_TPB_NODE_H
#define NEURON_TPB_NODE_H

struct pci_dev;
struct tpb_core;
struct tpb_device;

extern const struct file_operations tpb_file_operations;

int tpb_nodes_init(void);
void tpb_nodes_exit(void);
int tpb_nodes_number(const struct pci_dev *pdev);
int tpb_nodes_add(struct tpb_device *tdev);
void tpb_nodes_remove(struct tpb_device *tdev);
struct tpb_core *tpb_node_get(unsigned int minor);

#endif
