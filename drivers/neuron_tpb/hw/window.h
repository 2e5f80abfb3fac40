/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's translation windows. */
#ifndef NEURON_TPB_WINDOW_H
#define NEURON_TPB_WINDOW_H

#include <linux/neuron_tpb.h>

struct tpb_engine;

/**
 * struct tpb_window_span - the accesses that a window takes, by their address and requester
 * @set: the bits that it needs set
 * @clear: those that it needs clear
 *
 * A window of 4 MiB at 8 MiB, for anyone, needs bit 3 of the MiB number set and bits 2 and 4 to 19
 * clear. It says nothing of bits 0 and 1, or of those that name the requester.
 */
struct tpb_window_span {
	u32 set;
	u32 clear;
};

/**
 * struct tpb_windows - what the host has programmed; firmware's own windows are unknown
 * @spans: the accesses that each window takes
 */
struct tpb_windows {
	struct tpb_window_span spans[NEURON_TPB_MAX_WINDOWS];
};

int tpb_windows_set(struct tpb_engine *engine, const struct neuron_tpb_window *batch,
		    unsigned int count, struct neuron_tpb_why *why);
void tpb_windows_forget(struct tpb_windows *windows);
void tpb_windows_park(struct tpb_engine *engine);

#endif
