// SPDX-License-Identifier: MIT
/* picolibc 1.8 faults in fflush(NULL). The linker sends every call of fflush() here first. */
#include <stdio.h>

#include "runtime.h"

int __wrap_fflush(FILE *stream)
{
	return __real_fflush(stream ?: stdout);
}
