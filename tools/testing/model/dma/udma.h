/* SPDX-License-Identifier: GPL-2.0-only */
/* The DMA engines, which AWS calls UDMA, by their number @id. Other folders need only this. */
#ifndef MODEL_UDMA_H
#define MODEL_UDMA_H

#include "../base/state.h"

uint32_t udma_read(struct chip *chip, unsigned int id, uint32_t offset);
void udma_write(struct chip *chip, unsigned int id, uint32_t offset, uint32_t value);
void udma_tick(struct chip *chip);

bool udma_in_reset(const struct chip *chip, unsigned int id);
void udma_reset_tpb(struct tpb *tpb);
void udma_reset_all(struct chip *chip);

/* A knob has changed that may let a queue go on. */
void udma_look_again(struct chip *chip);
/* These take the engine and the fault from the chip's knobs. */
void udma_inject_hang(struct chip *chip);
void udma_inject_abort(struct chip *chip);

#endif
