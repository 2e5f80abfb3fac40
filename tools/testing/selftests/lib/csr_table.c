// SPDX-License-Identifier: GPL-2.0-only
#include "csr_table.h"

/* clang-format off */
static const struct csr sunda_csrs[] = {
	{ "nx/release_run_stall", 0x004, 1, 0, { { NULL, 0, 0, 1 } } },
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

/* Cayman has all but the atomics at the end. */
static const struct csr mariana_csrs[] = {
	{ "nx/release_run_stall", 0x0000, 1, 0, { { "run_stall", 0, 0, 0x1 } } },
	{ "nx/start_ctrl", 0x0004, 1, 0, { { "ctrl", 0, 0, 0 } } },
	{ "nx/run_state", 0x0008, 1, 0, { { "state", 31, 0, 0 } } },
	{ "nx/dma_rx_base", 0x000c, 1, 0, { { "base", 31, 0, 0 } } },
	{ "nx/dma_tx_base", 0x0010, 1, 0, { { "base", 31, 0, 0 } } },
	{ "nx/instr_halt_ctrl", 0x0014, 1, 0, { { "halt_req", 0, 0, 0 } } },
	{ "nx/intr_ctrl", 0x0018, 1, 0, { { "en", 3, 0, 0 } } },
	{ "nx/intr_info", 0x001c, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "general/lr", 0x1000, 60, 0x20, { { "value", 31, 0, 0 } } },
	{ "window/control", 0x2000, 40, 0x1c, {
		{ "window_valid", 0, 0, 0 },
		{ "nx_dedicated", 1, 1, 0 },
		{ "q7_dedicated", 2, 2, 0 },
		{ "single_q7_enable", 3, 3, 0 },
		{ "single_q7_select", 6, 4, 0 },
		{ "reserved", 31, 7, 0 },
	} },
	{ "window/mask_lo", 0x2004, 40, 0x1c, { { "value", 31, 20, 0 } } },
	{ "window/mask_hi", 0x2008, 40, 0x1c, { { "value", 7, 0, 0 } } },
	{ "window/match_lo", 0x200c, 40, 0x1c, { { "value", 31, 20, 0 } } },
	{ "window/match_hi", 0x2010, 40, 0x1c, { { "value", 7, 0, 0 } } },
	{ "window/replace_lo", 0x2014, 40, 0x1c, { { "value", 31, 20, 0 } } },
	{ "window/replace_hi", 0x2018, 40, 0x1c, { { "value", 25, 0, 0 } } },
	{ "q7/release_run_stall", 0x3000, 1, 0, { { "run_stall", 7, 0, 0xff } } },
	{ "q7/start_ctrl", 0x3004, 1, 0, { { "ctrl", 0, 0, 0 } } },
	{ "q7/run_state_0", 0x3008, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_1", 0x300c, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_2", 0x3010, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_3", 0x3014, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_4", 0x3018, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_5", 0x301c, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_6", 0x3020, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/run_state_7", 0x3024, 1, 0, { { "run_state", 31, 0, 0 } } },
	{ "q7/intr_ctrl", 0x3028, 1, 0, { { "en", 31, 0, 0 } } },
	{ "q7/intr_info_0", 0x302c, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_1", 0x3030, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_2", 0x3034, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_3", 0x3038, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_4", 0x303c, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_5", 0x3040, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_6", 0x3044, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "q7/intr_info_7", 0x3048, 1, 0, { { "metadata", 31, 0, 0 } } },
	{ "hw_decode/control", 0x4000, 1, 0, {
		{ "disable_hw_decode", 0, 0, 0 },
		{ "instr_ordering_mode", 1, 1, 0 },
		{ "iram_block_size_mask", 18, 2, 0x1fff },
		{ "iram_ctrl_flush_en", 20, 20, 0 },
	} },
	{ "hw_decode/breakpoint_ctrl", 0x4004, 1, 0, {
		{ "breakpoint_instr_enable", 0, 0, 0x1 },
		{ "breakpoint_profile_table_enable", 1, 1, 0x1 },
		{ "ucode_force_pause_enable", 2, 2, 0x1 },
		{ "breakpoint_step_valid", 3, 3, 0 },
		{ "breakpoint_addr0_valid", 4, 4, 0 },
		{ "breakpoint_addr1_valid", 5, 5, 0 },
		{ "ic0_valid", 6, 6, 0 },
		{ "ic1_valid", 7, 7, 0 },
		{ "immediate_pause", 8, 8, 0 },
	} },
	{ "hw_decode/breakpoint_step", 0x4008, 1, 0, { { "num_instr", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_match", 0x400c, 1, 0, {
		{ "ic0_mask", 7, 0, 0 },
		{ "ic0_opcode", 15, 8, 0 },
		{ "ic1_mask", 23, 16, 0 },
		{ "ic1_opcode", 31, 24, 0 },
	} },
	{ "hw_decode/breakpoint_ic0", 0x4010, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_ic1", 0x4014, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_addr0_lo", 0x4018, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_addr0_hi", 0x401c, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_addr1_lo", 0x4020, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/breakpoint_addr1_hi", 0x4024, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/profile_cam_search_vector", 0x4028, 1, 0, {
		{ "profile_cam_search_byte_0", 5, 0, 0 },
		{ "profile_cam_search_byte_1", 13, 8, 0x1 },
		{ "profile_cam_search_byte_2", 21, 16, 0x2 },
		{ "profile_cam_search_byte_3", 29, 24, 0x3 },
	} },
	{ "hw_decode/hw_decode_flush_cntr", 0x402c, 1, 0, { { "value", 7, 0, 0x10 } } },
	{ "hw_decode/spare0", 0x4030, 1, 0, { { "value", 31, 0, 0 } } },
	{ "hw_decode/spare1", 0x4034, 1, 0, { { "value", 31, 0, 0 } } },
	{ "tensor_replace/tensor_4d_dim_0", 0x5000, 32, 0x20, {
		{ "step_size_x", 15, 0, 0 },
		{ "step_size_y", 31, 16, 0 },
	} },
	{ "tensor_replace/tensor_4d_dim_1", 0x5004, 32, 0x20, {
		{ "step_size_z", 15, 0, 0 },
		{ "step_size_w", 31, 16, 0 },
	} },
	{ "tensor_replace/tensor_4d_dim_2", 0x5008, 32, 0x20, {
		{ "num_elem_x", 15, 0, 0 },
		{ "num_elem_y", 31, 16, 0 },
	} },
	{ "tensor_replace/tensor_4d_dim_3", 0x500c, 32, 0x20, {
		{ "num_elem_z", 15, 0, 0 },
		{ "num_elem_w", 31, 16, 0 },
	} },
	{ "notific/sw_queue_num0", 0x6000, 1, 0, {
		{ "Q7_0", 3, 0, 0 },
		{ "Q7_1", 7, 4, 0 },
		{ "Q7_2", 11, 8, 0 },
		{ "Q7_3", 15, 12, 0 },
	} },
	{ "notific/cfg_timestamp_inc", 0x6004, 1, 0, { { "val", 23, 0, 0xb2924 } } },
	{ "atomic_rdwr/atomic_rdwr", 0x8000, 64, 0x10, { { "value", 31, 0, 0 } } },
	{ "atomic_inc/atomic_inc", 0x8400, 64, 0x10, { { "value", 31, 0, 0 } } },
	{ "atomic_dec/atomic_dec", 0x8800, 64, 0x10, { { "value", 31, 0, 0 } } },
	{ "atomic_addiff0/atomic_addiff0", 0x8c00, 64, 0x10, { { "value", 31, 0, 0 } } },
};

/* clang-format on */

#define ATOMIC_ARRAYS 4

const struct csr *csrs_of(const struct chip *chip, size_t *count)
{
	if (is_sunda(chip)) {
		*count = ARRAY_SIZE(sunda_csrs);
		return sunda_csrs;
	}
	*count = ARRAY_SIZE(mariana_csrs) - (chip == &mariana_chip ? 0 : ATOMIC_ARRAYS);
	return mariana_csrs;
}

u32 csr_reset(const struct csr *csr)
{
	u32 word = 0;

	for (size_t i = 0; i < ARRAY_SIZE(csr->fields); i++)
		word |= csr->fields[i].reset << csr->fields[i].lsb;
	return word;
}

bool csr_is_atomic(const struct csr *csr)
{
	return !strncmp(csr->name, "atomic_", strlen("atomic_"));
}
