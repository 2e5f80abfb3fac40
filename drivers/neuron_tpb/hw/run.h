/* SPDX-License-Identifier: GPL-2.0-only */
/* Programs on an engine. The registers are plain storage; firmware gives them meaning. */
#ifndef NEURON_TPB_HW_RUN_H
#define NEURON_TPB_HW_RUN_H

#include "hw/engine.h"

/* Each unit has one breakpoint of each kind; these are their bits in a request. */
#define TPB_BREAK_UNITS	   2
#define TPB_ADDR_BREAK(n)  (NEURON_TPB_BREAK_ADDR0 << (n))
#define TPB_COUNT_BREAK(n) (NEURON_TPB_BREAK_COUNT0 << (n))

/* A program has been started, and has not been seen to stop */
static inline bool tpb_run_active(const struct tpb_engine *engine)
{
	return engine->run == NEURON_TPB_RUN_RUNNING || engine->run == NEURON_TPB_RUN_HUNG;
}

u64 tpb_run_read_pc(const struct tpb_engine *engine);
enum neuron_tpb_run tpb_run_guess(const struct neuron_tpb_status *status);
void tpb_run_read_registers(const struct tpb_engine *engine, struct neuron_tpb_status *status);
bool tpb_run_observe(struct tpb_engine *engine, u32 *run_state);
void tpb_run_set_breaks(struct tpb_engine *engine, const struct neuron_tpb_break_set *set);
void tpb_run_start(struct tpb_engine *engine, const u64 *addr, u32 steps, bool pause);
void tpb_run_halt(struct tpb_engine *engine);

#endif
