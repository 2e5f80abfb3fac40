/* SPDX-License-Identifier: GPL-2.0-only */
/* Where in its source a Q7 faulted, and how it came there */
#ifndef CLI_BACKTRACE_H
#define CLI_BACKTRACE_H

#include <stdbool.h>

#include <neuron-tpb.h>

#define MAX_FRAMES 12

/* What the ELF file does not tell is NULL or 0. */
struct frame {
	uint32_t pc;
	const char *function;
	const char *file;
	unsigned int line;
};

/* From the fault outwards; a function that was inlined has a frame too. */
struct backtrace {
	struct frame frames[MAX_FRAMES];
	unsigned int count; /* at least 1 */
	bool cut; /* there are more */
};

/* @elf is a descriptor, which this takes over, or negative. */
void trace_fault(struct ntpb_core *core, unsigned int q7, const struct ntpb_q7_status *status,
		 int elf, struct backtrace *trace);

#endif
