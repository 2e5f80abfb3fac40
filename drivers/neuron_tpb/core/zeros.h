/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of a core's share of HBM that are known to hold zeros. */
#ifndef NEURON_TPB_CORE_ZEROS_H
#define NEURON_TPB_CORE_ZEROS_H

#include <linux/types.h>

/* SoC addresses with any alignment */
struct tpb_span {
	u64 start;
	u64 end; /* the first that is not in it */
};

/* When the list is full it forgets its shortest span, which only costs zeroing that again. */
struct tpb_zeros {
	unsigned int count;
	struct tpb_span spans[8]; /* in no order; no two touch */
};

void tpb_zeros_add(struct tpb_zeros *zeros, struct tpb_span span);
void tpb_zeros_remove(struct tpb_zeros *zeros, struct tpb_span span);
bool tpb_zeros_find_unknown(const struct tpb_zeros *zeros, struct tpb_span *span);

#endif
