/* SPDX-License-Identifier: GPL-2.0-only */
/* Bursts of semaphore updates, which the burst-* properties ask for. */
#ifndef MODEL_BURST_H
#define MODEL_BURST_H

#include "../base/state.h"

void burst_start(struct chip *chip);
void burst_tick(struct chip *chip, uint64_t now_ns);

#endif
