/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing extracted blobs into a named set, where --set, --to and --force say */
#ifndef CLI_SET_FILES_H
#define CLI_SET_FILES_H

#include <neuron-tpb.h>

#include "base/command.h"
#include "base/input.h"

#define SET_HELP   "the set to write (default: default)"
#define TO_HELP	   "the firmware directory (default /lib/firmware)"
#define FORCE_HELP "replace files that differ"

#define MAX_SET_FILES (3 * NEURON_TPB_ENGINES * NEURON_TPB_PARTS)

struct set_file {
	char *directory, *path;
	struct bytes bytes;
};

struct set_files {
	const char *root, *set;
	bool force;
	unsigned int count;
	struct set_file files[MAX_SET_FILES];
};

void begin_set(struct set_files *set, const struct args *args);
void add_to_set(struct set_files *set, unsigned int arch, unsigned int engine, unsigned int part,
		struct bytes bytes);
/* Prints the paths. No file changes until all the new ones are on the disk. */
void write_set(const struct set_files *set);

#endif
