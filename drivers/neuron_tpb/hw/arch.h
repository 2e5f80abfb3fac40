/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs between the chip generations. */
#ifndef NEURON_TPB_ARCH_H
#define NEURON_TPB_ARCH_H

#include <linux/neuron_tpb.h>
#include <linux/sizes.h>
#include <linux/types.h>

#define TPB_MAX_CORES  8
#define TPB_MAX_GUARDS 5

/* In BAR0: a core's slot, any other block of registers, and the distance between two guards */
#define TPB_SLOT_SIZE	 SZ_64M
#define TPB_BLOCK_SIZE	 SZ_4K
#define TPB_GUARD_STRIDE 0x10000

/* Offsets in a core's slot of BAR0 that all generations share */
#define TPB_SBUF_SIZE  SZ_32M
#define TPB_SBUF_PITCH SZ_256K /* from one partition to the next */
#define TPB_EVT_SEM    0x2700000

/* SoC addresses */
struct tpb_range {
	u64 addr; /* the first, aligned to @size */
	u64 size; /* a power of two, or 0 for none */
};

/* Where a core and its blocks are */
struct tpb_core_layout {
	u64 soc; /* SoC address of its SBUF */
	u64 hbm_stack; /* SoC address of the HBM stack that it uses */
	u32 slot; /* BAR0 offset of its SBUF, engines and EVT_SEM */
	u32 notific; /* BAR0 offset of its notification queues; the routes lie one page below */
	u32 leaf; /* assumed BAR0 offset of its leaf interrupt controller; the guards follow */
	u32 root; /* BAR0 offset of its die's root interrupt controller; assumed on Sunda */
	u32 reset_map; /* its bits in a reset request */
	u32 dma; /* BAR0 offset of a DMA engine that is its alone */
	u32 dma_leaf; /* and of that engine's interrupt controller, or 0 if it is not located */
};

/* Where an engine is in a core's slot */
struct tpb_engine_layout {
	u32 block; /* its block, which holds the NX's memories and the registers */
	u32 cam; /* its CAM, which the profile table follows; 0 if it has none */
};

/* A window that is nothing but a target address */
struct tpb_fixed_window {
	u32 reg; /* the register with its low word */
	u32 at; /* where the processors see it */
	u32 size_mib; /* its size */
};

/* The registers that both register files have, at different offsets */
struct tpb_nx_regs {
	u32 stall; /* release_run_stall */
	u32 start; /* start_ctrl */
	u32 run_state; /* run_state */
	u32 base_lo; /* low word of the engine's SoC address */
	u32 base_hi; /* high word */
};

/* A chip generation */
struct tpb_arch {
	const char *name; /* as in sysfs and firmware paths */
	enum neuron_tpb_arch id; /* its number in the user interface */
	u32 features; /* NEURON_TPB_FEATURE_*, except the one that depends on BAR4 */
	unsigned int dies; /* dies of a device */
	unsigned int cores; /* cores of a device */
	const struct tpb_core_layout *core; /* layout of each */
	const struct tpb_engine_layout *engine; /* layout of each engine */
	u64 control_gap; /* how much further from SBUF the engines are on the chip than in BAR0 */
	u32 bar0_size; /* how much of BAR0 the driver uses */
	u32 mailbox; /* BAR0 offset of the management firmware's mailbox */
	unsigned int reset_limit_s; /* when to give a reset up */
	unsigned int host_bit; /* the address bit that selects host memory */
	u32 sbuf_partition_size; /* usable bytes of an SBUF partition */
	u32 part_size[NEURON_TPB_PARTS]; /* size of each memory of an engine */
	u32 pool_dram_extra; /* bytes that POOL's NX DRAM decodes beyond @part_size */
	u32 q7_iram; /* slot offset of the first Q7's IRAM */
	u32 q7_dram; /* and of its DRAM */
	u32 q7_stride; /* distance to the next Q7's */
	struct tpb_nx_regs nx; /* register offsets */
	const struct tpb_csr_table *csrs; /* the whole register file, by name */
	unsigned int windows; /* translation windows of an engine */
	const struct tpb_fixed_window *fixed_windows; /* their places, if they cannot be chosen */
	u32 min_window; /* size of the smallest window */
	u64 hbm_stack_size; /* size of an HBM stack */
	u64 hbm_bar_stride; /* distance between stacks in BAR4 */
	unsigned int cores_per_stack; /* cores that share one */
	bool repairs_hbm; /* firmware tells where the repair of HBM stands */
	const struct tpb_dma_kind *dma; /* how its DMA engines differ */
	unsigned int guards; /* guards of a core */
	u32 guard_offset; /* assumed distance from the leaf to the first */
	unsigned int deny_trigger; /* the leaf's trigger for a deny by the first */
};

static inline unsigned int tpb_arch_stacks(const struct tpb_arch *arch)
{
	return arch->cores / arch->cores_per_stack;
}

extern const struct tpb_arch tpb_sunda;
extern const struct tpb_arch tpb_cayman;
extern const struct tpb_arch tpb_mariana;

#endif
