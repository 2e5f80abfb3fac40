/* SPDX-License-Identifier: GPL-2.0-only */
/* Firmware that a command line names: a set, or the user's files */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include <neuron-tpb.h>

struct source {
	struct ntpb_firmware firmware;
	const char *paths[NEURON_TPB_ENGINES][NEURON_TPB_PARTS]; /* also of absent files */
	uint32_t flags;
};

void add_file(struct source *source, unsigned int engine, unsigned int part, const char *path);
/* Gives the part that the file is for. */
unsigned int add_elf(struct source *source, unsigned int engine, const char *path);
void add_directory(struct source *source, const char *directory, unsigned int engines);

/* The library would do this too, but could not name the file in errors, or later for faults. */
void unpack_elf_files(struct source *source, struct ntpb_core *core);
/* Takes the result of the load, and ends the program with the file's name if it failed. */
int check_source(const struct source *source, struct ntpb_core *core, int result);

#endif
