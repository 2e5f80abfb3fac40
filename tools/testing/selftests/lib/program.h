/* SPDX-License-Identifier: GPL-2.0-only */
/* Work for the processors: C programs for Q7s, and programs for the stand-in's engines */
#ifndef SELFTESTS_PROGRAM_H
#define SELFTESTS_PROGRAM_H

#include <exchange.h>
#include <standin.h>

#include "firmware.h"

/* Where the tests put windows. Sunda has fixed ones there. */
#define BIG_WINDOW	8
#define BIG_WINDOW_AT	0x80000000
#define SMALL_WINDOW	4
#define SMALL_WINDOW_AT 0x08000000

/* A program of tools/testing/firmware/kernels, ready for this core and with its arguments */
struct kernel {
	struct blob iram, dram;
	size_t dram_used; /* with the zeroed variables behind the image */
};

struct kernel prepare_kernel(const struct core *core, const char *name, struct exchange args);
#define KERNEL(core, name, ...) prepare_kernel(core, name, (struct exchange){ { __VA_ARGS__ } })
/* Load POOL with stock NX firmware and this on its Q7s, and release it */
void start_q7s(const struct core *core, struct kernel kernel);
#define START_Q7S(core, name, ...) start_q7s(core, KERNEL(core, name, __VA_ARGS__))
/* Q7 c adds 1 to semaphore c, this many times */
void start_posting(const struct core *core, u64 posts);

void q7_set_argument(const struct core *core, int q7, int index, u64 value);
u32 q7_result(const struct core *core, int q7, int index);
/* A Q7 that has faulted ends the test. */
bool q7_is_done(const struct core *core, int q7);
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
