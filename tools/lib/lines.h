/* SPDX-License-Identifier: MIT */
/* Cutting a Q7's output into lines, for the library and the command alike. Not installed. */
#ifndef NTPB_LINES_H
#define NTPB_LINES_H

#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

/*
 * Moves bytes from *@text to the end of @line, which has *@length of its @capacity. Gives true once
 * the line is full, or whole; its LF or CRLF is then left out.
 */
static inline bool ntpb_line_fill(char *line, size_t *length, size_t capacity, const char **text,
				  const char *end)
{
	const char *stop = memchr(*text, '\n', end - *text) ?: end;
	size_t count = MIN((size_t)(stop - *text), capacity - *length);

	memcpy(line + *length, *text, count);
	*length += count;
	*text += count;
	if (*text == end)
		return false;
	if (**text == '\n') {
		++*text;
		*length -= *length && line[*length - 1] == '\r';
	}
	return true;
}

#endif
