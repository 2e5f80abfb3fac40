/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the device model's stand-in for stock firmware executes: 64-byte instructions on
 * the engines. None of this runs on silicon. Everything is little-endian.
 * Documentation/model.rst has the details.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <stdint.h>

#define STANDIN_SENTINEL	 0x6099cb34u
#define STANDIN_SENTINEL_CLAIMED 0x502b2da1u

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

#endif
