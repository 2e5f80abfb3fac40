/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An interpreter for the scalar core of an NX or a Q7. It knows its IRAM and its DRAM;
 * all else is behind a bus, so it also runs without a chip. The host must be little-endian.
 */
#ifndef MODEL_XTENSA_H
#define MODEL_XTENSA_H

#include <stdbool.h>
#include <stdint.h>

#include "decode.h"

#define XTENSA_DRAM	   0x80000u
#define XTENSA_BREAKPOINTS 64
#define XTENSA_SR_CCOUNT   234

/* Values of EXCCAUSE. */
enum xtensa_cause {
	XTENSA_NO_FAULT = 0,
	XTENSA_STACK_LIMIT = 0x064,
	XTENSA_ILL = 0x101,
	XTENSA_UNALIGNED = 0x102,
	XTENSA_BUS_ADDRESS = 0x103,
	XTENSA_LOCAL_MEMORY = 0x122,
	XTENSA_UNKNOWN_INSN = 0x201,
	XTENSA_BREAK = 0x314,
	XTENSA_IRAM_INSN = 0x322,
};

/* Why xtensa_run() or xtensa_step() returned. */
enum xtensa_stop {
	XTENSA_RUNNING, /* it has used its steps */
	XTENSA_SPINS, /* it jumps to itself, or the vector for a second fault faults */
	XTENSA_FAULTED, /* @pc is at the vector, and @epc at the instruction */
	XTENSA_AT_BREAKPOINT, /* the instruction at @pc has not run */
	XTENSA_YIELDED, /* the bus asked for it */
};

struct xtensa;

/*
 * An access is aligned, of 1, 2 or 4 bytes, and outside IRAM and DRAM. It returns 0 or a
 * cause to fault with. During a call @pc is at the instruction, and the bus may set @stop to
 * XTENSA_YIELDED to end the run behind it.
 *
 * @complain tells of something that silicon may treat otherwise. @is_crash says that it is
 * a program's ordinary mistake, such as a bad pointer, for which the model raises a fault.
 */
struct xtensa_bus {
	enum xtensa_cause (*load)(struct xtensa *cpu, uint32_t address, unsigned int size,
				  uint32_t *value);
	enum xtensa_cause (*store)(struct xtensa *cpu, uint32_t address, unsigned int size,
				   uint32_t value);
	void (*barrier)(struct xtensa *cpu);
	void (*complain)(struct xtensa *cpu, bool is_crash, const char *text);
};

struct xtensa_config {
	const struct xtensa_bus *bus;
	uint8_t *iram, *dram;
	uint32_t iram_size, dram_size;
	bool is_nx;
	uint32_t prid;
};

/* Between runs, a debugger may change any register. */
struct xtensa {
	uint32_t a[16], pc, sar;
	uint32_t vecbase, wb, ms, isl, ps, epc, exccause, excvaddr;
	uint32_t ccount_offset; /* from @steps */
	uint64_t steps; /* instructions since the reset */
	enum xtensa_stop stop;
	bool in_fault;
	uint32_t announced_pc; /* behind the last excw */

	struct xtensa_config config;
	struct xtensa_insn *code; /* for each byte of IRAM, decoded when it first runs */
	uint32_t breakpoint[XTENSA_BREAKPOINTS];
	unsigned int breakpoints;
};

/* Puts @cpu in its reset state. Returns 0 or -errno. */
int xtensa_init(struct xtensa *cpu, const struct xtensa_config *config);
void xtensa_free(struct xtensa *cpu);

enum xtensa_stop xtensa_run(struct xtensa *cpu, uint32_t steps);
/* Runs one instruction, even if a breakpoint is on it. */
enum xtensa_stop xtensa_step(struct xtensa *cpu);
/* The instruction at @pc, or OP_FOREIGN outside IRAM. */
struct xtensa_insn xtensa_next(const struct xtensa *cpu);

/* Call it after writing to IRAM. */
void xtensa_forget_code(struct xtensa *cpu);
/* False if @address is outside IRAM, or there are too many. */
bool xtensa_set_breakpoint(struct xtensa *cpu, uint32_t address);
void xtensa_clear_breakpoint(struct xtensa *cpu, uint32_t address);

/* For the bus too. No complaint is made about the instruction after excw: that is a probe. */
void xtensa_complain(struct xtensa *cpu, bool is_crash, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* compute.c, for xtensa.c. Returns how many steps are left. */
uint32_t xtensa_compute(struct xtensa *cpu, uint32_t steps);

static inline bool xtensa_started_up(const struct xtensa *cpu)
{
	return !cpu->wb && !cpu->ms;
}

#endif
