/* SPDX-License-Identifier: GPL-2.0-only */
/* Text from firmware or from its files, which must not steer a terminal */
#ifndef CLI_VISIBLE_H
#define CLI_VISIBLE_H

#include <stdio.h>

/* Tabs and printable UTF-8 pass; any other byte becomes \xNN. */
void write_visibly(FILE *stream, const char *text, size_t size);

#endif
