/* SPDX-License-Identifier: GPL-2.0-only */
/* Programs on an engine. The registers are plain storage; firmware gives them meaning. */
#ifndef NEURON_TPB_RUN_H
#define NEURON_TPB_RUN_H

#include <linux/neuron_tpb.h>

struct tpb_core;
struct tpb_engine;

/* With the gate held */
bool tpb_run_observe_all(struct tpb_core *core);
int tpb_run_check_stopped(struct tpb_engine *engine, struct neuron_tpb_why *why);

#endif
