/* SPDX-License-Identifier: GPL-2.0-only */
/* What /sys says of the chips and cores at one time. No node is opened. */
#ifndef CLI_SAMPLE_H
#define CLI_SAMPLE_H

#include <sys/types.h>

#include "base/parse.h"

#define MAX_DIES     2
#define MAX_MEMORIES 5
#define WORD_SIZE    24

/* In place of a figure that firmware does not give just now */
#define UNKNOWN (-1)

enum count {
	BYTES_COPIED,
	EVENTS,
	DENIES,
	COUNTS
};

struct core_sample {
	char name[WORD_SIZE];
	struct core_name number;
	ino_t binding; /* changes when the core goes and comes back */
	char state[WORD_SIZE];
	bool owned;
	unsigned int uid, pid;
	char *command; /* users' text, or NULL if the process cannot be seen */
	bool exact; /* or else the rest is the driver's public snapshot */
	uint64_t time_ns, hbm_used, hbm_size;
	uint64_t counts[COUNTS];
	bool has_rates;
	double rates[COUNTS]; /* for each second */
};

struct ecc_sample {
	const char *memory;
	long corrected, uncorrected;
};

/* A text that is not known is empty. */
struct chip_sample {
	char name[WORD_SIZE], pci[WORD_SIZE], arch[WORD_SIZE], serial[WORD_SIZE];
	struct ecc_sample ecc[MAX_MEMORIES];
	long power[MAX_DIES]; /* in hundredths of a per cent */
	int memories, dies;
	bool repairs_hbm;
	char hbm_repair[WORD_SIZE];
	const struct core_sample *cores;
	int core_count;
};

struct sample {
	struct chip_sample *chips;
	struct core_sample *cores;
	int chip_count, core_count;
};

#define for_each_chip(chip, sample)                              \
	for (const struct chip_sample *(chip) = (sample)->chips; \
	     (chip) < (sample)->chips + (sample)->chip_count; (chip)++)

/* Of a sample or of a chip */
#define for_each_core(core, parent)                              \
	for (const struct core_sample *(core) = (parent)->cores; \
	     (core) < (parent)->cores + (parent)->core_count; (core)++)

/* Whether @core is @name, or on the chip of that name */
bool core_is_named(const char *core, const char *name);

/*
 * Replaces @sample, which starts as zeros, and works the rates out against it. Takes the cores and
 * chips in @names, which ends with NULL, or all if that is empty.
 */
void take_sample(struct sample *sample, char *const *names);

#endif
