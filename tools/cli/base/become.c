// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <unistd.h>

#include "base/become.h"
#include "base/report.h"

_Noreturn void become(char *const *command)
{
	execvp(command[0], command);
	if (errno != ENOENT)
		die(EXIT_CANNOT_RUN, "cannot run %s: %m", command[0]);
	die(EXIT_NO_COMMAND, "cannot run %s: %m; name a program, as in -- sh -c 'neuron-tpb up'",
	    command[0]);
}
