/* SPDX-License-Identifier: GPL-2.0-only */
/* A core's leaf interrupt controller and its bit in the root. Write neither until proved. */
#ifndef NEURON_TPB_INTC_H
#define NEURON_TPB_INTC_H

#include <linux/types.h>

struct tpb_core;

#define TPB_TRIGGER_QUEUE_FULL	   61
#define TPB_TRIGGER_QUEUE_DISABLED 62
#define TPB_TRIGGER_THRESHOLD	   67

/* These only read */
bool tpb_intc_leaf_shows_signature(const struct tpb_core *core);
bool tpb_intc_root_shows_signature(const struct tpb_core *core);
bool tpb_intc_latched(const struct tpb_core *core, unsigned int trigger);
bool tpb_intc_root_latched(const struct tpb_core *core);
u32 tpb_intc_denies(const struct tpb_core *core);

void tpb_intc_raise(const struct tpb_core *core, unsigned int trigger);
void tpb_intc_clear(const struct tpb_core *core, unsigned int trigger);
void tpb_intc_clear_denies(const struct tpb_core *core, unsigned long guards);
void tpb_intc_clear_all(const struct tpb_core *core);
void tpb_intc_arm(const struct tpb_core *core);
void tpb_intc_hold_at_root(const struct tpb_core *core);
void tpb_intc_disarm(const struct tpb_core *core);

#endif
