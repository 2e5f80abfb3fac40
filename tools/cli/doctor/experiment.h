/* SPDX-License-Identifier: GPL-2.0-only */
/* What doctor does to a core, and what it saw */
#ifndef CLI_EXPERIMENT_H
#define CLI_EXPERIMENT_H

#include "doctor/probe.h"

/* A semaphore's dec, inc and set, then an event's set and clear */
#define UPDATES 5

/* What a few updates of a semaphore and an event showed on a fresh core, and then the probe */
struct experiment {
	struct ntpb_core *core;
	uint32_t below_zero, back_up; /* the semaphore after 0 - 1, and after adding 1 again */
	unsigned int records; /* how many of the updates gave one; it stops at the first miss */
	struct neuron_tpb_record record[UPDATES];
	uint64_t before_ns[UPDATES], after_ns[UPDATES];
	long long interrupts; /* negative without /sys */

	struct probe_report probe;
};

/* Resets @core, which must be claimed. */
void run_experiment(struct ntpb_core *core, struct experiment *experiment);

#endif
