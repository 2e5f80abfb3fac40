/* SPDX-License-Identifier: GPL-2.0-only */
/* Engines and their memories, numbered as the ABI promises, for KUnit and the selftests */
#ifndef NEURON_TPB_KUNIT_NAMES_H
#define NEURON_TPB_KUNIT_NAMES_H

enum {
	PE,
	ACT,
	POOL,
	DVE,
	SP,
	ENGINES
};

enum {
	NX_IRAM,
	NX_DRAM,
	Q7_IRAM,
	Q7_DRAM,
	CAM,
	TABLE,
	PARTS
};

#endif
