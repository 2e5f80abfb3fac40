/* SPDX-License-Identifier: GPL-2.0-only */
/* Asking the firmware loader for a file, without letting failures fill the kernel log. */
#ifndef NEURON_TPB_FWFILE_H
#define NEURON_TPB_FWFILE_H

#include <linux/types.h>

struct device;

ssize_t tpb_fwfile_read(struct device *dev, const char *name, void *buffer, size_t capacity);

#endif
