/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading users' files. The path "-" is standard input. A failure ends the program. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#define MAX_LINE_WORDS 40

struct bytes {
	char *data; /* a NUL follows */
	size_t size;
};

/* A text file, read as lines of words. Empty lines and #-comments do not count. */
struct text {
	const char *name;
	char *rest;
	unsigned int line;
	int count;
	char *words[MAX_LINE_WORDS + 1]; /* ends with NULL */
};

struct bytes read_file(const char *path, size_t max_size);

void text_open(struct text *text, const char *path);
/* Until the next call, messages name the line. */
bool text_next_line(struct text *text);

#endif
