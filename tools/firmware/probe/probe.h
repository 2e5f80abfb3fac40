/* SPDX-License-Identifier: MIT */
/* What the probe and "neuron-tpb doctor" tell each other. The control block's extension is this. */
#ifndef PROBE_H
#define PROBE_H

#include <stdint.h>

#define PROBE_MARK 0x31425250 /* "PRB1" */

/* In the order in which they run. The ones that are likely to fault come last. */
enum probe_stage {
	PROBE_START,
	PROBE_CONFIGID,
	PROBE_PRID,
	PROBE_MUL16,
	PROBE_NSA,
	PROBE_ABS,
	PROBE_REGISTERS,
	PROBE_SBUF,
	PROBE_SEMAPHORE,
	PROBE_FENCE,
	PROBE_L32R,
	PROBE_ILL,
	PROBE_STAGES,
};

#define PROBE_LEFT    0x1234fedc
#define PROBE_RIGHT   0x00017a98
#define PROBE_LITERAL 0x600dc0de

/* The host fills this in before the release. */
struct probe_orders {
	uint32_t stages; /* a mask */
	uint32_t number; /* of the processor: its word of SBUF, and its semaphore */
	uint32_t outside[2]; /* an SoC address outside the claim's reach, low word first */
};

struct probe_block {
	uint32_t mark;
	struct probe_orders orders;
	uint32_t stage; /* the one that it is in, or PROBE_STAGES after the last */
	uint32_t seen[PROBE_STAGES][2];
};

#endif
