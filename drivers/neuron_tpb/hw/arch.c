// SPDX-License-Identifier: GPL-2.0-only
/* The descriptors of the three generations. The manual gives the standing of each fact. */

#include <linux/kernel.h>

#include "hw/arch.h"
#include "hw/csr.h"
#include "hw/dma.h"
#include "hw/regs.h"

/*
 * Columns of a core: SBUF, HBM stack, slot, queues, leaf, root, reset map, DMA engine and its leaf.
 *
 * On Sunda that engine is the one with which AWS's driver copies. On the others two cores share
 * that one and neither's reset covers it, so it is the core's local engine 5, with which AWS's
 * driver scrubs HBM.
 */
static const struct tpb_core_layout sunda_cores[] = {
	{ 0xfffc0000000, 0x0000000000, 0x00000000, 0x30535000, 0x30530000, 0x30f82000, 0x0701,
	  0x30600000 },
	{ 0xfffc4000000, 0x1000000000, 0x04000000, 0x30c35000, 0x30c30000, 0x30f82000, 0x3802,
	  0x30d00000 },
};

static const struct tpb_core_layout cayman_cores[] = {
	{ 0x002000000000, 0x000000000000, 0xd0000000, 0x6001000, 0xc800000, 0x6c82000, 0x010101,
	  0x82500000, 0x8c0a0000 },
	{ 0x003000000000, 0x000000000000, 0xd4000000, 0x6181000, 0xc900000, 0x6c82000, 0x020202,
	  0x83500000, 0x8c2a0000 },
	{ 0x006000000000, 0x004000000000, 0xd8000000, 0x6401000, 0xca00000, 0x6c82000, 0x040404,
	  0x94500000, 0x9c4a0000 },
	{ 0x007000000000, 0x004000000000, 0xdc000000, 0x6581000, 0xcb00000, 0x6c82000, 0x080808,
	  0x95500000, 0x9c6a0000 },
	{ 0x802000000000, 0x800000000000, 0xe0000000, 0x46001000, 0x4c800000, 0x46c82000, 0x101010,
	  0xa2500000, 0xac0a0000 },
	{ 0x803000000000, 0x800000000000, 0xe4000000, 0x46181000, 0x4c900000, 0x46c82000, 0x202020,
	  0xa3500000, 0xac2a0000 },
	{ 0x806000000000, 0x804000000000, 0xe8000000, 0x46401000, 0x4ca00000, 0x46c82000, 0x404040,
	  0xb4500000, 0xbc4a0000 },
	{ 0x807000000000, 0x804000000000, 0xec000000, 0x46581000, 0x4cb00000, 0x46c82000, 0x808080,
	  0xb5500000, 0xbc6a0000 },
};

static const struct tpb_engine_layout sunda_engines[] = {
	[NEURON_TPB_ENGINE_PE] = { .block = 0x2600000 },
	[NEURON_TPB_ENGINE_ACT] = { .block = 0x2400000 },
	[NEURON_TPB_ENGINE_POOL] = { .block = 0x2900000 },
	[NEURON_TPB_ENGINE_DVE] = { .block = 0x2b00000 },
	[NEURON_TPB_ENGINE_SP] = { .block = 0x2800000 },
};

/* One public page swaps the CAMs of POOL and DVE; the chip's own address map has them so. */
static const struct tpb_engine_layout cayman_engines[] = {
	[NEURON_TPB_ENGINE_PE] = { .block = 0x2600000, .cam = 0x2670000 },
	[NEURON_TPB_ENGINE_ACT] = { .block = 0x2400000, .cam = 0x2470000 },
	[NEURON_TPB_ENGINE_POOL] = { .block = 0x3000000, .cam = 0x3070000 },
	[NEURON_TPB_ENGINE_DVE] = { .block = 0x2b00000, .cam = 0x2b88000 },
	[NEURON_TPB_ENGINE_SP] = { .block = 0x2800000 },
};

static const struct tpb_fixed_window sunda_windows[] = {
	{ .reg = SUNDA_MEM_WINDOW(0), .at = 0x04000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(1), .at = 0x05000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(2), .at = 0x06000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(3), .at = 0x07000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(4), .at = 0x08000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(5), .at = 0x09000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(6), .at = 0x0a000000, .size_mib = 16 },
	{ .reg = SUNDA_MEM_WINDOW(7), .at = 0x0b000000, .size_mib = 16 },
	{ .reg = SUNDA_TPB_WINDOW(0), .at = 0x80000000, .size_mib = 64 },
	{ .reg = SUNDA_TPB_WINDOW(1), .at = 0x84000000, .size_mib = 64 },
	{ .reg = SUNDA_SEQUENCER_WINDOW, .at = 0, .size_mib = 16 }, /* place and size assumed */
};

/* Fewer outstanding reads, since the highest read id must stay unused */
static const struct tpb_dma_kind sunda_dma = {
	.data_fifo = 0x01000400,
	.source_limits = 0x0000086f,
	.destination_limits = 0x00400008,
	.ignores_bus_errors = true,
	.hangs_in_resets = true,
};

/* clang-format off */
#define CAYMAN_AND_MARIANA_DMA			\
	.data_fifo = 0x010008f8,		\
	.source_limits = 0x20808080,		\
	.destination_limits = 0x00400080,	\
	.back_pressure = 0x26
/* clang-format on */

static const struct tpb_dma_kind cayman_dma = { CAYMAN_AND_MARIANA_DMA };
static const struct tpb_dma_kind mariana_dma = { CAYMAN_AND_MARIANA_DMA, .write_limit = 256 };

const struct tpb_arch tpb_sunda = {
	.name = "sunda",
	.id = NEURON_TPB_ARCH_SUNDA,
	.dies = 1,
	.cores = ARRAY_SIZE(sunda_cores),
	.core = sunda_cores,
	.engine = sunda_engines,
	.bar0_size = 0x30fa1000,
	.mailbox = 0x30fa0000,
	.reset_limit_s = 120,
	.host_bit = 44,
	.sbuf_partition_size = 0x30000,
	.part_size = { SZ_64K, SZ_16K, SZ_64K, SZ_64K },
	.q7_iram = 0x2980000,
	.q7_dram = 0x2990000,
	.q7_stride = 0x20000,
	.nx.stall = SUNDA_RUN_STALL,
	.nx.start = SUNDA_START_CTRL,
	.nx.run_state = SUNDA_RUN_STATE,
	.nx.base_lo = SUNDA_ENGINE_BASE_LO,
	.nx.base_hi = SUNDA_ENGINE_BASE_HI,
	.csrs = &tpb_sunda_csrs,
	.windows = ARRAY_SIZE(sunda_windows),
	.fixed_windows = sunda_windows,
	.min_window = SZ_16M,
	.hbm_stack_size = 16ULL * SZ_1G,
	.hbm_bar_stride = 16ULL * SZ_1G,
	.cores_per_stack = 1,
	.dma = &sunda_dma,
	.guards = 1,
	.guard_offset = 0x3000,
	.deny_trigger = 131,
};

#define CAYMAN_FEATURES                                                   \
	(NEURON_TPB_FEATURE_CAM | NEURON_TPB_FEATURE_FREE_WINDOWS |       \
	 NEURON_TPB_FEATURE_Q7_CONTROL | NEURON_TPB_FEATURE_RUN_CONTROL | \
	 NEURON_TPB_FEATURE_BREAKPOINTS | NEURON_TPB_FEATURE_REGISTERS)

/* clang-format off */
#define CAYMAN_AND_MARIANA							\
	.dies = 2,								\
	.cores = ARRAY_SIZE(cayman_cores),					\
	.core = cayman_cores,							\
	.engine = cayman_engines,						\
	.control_gap = BIT_ULL(35),						\
	.bar0_size = 0xf0000000,						\
	.mailbox = 0x06c84000,							\
	.reset_limit_s = 480,							\
	.host_bit = 46,								\
	.part_size = { SZ_128K, SZ_64K, SZ_128K, SZ_256K, SZ_4K, SZ_8K },	\
	.q7_iram = 0x3100000,							\
	.q7_dram = 0x3180000,							\
	.q7_stride = 0x100000,							\
	.nx.stall = TPB_NX_RUN_STALL,						\
	.nx.start = TPB_NX_START_CTRL,						\
	.nx.run_state = TPB_NX_RUN_STATE,					\
	.nx.base_lo = TPB_LR_ENGINE_BASE_LO,					\
	.nx.base_hi = TPB_LR_ENGINE_BASE_HI,					\
	.windows = NEURON_TPB_MAX_WINDOWS,					\
	.min_window = SZ_1M,							\
	.hbm_bar_stride = 64ULL * SZ_1G,					\
	.cores_per_stack = 2,							\
	.repairs_hbm = true,							\
	.guards = TPB_MAX_GUARDS,						\
	.guard_offset = 0x5000
/* clang-format on */

const struct tpb_arch tpb_cayman = {
	CAYMAN_AND_MARIANA,
	.name = "cayman",
	.id = NEURON_TPB_ARCH_CAYMAN,
	.features = CAYMAN_FEATURES,
	.sbuf_partition_size = 0x38000,
	.csrs = &tpb_cayman_csrs,
	.hbm_stack_size = 24ULL * SZ_1G,
	.dma = &cayman_dma,
	.deny_trigger = 136,
};

const struct tpb_arch tpb_mariana = {
	CAYMAN_AND_MARIANA,
	.name = "mariana",
	.id = NEURON_TPB_ARCH_MARIANA,
	.features = CAYMAN_FEATURES | NEURON_TPB_FEATURE_ATOMICS,
	.sbuf_partition_size = 0x40000,
	.pool_dram_extra = SZ_64K,
	.csrs = &tpb_mariana_csrs,
	.hbm_stack_size = 36ULL * SZ_1G,
	.dma = &mariana_dma,
	.deny_trigger = 132,
};
