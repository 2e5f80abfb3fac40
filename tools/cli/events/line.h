/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A line of text or JSON, built in place. A reader of the ring must keep up with millions of
 * records, each only numbers and fixed names, and printf() or a JSON tree costs several times more.
 */
#ifndef CLI_LINE_H
#define CLI_LINE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_DIGITS 20

struct line {
	char *end;
	bool json;
	char text[512];
};

static inline void add(struct line *line, const char *text)
{
	line->end = mempcpy(line->end, text, strlen(text));
}

static inline void start_line(struct line *line, bool json, const char *text)
{
	line->end = line->text;
	line->json = json;
	add(line, text);
}

static inline void write_line(const struct line *line, FILE *stream)
{
	fwrite_unlocked(line->text, 1, line->end - line->text, stream);
}

/* With at least @width characters; the first ones are then @padding. */
static inline void add_digits(struct line *line, uint64_t value, unsigned int base, int width,
			      char padding)
{
	char digits[2 * MAX_DIGITS], *end = digits + MAX_DIGITS, *first = end;

	do {
		unsigned int digit = value % base;

		*--first = base == 10 || digit < 10 ? '0' + digit : 'a' + digit - 10;
		value /= base;
	} while (value);
	while (end - first < width)
		*--first = padding;
	/* A copy of fixed size needs no call. */
	memcpy(line->end, first, MAX_DIGITS);
	line->end += end - first;
}

static inline void add_decimal(struct line *line, uint64_t value)
{
	add_digits(line, value, 10, 0, 0);
}

static inline void add_key(struct line *line, const char *key)
{
	if (line->json) {
		add(line, ",\"");
		add(line, key);
		add(line, "\":");
	} else {
		add(line, " ");
		add(line, key);
		add(line, "=");
	}
}

static inline void add_number(struct line *line, const char *key, uint64_t value)
{
	add_key(line, key);
	add_decimal(line, value);
}

#endif
