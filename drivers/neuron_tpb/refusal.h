/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusing a call by naming the rule that it broke. */
#ifndef NEURON_TPB_REFUSAL_H
#define NEURON_TPB_REFUSAL_H

#include <linux/neuron_tpb.h>

/* Notes @reason for the caller, and returns the negative errno that belongs to it. */
int __cold tpb_refuse(struct neuron_tpb_why *why, enum neuron_tpb_reason reason);

#endif
