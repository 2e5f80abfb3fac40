/* SPDX-License-Identifier: GPL-2.0-only */
/* A few lines of assembler, run on one processor of the board's POOL. */
#ifndef MODEL_SNIPPET_H
#define MODEL_SNIPPET_H

#include "board.h"

#define SECOND_FAULT_VECTOR 6
#define FAULT_VECTOR	    60
#define SNIPPET_START	    0x100

/*
 * A snippet starts at SNIPPET_START, with WB and MS at 0, and jumps to itself at its end, as do
 * the vectors. "li N, VALUE" loads register N, and "wsrn NUMBER, N" writes a special register.
 * These registers are set: a10 points to DRAM, a11 to the engine's registers, a12 through window 0
 * to SBUF, and a13 through window 1 to the semaphores' add view.
 */
void load_snippet(unsigned int core, const char *text);
/* The same without any of that: the text starts at the reset vector. */
void load_bare(unsigned int core, const char *text);

/* Releases what was loaded. The other Q7s have the stock stand-in. */
const struct xtensa *start_snippet(void);
/* Loads a snippet into a TPB fresh from reset, and runs it until nothing is left to do. */
const struct xtensa *run_snippet(unsigned int core, const char *text);

#endif
