/* SPDX-License-Identifier: GPL-2.0-only */
/* Work for the model's firmware stand-in: operation lists for Q7s, and programs for engines */
#ifndef SELFTESTS_PROGRAM_H
#define SELFTESTS_PROGRAM_H

#include <standin.h>

#include "firmware.h"

/* Where the tests put windows. Sunda has fixed ones there; neuron_translate takes neither. */
#define BIG_WINDOW	8
#define BIG_WINDOW_AT	0x80000000
#define SMALL_WINDOW	4
#define SMALL_WINDOW_AT 0x08000000

/* The DRAM image of Q7s that run these operations and then end */
struct blob q7_image(const struct standin_q7_op *ops, size_t count);
/* Load POOL with such an image, and release it */
void start_q7s(const struct core *core, const struct standin_q7_op *ops, size_t count);
#define START_Q7S(core, ops) start_q7s(core, ops, ARRAY_SIZE(ops))
/* Q7 c adds 1 to semaphore c, this many times */
void start_posting(const struct core *core, u64 posts);

u32 q7_status(const struct core *core, int q7);
u32 q7_register(const struct core *core, int q7, int reg);
void await_q7s(const struct core *core);

#define INSN_SIZE NEURON_TPB_INSTRUCTION_SIZE

/* clang-format off */
#define INSN(code, ...) { .opcode = INSN_##code, .words = INSN_WORDS, __VA_ARGS__ }
/* clang-format on */
#define POST(index) INSN(SEMAPHORE, .update_mode = INSN_SEM_INC, .update_index = (index))
#define SPIN	    INSN(JUMP)

/* Write an engine's program to SBUF, where Sunda would look for it; its SoC address */
u64 put_program(const struct core *core, int engine, const struct standin_insn *insns,
		size_t count);
#define PUT_PROGRAM(core, engine, insns) put_program(core, engine, insns, ARRAY_SIZE(insns))
/* Start that program, in the generation's own way; the call's outcome */
int start_program(const struct core *core, int engine);

#endif
