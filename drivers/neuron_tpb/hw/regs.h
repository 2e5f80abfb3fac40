/* SPDX-License-Identifier: GPL-2.0-only */
/* An engine's register file (LOCAL_REG). csr_table.c gives these registers their names. */
#ifndef NEURON_TPB_REGS_H
#define NEURON_TPB_REGS_H

#include <linux/bits.h>

/* Cayman and Mariana */

#define TPB_NX_RUN_STALL   0x0000
#define TPB_NX_START_CTRL  0x0004
#define TPB_NX_RUN_STATE   0x0008
#define TPB_NX_DMA_RX_BASE 0x000c
#define TPB_NX_DMA_TX_BASE 0x0010
#define TPB_NX_HALT_CTRL   0x0014
#define TPB_NX_INTR_CTRL   0x0018
#define TPB_NX_INTR_INFO   0x001c

#define TPB_STALL	      BIT(0)
#define TPB_START	      BIT(0)
#define TPB_HALT	      BIT(0)
#define TPB_RUN_STATE_RUNNING BIT(0)
#define TPB_RUN_STATE_PAUSED  2
#define TPB_NX_INTR_ENABLES   GENMASK(3, 0)

#define TPB_LR_COUNT		60
#define TPB_LR_STRIDE		0x20
#define TPB_LR(i)		(0x1000 + TPB_LR_STRIDE * (i))
#define TPB_LR_ENGINE_BASE_LO	TPB_LR(1)
#define TPB_LR_ENGINE_BASE_HI	TPB_LR(2)
#define TPB_LR_PC_LO		TPB_LR(3)
#define TPB_LR_PC_HI		TPB_LR(4)
#define TPB_LR_IDENTITY		TPB_LR(17)
#define TPB_LR_CACHE_BLOCK_SIZE TPB_LR(19)

#define TPB_WINDOW_STRIDE     0x1c
#define TPB_WINDOW_CONTROL    0x2000
#define TPB_WINDOW_MASK_LO    0x2004
#define TPB_WINDOW_MASK_HI    0x2008
#define TPB_WINDOW_MATCH_LO   0x200c
#define TPB_WINDOW_MATCH_HI   0x2010
#define TPB_WINDOW_REPLACE_LO 0x2014
#define TPB_WINDOW_REPLACE_HI 0x2018

#define TPB_WINDOW_VALID     BIT(0)
#define TPB_WINDOW_NX_ONLY   BIT(1)
#define TPB_WINDOW_Q7_ONLY   BIT(2)
#define TPB_WINDOW_ONE_Q7    BIT(3)
#define TPB_WINDOW_Q7_SELECT GENMASK(6, 4)
#define TPB_WINDOW_LO	     GENMASK(31, 20)
#define TPB_WINDOW_HI	     GENMASK(7, 0)

#define TPB_Q7_RUN_STALL     0x3000
#define TPB_Q7_START_CTRL    0x3004
#define TPB_Q7_RUN_STATE(q7) (0x3008 + 4 * (q7))
#define TPB_Q7_INTR_CTRL     0x3028
#define TPB_Q7_INTR_INFO(q7) (0x302c + 4 * (q7))

#define TPB_ALL_Q7S 0xffU

#define TPB_DECODE_CONTROL     0x4000
#define TPB_BREAK_CTRL	       0x4004
#define TPB_BREAK_STEP	       0x4008
#define TPB_BREAK_MATCH	       0x400c
#define TPB_BREAK_COUNT(n)     (0x4010 + 4 * (n))
#define TPB_BREAK_ADDR_LO(n)   (0x4018 + 8 * (n))
#define TPB_BREAK_ADDR_HI(n)   (0x401c + 8 * (n))
#define TPB_CAM_SEARCH	       0x4028
#define TPB_DECODE_FLUSH_COUNT 0x402c
#define TPB_DECODE_SPARE(n)    (0x4030 + 4 * (n))

#define TPB_DECODE_DISABLE	  BIT(0)
#define TPB_BREAK_MASTER_ENABLES  GENMASK(2, 0)
#define TPB_BREAK_STEP_VALID	  BIT(3)
#define TPB_BREAK_ADDR_VALID(n)	  BIT(4 + (n))
#define TPB_BREAK_COUNT_VALID(n)  BIT(6 + (n))
#define TPB_BREAK_PAUSE		  BIT(8)
#define TPB_BREAK_MATCH_MASK(n)	  (0xffU << (16 * (n)))
#define TPB_BREAK_MATCH_OPCODE(n) (0xff00U << (16 * (n)))
#define TPB_CAM_SEARCH_BYTE(n)	  (0x3fU << (8 * (n)))

#define TPB_TENSOR_COUNT  32
#define TPB_TENSOR_STRIDE 0x20
#define TPB_TENSOR_DIM(n) (0x5000 + 4 * (n))

#define TPB_TENSOR_FIRST  GENMASK(15, 0)
#define TPB_TENSOR_SECOND GENMASK(31, 16)

#define TPB_Q7_QUEUES	   0x6000
#define TPB_TIMESTAMP_STEP 0x6004

#define TPB_Q7_QUEUES_FIELDS	 GENMASK(15, 0)
#define TPB_TIMESTAMP_STEP_VALUE GENMASK(23, 0)

/* Mariana */

#define TPB_ATOMIC_COUNT  64
#define TPB_ATOMIC_STRIDE 0x10
#define TPB_ATOMIC(array) (0x8000 + 0x400 * (array))

/* Sunda, whose file is a different one */

#define SUNDA_RUN_STALL	       0x004
#define SUNDA_START_CTRL       0x010
#define SUNDA_RUN_STATE	       0x014
#define SUNDA_ENGINE_BASE_LO   0x028
#define SUNDA_ENGINE_BASE_HI   0x02c
#define SUNDA_DMA_CTRL	       0x040
#define SUNDA_DMA_RX_HEAD      0x058
#define SUNDA_DMA_RX_TAIL      0x05c
#define SUNDA_DMA_TX_BASE      0x070
#define SUNDA_DMA_TX_LENGTH    0x074
#define SUNDA_SEQUENCER_WINDOW 0x100
#define SUNDA_MEM_WINDOW(k)    (0x200 + SUNDA_WINDOW_STRIDE * (k))
#define SUNDA_TPB_WINDOW(k)    (0x300 + SUNDA_WINDOW_STRIDE * (k))
#define SUNDA_INSTR_DBG_CTRL   0x804
#define SUNDA_Q7_INTR_INFO     0x838
#define SUNDA_RSVD_SPACE       0x83c

#define SUNDA_WINDOW_STRIDE 8
#define SUNDA_WINDOW_HI	    4 /* from the low word */

#endif
