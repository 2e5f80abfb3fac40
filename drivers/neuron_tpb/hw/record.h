/* SPDX-License-Identifier: GPL-2.0-only */
/* From the hardware's 16 bytes to a typed record; inline, since it runs for each one. */
#ifndef NEURON_TPB_RECORD_H
#define NEURON_TPB_RECORD_H

#include <linux/bitfield.h>
#include <linux/neuron_tpb.h>

#include "hw/queue.h"

/* In a slot's first word */
#define TPB_SLOT_LOST_AFTER  BIT(30)
#define TPB_SLOT_LOST_BEFORE BIT(29)

#define SLOT_TYPE GENMASK(28, 24)

#define EVT_SEM_INDEX	     GENMASK(7, 0)
#define EVT_SEM_IS_SEMAPHORE BIT(8)
#define EVT_SEM_REPEATED     BIT(9)
#define EVT_SEM_MODE	     GENMASK(23, 16)

#define INSTRUCTION_PC	 GENMASK(19, 0)
#define INSTRUCTION_HINT GENMASK(23, 20)

#define ERROR_ID     GENMASK(7, 0)
#define ERROR_DETAIL GENMASK(23, 8)

/* By the hardware's type. RECORD_SEM stands for events as well. */
static const struct tpb_slot_type {
	u16 type;
	u8 engine;
} slot_types[32] = {
	[0x02] = { NEURON_TPB_RECORD_OTHER, NEURON_TPB_NONE }, /* DMA */
	[0x03] = { NEURON_TPB_RECORD_OTHER, NEURON_TPB_NONE }, /* interrupt */
	[0x04] = { NEURON_TPB_RECORD_INSTRUCTION_START, NEURON_TPB_ENGINE_PE },
	[0x05] = { NEURON_TPB_RECORD_INSTRUCTION_END, NEURON_TPB_ENGINE_PE },
	[0x06] = { NEURON_TPB_RECORD_NOTIFY, NEURON_TPB_ENGINE_PE },
	[0x07] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_ENGINE_PE },
	[0x08] = { NEURON_TPB_RECORD_INSTRUCTION_START, NEURON_TPB_ENGINE_ACT },
	[0x09] = { NEURON_TPB_RECORD_INSTRUCTION_END, NEURON_TPB_ENGINE_ACT },
	[0x0a] = { NEURON_TPB_RECORD_NOTIFY, NEURON_TPB_ENGINE_ACT },
	[0x0b] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_ENGINE_ACT },
	[0x0c] = { NEURON_TPB_RECORD_INSTRUCTION_START, NEURON_TPB_ENGINE_POOL },
	[0x0d] = { NEURON_TPB_RECORD_INSTRUCTION_END, NEURON_TPB_ENGINE_POOL },
	[0x0e] = { NEURON_TPB_RECORD_NOTIFY, NEURON_TPB_ENGINE_POOL },
	[0x0f] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_ENGINE_POOL },
	[0x10] = { NEURON_TPB_RECORD_INSTRUCTION_START, NEURON_TPB_ENGINE_DVE },
	[0x11] = { NEURON_TPB_RECORD_INSTRUCTION_END, NEURON_TPB_ENGINE_DVE },
	[0x12] = { NEURON_TPB_RECORD_NOTIFY, NEURON_TPB_ENGINE_DVE },
	[0x13] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_ENGINE_DVE },
	[0x14] = { NEURON_TPB_RECORD_INSTRUCTION_START, NEURON_TPB_ENGINE_SP },
	[0x15] = { NEURON_TPB_RECORD_INSTRUCTION_END, NEURON_TPB_ENGINE_SP },
	[0x16] = { NEURON_TPB_RECORD_NOTIFY, NEURON_TPB_ENGINE_SP },
	[0x17] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_ENGINE_SP },
	[0x1b] = { NEURON_TPB_RECORD_SEM, NEURON_TPB_NONE }, /* a store by any bus master */
	[0x1e] = { NEURON_TPB_RECORD_OTHER, NEURON_TPB_NONE }, /* activity monitor */
	[0x1f] = { NEURON_TPB_RECORD_ERROR, NEURON_TPB_NONE },
};

/**
 * tpb_record_decode() - fill in what a slot tells
 * @record: a zeroed record, or one that this has filled before
 * @first: the slot's first word, which the caller has read already
 * @slot: the slot
 *
 * Return: false if the type is unassigned, which makes it a garbage record.
 */
static inline bool tpb_record_decode(struct neuron_tpb_record *record, u32 first,
				     const struct tpb_queue_slot *slot)
{
	const struct tpb_slot_type *kind = &slot_types[FIELD_GET(SLOT_TYPE, first)];
	u32 second = le32_to_cpu(READ_ONCE(slot->word[1]));

	record->device_time = (u64)le32_to_cpu(slot->word[3]) << 32 | le32_to_cpu(slot->word[2]);
	record->type = kind->type;
	record->engine = kind->engine;
	record->flags = 0;
	record->hw.value = second;
	record->hw.raw[0] = first;
	record->hw.raw[1] = second;

	if (likely(kind->type == NEURON_TPB_RECORD_SEM)) {
		record->index = FIELD_GET(EVT_SEM_INDEX, first);
		record->hw.detail = FIELD_GET(EVT_SEM_MODE, first);
		if (!(first & EVT_SEM_IS_SEMAPHORE)) {
			record->type = NEURON_TPB_RECORD_EVENT;
			record->flags = first & EVT_SEM_REPEATED ? NEURON_TPB_RECORD_REPEATED : 0;
		}
	} else if (kind->type == NEURON_TPB_RECORD_ERROR) {
		record->index = FIELD_GET(ERROR_ID, first);
		record->hw.detail = FIELD_GET(ERROR_DETAIL, first);
	} else if (kind->type && kind->type != NEURON_TPB_RECORD_OTHER) {
		record->index = FIELD_GET(INSTRUCTION_PC, first);
		record->hw.detail = FIELD_GET(INSTRUCTION_HINT, first);
	} else {
		record->index = FIELD_GET(SLOT_TYPE, first);
		record->hw.detail = 0;
		record->type = kind->type ?: NEURON_TPB_RECORD_GARBAGE;
		record->engine = NEURON_TPB_NONE;
	}
	return kind->type;
}

#endif
