/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading a firmware file without a line in the kernel log. */
#ifndef NEURON_TPB_FWFILE_H
#define NEURON_TPB_FWFILE_H

#include <linux/types.h>

ssize_t tpb_fwfile_read(const char *name, void *buffer, size_t capacity);

#endif
