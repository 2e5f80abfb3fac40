/* SPDX-License-Identifier: GPL-2.0-only */
/* Running the probe of tools/firmware on POOL's NX and Q7s */
#ifndef CLI_PROBE_H
#define CLI_PROBE_H

#include "doctor/stages.h"

enum probe_kind {
	ON_NX,
	ON_Q7S,
	PROBE_KINDS
};

enum stage_verdict {
	STAGE_NOT_RUN,
	STAGE_NOT_REACHED,
	STAGE_PASSED,
	STAGE_FAILED, /* it got through, with a wrong result */
	STAGE_FAULTED,
	STAGE_HUNG,
};

struct stage_result {
	enum stage_verdict verdict;
	const char *evidence; /* or NULL */
};

struct denies {
	long long reads, writes;
};

struct probe_report {
	const char *obstacle; /* why the probe did not run or was cut short, or NULL */
	struct stage_result results[PROBE_KINDS][PROBE_STAGES];
	struct denies denied; /* what the driver counted of the stage "fence" */
};

/* Since the driver took the chip; negative without /sys */
struct denies count_denies(struct ntpb_core *core);

/*
 * Resets @core, and again after each stage that stops a processor. A stage counts as hung after
 * @patience_ns. @directory holds the probe's two files; NULL means where they are installed.
 */
void run_probe(struct ntpb_core *core, const char *directory, uint64_t patience_ns,
	       struct probe_report *report);

#endif
