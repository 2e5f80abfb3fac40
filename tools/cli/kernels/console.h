/* SPDX-License-Identifier: GPL-2.0-only */
/* A Q7's output as whole lines on standard output */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include <stddef.h>

/* A longer line goes on in the next. */
#define MAX_CONSOLE_LINE (1 << 20)

struct console {
	unsigned int q7;
	char *line; /* the unfinished one */
	size_t length;
};

void console_write(struct console *console, const char *text, size_t size);
/* Prints a last line that has no newline. */
void console_finish(struct console *console);

#endif
