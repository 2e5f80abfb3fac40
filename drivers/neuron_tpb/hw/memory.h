/* SPDX-License-Identifier: GPL-2.0-only */
/* The CPU's access to bytes of the chip's memories, which take only aligned words. */
#ifndef NEURON_TPB_HW_MEMORY_H
#define NEURON_TPB_HW_MEMORY_H

#include "hw/io.h"

/* Some bytes of a memory. The words at both ends are mapped whole */
struct tpb_memory {
	void __iomem *at;
	size_t size;
	struct tpb_link *link;
	bool combining; /* the mapping is write-combining */
};

/* A word that is written in part is read first. Whoever reports the result asks the link. */
void tpb_memory_read(const struct tpb_memory *memory, void *data);
void tpb_memory_write(const struct tpb_memory *memory, const void *data);
void tpb_memory_write_once(const struct tpb_memory *memory, const void *data);
void tpb_memory_fill(const struct tpb_memory *memory, u8 value);

#endif
