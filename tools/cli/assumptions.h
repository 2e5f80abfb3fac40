/* SPDX-License-Identifier: GPL-2.0-only */
/* What the driver and the device model assume about the chip, and how to test each assumption */
#ifndef CLI_ASSUMPTIONS_H
#define CLI_ASSUMPTIONS_H

#include <stdbool.h>

#include <neuron-tpb.h>

#define UPDATES 5

/* What a few updates of a semaphore and an event showed on a fresh core */
struct experiment {
	struct ntpb_core *core;
	uint32_t below_zero, back_up; /* the semaphore after 0 - 1, and after adding 1 again */
	unsigned int records; /* how many of the updates gave one; it stops at the first miss */
	struct neuron_tpb_record record[UPDATES];
	uint64_t before_ns[UPDATES], after_ns[UPDATES];
	long long interrupts; /* negative without /sys */
};

struct finding {
	enum neuron_tpb_verdict verdict;
	char evidence[128];
};

struct assumption {
	const char *name;
	const char *claim;
	/* One of these: a test of ours, the reason why there is none, or a proof of the driver's */
	void (*test)(const struct experiment *experiment, struct finding *finding);
	const char *obstacle;
	enum neuron_tpb_proof proof;
};

/* Ends with an empty entry. */
extern const struct assumption assumptions[];

/* Resets @core, which must be claimed. */
void run_experiment(struct ntpb_core *core, struct experiment *experiment);
struct finding judge(const struct assumption *assumption, const struct experiment *experiment);

#endif
