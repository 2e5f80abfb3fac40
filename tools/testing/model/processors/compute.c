// SPDX-License-Identifier: GPL-2.0-only
/*
 * The interpreter's inner loop: the instructions that touch only registers and the core's
 * own memories, when nothing is wrong with them. It calls nothing, and stops before any
 * other instruction, which xtensa.c then carries out.
 */
#include <string.h>

#include "xtensa.h"

#define fallthrough __attribute__((__fallthrough__))

static const int32_t signed_constant[16] = { -1, 1,  2,	 3,  4,	 5,  6,	  7,
					     8,	 10, 12, 16, 32, 64, 128, 256 };
static const uint32_t unsigned_constant[16] = { 32768, 65536, 2,  3,  4,  5,  6,   7,
						8,     10,    12, 16, 32, 64, 128, 256 };

struct memory {
	uint8_t *bytes;
	uint32_t base, size;
};

static inline bool holds(const struct memory *memory, uint32_t address, unsigned int size)
{
	return address - memory->base < memory->size && !(address % size);
}

static inline bool load(const struct memory *memory, uint32_t address, unsigned int size,
			uint32_t *value)
{
	uint32_t loaded = 0;

	if (!holds(memory, address, size))
		return false;
	memcpy(&loaded, memory->bytes + (address - memory->base), size);
	*value = loaded;
	return true;
}

static inline bool store(const struct memory *memory, uint32_t address, unsigned int size,
			 uint32_t value)
{
	if (!holds(memory, address, size))
		return false;
	memcpy(memory->bytes + (address - memory->base), &value, size);
	return true;
}

static inline void set_shift(struct xtensa *cpu, uint32_t amount, enum xtensa_shift way)
{
	cpu->sar = amount;
	cpu->shift = way;
}

/* The operands of the instruction at hand. */
#define R   a[insn->r]
#define S   a[insn->s]
#define T   a[insn->t]
#define IMM insn->imm

/*
 * If an instruction would put a1 below ISL, it is undone and the value goes to *@bad_stack.
 *
 * A 16-bit form has a case of its own, so that the next address never waits for a load.
 */
uint32_t xtensa_compute(struct xtensa *cpu, uint32_t steps, uint32_t *bad_stack)
{
	const struct xtensa_config *config = &cpu->config;
	const bool started_up = xtensa_started_up(cpu);
	const struct memory dram = { config->dram, XTENSA_DRAM,
				     started_up ? config->dram_size : 0 };
	const struct memory literals = { config->iram, 0,
					 started_up && !config->is_nx ? config->iram_size : 0 };
	const struct xtensa_insn *code = cpu->code;
	const uint32_t iram_size = config->iram_size;
	uint32_t *a = cpu->a, pc = cpu->pc, stack = a[1];

	for (; steps && pc < iram_size; steps--) {
		const struct xtensa_insn *insn = &code[pc];
		uint32_t next = pc + 3;
		bool taken = false;

		switch (insn->op) {
		case OP_ADD_N:
			next--;
			fallthrough;
		case OP_ADD:
			R = S + T;
			break;
		case OP_ADDX:
			R = (S << IMM) + T;
			break;
		case OP_SUBX:
			R = (S << IMM) - T;
			break;
		case OP_ADDI_N:
			next--;
			fallthrough;
		case OP_ADDI:
			R = S + IMM;
			break;
		case OP_NEG:
			R = -T;
			break;
		case OP_ABS:
			R = (int32_t)T < 0 ? -T : T;
			break;
		case OP_AND:
			R = S & T;
			break;
		case OP_OR:
			R = S | T;
			break;
		case OP_XOR:
			R = S ^ T;
			break;
		case OP_EXTUI:
			R = T >> insn->s & IMM;
			break;
		case OP_MOVI_N:
			next--;
			fallthrough;
		case OP_MOVI:
			R = IMM;
			break;
		case OP_MOV_N:
			next--;
			R = S;
			break;
		case OP_CONST16:
			R = R << 16 | IMM;
			break;
		case OP_MOVEQZ:
			R = !T ? S : R;
			break;
		case OP_MOVNEZ:
			R = T ? S : R;
			break;
		case OP_MOVLTZ:
			R = (int32_t)T < 0 ? S : R;
			break;
		case OP_MOVGEZ:
			R = (int32_t)T >= 0 ? S : R;
			break;
		case OP_MULL:
			R = S * T;
			break;
		case OP_MUL16S:
			R = (int16_t)S * (int16_t)T;
			break;
		case OP_MUL16U:
			R = (S & 0xffff) * (T & 0xffff);
			break;
		case OP_NSA:
			R = __builtin_clrsb(S);
			break;
		case OP_NSAU:
			R = S ? __builtin_clz(S) : 32;
			break;

		case OP_SLLI:
			R = (uint64_t)S << IMM;
			break;
		case OP_SRLI:
			R = T >> IMM;
			break;
		case OP_SRAI:
			R = (int32_t)T >> IMM;
			break;
		case OP_SLL:
			if (cpu->shift == XTENSA_RIGHT)
				goto out;
			R = (uint64_t)S << 32 >> (cpu->sar & 63);
			break;
		case OP_SRL:
			if (cpu->shift == XTENSA_LEFT)
				goto out;
			R = (uint64_t)T >> (cpu->sar & 63);
			break;
		case OP_SRA:
			if (cpu->shift == XTENSA_LEFT)
				goto out;
			R = (int64_t)(int32_t)T >> (cpu->sar & 63);
			break;
		case OP_SRC:
			R = ((uint64_t)S << 32 | T) >> (cpu->sar & 63);
			break;
		case OP_SSL:
			set_shift(cpu, 32 - S % 32, XTENSA_LEFT);
			break;
		case OP_SSR:
			set_shift(cpu, S % 32, XTENSA_RIGHT);
			break;
		case OP_SSA8L:
			set_shift(cpu, S % 4 * 8, XTENSA_RIGHT);
			break;
		case OP_SSA8B:
			set_shift(cpu, 32 - S % 4 * 8, XTENSA_LEFT);
			break;
		case OP_SSAI:
			set_shift(cpu, IMM, XTENSA_EITHER_WAY);
			break;

		case OP_L8UI:
			if (!load(&dram, S + IMM, 1, &R))
				goto out;
			break;
		case OP_L16UI:
			if (!load(&dram, S + IMM, 2, &R))
				goto out;
			break;
		case OP_L16SI:
			if (!load(&dram, S + IMM, 2, &R))
				goto out;
			R = (int16_t)R;
			break;
		case OP_L32I_N:
			next--;
			fallthrough;
		case OP_L32I:
			if (!load(&dram, S + IMM, 4, &R))
				goto out;
			break;
		case OP_L32R:
			if (!load(&literals, IMM, 4, &R))
				goto out;
			break;
		case OP_S8I:
			if (!store(&dram, S + IMM, 1, T))
				goto out;
			break;
		case OP_S16I:
			if (!store(&dram, S + IMM, 2, T))
				goto out;
			break;
		case OP_S32I_N:
			next--;
			fallthrough;
		case OP_S32I:
			if (!store(&dram, S + IMM, 4, T))
				goto out;
			break;

		case OP_BEQ:
			taken = S == T;
			break;
		case OP_BNE:
			taken = S != T;
			break;
		case OP_BLT:
			taken = (int32_t)S < (int32_t)T;
			break;
		case OP_BGE:
			taken = (int32_t)S >= (int32_t)T;
			break;
		case OP_BLTU:
			taken = S < T;
			break;
		case OP_BGEU:
			taken = S >= T;
			break;
		case OP_BANY:
			taken = S & T;
			break;
		case OP_BNONE:
			taken = !(S & T);
			break;
		case OP_BALL:
			taken = !(~S & T);
			break;
		case OP_BNALL:
			taken = ~S & T;
			break;
		case OP_BBC:
			taken = !(S >> T % 32 & 1);
			break;
		case OP_BBS:
			taken = S >> T % 32 & 1;
			break;
		case OP_BBCI:
			taken = !(S >> insn->t & 1);
			break;
		case OP_BBSI:
			taken = S >> insn->t & 1;
			break;
		case OP_BEQI:
			taken = (int32_t)S == signed_constant[insn->t];
			break;
		case OP_BNEI:
			taken = (int32_t)S != signed_constant[insn->t];
			break;
		case OP_BLTI:
			taken = (int32_t)S < signed_constant[insn->t];
			break;
		case OP_BGEI:
			taken = (int32_t)S >= signed_constant[insn->t];
			break;
		case OP_BLTUI:
			taken = S < unsigned_constant[insn->t];
			break;
		case OP_BGEUI:
			taken = S >= unsigned_constant[insn->t];
			break;
		case OP_BEQZ_N:
			next--;
			fallthrough;
		case OP_BEQZ:
			taken = !S;
			break;
		case OP_BNEZ_N:
			next--;
			fallthrough;
		case OP_BNEZ:
			taken = S;
			break;
		case OP_BLTZ:
			taken = (int32_t)S < 0;
			break;
		case OP_BGEZ:
			taken = (int32_t)S >= 0;
			break;

		case OP_J:
			if (pc == IMM)
				goto out;
			next = IMM;
			break;
		case OP_JX:
			next = S;
			break;
		case OP_CALL0:
		case OP_CALLX0:
			if (!started_up)
				goto out;
			next = insn->op == OP_CALL0 ? IMM : S;
			a[0] = pc + 3;
			break;
		case OP_NOP_N:
			next--;
			break;
		case OP_NOP:
			break;
		default:
			goto out;
		}
		if (taken) {
			pc = IMM;
			continue;
		}
		if (a[1] != stack) {
			if (a[1] < cpu->isl) {
				*bad_stack = a[1];
				a[1] = stack;
				break;
			}
			stack = a[1];
		}
		pc = next;
	}
out:
	cpu->pc = pc;
	return steps;
}
