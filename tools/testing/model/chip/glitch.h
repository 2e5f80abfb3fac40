/* SPDX-License-Identifier: GPL-2.0-only */
/* A short time in which the chip does not answer the host. */
#ifndef MODEL_GLITCH_H
#define MODEL_GLITCH_H

#include "../base/state.h"

void glitch_arm(struct chip *chip);
void glitch_begin_access(struct chip *chip, uint64_t address, unsigned int size, bool memory);
void glitch_end_access(struct chip *chip);
void glitch_tick(struct chip *chip, uint64_t now_ns);

#endif
