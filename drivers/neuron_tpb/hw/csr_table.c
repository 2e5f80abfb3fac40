// SPDX-License-Identifier: GPL-2.0-only
/* The names, fields and reset values of the registers in regs.h. */

#include <linux/kernel.h>

#include "hw/csr.h"
#include "hw/regs.h"

#define CSR(group, reg, at, value, properties, ...)                                          \
	{                                                                                    \
		.attr = { .name = (reg), .mode = 0400 }, .bundle = &(group), .offset = (at), \
		.reset = (value), .flags = (properties),                                     \
		.fields = (const struct tpb_csr_field[]){ __VA_ARGS__, {} },                 \
	}

/* A register that is one field of 32 bits, and resets to 0 */
#define WORD(group, reg, at, properties, field) \
	CSR(group, reg, at, 0, properties, { field, U32_MAX })

#define OURS	TPB_CSR_RESTORED
#define ASSUMED NEURON_TPB_CSR_RESET_ASSUMED
#define ATOMIC	(NEURON_TPB_CSR_SIDE_EFFECT | NEURON_TPB_CSR_RESET_ASSUMED)

static const struct tpb_csr_bundle nx = { "nx", 1 };
static const struct tpb_csr_bundle general = { "general", TPB_LR_COUNT, TPB_LR_STRIDE };
static const struct tpb_csr_bundle window = { "window", NEURON_TPB_MAX_WINDOWS, TPB_WINDOW_STRIDE };
static const struct tpb_csr_bundle q7 = { "q7", 1 };
static const struct tpb_csr_bundle hw_decode = { "hw_decode", 1 };
static const struct tpb_csr_bundle tensor = { "tensor_replace", TPB_TENSOR_COUNT,
					      TPB_TENSOR_STRIDE };
static const struct tpb_csr_bundle notific = { "notific", 1 };
static const struct tpb_csr_bundle atomics[] = {
	{ "atomic_rdwr", TPB_ATOMIC_COUNT, TPB_ATOMIC_STRIDE },
	{ "atomic_inc", TPB_ATOMIC_COUNT, TPB_ATOMIC_STRIDE },
	{ "atomic_dec", TPB_ATOMIC_COUNT, TPB_ATOMIC_STRIDE },
	{ "atomic_addiff0", TPB_ATOMIC_COUNT, TPB_ATOMIC_STRIDE },
};

static_assert(TPB_LR_COUNT <= TPB_CSR_MAX_COUNT && NEURON_TPB_MAX_WINDOWS <= TPB_CSR_MAX_COUNT);

/* Cayman's file is this without the atomics at the end. */
static const struct tpb_csr mariana_csrs[] = {
	CSR(nx, "release_run_stall", TPB_NX_RUN_STALL, TPB_STALL, 0, { "run_stall", TPB_STALL }),
	CSR(nx, "start_ctrl", TPB_NX_START_CTRL, 0, 0, { "ctrl", TPB_START }),
	WORD(nx, "run_state", TPB_NX_RUN_STATE, 0, "state"),
	WORD(nx, "dma_rx_base", TPB_NX_DMA_RX_BASE, 0, "base"),
	WORD(nx, "dma_tx_base", TPB_NX_DMA_TX_BASE, 0, "base"),
	CSR(nx, "instr_halt_ctrl", TPB_NX_HALT_CTRL, 0, 0, { "halt_req", TPB_HALT }),
	CSR(nx, "intr_ctrl", TPB_NX_INTR_CTRL, 0, OURS, { "en", TPB_NX_INTR_ENABLES }),
	WORD(nx, "intr_info", TPB_NX_INTR_INFO, 0, "metadata"),

	WORD(general, "lr", TPB_LR(0), OURS, "value"),

	CSR(window, "control", TPB_WINDOW_CONTROL, 0, OURS, { "window_valid", TPB_WINDOW_VALID },
	    { "nx_dedicated", TPB_WINDOW_NX_ONLY }, { "q7_dedicated", TPB_WINDOW_Q7_ONLY },
	    { "single_q7_enable", TPB_WINDOW_ONE_Q7 }, { "single_q7_select", TPB_WINDOW_Q7_SELECT },
	    { "reserved", GENMASK(31, 7) }),
	CSR(window, "mask_lo", TPB_WINDOW_MASK_LO, 0, OURS, { "value", TPB_WINDOW_LO }),
	CSR(window, "mask_hi", TPB_WINDOW_MASK_HI, 0, OURS, { "value", TPB_WINDOW_HI }),
	CSR(window, "match_lo", TPB_WINDOW_MATCH_LO, 0, OURS, { "value", TPB_WINDOW_LO }),
	CSR(window, "match_hi", TPB_WINDOW_MATCH_HI, 0, OURS, { "value", TPB_WINDOW_HI }),
	CSR(window, "replace_lo", TPB_WINDOW_REPLACE_LO, 0, OURS, { "value", TPB_WINDOW_LO }),
	CSR(window, "replace_hi", TPB_WINDOW_REPLACE_HI, 0, OURS, { "value", GENMASK(25, 0) }),

	CSR(q7, "release_run_stall", TPB_Q7_RUN_STALL, TPB_ALL_Q7S, 0,
	    { "run_stall", TPB_ALL_Q7S }),
	CSR(q7, "start_ctrl", TPB_Q7_START_CTRL, 0, 0, { "ctrl", TPB_START }),
	WORD(q7, "run_state_0", TPB_Q7_RUN_STATE(0), 0, "run_state"),
	WORD(q7, "run_state_1", TPB_Q7_RUN_STATE(1), 0, "run_state"),
	WORD(q7, "run_state_2", TPB_Q7_RUN_STATE(2), 0, "run_state"),
	WORD(q7, "run_state_3", TPB_Q7_RUN_STATE(3), 0, "run_state"),
	WORD(q7, "run_state_4", TPB_Q7_RUN_STATE(4), 0, "run_state"),
	WORD(q7, "run_state_5", TPB_Q7_RUN_STATE(5), 0, "run_state"),
	WORD(q7, "run_state_6", TPB_Q7_RUN_STATE(6), 0, "run_state"),
	WORD(q7, "run_state_7", TPB_Q7_RUN_STATE(7), 0, "run_state"),
	WORD(q7, "intr_ctrl", TPB_Q7_INTR_CTRL, OURS | TPB_CSR_POOL_ONLY, "en"),
	WORD(q7, "intr_info_0", TPB_Q7_INTR_INFO(0), 0, "metadata"),
	WORD(q7, "intr_info_1", TPB_Q7_INTR_INFO(1), 0, "metadata"),
	WORD(q7, "intr_info_2", TPB_Q7_INTR_INFO(2), 0, "metadata"),
	WORD(q7, "intr_info_3", TPB_Q7_INTR_INFO(3), 0, "metadata"),
	WORD(q7, "intr_info_4", TPB_Q7_INTR_INFO(4), 0, "metadata"),
	WORD(q7, "intr_info_5", TPB_Q7_INTR_INFO(5), 0, "metadata"),
	WORD(q7, "intr_info_6", TPB_Q7_INTR_INFO(6), 0, "metadata"),
	WORD(q7, "intr_info_7", TPB_Q7_INTR_INFO(7), 0, "metadata"),

	CSR(hw_decode, "control", TPB_DECODE_CONTROL, 0x7ffc, 0,
	    { "disable_hw_decode", TPB_DECODE_DISABLE }, { "instr_ordering_mode", BIT(1) },
	    { "iram_block_size_mask", GENMASK(18, 2) }, { "iram_ctrl_flush_en", BIT(20) }),
	CSR(hw_decode, "breakpoint_ctrl", TPB_BREAK_CTRL, TPB_BREAK_MASTER_ENABLES, OURS,
	    { "breakpoint_instr_enable", BIT(0) }, { "breakpoint_profile_table_enable", BIT(1) },
	    { "ucode_force_pause_enable", BIT(2) },
	    { "breakpoint_step_valid", TPB_BREAK_STEP_VALID },
	    { "breakpoint_addr0_valid", TPB_BREAK_ADDR_VALID(0) },
	    { "breakpoint_addr1_valid", TPB_BREAK_ADDR_VALID(1) },
	    { "ic0_valid", TPB_BREAK_COUNT_VALID(0) }, { "ic1_valid", TPB_BREAK_COUNT_VALID(1) },
	    { "immediate_pause", TPB_BREAK_PAUSE }),
	WORD(hw_decode, "breakpoint_step", TPB_BREAK_STEP, OURS, "num_instr"),
	CSR(hw_decode, "breakpoint_match", TPB_BREAK_MATCH, 0, OURS,
	    { "ic0_mask", TPB_BREAK_MATCH_MASK(0) }, { "ic0_opcode", TPB_BREAK_MATCH_OPCODE(0) },
	    { "ic1_mask", TPB_BREAK_MATCH_MASK(1) }, { "ic1_opcode", TPB_BREAK_MATCH_OPCODE(1) }),
	WORD(hw_decode, "breakpoint_ic0", TPB_BREAK_COUNT(0), OURS, "value"),
	WORD(hw_decode, "breakpoint_ic1", TPB_BREAK_COUNT(1), OURS, "value"),
	WORD(hw_decode, "breakpoint_addr0_lo", TPB_BREAK_ADDR_LO(0), OURS, "value"),
	WORD(hw_decode, "breakpoint_addr0_hi", TPB_BREAK_ADDR_HI(0), OURS, "value"),
	WORD(hw_decode, "breakpoint_addr1_lo", TPB_BREAK_ADDR_LO(1), OURS, "value"),
	WORD(hw_decode, "breakpoint_addr1_hi", TPB_BREAK_ADDR_HI(1), OURS, "value"),
	CSR(hw_decode, "profile_cam_search_vector", TPB_CAM_SEARCH, 0x03020100, OURS,
	    { "profile_cam_search_byte_0", TPB_CAM_SEARCH_BYTE(0) },
	    { "profile_cam_search_byte_1", TPB_CAM_SEARCH_BYTE(1) },
	    { "profile_cam_search_byte_2", TPB_CAM_SEARCH_BYTE(2) },
	    { "profile_cam_search_byte_3", TPB_CAM_SEARCH_BYTE(3) }),
	CSR(hw_decode, "hw_decode_flush_cntr", TPB_DECODE_FLUSH_COUNT, 0x10, 0,
	    { "value", GENMASK(7, 0) }),
	WORD(hw_decode, "spare0", TPB_DECODE_SPARE(0), 0, "value"),
	WORD(hw_decode, "spare1", TPB_DECODE_SPARE(1), 0, "value"),

	CSR(tensor, "tensor_4d_dim_0", TPB_TENSOR_DIM(0), 0, OURS,
	    { "step_size_x", TPB_TENSOR_FIRST }, { "step_size_y", TPB_TENSOR_SECOND }),
	CSR(tensor, "tensor_4d_dim_1", TPB_TENSOR_DIM(1), 0, OURS,
	    { "step_size_z", TPB_TENSOR_FIRST }, { "step_size_w", TPB_TENSOR_SECOND }),
	CSR(tensor, "tensor_4d_dim_2", TPB_TENSOR_DIM(2), 0, OURS,
	    { "num_elem_x", TPB_TENSOR_FIRST }, { "num_elem_y", TPB_TENSOR_SECOND }),
	CSR(tensor, "tensor_4d_dim_3", TPB_TENSOR_DIM(3), 0, OURS,
	    { "num_elem_z", TPB_TENSOR_FIRST }, { "num_elem_w", TPB_TENSOR_SECOND }),

	CSR(notific, "sw_queue_num0", TPB_Q7_QUEUES, 0, OURS | TPB_CSR_POOL_ONLY,
	    { "Q7_0", GENMASK(3, 0) }, { "Q7_1", GENMASK(7, 4) }, { "Q7_2", GENMASK(11, 8) },
	    { "Q7_3", GENMASK(15, 12) }),
	CSR(notific, "cfg_timestamp_inc", TPB_TIMESTAMP_STEP, 0xb2924, OURS,
	    { "val", TPB_TIMESTAMP_STEP_VALUE }),

	WORD(atomics[0], "atomic_rdwr", TPB_ATOMIC(0), ATOMIC, "value"),
	WORD(atomics[1], "atomic_inc", TPB_ATOMIC(1), ATOMIC, "value"),
	WORD(atomics[2], "atomic_dec", TPB_ATOMIC(2), ATOMIC, "value"),
	WORD(atomics[3], "atomic_addiff0", TPB_ATOMIC(3), ATOMIC, "value"),
};

const struct tpb_csr_table tpb_mariana_csrs = { mariana_csrs, ARRAY_SIZE(mariana_csrs) };
const struct tpb_csr_table tpb_cayman_csrs = { mariana_csrs,
					       ARRAY_SIZE(mariana_csrs) - ARRAY_SIZE(atomics) };

static const struct tpb_csr_bundle sequencer_window = { "sequencer_window", 1 };
static const struct tpb_csr_bundle mem_window = { "mem_window", 8, SUNDA_WINDOW_STRIDE };
static const struct tpb_csr_bundle tpb_window = { "tpb_window", 2, SUNDA_WINDOW_STRIDE };
static const struct tpb_csr_bundle rsvd_space = { "rsvd_space", 5, sizeof(u32) };

/* The part of Sunda's file that is public. No source gives its fields or reset values. */
static const struct tpb_csr sunda_csrs[] = {
	CSR(nx, "release_run_stall", SUNDA_RUN_STALL, TPB_STALL, ASSUMED, { "value", U32_MAX }),
	WORD(nx, "start_ctrl", SUNDA_START_CTRL, ASSUMED, "value"),
	WORD(nx, "run_state", SUNDA_RUN_STATE, ASSUMED, "value"),
	WORD(nx, "engine_base_address_lo", SUNDA_ENGINE_BASE_LO, ASSUMED | OURS, "value"),
	WORD(nx, "engine_base_address_hi", SUNDA_ENGINE_BASE_HI, ASSUMED | OURS, "value"),
	WORD(nx, "dma_ctrl", SUNDA_DMA_CTRL, ASSUMED, "value"),
	WORD(nx, "dma_rx_head", SUNDA_DMA_RX_HEAD, ASSUMED, "value"),
	WORD(nx, "dma_rx_tail", SUNDA_DMA_RX_TAIL, ASSUMED, "value"),
	WORD(nx, "dma_tx_base", SUNDA_DMA_TX_BASE, ASSUMED, "value"),
	WORD(nx, "dma_tx_length", SUNDA_DMA_TX_LENGTH, ASSUMED, "value"),
	WORD(nx, "instr_dbg_ctrl", SUNDA_INSTR_DBG_CTRL, ASSUMED, "value"),
	WORD(sequencer_window, "lo", SUNDA_SEQUENCER_WINDOW, ASSUMED, "value"),
	WORD(sequencer_window, "hi", SUNDA_SEQUENCER_WINDOW + SUNDA_WINDOW_HI, ASSUMED, "value"),
	WORD(mem_window, "lo", SUNDA_MEM_WINDOW(0), ASSUMED, "value"),
	WORD(mem_window, "hi", SUNDA_MEM_WINDOW(0) + SUNDA_WINDOW_HI, ASSUMED, "value"),
	WORD(tpb_window, "lo", SUNDA_TPB_WINDOW(0), ASSUMED, "value"),
	WORD(tpb_window, "hi", SUNDA_TPB_WINDOW(0) + SUNDA_WINDOW_HI, ASSUMED, "value"),
	WORD(q7, "intr_info", SUNDA_Q7_INTR_INFO, ASSUMED, "value"),
	WORD(rsvd_space, "value", SUNDA_RSVD_SPACE, ASSUMED, "value"),
};

const struct tpb_csr_table tpb_sunda_csrs = { sunda_csrs, ARRAY_SIZE(sunda_csrs) };
