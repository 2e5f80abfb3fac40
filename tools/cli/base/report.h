/* SPDX-License-Identifier: GPL-2.0-only */
/* Diagnostics and exit statuses. The program is short-lived, so an error ends it on the spot. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdio.h>
#include <stdlib.h>

#define ARRAY_SIZE(array)	   (sizeof(array) / sizeof(*(array)))
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* After EXIT_SUCCESS and EXIT_FAILURE. Scripts depend on these; the man page lists them. */
enum exit_status {
	EXIT_USAGE = 2,
	EXIT_NOT_FOUND,
	EXIT_DENIED,
	EXIT_BUSY,
	EXIT_TIMEOUT,
	EXIT_UNSUPPORTED,
	EXIT_HARDWARE,
	EXIT_CANNOT_RUN = 126,
	EXIT_NO_COMMAND = 127,
	EXIT_SIGNAL = 128,
};

int exit_status_of(int error);

/* Starts later messages with this place in a user's file; NULL stops that. */
void report_place(const char *file, unsigned int line);

PRINTF_LIKE(1, 2) void note(const char *message, ...);
PRINTF_LIKE(2, 3) _Noreturn void die(int status, const char *message, ...);
/* Adds the text of errno, and takes the status from it. */
PRINTF_LIKE(1, 2) _Noreturn void die_errno(const char *message, ...);

/* Passes on the result of a library call, unless it failed. */
int check(int result);

/* These never return NULL. */
PRINTF_LIKE(1, 2) char *format(const char *text, ...);
void *allocate(size_t count, size_t size);
/* *@list is NULL while it is empty. */
void append_item(char **list, const char *separator, const char *item);

#endif
