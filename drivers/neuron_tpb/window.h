/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's translation windows. */
#ifndef NEURON_TPB_WINDOW_H
#define NEURON_TPB_WINDOW_H

#include <linux/neuron_tpb.h>

struct tpb_engine;

/**
 * struct tpb_window_span - the processor addresses that a window takes
 * @first_mib: the first MiB
 * @last_mib: the last
 * @users: a bit for each Q7 that sees it, and one for the NX
 */
struct tpb_window_span {
	u32 first_mib;
	u32 last_mib;
	u32 users;
};

/**
 * struct tpb_windows - what the host has programmed; firmware's own windows are unknown
 * @valid: a bit for each window in use
 * @spans: where those are
 */
struct tpb_windows {
	u64 valid;
	struct tpb_window_span spans[NEURON_TPB_MAX_WINDOWS];
};

int tpb_windows_set(struct tpb_engine *engine, const struct neuron_tpb_window *batch,
		    unsigned int count, struct neuron_tpb_why *why);
void tpb_windows_park(struct tpb_engine *engine);

#endif
