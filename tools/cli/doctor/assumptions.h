/* SPDX-License-Identifier: GPL-2.0-only */
/* What the driver and the device model assume about the chip, and how to test each assumption */
#ifndef CLI_ASSUMPTIONS_H
#define CLI_ASSUMPTIONS_H

#include "doctor/experiment.h"

struct finding {
	enum neuron_tpb_verdict verdict;
	char evidence[128];
};

struct assumption {
	const char *name;
	const char *statement;
	/* One of these: a test of ours, the reason why there is none, or a proof of the driver's */
	void (*test)(const struct experiment *experiment, struct finding *finding);
	const char *obstacle;
	enum neuron_tpb_proof proof;
};

/* Ends with an empty entry. */
extern const struct assumption assumptions[];

struct finding judge(const struct assumption *assumption, const struct experiment *experiment);

#endif
