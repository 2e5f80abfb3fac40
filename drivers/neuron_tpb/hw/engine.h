/* SPDX-License-Identifier: GPL-2.0-only */
/* One of a core's five engines, and the sequences that bring it up. */
#ifndef NEURON_TPB_ENGINE_H
#define NEURON_TPB_ENGINE_H

#include "hw/io.h"
#include "hw/window.h"

#define TPB_NX_PARTS  (BIT(NEURON_TPB_PART_NX_IRAM) | BIT(NEURON_TPB_PART_NX_DRAM))
#define TPB_Q7_PARTS  (BIT(NEURON_TPB_PART_Q7_IRAM) | BIT(NEURON_TPB_PART_Q7_DRAM))
#define TPB_CAM_PARTS (BIT(NEURON_TPB_PART_CAM) | BIT(NEURON_TPB_PART_TABLE))

/* What one of an engine's memories holds; the Q7s' count as one */
struct tpb_part {
	u32 dirty; /* beyond this many bytes it is all zeros */
	u32 size; /* size of the blob that was loaded */
	u32 crc; /* its CRC-32, if it was named */
	char set[NEURON_TPB_SET_NAME_SIZE]; /* the set that it came from, or empty */
};

/* A start */
struct tpb_start_request {
	bool pending; /* firmware has not been seen to take it */
	bool from_pause; /* it resumes a paused program, which run_state need not show */
};

/* A request to halt */
struct tpb_halt_request {
	bool pending; /* firmware has not been seen to act on it */
	bool arrived; /* its bit was seen set */
	u64 pc; /* the saved PC before it */
	u64 cleared_ns; /* when its bit was first seen clear, or 0 */
};

/* An engine, and what the driver knows of its state. The caller serialises */
struct tpb_engine {
	struct tpb_block regs; /* its register file */
	struct tpb_block slot; /* the part of BAR0 that has its memories */
	const struct tpb_arch *arch;
	u64 addr; /* the SoC address of its block */
	enum neuron_tpb_engine id; /* which engine it is */
	u32 has_parts; /* a bit for each enum neuron_tpb_part that it has a memory for */
	u32 loaded; /* likewise, what has been loaded */
	enum neuron_tpb_run run; /* where its NX stands, as last seen */
	u32 q7_released; /* a bit for each Q7 that has left its stall */
	bool regs_written; /* a register may differ from its reset value */
	struct tpb_start_request start; /* the last start */
	struct tpb_halt_request halt; /* the last halt request */
	u32 breakpoints; /* the armed bits of breakpoint_ctrl that last beyond one run */
	bool break_once; /* the last start armed a step or a pause */
	struct tpb_windows windows; /* the windows that the host has programmed */
	struct tpb_part parts[NEURON_TPB_PARTS]; /* its memories */
};

extern const char *const tpb_engine_names[NEURON_TPB_ENGINES];
extern const char *const tpb_part_names[NEURON_TPB_PARTS];

static inline bool tpb_engine_has(const struct tpb_engine *engine, u32 features)
{
	return (engine->arch->features & features) == features;
}

static inline bool tpb_engine_has_q7s(const struct tpb_engine *engine)
{
	return engine->has_parts & TPB_Q7_PARTS;
}

/* For registers that the scrub must restore if no reset comes */
static inline void tpb_engine_write(struct tpb_engine *engine, u32 reg, u32 value)
{
	engine->regs_written = true;
	tpb_write(&engine->regs, reg, value);
}

static inline bool tpb_engine_released(const struct tpb_engine *engine)
{
	return engine->run != NEURON_TPB_RUN_STALLED || engine->q7_released;
}

/* How many memories a part stands for */
static inline unsigned int tpb_part_copies(enum neuron_tpb_part part)
{
	return BIT(part) & TPB_Q7_PARTS ? NEURON_TPB_Q7S : 1;
}

void tpb_engine_init(struct tpb_engine *engine, const struct tpb_arch *arch,
		     enum neuron_tpb_engine id, const struct tpb_block *slot, u64 sbuf);
void tpb_engine_forget(struct tpb_engine *engine);
u32 tpb_part_offset(const struct tpb_engine *engine, enum neuron_tpb_part part, unsigned int q7);
void tpb_engine_assume_dirty(struct tpb_engine *engine, unsigned long parts);
void tpb_engine_write_address(struct tpb_engine *engine);
void tpb_engine_set_cache_block_size(struct tpb_engine *engine, u32 size);
void tpb_engine_set_decoder(struct tpb_engine *engine, bool hardware);
u32 tpb_engine_release(struct tpb_engine *engine, bool nx, u32 q7s);

#endif
