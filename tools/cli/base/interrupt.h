/* SPDX-License-Identifier: GPL-2.0-only */
/* For commands that have something to finish when the user stops them */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <signal.h>

/* The signal, or 0. From then on, every wait fails with EINTR within a second. */
extern volatile sig_atomic_t interrupted;

void catch_interruptions(void);

#endif
