/* SPDX-License-Identifier: GPL-2.0-only */
/* Reading users' files. The path "-" is standard input. A failure ends the program. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* A file that is read in parts */
struct input {
	const char *name;
	int fd;
	uint64_t max_size;
	uint64_t size; /* so far */
};

struct input open_input(const char *path, uint64_t max_size);
void check_input_size(const struct input *input, uint64_t size);
/* Gives less than @size only at the end. */
size_t read_input(struct input *input, char *data, size_t size);

struct bytes read_file(const char *path, size_t max_size);

void text_open(struct text *text, const char *path);
/* Until the next call, messages name the line. */
bool text_next_line(struct text *text);

#endif
