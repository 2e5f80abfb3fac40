/* SPDX-License-Identifier: GPL-2.0-only */
/* A leaf interrupt controller and its bit in the root. Write neither until it is proved. */
#ifndef NEURON_TPB_HW_INTC_H
#define NEURON_TPB_HW_INTC_H

#include <linux/mutex.h>

#include "hw/io.h"

#define TPB_TRIGGER_QUEUE_FULL	   61
#define TPB_TRIGGER_QUEUE_DISABLED 62
#define TPB_TRIGGER_THRESHOLD	   67

/* The way from a leaf's triggers to the host */
struct tpb_intc {
	struct tpb_block leaf;
	struct tpb_block root; /* the root, which several leaves share */
	struct mutex *root_lock; /* protects the words of @root */
	unsigned int bit; /* the leaf's bit in @root */
	const struct tpb_arch *arch;
};

bool tpb_intc_leaf_shows_signature(const struct tpb_intc *intc);
bool tpb_intc_root_shows_signature(const struct tpb_intc *intc);
bool tpb_intc_latched(const struct tpb_intc *intc, unsigned int trigger);
bool tpb_intc_root_latched(const struct tpb_intc *intc);
u32 tpb_intc_denies(const struct tpb_intc *intc);
void tpb_intc_raise(const struct tpb_intc *intc, unsigned int trigger);
void tpb_intc_clear(const struct tpb_intc *intc, unsigned int trigger);
void tpb_intc_clear_denies(const struct tpb_intc *intc, unsigned long guards);
void tpb_intc_clear_all(const struct tpb_intc *intc);
void tpb_intc_arm(const struct tpb_intc *intc, u32 vector, bool denies);
void tpb_intc_hold_at_root(const struct tpb_intc *intc);
void tpb_intc_disarm(const struct tpb_intc *intc);

#endif
