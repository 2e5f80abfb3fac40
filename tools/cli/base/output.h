/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing users' files. The path "-" is standard output. A failure ends the program. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* No output gets its name before commit_outputs(), so a failure leaves the old files. */
FILE *create_output(const char *path);
void commit_outputs(void);
void flush_output(FILE *stream);
void make_directories(const char *path);
bool same_file(const char *one, const char *other);

#endif
