// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "base/report.h"

#define MAX_TEXT_SIZE	    (16 << 20)
#define UTF8_BOM	    "\xef\xbb\xbf"
#define UTF8_NO_BREAK_SPACE "\xc2\xa0"

static const char *input_name(const char *path)
{
	return strcmp(path, "-") ? path : "standard input";
}

struct bytes read_file(const char *path, size_t max_size)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY) : dup(STDIN_FILENO);
	struct bytes bytes = {};
	char chunk[1 << 16];
	size_t total = 0;
	FILE *memory;
	ssize_t got;

	if (fd < 0)
		die_errno("cannot open %s", input_name(path));
	memory = open_memstream(&bytes.data, &bytes.size);
	if (!memory)
		die(EXIT_FAILURE, "out of memory");

	while ((got = read(fd, chunk, sizeof(chunk))) > 0) {
		total += got;
		if (total > max_size)
			die(EXIT_USAGE, "%s is too large for this: it has over %zu bytes",
			    input_name(path), max_size);
		if (!fwrite(chunk, got, 1, memory))
			die(EXIT_FAILURE, "out of memory");
	}
	if (got < 0 || fclose(memory))
		die_errno("cannot read %s", input_name(path));
	close(fd);
	return bytes;
}

void text_open(struct text *text, const char *path)
{
	struct bytes bytes = read_file(path, MAX_TEXT_SIZE);

	*text = (struct text){ .name = input_name(path), .rest = bytes.data };
	if (memchr(bytes.data, 0, bytes.size))
		die(EXIT_USAGE, "%s is binary or UTF-16; save it as plain text in UTF-8",
		    text->name);
	if (!strncmp(text->rest, UTF8_BOM, strlen(UTF8_BOM)))
		text->rest += strlen(UTF8_BOM);
	for (char *space = text->rest; (space = strstr(space, UTF8_NO_BREAK_SPACE));)
		memset(space, ' ', strlen(UTF8_NO_BREAK_SPACE));
}

static char *cut_line(struct text *text)
{
	char *line = text->rest;
	char *end = line + strcspn(line, "\r\n");

	text->rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
	text->line++;
	*end = '\0';
	*strchrnul(line, '#') = '\0';
	return line;
}

bool text_next_line(struct text *text)
{
	text->count = 0;
	while (!text->count && *text->rest) {
		char *line = cut_line(text), *word;

		report_place(text->name, text->line);
		while ((word = strsep(&line, " \t"))) {
			if (!*word)
				continue;
			if (text->count == MAX_LINE_WORDS)
				die(EXIT_USAGE, "the line has more than %d words", MAX_LINE_WORDS);
			text->words[text->count++] = word;
		}
	}
	text->words[text->count] = NULL;
	if (!text->count)
		report_place(NULL, 0);
	return text->count;
}
