/* SPDX-License-Identifier: GPL-2.0-only */
/* One of a core's five engines, and the sequences that bring it up. */
#ifndef NEURON_TPB_ENGINE_H
#define NEURON_TPB_ENGINE_H

#include "hw/io.h"
#include "hw/window.h"

struct tpb_core;
struct tpb_source;

#define TPB_NX_PARTS  (BIT(NEURON_TPB_PART_NX_IRAM) | BIT(NEURON_TPB_PART_NX_DRAM))
#define TPB_Q7_PARTS  (BIT(NEURON_TPB_PART_Q7_IRAM) | BIT(NEURON_TPB_PART_Q7_DRAM))
#define TPB_CAM_PARTS (BIT(NEURON_TPB_PART_CAM) | BIT(NEURON_TPB_PART_TABLE))

/**
 * struct tpb_part - what one of an engine's memories holds; the Q7s' count as one
 * @dirty: beyond this many bytes it is all zeros
 * @size: size of the blob that was loaded
 * @crc: its CRC-32, if it was named
 * @set: the set that it came from, or empty if it came from user memory
 */
struct tpb_part {
	u32 dirty;
	u32 size;
	u32 crc;
	char set[NEURON_TPB_SET_NAME_SIZE];
};

/**
 * struct tpb_start_request - a start
 * @pending: firmware has not been seen to take it
 * @from_pause: it resumes a paused program, which firmware need not show in run_state
 */
struct tpb_start_request {
	bool pending;
	bool from_pause;
};

/**
 * struct tpb_halt_request - a request to halt
 * @pending: firmware has not been seen to act on it
 * @arrived: its bit was seen set
 * @pc: the saved PC before it
 * @cleared_ns: when its bit was first seen clear, or 0
 */
struct tpb_halt_request {
	bool pending;
	bool arrived;
	u64 pc;
	u64 cleared_ns;
};

/**
 * struct tpb_engine - an engine; all of it is under the core's gate
 * @regs: its register file
 * @core: its core
 * @id: which engine it is
 * @has_parts: a bit for each &enum neuron_tpb_part that it has a memory for
 * @loaded: likewise, what has been loaded
 * @run: where its NX stands, as last seen
 * @q7_released: a bit for each Q7 that has left its stall
 * @regs_written: a register may differ from its reset value
 * @start: the last start
 * @halt: the last halt request
 * @breakpoints: the armed bits of breakpoint_ctrl that last beyond one run
 * @break_once: the last start armed a step or a pause
 * @windows: the windows that the host has programmed
 * @parts: its memories
 */
struct tpb_engine {
	struct tpb_block regs;
	struct tpb_core *core;
	enum neuron_tpb_engine id;
	u32 has_parts;
	u32 loaded;
	enum neuron_tpb_run run;
	u32 q7_released;
	bool regs_written;
	struct tpb_start_request start;
	struct tpb_halt_request halt;
	u32 breakpoints;
	bool break_once;
	struct tpb_windows windows;
	struct tpb_part parts[NEURON_TPB_PARTS];
};

extern const char *const tpb_engine_names[NEURON_TPB_ENGINES];
extern const char *const tpb_part_names[NEURON_TPB_PARTS];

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

void tpb_engine_init(struct tpb_core *core, enum neuron_tpb_engine id);
void tpb_engine_forget(struct tpb_engine *engine);
u64 tpb_engine_addr(const struct tpb_engine *engine);
u32 tpb_part_offset(const struct tpb_engine *engine, enum neuron_tpb_part part, unsigned int q7);

/* How many memories a part stands for */
static inline unsigned int tpb_part_copies(enum neuron_tpb_part part)
{
	return BIT(part) & TPB_Q7_PARTS ? NEURON_TPB_Q7S : 1;
}

int tpb_engine_check_stalled(const struct tpb_engine *engine, u32 parts,
			     struct neuron_tpb_why *why);
void tpb_engine_load(struct tpb_engine *engine, const struct tpb_source *source,
		     u32 cache_block_size, bool hw_decode);
int tpb_engine_release(struct tpb_engine *engine, bool nx, u32 q7s, bool need_sentinel,
		       struct neuron_tpb_why *why);

#endif
