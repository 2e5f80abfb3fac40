/* SPDX-License-Identifier: GPL-2.0-only */
/* The interrupt controllers: each TPB's leaves, and each die's root. */
#ifndef MODEL_INTC_H
#define MODEL_INTC_H

#include "../base/state.h"

enum trigger {
	TRIGGER_INJECTED = 0,
	TRIGGER_RING_FULL = 61,
	TRIGGER_QUEUE_DISABLED = 62,
	TRIGGER_STALLED = 63,
	TRIGGER_DROPPED = 64,
	TRIGGER_WRITE_FAILED = 65,
	TRIGGER_THRESHOLD = 67,
	TRIGGER_OVERLAP = 68,
};

void intc_reset(struct intc *intc, int tpb);
uint32_t intc_read(struct chip *chip, struct intc *intc, uint32_t offset);
void intc_write(struct chip *chip, struct intc *intc, uint32_t offset, uint32_t value);
void intc_trigger(struct tpb *tpb, unsigned int trigger);
void intc_send_held(struct chip *chip);

#endif
