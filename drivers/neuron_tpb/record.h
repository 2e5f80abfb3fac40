/* SPDX-License-Identifier: GPL-2.0-only */
/* From the hardware's 16 bytes to a typed record. */
#ifndef NEURON_TPB_RECORD_H
#define NEURON_TPB_RECORD_H

#include <linux/bits.h>
#include <linux/neuron_tpb.h>

#include "queue.h"

/* In a slot's first word */
#define TPB_SLOT_LOST_AFTER  BIT(30)
#define TPB_SLOT_LOST_BEFORE BIT(29)

bool tpb_record_decode(struct neuron_tpb_record *record, u32 first,
		       const struct tpb_queue_slot *slot);

#endif
