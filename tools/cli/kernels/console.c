// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "base/report.h"
#include "base/visible.h"
#include "kernels/console.h"

static void print_line(struct console *console)
{
	char prefix[] = "q7:0: ";

	prefix[3] += console->q7;
	fputs_unlocked(prefix, stdout);
	write_visibly(stdout, console->line, console->length);
	putchar_unlocked('\n');
	console->length = 0;
}

void console_write(struct console *console, const char *text, size_t size)
{
	const char *end = text + size;

	if (size && !console->line)
		console->line = allocate(MAX_CONSOLE_LINE, 1);
	while (text < end) {
		const char *stop = memchr(text, '\n', end - text) ?: end;
		size_t length = MIN((size_t)(stop - text), MAX_CONSOLE_LINE - console->length);

		memcpy(console->line + console->length, text, length);
		console->length += length;
		text += length;
		if (text == end)
			break;
		if (*text == '\n') {
			text++;
			if (console->length && console->line[console->length - 1] == '\r')
				console->length--;
		}
		print_line(console);
	}
}

void console_finish(struct console *console)
{
	if (console->length)
		print_line(console);
}
