/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers of an engine's LOCAL_REG that do something. */
#ifndef MODEL_LOCALREG_H
#define MODEL_LOCALREG_H

#include "../base/state.h"

/* Cayman and Mariana */
#define NX_STALL     0x0000
#define NX_START     0x0004
#define NX_RUN_STATE 0x0008
#define NX_HALT	     0x0014
#define NX_INTR_INFO 0x001c

#define LR_STRIDE      0x20
#define LR(i)	       (0x1000 + LR_STRIDE * (i))
#define LR_ENGINE_BASE LR(1)
#define LR_PC	       LR(3)
#define LR_IDENTITY    LR(17)
#define LR_BLOCK_SIZE  LR(19)

#define WINDOW_STRIDE	 0x1c
#define WINDOW(i)	 (0x2000 + WINDOW_STRIDE * (i))
#define WINDOW_MASK	 0x04
#define WINDOW_MATCH	 0x0c
#define WINDOW_REPLACE	 0x14
#define WINDOW_VALID	 0x1u
#define WINDOW_NX_ONLY	 0x2u
#define WINDOW_Q7_ONLY	 0x4u
#define WINDOW_SINGLE_Q7 0x8u

#define Q7_STALL	0x3000
#define Q7_START	0x3004
#define Q7_RUN_STATE(c) (0x3008 + 4 * (c))

#define DECODE_CONTROL	       0x4000
#define DECODE_DISABLED	       0x1u
#define DECODE_BLOCK_MASK      0x7fffcu
#define BREAK_CONTROL	       0x4004
#define BREAK_MASTER_ENABLES   0x7u
#define BREAK_STEP_VALID       0x8u
#define BREAK_ADDRESS_VALID(i) (0x10u << (i))
#define BREAK_COUNT_VALID(i)   (0x40u << (i))
#define BREAK_PAUSE_NOW	       0x100u
#define BREAK_STEP	       0x4008
#define BREAK_MATCH	       0x400c
#define BREAK_COUNT(i)	       (0x4010 + 4 * (i))
#define BREAK_ADDRESS(i)       (0x4018 + 8 * (i))

/* Mariana */
#define ATOMIC_RDWR	   0x8000
#define ATOMIC_INC	   0x8400
#define ATOMIC_DEC	   0x8800
#define ATOMIC_ADD_IF_ZERO 0x8c00
#define ATOMIC_VIEW_SIZE   0x400

/* Sunda */
#define SUNDA_STALL	       0x004
#define SUNDA_START	       0x010
#define SUNDA_RUN_STATE	       0x014
#define SUNDA_ENGINE_BASE      0x028
#define SUNDA_SEQUENCER_WINDOW 0x100
/* Numbered as in soc.h: eight mem_windows, then two tpb_windows. */
#define SUNDA_WINDOW(i) (0x200 + (i) / 8 * 0x100 + (i) % 8 * 8)

void localreg_reset(struct tpb *tpb, enum engine_index index);
uint32_t localreg_read(struct tpb *tpb, enum engine_index index, uint32_t offset);
void localreg_write(struct tpb *tpb, enum engine_index index, uint32_t offset, uint32_t value);

#endif
