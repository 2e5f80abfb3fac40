/* SPDX-License-Identifier: GPL-2.0-only */
/* A text that is drawn anew from time to time, on the terminal of standard output */
#ifndef CLI_SCREEN_H
#define CLI_SCREEN_H

#include <stdbool.h>
#include <stdint.h>

bool have_screen(void);
/* Shows @text, a page at a time, for this long. Returns false if the user has had enough. */
bool show_on_screen(const char *text, uint64_t duration_ns);

#endif
