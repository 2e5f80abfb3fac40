/* SPDX-License-Identifier: GPL-2.0-only */
/* The Xtensa instructions that the model executes, and how they are encoded. */
#ifndef MODEL_DECODE_H
#define MODEL_DECODE_H

#include <stdint.h>

/* Each is named for its mnemonic; _N is the 16-bit form. */
/* clang-format off */
enum xtensa_op {
	/* Only in the interpreter's cache */
	OP_UNDECODED,
	OP_SETS_STACK, /* writes a1; the true op is in @r */
	OP_BREAKPOINT,

	OP_FOREIGN, /* outside the safe subset: see xtensa_foreign() */

	OP_ADD, OP_ADD_N, OP_ADDX, OP_SUBX, OP_ADDI, OP_ADDI_N, OP_NEG, OP_ABS,
	OP_AND, OP_OR, OP_XOR, OP_EXTUI, OP_MOVI, OP_MOVI_N, OP_MOV_N, OP_CONST16,
	OP_MOVEQZ, OP_MOVNEZ, OP_MOVLTZ, OP_MOVGEZ,
	OP_MULL, OP_MUL16S, OP_MUL16U, OP_NSA, OP_NSAU,
	OP_SLLI, OP_SRLI, OP_SRAI, OP_SLL, OP_SRL, OP_SRA, OP_SRC,
	OP_SSL, OP_SSR, OP_SSA8L, OP_SSA8B, OP_SSAI,
	OP_L8UI, OP_L16UI, OP_L16SI, OP_L32I, OP_L32I_N, OP_L32R,
	OP_S8I, OP_S16I, OP_S32I, OP_S32I_N,
	OP_BEQ, OP_BNE, OP_BLT, OP_BGE, OP_BLTU, OP_BGEU,
	OP_BANY, OP_BNONE, OP_BALL, OP_BNALL, OP_BBC, OP_BBS, OP_BBCI, OP_BBSI,
	OP_BEQI, OP_BNEI, OP_BLTI, OP_BGEI, OP_BLTUI, OP_BGEUI,
	OP_BEQZ, OP_BNEZ, OP_BLTZ, OP_BGEZ, OP_BEQZ_N, OP_BNEZ_N,
	OP_J, OP_JX, OP_CALL0, OP_CALLX0,
	OP_NOP, OP_NOP_N,
	OP_MOVE_STACK, /* only in the cache: addi to a1, which is common enough to be fast */
	OP_MEMW, OP_EXCW, OP_RSR, OP_WSR, OP_XSR, OP_ILL, OP_BREAK,
	OPS
};

/* clang-format on */

/*
 * Whatever the encoding, @r is the register written, and a store writes register @t.
 * @imm is ready for use: an offset is scaled, and the target of a jump or of l32r is
 * absolute. Where there is a second constant, it is in the field that holds no register:
 * extui's shift in @s, and a branch's bit number or index of a constant in @t.
 */
struct xtensa_insn {
	uint8_t op, r, s, t;
	uint32_t imm;
};

enum xtensa_support {
	XTENSA_NOWHERE, /* as far as is known */
	XTENSA_ON_Q7, /* but not in the model */
};

struct xtensa_foreign {
	const char *name; /* NULL if it has none */
	enum xtensa_support support;
};

/* @word holds the instruction's first byte in its low bits. A bundle counts as 3 bytes. */
static inline unsigned int xtensa_length(uint32_t word)
{
	return (word & 0xf) >= 0x8 && (word & 0xf) <= 0xd ? 2 : 3;
}

struct xtensa_insn xtensa_decode(uint32_t word, uint32_t pc);
struct xtensa_foreign xtensa_foreign(uint32_t word);
struct xtensa_foreign xtensa_foreign_register(unsigned int number);

#endif
