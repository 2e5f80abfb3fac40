/* SPDX-License-Identifier: GPL-2.0-only */
/* What each stage of the probe sets out to show, and whether a processor's results bear it out */
#ifndef CLI_STAGES_H
#define CLI_STAGES_H

#include <stdbool.h>

#include <neuron-tpb.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "../../firmware/probe/probe.h"

#define PROBE_NX	 NEURON_TPB_Q7S /* as a processor's number, after the Q7s */
#define PROBE_PROCESSORS (PROBE_NX + 1)

/* What the host puts into the processor's word of SBUF and its semaphore */
#define PROBE_SEED(number) (0x5eed0000U + (number))

/* A processor's side and the host's, when a run is over */
struct probe_sample {
	const struct neuron_tpb_info *info;
	unsigned int number;
	struct ntpb_fw_control control;
	struct probe_block block;
	uint32_t sbuf, semaphore;
};

struct stage {
	const char *name;
	const char *statement;
	/* A test of the results, or else the two words that they must be */
	bool (*holds)(const struct probe_sample *sample, char **evidence);
	uint32_t expected[2];
};

extern const struct stage stages[PROBE_STAGES];

/* For a processor that got through the stage. *@evidence may be set either way, or is NULL. */
bool stage_holds(enum probe_stage stage, const struct probe_sample *sample, char **evidence);
char *describe_fault(const struct ntpb_fw_control *control);

#endif
