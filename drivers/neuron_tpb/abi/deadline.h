/* SPDX-License-Identifier: GPL-2.0-only */
/* A caller's time-out, as a deadline that outlasts a restart of its system call. */
#ifndef NEURON_TPB_DEADLINE_H
#define NEURON_TPB_DEADLINE_H

#include "abi/ioctl.h"

/**
 * DOC: Deadlines
 *
 * A stop, the freezer or a debugger interrupts a wait, and the kernel then repeats the system call
 * with the same argument. The time left cannot go into that argument, which the caller may use
 * again, nor into a restart block, whose function would outlive the module. So the file remembers
 * the deadline for the thread. It forgets it if a signal handler is about to end the call, or if
 * the thread's next timed call is a different one.
 */

int tpb_call_timed(struct tpb_call *call, tpb_handler *handler, void *arg, u64 timeout_ns);
void tpb_deadlines_free(struct tpb_file *file);

#endif
