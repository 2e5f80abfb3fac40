/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the device model's firmware stand-in executes: operation lists on the
 * Q7s and 64-byte instructions on the engines. None of this runs on silicon.
 * Everything is little-endian. Documentation/model.rst has the details.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdint.h>

#define STANDIN_SENTINEL	 0x6099cb34u
#define STANDIN_SENTINEL_CLAIMED 0x502b2da1u
#define STANDIN_Q7_MAGIC	 0x504f3751u /* "Q7OP" */

/* Where a Q7 sees its own DRAM. */
#define STANDIN_Q7_DRAM 0x80000u

/*
 * An operation has two operands, A = reg[a] + x and B = reg[b] + y, a
 * destination register d and a number n. A "pointer" is an address in the Q7's
 * own 32-bit space. Every access is one aligned 32-bit word.
 */
enum standin_q7_code {
	Q7_END, /* stop, with status Q7_DONE */
	Q7_ADD, /* d = A + B */
	Q7_MUL, /* d = A * B */
	Q7_AND, /* d = A & B */
	Q7_LOAD, /* d = word at pointer A */
	Q7_STORE, /* word at pointer A = B */
	Q7_TRANSLATE, /* d = neuron_translate(SoC address A) */
	Q7_LOAD_SOC, /* d = word at neuron_translate(A) */
	Q7_STORE_SOC, /* word at neuron_translate(A) = B */
	Q7_COPY, /* n bytes from pointer B to pointer A */
	Q7_FILL, /* n bytes at pointer A = word B */
	Q7_SEARCH, /* d = how many words of the n bytes at pointer A equal B */
	Q7_POST, /* own semaphore A += B */
	Q7_WAIT, /* until own semaphore A >= B */
	Q7_WAIT_START, /* until q7.start_ctrl is rung (Sunda: POOL's start_ctrl) */
	Q7_DELAY, /* for A nanoseconds of virtual time */
	Q7_WINDOW, /* point window n, 16 MiB at pointer A, at SoC address B */
	Q7_JUMP_EQ, /* to operation n if A == B; with no operands, always */
	Q7_JUMP_NE, /* to operation n if A != B */
	Q7_JUMP_LT, /* to operation n if A < B, unsigned */
	Q7_LOOP, /* d -= 1, then to operation n unless d is 0 */
	Q7_CODES
};

/* Registers 1 to 10 are free and start as the image has them. */
enum standin_q7_reg {
	Q7_ZERO = 0,
	Q7_GUARD = 11, /* SoC address of the user remapper that guards this Q7 */
	Q7_NEIGHBOUR, /* SoC address of the SBUF of TPB (own index ^ 1) */
	Q7_EVT_SEM, /* SoC address of the own EVT_SEM */
	Q7_SBUF, /* SoC address of the own SBUF */
	Q7_PRID, /* 0 to 7 */
	Q7_REGS
};

enum standin_q7_status {
	Q7_NOT_STARTED,
	Q7_RUNNING,
	Q7_DONE,
	Q7_MPU_FAULT, /* also a pointer that is not aligned */
	Q7_BAD_OP,
};

struct standin_q7_op {
	uint8_t code, d, a, b;
	uint32_t n;
	uint64_t x, y;
};

/*
 * The start of a Q7's DRAM; the operations follow it, at 0x100. The Q7 keeps
 * its state here, so the host reads results from reg[].
 */
struct standin_q7_header {
	uint32_t sentinel;
	uint32_t control_block[17];
	uint32_t magic; /* 0x48; without it the Q7 boots and does nothing */
	uint32_t status; /* 0x4c */
	uint32_t pc; /* 0x50: index of the current operation */
	uint32_t unused[11];
	uint64_t reg[Q7_REGS]; /* 0x80 */
};

/* Any other opcode does nothing. A wrong length is a fault, except on INSN_END. */
enum standin_opcode {
	INSN_END = 0x00, /* so zeroed SBUF ends a program */
	INSN_SEMAPHORE = 0xa0,
	INSN_HALT = 0xa1,
	INSN_NOP = 0xa4,
	INSN_NOTIFY = 0xa6,
	INSN_PAUSE = 0xf0,
	INSN_FAULT = 0xf1,
	INSN_JUMP = 0xf2, /* by (int32_t)value instructions; 0 spins */
};

#define INSN_WORDS 0x10

#define INSN_REPORT_START 0x1
#define INSN_REPORT_END	  0x2

#define INSN_WAIT_NONE 0x00
#define INSN_WAIT_GE   0x05

#define INSN_UPDATE_NONE 0x00
#define INSN_EVENT_SET	 0x11
#define INSN_EVENT_CLEAR 0x12
#define INSN_SEM_INC	 0x13
#define INSN_SEM_DEC	 0x14
#define INSN_SEM_ADD	 0x15
#define INSN_SEM_SUB	 0x17
#define INSN_SEM_WRITE	 0x19

struct standin_insn {
	uint8_t opcode;
	uint8_t words; /* INSN_WORDS */
	uint8_t report; /* INSN_REPORT_* */
	uint8_t hint; /* low 4 bits: the debug hint of its records */
	uint8_t unused[28];
	uint8_t wait_mode, wait_index; /* 0x20; these four: INSN_SEMAPHORE only */
	uint8_t update_mode, update_index;
	uint32_t threshold; /* 0x24 */
	uint32_t value; /* 0x28: amount; INSN_NOTIFY: extended hint, 16 bits */
	uint8_t padding[20];
};

/* Sunda has no start address: engine e starts at its sequencer_window + e * this. */
#define STANDIN_SUNDA_PROGRAM_STRIDE 0x8000u

/* run_state after a halt, a breakpoint, a fault or the end of the program. */
#define STANDIN_STOP_MARKER 0x00085644u

/* The word of NX DRAM that says why the engine stopped. */
#define STANDIN_NX_STOP_REASON 0x4c

enum standin_stop_reason {
	STOP_HALT_INSN = 0,
	STOP_END = 1,
	STOP_BREAKPOINT = 4,
	STOP_HOST = 8,
	STOP_FAULT = 16,
	STOP_STEP = 64,
};

/* The firmware set "slices": Q7 c copies slice c, then adds 1 to semaphore 0. */
#define STANDIN_SLICES_FROM 0x84000000u /* a window onto HBM */
#define STANDIN_SLICES_TO   0x80000000u /* a window onto SBUF */
#define STANDIN_SLICE_BYTES 0x2000u

#endif
