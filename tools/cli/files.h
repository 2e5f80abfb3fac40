/* SPDX-License-Identifier: GPL-2.0-only */
/* Users' files. The path "-" is standard input or output. A failure ends the program. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include <stdbool.h>
#include <stdio.h>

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

/* No output gets its name before commit_outputs(), so a failure leaves the old files. */
FILE *create_output(const char *path);
void commit_outputs(void);
void flush_output(FILE *stream);
void make_directories(const char *path);
bool same_file(const char *one, const char *other);

#endif
