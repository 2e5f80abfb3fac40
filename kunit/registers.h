/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's registers as published, for KUnit and the selftests. Sunda's fields are not. */
#ifndef NEURON_TPB_KUNIT_REGISTERS_H
#define NEURON_TPB_KUNIT_REGISTERS_H

#include <linux/neuron_tpb.h>

struct register_facts {
	const char *name; /* bundle/register */
	__u32 offset;
	__u32 count;
	__u32 stride;
	__u32 reset;
	const char *fields[NEURON_TPB_MAX_CSR_FIELDS]; /* each as name:msb:lsb */
};

/* Cayman lacks the last four. */
/* clang-format off */
static const struct register_facts mariana_registers[] = {
	{ "nx/release_run_stall", 0x0000, 1, 0x0, 0x1, { "run_stall:0:0" } },
	{ "nx/start_ctrl", 0x0004, 1, 0x0, 0x0, { "ctrl:0:0" } },
	{ "nx/run_state", 0x0008, 1, 0x0, 0x0, { "state:31:0" } },
	{ "nx/dma_rx_base", 0x000c, 1, 0x0, 0x0, { "base:31:0" } },
	{ "nx/dma_tx_base", 0x0010, 1, 0x0, 0x0, { "base:31:0" } },
	{ "nx/instr_halt_ctrl", 0x0014, 1, 0x0, 0x0, { "halt_req:0:0" } },
	{ "nx/intr_ctrl", 0x0018, 1, 0x0, 0x0, { "en:3:0" } },
	{ "nx/intr_info", 0x001c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "general/lr", 0x1000, 60, 0x20, 0x0, { "value:31:0" } },
	{ "window/control", 0x2000, 40, 0x1c, 0x0,
	  { "window_valid:0:0", "nx_dedicated:1:1", "q7_dedicated:2:2", "single_q7_enable:3:3",
	    "single_q7_select:6:4", "reserved:31:7" } },
	{ "window/mask_lo", 0x2004, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window/mask_hi", 0x2008, 40, 0x1c, 0x0, { "value:7:0" } },
	{ "window/match_lo", 0x200c, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window/match_hi", 0x2010, 40, 0x1c, 0x0, { "value:7:0" } },
	{ "window/replace_lo", 0x2014, 40, 0x1c, 0x0, { "value:31:20" } },
	{ "window/replace_hi", 0x2018, 40, 0x1c, 0x0, { "value:25:0" } },
	{ "q7/release_run_stall", 0x3000, 1, 0x0, 0xff, { "run_stall:7:0" } },
	{ "q7/start_ctrl", 0x3004, 1, 0x0, 0x0, { "ctrl:0:0" } },
	{ "q7/run_state_0", 0x3008, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_1", 0x300c, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_2", 0x3010, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_3", 0x3014, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_4", 0x3018, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_5", 0x301c, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_6", 0x3020, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/run_state_7", 0x3024, 1, 0x0, 0x0, { "run_state:31:0" } },
	{ "q7/intr_ctrl", 0x3028, 1, 0x0, 0x0, { "en:31:0" } },
	{ "q7/intr_info_0", 0x302c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_1", 0x3030, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_2", 0x3034, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_3", 0x3038, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_4", 0x303c, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_5", 0x3040, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_6", 0x3044, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "q7/intr_info_7", 0x3048, 1, 0x0, 0x0, { "metadata:31:0" } },
	{ "hw_decode/control", 0x4000, 1, 0x0, 0x7ffc,
	  { "disable_hw_decode:0:0", "instr_ordering_mode:1:1", "iram_block_size_mask:18:2",
	    "iram_ctrl_flush_en:20:20" } },
	{ "hw_decode/breakpoint_ctrl", 0x4004, 1, 0x0, 0x7,
	  { "breakpoint_instr_enable:0:0", "breakpoint_profile_table_enable:1:1",
	    "ucode_force_pause_enable:2:2", "breakpoint_step_valid:3:3",
	    "breakpoint_addr0_valid:4:4", "breakpoint_addr1_valid:5:5", "ic0_valid:6:6",
	    "ic1_valid:7:7", "immediate_pause:8:8" } },
	{ "hw_decode/breakpoint_step", 0x4008, 1, 0x0, 0x0, { "num_instr:31:0" } },
	{ "hw_decode/breakpoint_match", 0x400c, 1, 0x0, 0x0,
	  { "ic0_mask:7:0", "ic0_opcode:15:8", "ic1_mask:23:16", "ic1_opcode:31:24" } },
	{ "hw_decode/breakpoint_ic0", 0x4010, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/breakpoint_ic1", 0x4014, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/breakpoint_addr0_lo", 0x4018, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/breakpoint_addr0_hi", 0x401c, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/breakpoint_addr1_lo", 0x4020, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/breakpoint_addr1_hi", 0x4024, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/profile_cam_search_vector", 0x4028, 1, 0x0, 0x3020100,
	  { "profile_cam_search_byte_0:5:0", "profile_cam_search_byte_1:13:8",
	    "profile_cam_search_byte_2:21:16", "profile_cam_search_byte_3:29:24" } },
	{ "hw_decode/hw_decode_flush_cntr", 0x402c, 1, 0x0, 0x10, { "value:7:0" } },
	{ "hw_decode/spare0", 0x4030, 1, 0x0, 0x0, { "value:31:0" } },
	{ "hw_decode/spare1", 0x4034, 1, 0x0, 0x0, { "value:31:0" } },
	{ "tensor_replace/tensor_4d_dim_0", 0x5000, 32, 0x20, 0x0,
	  { "step_size_x:15:0", "step_size_y:31:16" } },
	{ "tensor_replace/tensor_4d_dim_1", 0x5004, 32, 0x20, 0x0,
	  { "step_size_z:15:0", "step_size_w:31:16" } },
	{ "tensor_replace/tensor_4d_dim_2", 0x5008, 32, 0x20, 0x0,
	  { "num_elem_x:15:0", "num_elem_y:31:16" } },
	{ "tensor_replace/tensor_4d_dim_3", 0x500c, 32, 0x20, 0x0,
	  { "num_elem_z:15:0", "num_elem_w:31:16" } },
	{ "notific/sw_queue_num0", 0x6000, 1, 0x0, 0x0,
	  { "Q7_0:3:0", "Q7_1:7:4", "Q7_2:11:8", "Q7_3:15:12" } },
	{ "notific/cfg_timestamp_inc", 0x6004, 1, 0x0, 0xb2924, { "val:23:0" } },
	{ "atomic_rdwr/atomic_rdwr", 0x8000, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_inc/atomic_inc", 0x8400, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_dec/atomic_dec", 0x8800, 64, 0x10, 0x0, { "value:31:0" } },
	{ "atomic_addiff0/atomic_addiff0", 0x8c00, 64, 0x10, 0x0, { "value:31:0" } },
};

/* clang-format on */

static const struct register_facts sunda_registers[] = {
	{ "nx/release_run_stall", 0x004, 1, 0, 1 },
	{ "nx/start_ctrl", 0x010, 1 },
	{ "nx/run_state", 0x014, 1 },
	{ "nx/engine_base_address_lo", 0x028, 1 },
	{ "nx/engine_base_address_hi", 0x02c, 1 },
	{ "nx/dma_ctrl", 0x040, 1 },
	{ "nx/dma_rx_head", 0x058, 1 },
	{ "nx/dma_rx_tail", 0x05c, 1 },
	{ "nx/dma_tx_base", 0x070, 1 },
	{ "nx/dma_tx_length", 0x074, 1 },
	{ "sequencer_window/lo", 0x100, 1 },
	{ "sequencer_window/hi", 0x104, 1 },
	{ "mem_window/lo", 0x200, 8, 8 },
	{ "mem_window/hi", 0x204, 8, 8 },
	{ "tpb_window/lo", 0x300, 2, 8 },
	{ "tpb_window/hi", 0x304, 2, 8 },
	{ "nx/instr_dbg_ctrl", 0x804, 1 },
	{ "q7/intr_info", 0x838, 1 },
	{ "rsvd_space/value", 0x83c, 5, 4 },
};

/* By enum neuron_tpb_arch */
static const struct register_file {
	const struct register_facts *registers;
	__u32 count;
} register_files[] = {
	[NEURON_TPB_ARCH_SUNDA] = { sunda_registers, 19 },
	[NEURON_TPB_ARCH_CAYMAN] = { mariana_registers, 55 },
	[NEURON_TPB_ARCH_MARIANA] = { mariana_registers, 59 },
};

static inline bool is_atomic(const struct register_facts *facts)
{
	return facts->offset >= 0x8000;
}

#endif
