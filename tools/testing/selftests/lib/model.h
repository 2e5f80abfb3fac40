/* SPDX-License-Identifier: GPL-2.0-only */
/* The device model's counters, faults and actions; Documentation/model.rst lists them. */
#ifndef SELFTESTS_MODEL_H
#define SELFTESTS_MODEL_H

#include "call.h"

/* Run a QMP command with arguments in JSON, and give the reply from its result on */
char *run_qmp(const char *command, const char *arguments);

u64 model_get(const struct device *device, const char *property);
void model_set(const struct device *device, const char *property, u64 value);
/* Set an action property, with the core as its TPB */
void model_act(const struct core *core, const char *action, u64 value);

/* Faults, which undo_all() sets back to 0 or false */
void model_fault(const struct device *device, const char *property, u64 value);
void model_switch(const struct device *device, const char *property, bool on);

/* Have "burst" post to this semaphore after this delay. Call it before the core has a ring. */
void model_aim_bursts(const struct core *core, int semaphore, u64 delay_ns);

/* The rate of all DMA engines, until undo_all(); 0 sets it back at once. */
void model_pace_dma(const struct device *device, u64 mb_per_s);
/* The core's DMA engine, until the core is reset */
void model_hang_dma(const struct core *core, bool hung);
void model_abort_dma(const struct core *core, u32 after_pairs);

/* Waits until no notification queue runs, so no ring may be listening. */
u64 model_writes(const struct device *device);
u64 model_accesses(const struct device *device);
u64 model_resets(const struct device *device);
/* A counter of one TPB: "accesses" or "resets" */
u64 model_core_count(const struct core *core, const char *counter);

/* The word at a SoC address */
u32 model_peek(const struct device *device, u64 address);
void model_poke(const struct device *device, u64 address, u32 value);

#endif
