/* SPDX-License-Identifier: GPL-2.0-only */
/* A DMA engine, of whose 16 queues the driver uses the first. */
#ifndef NEURON_TPB_HW_DMA_H
#define NEURON_TPB_HW_DMA_H

#include "hw/dma_ring.h"
#include "hw/io.h"

/* In BAR0: the queues and the bus masters, with the data path behind them */
#define TPB_DMA_SIZE (SZ_256K + SZ_4K)

/* How the generations' engines differ */
struct tpb_dma_kind {
	u32 data_fifo; /* the value of that register, like the next two */
	u32 source_limits;
	u32 destination_limits;
	u32 write_limit; /* outstanding data writes, if they have a register of their own */
	u32 back_pressure; /* the value of that register, if there is one */
	bool ignores_bus_errors; /* until it is told to abort on them */
	bool hangs_in_resets; /* another core's reset can hang a queue that has work */
};

struct tpb_dma {
	struct tpb_block regs;
	struct tpb_block leaf; /* its own interrupt controller; not mapped if it is not located */
	const struct tpb_dma_kind *kind;
};

/* dma_setup.c */
void tpb_dma_set_up(const struct tpb_dma *dma);
void tpb_dma_write(const struct tpb_block *regs, u32 reg, u32 value);

bool tpb_dma_answers(const struct tpb_dma *dma);
bool tpb_dma_has_rings(const struct tpb_dma *dma);
void tpb_dma_start(const struct tpb_dma *dma, u64 rings);
void tpb_dma_ring(const struct tpb_dma *dma, u32 pairs);
u32 tpb_dma_unheard(const struct tpb_dma *dma, enum tpb_dma_side side, u32 end);
void tpb_dma_ring_side(const struct tpb_dma *dma, enum tpb_dma_side side, u32 pairs);
u32 tpb_dma_unfinished(const struct tpb_dma *dma, u32 end);
bool tpb_dma_aborted(const struct tpb_dma *dma);
u64 tpb_dma_causes(const struct tpb_dma *dma);
bool tpb_dma_pause(const struct tpb_dma *dma);
void tpb_dma_unpause(const struct tpb_dma *dma);
bool tpb_dma_stop(const struct tpb_dma *dma);

#endif
