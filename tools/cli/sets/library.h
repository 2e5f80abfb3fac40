/* SPDX-License-Identifier: GPL-2.0-only */
/* The symbols of one of AWS's libraries, read and not run. A damaged file ends the program. */
#ifndef CLI_LIBRARY_H
#define CLI_LIBRARY_H

#include <gelf.h>

#include "base/input.h"

struct library_symbol {
	const char *name;
	GElf_Sym entry;
};

struct library {
	const char *path;
	Elf *elf;
	struct library_symbol *symbols; /* those that it defines */
	size_t count;
	bool stripped;
};

/* @expected is the file that the user should have given. */
void open_library(struct library *library, const char *path, const char *expected);
const struct library_symbol *find_library_symbol(const struct library *library, const char *name);
struct bytes library_symbol_bytes(const struct library *library,
				  const struct library_symbol *symbol);

#endif
