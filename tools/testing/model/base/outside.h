/* SPDX-License-Identifier: GPL-2.0-only */
/* All that a chip needs from outside: time, host memory, interrupts, and someone to tell. */
#ifndef MODEL_OUTSIDE_H
#define MODEL_OUTSIDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NEVER UINT64_MAX

enum dma_result {
	DMA_DONE,
	DMA_NO_BUS_MASTER,
	DMA_REFUSED
};

struct chip;

/* The embedder supplies these. */
struct chip_host {
	uint64_t (*now_ns)(struct chip *chip);
	void (*set_timer)(struct chip *chip, uint64_t when_ns); /* calls chip_tick() then */
	bool (*guest_is_idle)(struct chip *chip); /* all its CPUs sleep */
	enum dma_result (*dma_read)(struct chip *chip, uint64_t address, void *data, size_t size);
	/* The first word must land last. */
	enum dma_result (*dma_write)(struct chip *chip, uint64_t address, const void *data,
				     size_t size);
	/* What an access would meet, without making it */
	enum dma_result (*dma_probe)(struct chip *chip, uint64_t address, size_t size, bool write);
	bool (*interrupt)(struct chip *chip, unsigned int vector); /* false if MSI-X is off */
	void (*complain)(struct chip *chip, const char *text);
	/* Whether to serve the host's accesses to SBUF and HBM as plain RAM, as at the start. */
	void (*map_memories)(struct chip *chip, bool mapped);
	/* Only if a debugger is wanted. A connection outlasts the listening. */
	void (*gdb_listen)(struct chip *chip);
	void (*gdb_unlisten)(struct chip *chip);
	void (*gdb_write)(struct chip *chip, const char *text);
};

uint64_t chip_now(struct chip *chip);
void chip_wake_at(struct chip *chip, uint64_t when_ns);
void chip_update_mapping(struct chip *chip);
uint32_t chip_random(struct chip *chip);

#endif
