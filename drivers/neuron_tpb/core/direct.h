/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies that the CPU makes itself, through the BARs, with no regard for the engine's queue. */
#ifndef NEURON_TPB_CORE_DIRECT_H
#define NEURON_TPB_CORE_DIRECT_H

#include "core/core.h"

/* A SoC address lies in the core's own memories or in any HBM. These give 0, -ENODEV or -ENOMEM. */
int tpb_direct_read(struct tpb_core *core, void *to, u64 from, size_t size);
int tpb_direct_write(struct tpb_core *core, u64 to, const void *from, size_t size);
int tpb_direct_write_once(struct tpb_core *core, u64 to, const void *from, size_t size);
int tpb_direct_fill(struct tpb_core *core, u64 to, u8 value, size_t size);
int tpb_direct_copy(struct tpb_core *core, u64 to, u64 from, size_t size);

#endif
