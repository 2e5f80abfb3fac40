/* SPDX-License-Identifier: GPL-2.0-only */
/* Choosing a free core for a kernel */
#ifndef CLI_CHOICE_H
#define CLI_CHOICE_H

#include <neuron-tpb.h>

#define OR_A_SET "; or have root make a set of it with 'neuron-tpb install'"

struct choice {
	const struct ntpb_blob *elf; /* NULL for a set */
	const char *path;
	uint32_t archs; /* those that are not ruled out */
	int error; /* why the first was ruled out by rule_out() */
	char *text;
};

/* Rules out the generations that the file does not fit, since a first claim resets its chip. */
struct choice choose_for(const struct ntpb_blob *elf, const char *path);
/* Right after the library's call that failed with @error */
void rule_out(struct choice *choice, enum neuron_tpb_arch arch, int error);
/* Ends the program with the nearest obstacle if there is no such core. */
struct ntpb_core *claim_chosen(const struct choice *choice);

#endif
