/* SPDX-License-Identifier: GPL-2.0-only */
/* Records on their way from queue @k to memory. */
#ifndef MODEL_RINGDMA_H
#define MODEL_RINGDMA_H

#include "../base/state.h"

void ringdma_post(struct tpb *tpb, unsigned int k, uint64_t address, const struct record *record,
		  uint64_t delay_ns);
void ringdma_flush(struct tpb *tpb, unsigned int k);
void ringdma_tick(struct tpb *tpb, uint64_t now_ns);

#endif
