// SPDX-License-Identifier: MIT
/* A failed assertion is a fault at its own line. The message does without printf(), for size. */
#include <assert.h>
#include <stdio.h>

#include "runtime.h"

void __assert_func(const char *file, int line, const char *function, const char *expression)
{
	char digits[11] = "";
	int first = sizeof(digits) - 1;

	do {
		digits[--first] = '0' + line % 10;
		line /= 10;
	} while (line);

	const char *const parts[] = {
		file,	    ":",  &digits[first], ": ", function ?: "?", ": assertion failed: ",
		expression, "\n",
	};

	for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++)
		fputs(parts[i], stderr);
	__ntpb_fail(NTPB_FW_CAUSE_ASSERT, CALLER, 0);
}
