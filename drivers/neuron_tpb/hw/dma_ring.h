/* SPDX-License-Identifier: GPL-2.0-only */
/* The descriptors of a DMA queue: one ring names the sources, and one the destinations. */
#ifndef NEURON_TPB_HW_DMA_RING_H
#define NEURON_TPB_HW_DMA_RING_H

#include <asm/byteorder.h>
#include <linux/bits.h>
#include <linux/sizes.h>
#include <linux/types.h>

#define TPB_DMA_RING_PAIRS 4096
/* The engine fetches in bursts, so 16 slots stay free. */
#define TPB_DMA_MAX_PENDING (TPB_DMA_RING_PAIRS - 16)
#define TPB_DMA_PAIR_BYTES  SZ_64K

/* A descriptor's first two words. The length is in bits 15:0, where 0 stands for 64 KiB. */
#define TPB_DMA_RING_ID_SHIFT 24
#define TPB_DMA_RING_ID	      GENMASK_ULL(25, 24)
#define TPB_DMA_WHOLE_PACKET  (BIT_ULL(26) | BIT_ULL(27))
#define TPB_DMA_PLAIN_COPY    (0x01080003ULL << 32)
/* On both pairs, where one reads what the other writes */
#define TPB_DMA_MEMORY_BARRIER BIT_ULL(30)
/* Later writes wait until this pair's and all earlier ones have landed */
#define TPB_DMA_WRITE_BARRIER BIT_ULL(32 + 26)

/* The two sides of a queue, which AWS calls M2S and S2M */
enum tpb_dma_side {
	TPB_DMA_SOURCE,
	TPB_DMA_DESTINATION,
	TPB_DMA_SIDES
};

struct tpb_dma_descriptor {
	__le64 control;
	__le64 addr;
};

/* Both rings, in host memory that is aligned to 256 bytes */
struct tpb_dma_rings {
	struct tpb_dma_descriptor side[TPB_DMA_SIDES][TPB_DMA_RING_PAIRS];
};

/* Here and below, @pair counts from the queue's reset, and the ring id tells its lap. */
static inline u64 tpb_dma_ring_id(u32 pair)
{
	return (pair / TPB_DMA_RING_PAIRS + 1) % 4 << TPB_DMA_RING_ID_SHIFT;
}

/* @size is from 1 to TPB_DMA_PAIR_BYTES. */
static inline void tpb_dma_write_pair(struct tpb_dma_rings *rings, u32 pair, u64 to, u64 from,
				      u32 size, u64 barriers)
{
	u64 control = tpb_dma_ring_id(pair) | (u16)size;
	u32 slot = pair % TPB_DMA_RING_PAIRS;

	rings->side[TPB_DMA_SOURCE][slot] = (struct tpb_dma_descriptor){
		cpu_to_le64(control | TPB_DMA_WHOLE_PACKET | TPB_DMA_PLAIN_COPY | barriers),
		cpu_to_le64(from),
	};
	rings->side[TPB_DMA_DESTINATION][slot] = (struct tpb_dma_descriptor){ cpu_to_le64(control),
									      cpu_to_le64(to) };
}

/* For a pair that the engine has not been told of */
static inline void tpb_dma_add_barrier(struct tpb_dma_rings *rings, u32 pair, u64 barrier)
{
	rings->side[TPB_DMA_SOURCE][pair % TPB_DMA_RING_PAIRS].control |= cpu_to_le64(barrier);
}

void tpb_dma_rewind(struct tpb_dma_rings *rings, u32 end, u32 keep);

#endif
