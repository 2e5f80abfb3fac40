/* SPDX-License-Identifier: GPL-2.0-only */
/* An NX or a Q7, and the two things that can run on it: a program, or the stock stand-in. */
#ifndef MODEL_PROCESSOR_H
#define MODEL_PROCESSOR_H

#include "../base/state.h"
#include "xtensa.h"

#define WRITE_BUFFER_SLOTS 8
#define SHORTCUTS	   8

struct processor;

/* What a turn took, and when the next is due if nothing wakes the processor before. */
struct turn {
	uint32_t work_ns; /* a fixed estimate of the host's time, never a measurement */
	uint64_t due_ns;
};

struct processor_ops {
	void (*boot)(struct processor *processor);
	struct turn (*take_turn)(struct processor *processor, uint64_t now_ns);
};

/* An access behind the windows. */
struct bus_access {
	uint64_t address; /* in the SoC, or else in the engine's registers */
	bool to_registers;
	uint8_t size;
	uint32_t value;
};

struct held_store {
	struct bus_access access;
	bool to_evt_sem;
	uint64_t issued; /* at this count of steps */
};

struct write_buffer {
	struct held_store store[WRITE_BUFFER_SLOTS];
	unsigned int first, count;
};

/* The path to a recently used page of SBUF or HBM, so that the next access need not search */
struct shortcut {
	uint32_t pointer;
	struct soc_path path;
};

struct shortcuts {
	struct shortcut page[SHORTCUTS];
	unsigned int made; /* since they were last dropped; a new one replaces the oldest */
	uint64_t routes_version; /* the TPB's, when they were made */
};

struct program {
	struct xtensa cpu;
	uint32_t turn_steps; /* grows while it computes */
	uint32_t bus_ns; /* the work of its accesses in this turn */
	bool stored; /* over the bus, in this turn */
	uint64_t resting_since_ns; /* NEVER while it runs */
	uint64_t waiting_since_ns; /* like that, but kept while it wakes only to poll again */
};

struct processor {
	struct tpb *tpb;
	unsigned int owner;
	const struct processor_ops *ops; /* NULL until the release */
	uint64_t due_ns;
	struct write_buffer buffer;
	struct shortcuts shortcuts;
	struct program program;
};

extern const struct processor_ops program_ops, stock_nx_ops, stock_q7_ops;

static inline bool is_nx(const struct processor *processor)
{
	return processor->owner < ENGINES;
}

static inline enum engine_index engine_of(const struct processor *processor)
{
	return is_nx(processor) ? (enum engine_index)processor->owner : POOL;
}

int processors_init(struct tpb *tpb); /* 0 or -errno */
void processors_free(struct tpb *tpb);
void processors_reset(struct tpb *tpb);
void processors_stop_programs(struct tpb *tpb); /* until the next reset */
void processor_release(struct tpb *tpb, unsigned int owner);
void processor_memory_written(struct tpb *tpb, enum block_kind kind, unsigned int owner);

#endif
