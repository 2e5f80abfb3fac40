// SPDX-License-Identifier: MIT
/* What raise() calls for a signal that has no handler. */
#include <signal.h>
#include <unistd.h>

#include "runtime.h"

pid_t getpid(void)
{
	return 1;
}

int kill(pid_t pid, int signal)
{
	if (signal)
		__ntpb_fail(NTPB_FW_CAUSE_ABORT, CALLER, signal);
	return 0;
}
