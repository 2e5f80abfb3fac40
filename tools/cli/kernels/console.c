// SPDX-License-Identifier: GPL-2.0-only
#include <lines.h>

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

	if (!size)
		return;
	if (!console->line)
		console->line = allocate(MAX_CONSOLE_LINE, 1);
	while (ntpb_line_fill(console->line, &console->length, MAX_CONSOLE_LINE, &text, end))
		print_line(console);
}

void console_finish(struct console *console)
{
	if (console->length)
		print_line(console);
}
