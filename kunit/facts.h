/* SPDX-License-Identifier: GPL-2.0-only */
/* The hardware's numbers, written out again so that a wrong one in the driver fails a test. */
#ifndef NEURON_TPB_KUNIT_FACTS_H
#define NEURON_TPB_KUNIT_FACTS_H

#include <kunit/test.h>

#include "names.h"

/* Offsets in a core's slot */
struct engine_facts {
	u32 block;
	u32 iram;
	u32 dram;
	u32 regs;
	u32 cam;
	u32 table;
};

/* The 32-bit members are offsets in BAR0, and the others SoC addresses unless they say otherwise */
struct core_facts {
	u32 slot;
	u32 evt_sem;
	u32 notific;
	u32 routes;
	u32 leaf;
	u32 root;
	u32 reset_map;
	u64 sbuf;
	u64 evt_sem_addr;
	u64 hbm;
	u64 hbm_size;
	u64 hbm_in_bar4;
};

/* A guard's remapper and deny trigger, as offsets from the leaf */
struct guard_facts {
	u32 regs;
	u32 cause;
	u32 bit;
	u32 vector;
};

struct generation {
	const char *name;
	const struct tpb_arch *arch;
	bool sunda;
	bool mariana;
	unsigned int cores;
	unsigned int usual_core;
	const struct core_facts *core;
	const struct engine_facts *engine;
	unsigned int guards;
	const struct guard_facts *guard;
	u64 control_gap;
	u64 host_bit;
	u32 mailbox;
	u32 dma; /* the usual core's engine, less bit 31, which the recorder ignores */
	u32 partition_size;
	u32 min_window;
	u32 part_size[PARTS];
	u32 q7_iram;
	u32 q7_dram;
	u32 q7_stride;
	/* In an engine's registers */
	u32 stall;
	u32 start;
	u32 run_state;
	u32 base_lo;
	u32 base_hi;
};

const void *generations_all(const void *previous, char *name);
const void *generations_after_sunda(const void *previous, char *name);
const void *generations_sunda(const void *previous, char *name);
const void *generations_cayman(const void *previous, char *name);
const void *generations_mariana(const void *previous, char *name);

#define ON_ALL(name)	  KUNIT_CASE_PARAM(name, generations_all)
#define AFTER_SUNDA(name) KUNIT_CASE_PARAM(name, generations_after_sunda)
#define ON_SUNDA(name)	  KUNIT_CASE_PARAM(name, generations_sunda)
#define ON_CAYMAN(name)	  KUNIT_CASE_PARAM(name, generations_cayman)
#define ON_MARIANA(name)  KUNIT_CASE_PARAM(name, generations_mariana)

#endif
