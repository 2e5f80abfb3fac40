// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include <neuron-tpb.h>

#include "base/report.h"

#define MAX_MESSAGE (2 * PATH_MAX)

static const char *place_file;
static unsigned int place_line;

int exit_status_of(int error)
{
	switch (error) {
	case EINVAL:
	case EADDRINUSE:
	case EFBIG:
	case ENOEXEC:
	case EISDIR:
	case ENOTDIR:
		return EXIT_USAGE;
	case ENOENT:
	case ENXIO:
		return EXIT_NOT_FOUND;
	case EPERM:
	case EACCES:
	case EBADF:
		return EXIT_DENIED;
	case EBUSY:
	case EAGAIN:
	case ENODATA:
	case EEXIST:
		return EXIT_BUSY;
	case ETIMEDOUT:
		return EXIT_TIMEOUT;
	case EOPNOTSUPP:
	case ENOTTY:
	case E2BIG:
		return EXIT_UNSUPPORTED;
	case EIO:
	case ENODEV:
		return EXIT_HARDWARE;
	default:
		return EXIT_FAILURE;
	}
}

void report_place(const char *file, unsigned int line)
{
	place_file = file;
	place_line = line;
}

/* As cat -v does: a DOS script's carriage return shows, and nothing steers the terminal. */
static void print_visibly(const char *text)
{
	char line[2 * MAX_MESSAGE], *end = line;

	for (; *text; text++) {
		bool control = iscntrl((unsigned char)*text);

		if (control)
			*end++ = '^';
		*end++ = (char)(control ? *text ^ 0x40 : *text);
	}
	fflush(stdout);
	fprintf(stderr, "neuron-tpb: %.*s\n", (int)(end - line), line);
}

static PRINTF_LIKE(1, 0) void report(const char *message, va_list values, const char *cause)
{
	char text[MAX_MESSAGE] = "";
	size_t length;

	if (place_file)
		snprintf(text, sizeof(text), "%s:%u: ", place_file, place_line);
	length = strlen(text);
	vsnprintf(text + length, sizeof(text) - length, message, values);
	length = strlen(text);
	if (cause)
		snprintf(text + length, sizeof(text) - length, ": %s", cause);
	print_visibly(text);
}

void note(const char *message, ...)
{
	va_list values;

	va_start(values, message);
	report(message, values, NULL);
	va_end(values);
}

void die(int status, const char *message, ...)
{
	va_list values;

	va_start(values, message);
	report(message, values, NULL);
	va_end(values);
	exit(status);
}

void die_errno(const char *message, ...)
{
	int error = errno;
	va_list values;

	va_start(values, message);
	report(message, values, strerror(error));
	va_end(values);
	exit(exit_status_of(error));
}

int check(int result)
{
	if (result < 0)
		die(exit_status_of(-result), "%s", ntpb_error());
	return result;
}

char *format(const char *text, ...)
{
	va_list values;
	char *result;
	int length;

	va_start(values, text);
	length = vasprintf(&result, text, values);
	va_end(values);
	if (length < 0)
		die(EXIT_FAILURE, "out of memory");
	return result;
}

void *allocate(size_t count, size_t size)
{
	void *memory = calloc(count ?: 1, size);

	if (!memory)
		die(EXIT_FAILURE, "out of memory");
	return memory;
}

void append_item(char **list, const char *separator, const char *item)
{
	char *longer = format("%s%s%s", *list ?: "", *list ? separator : "", item);

	free(*list);
	*list = longer;
}
