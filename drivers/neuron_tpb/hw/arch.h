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

/**
 * struct tpb_core_layout - where a core and its blocks are
 * @soc: SoC address of its SBUF
 * @hbm_stack: SoC address of the HBM stack that it uses
 * @slot: BAR0 offset of its SBUF, engines and EVT_SEM
 * @notific: BAR0 offset of its notification queues; the routes lie one page below
 * @leaf: assumed BAR0 offset of its leaf interrupt controller, which the guards follow
 * @root: BAR0 offset of its die's root interrupt controller; assumed on Sunda
 * @reset_map: its bits in a reset request
 */
struct tpb_core_layout {
	u64 soc;
	u64 hbm_stack;
	u32 slot;
	u32 notific;
	u32 leaf;
	u32 root;
	u32 reset_map;
};

/**
 * struct tpb_engine_layout - where an engine is in a core's slot
 * @block: its block, which holds the NX's memories and the registers
 * @cam: its CAM, which the profile table follows; 0 if it has none
 */
struct tpb_engine_layout {
	u32 block;
	u32 cam;
};

/**
 * struct tpb_fixed_window - a window that is nothing but a target address
 * @reg: the register with its low word
 * @at: where the processors see it
 * @size_mib: its size
 */
struct tpb_fixed_window {
	u32 reg;
	u32 at;
	u32 size_mib;
};

/**
 * struct tpb_nx_regs - the registers that both register files have, at different offsets
 * @stall: release_run_stall
 * @start: start_ctrl
 * @run_state: run_state
 * @base_lo: low word of the engine's SoC address
 * @base_hi: high word
 */
struct tpb_nx_regs {
	u32 stall;
	u32 start;
	u32 run_state;
	u32 base_lo;
	u32 base_hi;
};

/**
 * struct tpb_arch - a chip generation
 * @name: as in sysfs and firmware paths
 * @id: its number in the user interface
 * @features: NEURON_TPB_FEATURE_*, except the one that depends on BAR4
 * @cores: cores of a device
 * @core: layout of each
 * @engine: layout of each engine
 * @control_gap: how much further from SBUF the engines are for on-chip masters than in BAR0
 * @bar0_size: how much of BAR0 the driver uses
 * @mailbox: BAR0 offset of the management firmware's mailbox
 * @reset_limit_s: when to give a reset up
 * @host_bit: the address bit that selects host memory; bus addresses must stay below it
 * @sbuf_partition_size: usable bytes of an SBUF partition
 * @part_size: size of each memory of an engine
 * @pool_dram_extra: bytes that POOL's NX DRAM decodes beyond @part_size
 * @q7_iram: slot offset of the first Q7's IRAM
 * @q7_dram: and of its DRAM
 * @q7_stride: distance to the next Q7's
 * @nx: register offsets
 * @csrs: the whole register file, by name
 * @windows: translation windows of an engine
 * @fixed_windows: their places, if they cannot be chosen
 * @min_window: size of the smallest window
 * @hbm_stack_size: size of an HBM stack
 * @hbm_bar_stride: distance between stacks in BAR4
 * @cores_per_stack: cores that share one
 * @guards: user remappers of a core
 * @guard_offset: assumed distance from the leaf to the first
 * @deny_trigger: the leaf's trigger for a deny by the first
 */
struct tpb_arch {
	const char *name;
	enum neuron_tpb_arch id;
	u32 features;
	unsigned int cores;
	const struct tpb_core_layout *core;
	const struct tpb_engine_layout *engine;
	u64 control_gap;
	u32 bar0_size;
	u32 mailbox;
	unsigned int reset_limit_s;
	unsigned int host_bit;
	u32 sbuf_partition_size;
	u32 part_size[NEURON_TPB_PARTS];
	u32 pool_dram_extra;
	u32 q7_iram;
	u32 q7_dram;
	u32 q7_stride;
	struct tpb_nx_regs nx;
	const struct tpb_csr_table *csrs;
	unsigned int windows;
	const struct tpb_fixed_window *fixed_windows;
	u32 min_window;
	u64 hbm_stack_size;
	u64 hbm_bar_stride;
	unsigned int cores_per_stack;
	unsigned int guards;
	u32 guard_offset;
	unsigned int deny_trigger;
};

extern const struct tpb_arch tpb_sunda;
extern const struct tpb_arch tpb_cayman;
extern const struct tpb_arch tpb_mariana;

#endif
