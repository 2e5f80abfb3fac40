/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A function's stack frame, as its first instructions build it. The C library has no call frame
 * information, and libdw reads none for Xtensa.
 */
#ifndef CLI_PROLOGUE_H
#define CLI_PROLOGUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct code {
	const uint8_t *bytes;
	size_t size;
};

struct prologue {
	uint32_t frame_size;
	bool saves_a0;
	uint32_t a0_offset; /* from the caller's stack pointer, modulo 2^32 */
};

/* Follows the function at @start as far as @pc. Both are offsets in @code. */
struct prologue read_prologue(const struct code *code, size_t start, size_t pc);

#endif
