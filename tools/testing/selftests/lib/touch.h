/* SPDX-License-Identifier: GPL-2.0-only */
/* Accesses that may raise SIGBUS or SIGSEGV. Each gives that signal, or 0. */
#ifndef SELFTESTS_TOUCH_H
#define SELFTESTS_TOUCH_H

#include "core.h"

#define READ_WRITE (PROT_READ | PROT_WRITE)

int try_load32(const u32 *word, u32 *value);
int try_store32(u32 *word, u32 value);

/* The errno of mapping that part of the core, or 0 */
int mmap_error(const struct core *core, u64 offset, size_t size, int prot, int flags);

/* The end of at least @size bytes of memory; the page there cannot be touched. */
u8 *page_edge(size_t size);

#endif
