/* SPDX-License-Identifier: GPL-2.0-only */
/* Words of the blocks, by their offset in BAR0. These accesses are neither counted nor logged. */
#ifndef MODEL_DISPATCH_H
#define MODEL_DISPATCH_H

#include "../base/state.h"

uint32_t dispatch_read(struct chip *chip, uint32_t offset);
void dispatch_write(struct chip *chip, uint32_t offset, uint32_t value);

/* The same, for a caller that has decoded @offset to @block already */
uint32_t dispatch_read_block(struct chip *chip, const struct block *block, uint32_t offset);
void dispatch_write_block(struct chip *chip, const struct block *block, uint32_t offset,
			  uint32_t value);

#endif
