/* SPDX-License-Identifier: GPL-2.0-only */
/* A small driver of the DMA engines, for the unit tests. Its rings lie in the board's memory. */
#ifndef MODEL_UNIT_DMA_H
#define MODEL_UNIT_DMA_H

#include "board.h"

#define US    1000
#define SLOTS 32
#define SUNDA (board.config.arch == SOC_SUNDA)

/* The host's words, and their SoC addresses. The first word holds 1. */
#define WORDS	   ((uint32_t *)board.memory[2 * SLOTS])
#define HOST(word) (at->host_bit + RING_DMA + 32 * SLOTS + 4 * (word))
/* Stack 0, at the same offset in BAR4 */
#define HBM		    0x1000000ULL
#define ADD_TO_SEMAPHORE(i) (at->pool_soc - (at->pool - at->evt_sem) + 0x1800 + 4 * (i))

/* Offsets in BAR0 of the registers of the queue in use */
#define TX(offset) (dma.udma + 0x1000 + 0x1000 * dma.queue + (offset))
#define RX(offset) (TX(offset) + 0x20000)

/* Words 0 and 1 of a descriptor */
#define SOW	(1ULL << 29)
#define DMB	(1ULL << 30)
#define BARRIER (1ULL << 58)

struct dma {
	unsigned int id, queue, pairs, rung;
	uint32_t udma, app, fis;
	uint64_t *m2s, *s2m; /* the last pair */
};

extern struct dma dma;

/* These choose an engine of the last TPB, and set it and a queue up. */
void use_host_engine(void);
void use_local_engine(unsigned int engine);
void set_engine_up(void);
void set_queue_up(void);

void add_pair(uint64_t from, uint64_t to, uint32_t size, uint64_t flags);
void ring(void);
void copy(uint64_t from, uint64_t to, uint32_t size);
void ring_a_mebibyte(void);
bool aborted(void);
uint32_t hbm(uint64_t offset);
void begin_reset(uint32_t map);

#endif
