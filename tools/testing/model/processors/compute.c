// SPDX-License-Identifier: GPL-2.0-only
/*
 * The interpreter's inner loop: the instructions that touch only registers and the core's
 * own memories, when nothing is wrong with them. It calls nothing, and stops before any
 * other instruction, which xtensa.c then carries out.
 */
#include <string.h>

#include "xtensa.h"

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

/* clang-format off */

/* The instruction at hand, and its operands */
#define PC	((uint32_t)(insn - code))
#define R	a[insn->r]
#define S	a[insn->s]
#define T	a[insn->t]
#define IMM	insn->imm
#define SAR	(cpu->sar % 64)

/* Leaves the instruction to xtensa.c unless the condition holds. */
#define REQUIRE(condition)			\
	do {					\
		if (!(condition))		\
			goto out;		\
	} while (0)

#define GO_TO(next)				\
	do {					\
		insn = (next);			\
		REQUIRE(--steps);		\
		goto *handler[insn->op];	\
	} while (0)

#define JUMP_IF(condition, address)		\
	do {					\
		if (!(condition))		\
			break;			\
		target = (address);		\
		if (target >= iram_size)	\
			goto leave_iram;	\
		GO_TO(&code[target]);		\
	} while (0)

#define CALL(address)				\
	do {					\
		REQUIRE(started_up);		\
		target = (address);		\
		a[0] = PC + 3;			\
		JUMP_IF(true, target);		\
	} while (0)

/* Name, length and effect */
#define INSTRUCTIONS(X) \
	X(ADD, 3, R = S + T) \
	X(ADD_N, 2, R = S + T) \
	X(ADDX, 3, R = (S << IMM) + T) \
	X(SUBX, 3, R = (S << IMM) - T) \
	X(ADDI, 3, R = S + IMM) \
	X(ADDI_N, 2, R = S + IMM) \
	X(NEG, 3, R = -T) \
	X(ABS, 3, R = (int32_t)T < 0 ? -T : T) \
	X(AND, 3, R = S & T) \
	X(OR, 3, R = S | T) \
	X(XOR, 3, R = S ^ T) \
	X(EXTUI, 3, R = T >> insn->s & IMM) \
	X(MOVI, 3, R = IMM) \
	X(MOVI_N, 2, R = IMM) \
	X(MOV_N, 2, R = S) \
	X(CONST16, 3, R = R << 16 | IMM) \
	X(MOVEQZ, 3, R = !T ? S : R) \
	X(MOVNEZ, 3, R = T ? S : R) \
	X(MOVLTZ, 3, R = (int32_t)T < 0 ? S : R) \
	X(MOVGEZ, 3, R = (int32_t)T >= 0 ? S : R) \
	X(MULL, 3, R = S * T) \
	X(MUL16S, 3, R = (int16_t)S * (int16_t)T) \
	X(MUL16U, 3, R = (S & 0xffff) * (T & 0xffff)) \
	X(NSA, 3, R = __builtin_clrsb(S)) \
	X(NSAU, 3, R = S ? __builtin_clz(S) : 32) \
	X(SLLI, 3, R = (uint64_t)S << IMM) \
	X(SRLI, 3, R = T >> IMM) \
	X(SRAI, 3, R = (int32_t)T >> IMM) \
	X(SRC, 3, R = ((uint64_t)S << 32 | T) >> SAR) \
	X(SLL, 3, R = (uint64_t)S << 32 >> SAR) \
	X(SRL, 3, R = (uint64_t)T >> SAR) \
	X(SRA, 3, R = (int64_t)(int32_t)T >> SAR) \
	X(SSL, 3, cpu->sar = 32 - S % 32) \
	X(SSR, 3, cpu->sar = S % 32) \
	X(SSA8L, 3, cpu->sar = S % 4 * 8) \
	X(SSA8B, 3, cpu->sar = 32 - S % 4 * 8) \
	X(SSAI, 3, cpu->sar = IMM) \
	X(L8UI, 3, REQUIRE(load(&dram, S + IMM, 1, &R))) \
	X(L16UI, 3, REQUIRE(load(&dram, S + IMM, 2, &R))) \
	X(L16SI, 3, REQUIRE(load(&dram, S + IMM, 2, &R)); R = (int16_t)R) \
	X(L32I, 3, REQUIRE(load(&dram, S + IMM, 4, &R))) \
	X(L32I_N, 2, REQUIRE(load(&dram, S + IMM, 4, &R))) \
	X(L32R, 3, REQUIRE(load(&literals, IMM, 4, &R))) \
	X(S8I, 3, REQUIRE(store(&dram, S + IMM, 1, T))) \
	X(S16I, 3, REQUIRE(store(&dram, S + IMM, 2, T))) \
	X(S32I, 3, REQUIRE(store(&dram, S + IMM, 4, T))) \
	X(S32I_N, 2, REQUIRE(store(&dram, S + IMM, 4, T))) \
	X(BEQ, 3, JUMP_IF(S == T, IMM)) \
	X(BNE, 3, JUMP_IF(S != T, IMM)) \
	X(BLT, 3, JUMP_IF((int32_t)S < (int32_t)T, IMM)) \
	X(BGE, 3, JUMP_IF((int32_t)S >= (int32_t)T, IMM)) \
	X(BLTU, 3, JUMP_IF(S < T, IMM)) \
	X(BGEU, 3, JUMP_IF(S >= T, IMM)) \
	X(BANY, 3, JUMP_IF(S & T, IMM)) \
	X(BNONE, 3, JUMP_IF(!(S & T), IMM)) \
	X(BALL, 3, JUMP_IF(!(~S & T), IMM)) \
	X(BNALL, 3, JUMP_IF(~S & T, IMM)) \
	X(BBC, 3, JUMP_IF(!(S >> T % 32 & 1), IMM)) \
	X(BBS, 3, JUMP_IF(S >> T % 32 & 1, IMM)) \
	X(BBCI, 3, JUMP_IF(!(S >> insn->t & 1), IMM)) \
	X(BBSI, 3, JUMP_IF(S >> insn->t & 1, IMM)) \
	X(BEQI, 3, JUMP_IF((int32_t)S == signed_constant[insn->t], IMM)) \
	X(BNEI, 3, JUMP_IF((int32_t)S != signed_constant[insn->t], IMM)) \
	X(BLTI, 3, JUMP_IF((int32_t)S < signed_constant[insn->t], IMM)) \
	X(BGEI, 3, JUMP_IF((int32_t)S >= signed_constant[insn->t], IMM)) \
	X(BLTUI, 3, JUMP_IF(S < unsigned_constant[insn->t], IMM)) \
	X(BGEUI, 3, JUMP_IF(S >= unsigned_constant[insn->t], IMM)) \
	X(BEQZ, 3, JUMP_IF(!S, IMM)) \
	X(BNEZ, 3, JUMP_IF(S, IMM)) \
	X(BLTZ, 3, JUMP_IF((int32_t)S < 0, IMM)) \
	X(BGEZ, 3, JUMP_IF((int32_t)S >= 0, IMM)) \
	X(BEQZ_N, 2, JUMP_IF(!S, IMM)) \
	X(BNEZ_N, 2, JUMP_IF(S, IMM)) \
	X(J, 3, REQUIRE(IMM != PC); JUMP_IF(true, IMM)) \
	X(JX, 3, JUMP_IF(true, S)) \
	X(CALL0, 3, CALL(IMM)) \
	X(CALLX0, 3, CALL(S)) \
	X(NOP, 3, (void)0) \
	X(NOP_N, 2, (void)0) \
	X(MOVE_STACK, 3, REQUIRE(S + IMM >= cpu->isl); R = S + IMM)

#define ENTRY(name, length, effect)   [OP_##name] = &&do_##name,
#define HANDLER(name, length, effect) do_##name: effect; GO_TO(insn + (length));

/* clang-format on */

/*
 * Each handler jumps straight to the next one, as in the kernel's BPF interpreter. That is
 * twice as fast as a switch in a loop.
 */
uint32_t xtensa_compute(struct xtensa *cpu, uint32_t steps)
{
	static const void *const handler[OPS] = { [OP_UNDECODED... OP_FOREIGN] = &&out,
						  [OP_MEMW... OP_BREAK] = &&out,
						  INSTRUCTIONS(ENTRY) };
	const struct xtensa_config *config = &cpu->config;
	const bool started_up = xtensa_started_up(cpu);
	const struct memory dram = { config->dram, XTENSA_DRAM,
				     started_up ? config->dram_size : 0 };
	const struct memory literals = { config->iram, 0,
					 started_up && !config->is_nx ? config->iram_size : 0 };
	const struct xtensa_insn *code = cpu->code, *insn;
	const uint32_t iram_size = config->iram_size;
	uint32_t *a = cpu->a, target;

	if (!steps || cpu->pc >= iram_size)
		return steps;
	insn = &code[cpu->pc];
	goto *handler[insn->op];

	INSTRUCTIONS(HANDLER)
out:
	cpu->pc = PC;
	return steps;
leave_iram:
	cpu->pc = target;
	return steps - 1;
}
