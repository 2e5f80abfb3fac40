/* SPDX-License-Identifier: GPL-2.0-only */
/* A bus master's accesses: aligned, of 1, 2 or 4 bytes, at a place in the SoC's address map. */
#ifndef MODEL_FABRIC_H
#define MODEL_FABRIC_H

#include "../base/state.h"

enum block_kind fabric_kind(const struct chip *chip, const struct soc_place *place);
uint32_t fabric_read(struct chip *chip, const struct soc_place *place, unsigned int size);
void fabric_write(struct chip *chip, const struct soc_place *place, uint32_t value,
		  unsigned int size);
enum dma_result fabric_write_words(struct chip *chip, const struct soc_place *place,
				   const uint32_t *words, size_t count);

/* A DMA engine's bursts. Each lies in one memory, or is one word for EVT_SEM. */
enum dma_result fabric_read_bytes(struct chip *chip, const struct soc_place *place, void *data,
				  size_t size);
enum dma_result fabric_write_bytes(struct chip *chip, const struct soc_place *place,
				   const void *data, size_t size);

#endif
