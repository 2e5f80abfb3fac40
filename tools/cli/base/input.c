// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <inttypes.h>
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

struct input open_input(const char *path, uint64_t max_size)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY) : dup(STDIN_FILENO);

	if (fd < 0)
		die_errno("cannot open %s", input_name(path));
	return (struct input){ input_name(path), fd, .max_size = max_size };
}

void check_input_size(const struct input *input, uint64_t size)
{
	if (size > input->max_size)
		die(EXIT_USAGE, "%s is too large for this: it has over %" PRIu64 " bytes",
		    input->name, input->max_size);
}

size_t read_input(struct input *input, char *data, size_t size)
{
	size_t done = 0;
	ssize_t got = 1;

	while (done < size && got) {
		got = read(input->fd, data + done, size - done);
		if (got < 0)
			die_errno("cannot read %s", input->name);
		done += got;
		input->size += got;
		check_input_size(input, input->size);
	}
	return done;
}

struct bytes read_file(const char *path, size_t max_size)
{
	struct input input = open_input(path, max_size);
	struct bytes bytes = {};
	FILE *memory = open_memstream(&bytes.data, &bytes.size);
	char chunk[1 << 16];
	size_t got;

	do {
		got = read_input(&input, chunk, sizeof(chunk));
		if (!memory || fwrite(chunk, 1, got, memory) != got)
			die(EXIT_FAILURE, "out of memory");
	} while (got == sizeof(chunk));
	if (fclose(memory))
		die(EXIT_FAILURE, "out of memory");
	close(input.fd);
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
