// SPDX-License-Identifier: GPL-2.0-only
/* What the inner loop leaves: the bus, special registers, faults, complaints, breakpoints. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "xtensa.h"

#define VECTOR_SECOND_FAULT 6
#define VECTOR_FAULT	    60
#define WB_AT_RESET	    0x40000000
#define MS_AT_RESET	    0x2 /* all that is known is that it is not 0 */
#define Q7_CONFIGID0	    0xc4019686
#define Q7_CONFIGID1	    0x2908e4e3
#define NOWHERE		    UINT32_MAX

enum special_register {
	SR_SAR = 3,
	SR_WB = 72,
	SR_CONFIGID0 = 176,
	SR_EPC = 177,
	SR_CONFIGID1 = 208,
	SR_MS = 229,
	SR_PS = 230,
	SR_VECBASE = 231,
	SR_EXCCAUSE = 232,
	SR_CCOUNT = XTENSA_SR_CCOUNT,
	SR_PRID = 235,
	SR_EXCVADDR = 238,
	SR_ISL = 248,
};

/* One entry more, for running off the end */
static size_t code_size(const struct xtensa *cpu)
{
	return (cpu->config.iram_size + 1) * sizeof(*cpu->code);
}

int xtensa_init(struct xtensa *cpu, const struct xtensa_config *config)
{
	uint32_t junk = 0x9e3779b9 + config->prid;
	void *code;

	*cpu = (struct xtensa){
		.wb = WB_AT_RESET,
		.ms = MS_AT_RESET,
		.announced_pc = NOWHERE,
		.config = *config,
	};
	for (unsigned int i = 0; i < 16; i++) {
		junk = junk * 1664525 + 1013904223;
		cpu->a[i] = junk;
	}
	cpu->sar = junk >> 27 | 1;

	/* Mapped, so that only the pages of code that runs cost anything. */
	code = mmap(NULL, code_size(cpu), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		    0);
	if (code == MAP_FAILED)
		return -errno;
	cpu->code = code;
	return 0;
}

void xtensa_free(struct xtensa *cpu)
{
	if (cpu->code)
		munmap(cpu->code, code_size(cpu));
	cpu->code = NULL;
}

void xtensa_forget_code(struct xtensa *cpu)
{
	madvise(cpu->code, code_size(cpu), MADV_DONTNEED);
}

static unsigned int find_breakpoint(const struct xtensa *cpu, uint32_t address)
{
	unsigned int i = 0;

	while (i < cpu->breakpoints && cpu->breakpoint[i] != address)
		i++;
	return i;
}

bool xtensa_set_breakpoint(struct xtensa *cpu, uint32_t address)
{
	unsigned int i = find_breakpoint(cpu, address);

	if (address >= cpu->config.iram_size || i == XTENSA_BREAKPOINTS)
		return false;
	if (i == cpu->breakpoints)
		cpu->breakpoint[cpu->breakpoints++] = address;
	cpu->code[address].op = OP_UNDECODED;
	return true;
}

void xtensa_clear_breakpoint(struct xtensa *cpu, uint32_t address)
{
	unsigned int i = find_breakpoint(cpu, address);

	if (i == cpu->breakpoints)
		return;
	cpu->breakpoint[i] = cpu->breakpoint[--cpu->breakpoints];
	cpu->code[address].op = OP_UNDECODED;
}

void xtensa_complain(struct xtensa *cpu, bool is_crash, const char *format, ...)
{
	char text[160];
	va_list args;

	if (cpu->pc == cpu->announced_pc)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	cpu->config.bus->complain(cpu, is_crash, text);
}

static void fault(struct xtensa *cpu, enum xtensa_cause cause, uint32_t address)
{
	uint32_t vector = cpu->vecbase + (cpu->in_fault ? VECTOR_SECOND_FAULT : VECTOR_FAULT);

	cpu->stop = cpu->in_fault && cpu->pc == vector ? XTENSA_SPINS : XTENSA_FAULTED;
	cpu->exccause = cause;
	cpu->excvaddr = address;
	cpu->epc = cpu->pc;
	cpu->pc = vector;
	cpu->in_fault = true;
}

/* False unless all of the instruction at @pc lies in IRAM. */
static bool fetch(const struct xtensa *cpu, uint32_t *word)
{
	const struct xtensa_config *config = &cpu->config;
	unsigned int length;

	if (cpu->pc >= config->iram_size)
		return false;
	length = xtensa_length(config->iram[cpu->pc]);
	if (cpu->pc + length > config->iram_size)
		return false;
	*word = 0;
	memcpy(word, config->iram + cpu->pc, length);
	return true;
}

struct xtensa_insn xtensa_next(const struct xtensa *cpu)
{
	uint32_t word;

	if (!fetch(cpu, &word))
		return (struct xtensa_insn){ .op = OP_FOREIGN };
	if (cpu->code[cpu->pc].op > OP_BREAKPOINT && cpu->code[cpu->pc].op != OP_MOVE_STACK)
		return cpu->code[cpu->pc];
	return xtensa_decode(word, cpu->pc);
}

/* The model cannot go on, whether or not silicon would. */
static void refuse(struct xtensa *cpu, const char *kind, uint32_t number,
		   struct xtensa_foreign what)
{
	bool on_q7 = what.support == XTENSA_ON_Q7;

	xtensa_complain(cpu, !on_q7, "%s 0x%x (%s) is outside the safe subset: %s", kind, number,
			what.name ? what.name : "unknown",
			on_q7 ? "the Q7 has it, the model does not" :
				"the model lacks it, and the Q7 is not known to have it");
	fault(cpu, XTENSA_UNKNOWN_INSN, cpu->excvaddr);
}

static void overflow_stack(struct xtensa *cpu, uint32_t stack)
{
	xtensa_complain(cpu, true, "stack overflow: a1 = 0x%x is below ISL = 0x%x", stack,
			cpu->isl);
	fault(cpu, XTENSA_STACK_LIMIT, stack);
}

/* Ends an instruction that writes a register. */
static void finish(struct xtensa *cpu, unsigned int reg, uint32_t value, unsigned int length)
{
	if (reg == 1 && value != cpu->a[1] && value < cpu->isl) {
		overflow_stack(cpu, value);
		return;
	}
	cpu->a[reg] = value;
	cpu->pc += length;
}

static void check_started_up(struct xtensa *cpu, const char *what)
{
	if (!xtensa_started_up(cpu))
		xtensa_complain(cpu, false, "a %s before WB and MS are 0", what);
}

static enum xtensa_cause check_access(struct xtensa *cpu, const char *what, uint32_t address,
				      unsigned int size)
{
	check_started_up(cpu, what);
	if (!(address % size))
		return XTENSA_NO_FAULT;
	xtensa_complain(cpu, true, "an unaligned %s of %u bytes at 0x%x", what, size, address);
	return XTENSA_UNALIGNED;
}

static enum xtensa_cause read_memory(struct xtensa *cpu, uint32_t address, unsigned int size,
				     uint32_t *value)
{
	const struct xtensa_config *config = &cpu->config;

	if (address - XTENSA_DRAM < config->dram_size) {
		memcpy(value, config->dram + (address - XTENSA_DRAM), size);
		return XTENSA_NO_FAULT;
	}
	if (address >= config->iram_size)
		return config->bus->load(cpu, address, size, value);
	if (size < 4) {
		xtensa_complain(cpu, true, "a narrow load from IRAM, at 0x%x", address);
		return XTENSA_IRAM_INSN;
	}
	memcpy(value, config->iram + address, size);
	return XTENSA_NO_FAULT;
}

static enum xtensa_cause write_memory(struct xtensa *cpu, uint32_t address, unsigned int size,
				      uint32_t value)
{
	const struct xtensa_config *config = &cpu->config;

	if (address - XTENSA_DRAM < config->dram_size) {
		memcpy(config->dram + (address - XTENSA_DRAM), &value, size);
		return XTENSA_NO_FAULT;
	}
	if (address >= config->iram_size)
		return config->bus->store(cpu, address, size,
					  value & (UINT32_MAX >> (32 - 8 * size)));
	xtensa_complain(cpu, true, "a store to IRAM, at 0x%x", address);
	return XTENSA_LOCAL_MEMORY;
}

static void load(struct xtensa *cpu, struct xtensa_insn insn, unsigned int size,
		 unsigned int length)
{
	uint32_t address = insn.imm + (insn.op == OP_L32R ? 0 : cpu->a[insn.s]), value = 0;
	enum xtensa_cause cause = check_access(cpu, "load", address, size);

	if (!cause)
		cause = read_memory(cpu, address, size, &value);
	if (cause) {
		fault(cpu, cause, address);
		return;
	}
	if (cpu->config.is_nx && (insn.op == OP_L32R || address < cpu->config.iram_size))
		xtensa_complain(cpu, false, "%s is not known to work on an NX",
				insn.op == OP_L32R ? "l32r" : "a load from IRAM");
	finish(cpu, insn.r, insn.op == OP_L16SI ? (uint32_t)(int16_t)value : value, length);
}

static void store(struct xtensa *cpu, struct xtensa_insn insn, unsigned int size,
		  unsigned int length)
{
	uint32_t address = insn.imm + cpu->a[insn.s];
	enum xtensa_cause cause = check_access(cpu, "store", address, size);

	if (!cause)
		cause = write_memory(cpu, address, size, cpu->a[insn.t]);
	if (cause)
		fault(cpu, cause, address);
	else
		cpu->pc += length;
}

static uint32_t *writable_register(struct xtensa *cpu, unsigned int number)
{
	switch (number) {
	case SR_SAR:
		return &cpu->sar;
	case SR_WB:
		return &cpu->wb;
	case SR_EPC:
		return &cpu->epc;
	case SR_MS:
		return &cpu->ms;
	case SR_PS:
		return &cpu->ps;
	case SR_VECBASE:
		return &cpu->vecbase;
	case SR_EXCCAUSE:
		return &cpu->exccause;
	case SR_CCOUNT:
		return &cpu->ccount_offset;
	case SR_EXCVADDR:
		return &cpu->excvaddr;
	case SR_ISL:
		return &cpu->isl;
	default:
		return NULL;
	}
}

/* The NX's ids are not published; they read as 0 here. */
static bool read_identity(const struct xtensa *cpu, unsigned int number, uint32_t *value)
{
	if (number == SR_PRID)
		*value = cpu->config.prid;
	else if (number == SR_CONFIGID0)
		*value = cpu->config.is_nx ? 0 : Q7_CONFIGID0;
	else if (number == SR_CONFIGID1)
		*value = cpu->config.is_nx ? 0 : Q7_CONFIGID1;
	else
		return false;
	return true;
}

static void move_special(struct xtensa *cpu, struct xtensa_insn insn)
{
	uint32_t *reg = writable_register(cpu, insn.imm);
	uint32_t bias = insn.imm == SR_CCOUNT ? cpu->steps : 0, old;

	if (reg) {
		old = *reg + bias;
	} else if (insn.op != OP_RSR || !read_identity(cpu, insn.imm, &old)) {
		refuse(cpu,
		       insn.op == OP_RSR ? "a read of special register" :
					   "a write to special register",
		       insn.imm, xtensa_foreign_register(insn.imm));
		return;
	}
	if (insn.op != OP_RSR) {
		*reg = cpu->a[insn.t] - bias;
		if (insn.imm == SR_SAR)
			cpu->sar &= 63;
		/* Writing MS leaves the dispatch state, so the next fault is a first one. */
		if (insn.imm == SR_MS)
			cpu->in_fault = false;
	}
	finish(cpu, insn.t, insn.op == OP_WSR ? cpu->a[insn.t] : old, 3);
}

static struct xtensa_insn prepare(const struct xtensa *cpu, uint32_t word)
{
	struct xtensa_insn insn = xtensa_decode(word, cpu->pc);
	bool writes_r = (insn.op >= OP_ADD && insn.op <= OP_SRC) ||
			(insn.op >= OP_L8UI && insn.op <= OP_L32R);

	if (find_breakpoint(cpu, cpu->pc) < cpu->breakpoints) {
		insn.op = OP_BREAKPOINT;
	} else if (insn.op == OP_ADDI && insn.r == 1) {
		insn.op = OP_MOVE_STACK;
	} else if (writes_r && insn.r == 1) {
		insn.r = insn.op;
		insn.op = OP_SETS_STACK;
	}
	return insn;
}

/* Returns false if it has only cleared the way for the inner loop. */
static bool execute(struct xtensa *cpu, struct xtensa_insn insn, uint32_t word)
{
	unsigned int length = xtensa_length(word);
	uint32_t target;

	switch (insn.op) {
	case OP_L8UI:
		load(cpu, insn, 1, length);
		break;
	case OP_L16UI:
	case OP_L16SI:
		load(cpu, insn, 2, length);
		break;
	case OP_L32I:
	case OP_L32I_N:
	case OP_L32R:
		load(cpu, insn, 4, length);
		break;
	case OP_S8I:
		store(cpu, insn, 1, length);
		break;
	case OP_S16I:
		store(cpu, insn, 2, length);
		break;
	case OP_S32I:
	case OP_S32I_N:
		store(cpu, insn, 4, length);
		break;
	case OP_MOVE_STACK:
		finish(cpu, 1, cpu->a[insn.s] + insn.imm, length);
		break;
	case OP_MEMW:
		cpu->config.bus->barrier(cpu);
		cpu->pc += length;
		break;
	case OP_EXCW:
		cpu->pc += length;
		cpu->announced_pc = cpu->pc;
		break;
	case OP_RSR:
	case OP_WSR:
	case OP_XSR:
		move_special(cpu, insn);
		break;
	case OP_J:
		cpu->stop = XTENSA_SPINS;
		break;
	case OP_CALL0:
	case OP_CALLX0:
		check_started_up(cpu, "call");
		target = insn.op == OP_CALL0 ? insn.imm : cpu->a[insn.s];
		cpu->a[0] = cpu->pc + length;
		cpu->pc = target;
		break;
	case OP_ILL:
		fault(cpu, XTENSA_ILL, cpu->excvaddr);
		break;
	case OP_BREAK:
		fault(cpu, XTENSA_BREAK, cpu->excvaddr);
		break;
	case OP_BREAKPOINT:
		cpu->stop = XTENSA_AT_BREAKPOINT;
		return false;
	case OP_UNDECODED:
		cpu->code[cpu->pc] = prepare(cpu, word);
		return false;
	default:
		refuse(cpu, "instruction", word, xtensa_foreign(word));
	}
	return true;
}

/* The inner loop does not check a1, so an instruction that writes a1 runs singly, from here. */
static bool execute_cached(struct xtensa *cpu, uint32_t word)
{
	uint32_t pc = cpu->pc, old_stack = cpu->a[1], new_stack;
	struct xtensa_insn cached = cpu->code[pc], insn = cached;
	bool refused;

	if (cached.op != OP_SETS_STACK)
		return execute(cpu, cached, word);
	insn.op = cached.r;
	insn.r = 1;
	cpu->code[pc] = insn;
	refused = xtensa_compute(cpu, 1);
	cpu->code[pc] = cached;
	if (refused)
		return execute(cpu, insn, word);
	new_stack = cpu->a[1];
	cpu->a[1] = old_stack;
	cpu->pc = pc;
	finish(cpu, 1, new_stack, xtensa_length(word));
	return true;
}

enum xtensa_stop xtensa_run(struct xtensa *cpu, uint32_t steps)
{
	cpu->stop = XTENSA_RUNNING;
	while (steps && cpu->stop == XTENSA_RUNNING) {
		uint32_t left = xtensa_compute(cpu, steps), word;

		cpu->steps += steps - left;
		steps = left;
		if (!steps)
			break;
		if (!fetch(cpu, &word)) {
			xtensa_complain(cpu, true, "a fetch outside IRAM");
			fault(cpu, XTENSA_LOCAL_MEMORY, cpu->pc);
		} else if (!execute_cached(cpu, word)) {
			continue;
		}
		cpu->steps++;
		steps--;
	}
	return cpu->stop;
}

enum xtensa_stop xtensa_step(struct xtensa *cpu)
{
	uint32_t pc = cpu->pc;

	if (find_breakpoint(cpu, pc) == cpu->breakpoints)
		return xtensa_run(cpu, 1);
	xtensa_clear_breakpoint(cpu, pc);
	xtensa_run(cpu, 1);
	xtensa_set_breakpoint(cpu, pc);
	return cpu->stop;
}
