/* SPDX-License-Identifier: GPL-2.0-only */
/* The management firmware. */
#ifndef MODEL_MANAGEMENT_H
#define MODEL_MANAGEMENT_H

#include "../base/state.h"

void management_reset(struct chip *chip);
uint32_t management_read(struct chip *chip, uint32_t offset);
void management_write(struct chip *chip, uint32_t offset, uint32_t value);
void management_tick(struct chip *chip, uint64_t now_ns);

#endif
