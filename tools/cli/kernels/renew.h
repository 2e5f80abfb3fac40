/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeping what the owner has set up in a claim, from one kernel to the next */
#ifndef CLI_RENEW_H
#define CLI_RENEW_H

#include <neuron-tpb.h>

/* Resets the core, and puts back its windows, semaphores, events and SBUF. */
void renew_core(struct ntpb_core *core);

/* POOL's windows before a kernel runs */
struct kept_windows {
	struct neuron_tpb_window windows[NEURON_TPB_MAX_WINDOWS];
	unsigned int count;
};

/* Ends the program if one of them is in the way of the kernels' run-time. */
void keep_windows(struct ntpb_core *core, struct kept_windows *kept);
/* Once the Q7s have ended, undoes their loans of Sunda's windows. */
void restore_borrowed_windows(struct ntpb_core *core, const struct kept_windows *kept);

#endif
