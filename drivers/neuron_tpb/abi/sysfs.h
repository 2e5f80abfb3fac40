/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's directory in sysfs. Documentation/ABI describes each file. */
#ifndef NEURON_TPB_SYSFS_H
#define NEURON_TPB_SYSFS_H

struct tpb_core;

extern const struct attribute_group *tpb_core_groups[];

int tpb_sysfs_add_engines(struct tpb_core *core);
void tpb_sysfs_remove_engines(struct tpb_core *core);

#endif
