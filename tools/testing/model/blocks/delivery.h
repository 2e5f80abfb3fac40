/* SPDX-License-Identifier: GPL-2.0-only */
/* Records on their way from queue @k to memory. */
#ifndef MODEL_DELIVERY_H
#define MODEL_DELIVERY_H

#include "../base/state.h"

void delivery_post(struct tpb *tpb, unsigned int k, uint64_t address, const struct record *record,
		   uint64_t delay_ns);
void delivery_flush(struct tpb *tpb, unsigned int k);
void delivery_tick(struct tpb *tpb, uint64_t now_ns);

#endif
