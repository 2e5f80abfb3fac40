/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The signals that go upwards: from a block to the bus, to the processors, or to the whole chip.
 * chip/chip.c connects them. All other calls go down.
 */
#ifndef MODEL_WIRING_H
#define MODEL_WIRING_H

#include "layout.h"
#include "outside.h"

struct tpb;

struct wiring {
	/* A block as a bus master; as in bus/fabric.h */
	uint32_t (*bus_read)(struct chip *chip, const struct soc_place *place, unsigned int size);
	enum dma_result (*bus_write_words)(struct chip *chip, const struct soc_place *place,
					   const uint32_t *words, size_t count);
	enum dma_result (*bus_read_bytes)(struct chip *chip, const struct soc_place *place,
					  void *data, size_t size);
	enum dma_result (*bus_write_bytes)(struct chip *chip, const struct soc_place *place,
					   const void *data, size_t size);

	/* Something has changed that a processor may be polling. */
	void (*wake)(struct tpb *tpb);
	void (*release)(struct tpb *tpb, unsigned int owner);
	void (*memory_written)(struct tpb *tpb, enum block_kind kind, unsigned int owner);

	/* The management firmware's resets */
	void (*reset_tpb)(struct tpb *tpb);
	void (*reset_blocks)(struct chip *chip);
};

#endif
