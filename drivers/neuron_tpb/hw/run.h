/* SPDX-License-Identifier: GPL-2.0-only */
/* Programs on an engine. The registers are plain storage; firmware gives them meaning. */
#ifndef NEURON_TPB_HW_RUN_H
#define NEURON_TPB_HW_RUN_H

#include "hw/engine.h"

/* A program has been started, and has not been seen to stop */
static inline bool tpb_run_active(const struct tpb_engine *engine)
{
	return engine->run == NEURON_TPB_RUN_RUNNING || engine->run == NEURON_TPB_RUN_HUNG;
}

u64 tpb_run_read_pc(const struct tpb_engine *engine);
bool tpb_run_observe(struct tpb_engine *engine, u32 *run_state);
void tpb_run_start(struct tpb_engine *engine, const u64 *addr, u32 steps, bool pause);
void tpb_run_halt(struct tpb_engine *engine);

#endif
