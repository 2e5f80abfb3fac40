/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's translation windows. */
#ifndef NEURON_TPB_HW_WINDOW_H
#define NEURON_TPB_HW_WINDOW_H

#include "hw/arch.h"
#include "hw/io.h"

#define TPB_WINDOW_ADDRESS_LIMIT BIT_ULL(40)

/* A list of the valid windows; firmware's own are unknown. Zeros make it empty */
struct tpb_windows {
	unsigned int count; /* its length */
	u64 spans[NEURON_TPB_MAX_WINDOWS + 1]; /* the accesses that each takes, and then a 0 */
	u8 numbers[NEURON_TPB_MAX_WINDOWS]; /* which window each is */
	u8 places[NEURON_TPB_MAX_WINDOWS]; /* for each window in the list, where it is */
};

bool tpb_windows_place(struct tpb_windows *windows, const struct neuron_tpb_window *batch,
		       unsigned int count, u16 *item, u16 *in_the_way);
void tpb_windows_forget(struct tpb_windows *windows, unsigned int number);
void tpb_windows_park(const struct tpb_block *regs, const struct tpb_arch *arch, u64 sbuf);
void tpb_windows_write(const struct tpb_block *file, const struct tpb_arch *arch, u64 sbuf,
		       const struct neuron_tpb_window *batch, unsigned int count);

#endif
