/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel from neuron-tpb-cc: its file, and where it stands on each Q7 */
#ifndef CLI_KERNEL_H
#define CLI_KERNEL_H

#include "base/to_json.h"
#include "kernels/backtrace.h"

struct kernel_state {
	struct ntpb_q7_status status;
	struct backtrace trace; /* after a fault */
};

bool is_elf_file(const char *path);
/* Reads the file, and ends the program unless it is a sound ELF file. */
struct ntpb_blob read_elf(const char *path);

/* Completes @state from its status. Without a @path, the Q7's images say where their file is. */
void locate_fault(struct ntpb_core *core, unsigned int q7, const char *path,
		  struct kernel_state *state);
/* As in "exited with 3", on one line */
char *describe_kernel(const struct kernel_state *state);
/* As in "sum at k.c:12" */
char *describe_frame(const struct frame *frame);
void put_kernel(struct json_object *entry, const struct kernel_state *state);

#endif
