/* SPDX-License-Identifier: MIT */
/* What __ntpb_find_chip() has found. */
#ifndef CHIP_H
#define CHIP_H

#include "runtime.h"

/* After Sunda, a core's engines and EVT_SEM lie this much higher than its SBUF. */
#define CONTROL_DISTANCE 0x800000000ULL

enum {
	ENGINE_PE,
	ENGINE_ACT,
	ENGINE_POOL,
	ENGINE_DVE,
	ENGINE_SP
};

struct chip {
	uint64_t core; /* the SoC address of SBUF */
	volatile uint32_t *registers;
	unsigned int engine;
};

extern struct chip __ntpb_chip;

#endif
