// SPDX-License-Identifier: GPL-2.0-only
#include <stddef.h>
#include <unistd.h>

#include "base/interrupt.h"

volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
	if (!interrupted)
		interrupted = signal_number;
	/* If this signal came just before a wait began, the alarm ends that wait. */
	alarm(1);
}

void catch_interruptions(void)
{
	struct sigaction action = { .sa_handler = interrupt };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGALRM, &action, NULL);
	/* Under nohup SIGHUP is ignored, and must stay so. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		sigaction(SIGHUP, &action, NULL);
}
