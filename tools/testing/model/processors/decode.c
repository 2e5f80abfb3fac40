// SPDX-License-Identifier: GPL-2.0-only
/* Decodes the safe subset and const16, and names what lies outside them. */
#include <stddef.h>

#include "decode.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

/* Where an encoding keeps its operands. */
enum format {
	PLAIN, /* r, s and t as they stand */
	SCALED, /* addx2 and the like; add and sub have a scale of 1 */
	INTO_T, /* t is written */
	MEMORY8,
	MEMORY16,
	MEMORY32,
	MEMORY_N,
	LITERAL,
	ADDI,
	ADDMI,
	ADDI_N,
	MOVI,
	MOVI_N,
	CONST16,
	EXTUI,
	SLLI,
	SRLI,
	SRAI,
	SSAI,
	SPECIAL,
	BRANCH8,
	BRANCH_BIT,
	BRANCH_CONSTANT,
	BRANCH12,
	BRANCH_N,
	JUMP,
	CALL,
	RETURN,
};

static const struct encoding {
	uint32_t mask, match;
	uint8_t op, format;
} encodings[] = {
	{ 0x00000f, 0x000008, OP_L32I_N, MEMORY_N },
	{ 0x00000f, 0x000009, OP_S32I_N, MEMORY_N },
	{ 0x00000f, 0x00000a, OP_ADD_N, PLAIN },
	{ 0x00000f, 0x00000b, OP_ADDI_N, ADDI_N },
	{ 0x00008f, 0x00000c, OP_MOVI_N, MOVI_N },
	{ 0x0000cf, 0x00008c, OP_BEQZ_N, BRANCH_N },
	{ 0x0000cf, 0x0000cc, OP_BNEZ_N, BRANCH_N },
	{ 0x00f00f, 0x00000d, OP_MOV_N, INTO_T },
	{ 0x00ffff, 0x00f00d, OP_JX, RETURN }, /* ret.n */
	{ 0x00f0ff, 0x00f02d, OP_BREAK, PLAIN }, /* break.n */
	{ 0x00ffff, 0x00f03d, OP_NOP_N, PLAIN },
	{ 0x00ffff, 0x00f06d, OP_ILL, PLAIN }, /* ill.n */

	{ 0x00000f, 0x000001, OP_L32R, LITERAL },
	{ 0x00f00f, 0x000002, OP_L8UI, MEMORY8 },
	{ 0x00f00f, 0x001002, OP_L16UI, MEMORY16 },
	{ 0x00f00f, 0x002002, OP_L32I, MEMORY32 },
	{ 0x00f00f, 0x004002, OP_S8I, MEMORY8 },
	{ 0x00f00f, 0x005002, OP_S16I, MEMORY16 },
	{ 0x00f00f, 0x006002, OP_S32I, MEMORY32 },
	{ 0x00f00f, 0x009002, OP_L16SI, MEMORY16 },
	{ 0x00f00f, 0x00a002, OP_MOVI, MOVI },
	{ 0x00f00f, 0x00c002, OP_ADDI, ADDI },
	{ 0x00f00f, 0x00d002, OP_ADDI, ADDMI },
	{ 0x00000f, 0x000004, OP_CONST16, CONST16 },

	{ 0x00003f, 0x000005, OP_CALL0, CALL },
	{ 0x00003f, 0x000006, OP_J, JUMP },
	{ 0x0000ff, 0x000016, OP_BEQZ, BRANCH12 },
	{ 0x0000ff, 0x000056, OP_BNEZ, BRANCH12 },
	{ 0x0000ff, 0x000096, OP_BLTZ, BRANCH12 },
	{ 0x0000ff, 0x0000d6, OP_BGEZ, BRANCH12 },
	{ 0x0000ff, 0x000026, OP_BEQI, BRANCH_CONSTANT },
	{ 0x0000ff, 0x000066, OP_BNEI, BRANCH_CONSTANT },
	{ 0x0000ff, 0x0000a6, OP_BLTI, BRANCH_CONSTANT },
	{ 0x0000ff, 0x0000e6, OP_BGEI, BRANCH_CONSTANT },
	{ 0x0000ff, 0x0000b6, OP_BLTUI, BRANCH_CONSTANT },
	{ 0x0000ff, 0x0000f6, OP_BGEUI, BRANCH_CONSTANT },
	{ 0x00f00f, 0x000007, OP_BNONE, BRANCH8 },
	{ 0x00f00f, 0x001007, OP_BEQ, BRANCH8 },
	{ 0x00f00f, 0x002007, OP_BLT, BRANCH8 },
	{ 0x00f00f, 0x003007, OP_BLTU, BRANCH8 },
	{ 0x00f00f, 0x004007, OP_BALL, BRANCH8 },
	{ 0x00f00f, 0x005007, OP_BBC, BRANCH8 },
	{ 0x00e00f, 0x006007, OP_BBCI, BRANCH_BIT },
	{ 0x00f00f, 0x008007, OP_BANY, BRANCH8 },
	{ 0x00f00f, 0x009007, OP_BNE, BRANCH8 },
	{ 0x00f00f, 0x00a007, OP_BGE, BRANCH8 },
	{ 0x00f00f, 0x00b007, OP_BGEU, BRANCH8 },
	{ 0x00f00f, 0x00c007, OP_BNALL, BRANCH8 },
	{ 0x00f00f, 0x00d007, OP_BBS, BRANCH8 },
	{ 0x00e00f, 0x00e007, OP_BBSI, BRANCH_BIT },

	{ 0xffffff, 0x000000, OP_ILL, PLAIN },
	{ 0xffffff, 0x000080, OP_JX, RETURN }, /* ret */
	{ 0xfff0ff, 0x0000a0, OP_JX, PLAIN },
	{ 0xfff0ff, 0x0000c0, OP_CALLX0, PLAIN },
	{ 0xffffcf, 0x002000, OP_NOP, PLAIN }, /* isync, rsync, esync, dsync */
	{ 0xffffff, 0x002080, OP_EXCW, PLAIN },
	{ 0xffffef, 0x0020c0, OP_MEMW, PLAIN }, /* and extw */
	{ 0xffffff, 0x0020f0, OP_NOP, PLAIN },
	{ 0xfff00f, 0x004000, OP_BREAK, PLAIN },
	{ 0xff000f, 0x100000, OP_AND, PLAIN },
	{ 0xff000f, 0x200000, OP_OR, PLAIN },
	{ 0xff000f, 0x300000, OP_XOR, PLAIN },
	{ 0xfff0ff, 0x400000, OP_SSR, PLAIN },
	{ 0xfff0ff, 0x401000, OP_SSL, PLAIN },
	{ 0xfff0ff, 0x402000, OP_SSA8L, PLAIN },
	{ 0xfff0ff, 0x403000, OP_SSA8B, PLAIN },
	{ 0xfff0ef, 0x404000, OP_SSAI, SSAI },
	{ 0xfff00f, 0x40e000, OP_NSA, INTO_T },
	{ 0xfff00f, 0x40f000, OP_NSAU, INTO_T },
	{ 0xff0f0f, 0x600000, OP_NEG, PLAIN },
	{ 0xff0f0f, 0x600100, OP_ABS, PLAIN },
	{ 0xff000f, 0x800000, OP_ADD, PLAIN },
	{ 0xcf000f, 0x800000, OP_ADDX, SCALED },
	{ 0xcf000f, 0xc00000, OP_SUBX, SCALED },

	{ 0xef000f, 0x010000, OP_SLLI, SLLI },
	{ 0xef000f, 0x210000, OP_SRAI, SRAI },
	{ 0xff000f, 0x410000, OP_SRLI, SRLI },
	{ 0xff000f, 0x610000, OP_XSR, SPECIAL },
	{ 0xff000f, 0x810000, OP_SRC, PLAIN },
	{ 0xff0f0f, 0x910000, OP_SRL, PLAIN },
	{ 0xff00ff, 0xa10000, OP_SLL, PLAIN },
	{ 0xff0f0f, 0xb10000, OP_SRA, PLAIN },
	{ 0xff000f, 0xc10000, OP_MUL16U, PLAIN },
	{ 0xff000f, 0xd10000, OP_MUL16S, PLAIN },
	{ 0xff000f, 0x820000, OP_MULL, PLAIN },
	{ 0xff000f, 0x030000, OP_RSR, SPECIAL },
	{ 0xff000f, 0x130000, OP_WSR, SPECIAL },
	{ 0xff000f, 0x830000, OP_MOVEQZ, PLAIN },
	{ 0xff000f, 0x930000, OP_MOVNEZ, PLAIN },
	{ 0xff000f, 0xa30000, OP_MOVLTZ, PLAIN },
	{ 0xff000f, 0xb30000, OP_MOVGEZ, PLAIN },
	{ 0x0e000f, 0x040000, OP_EXTUI, EXTUI },
};

static const struct {
	uint32_t mask, match;
	struct xtensa_foreign what;
} foreign_encodings[] = {
	{ 0x00000e, 0x00000e, { "a bundle", XTENSA_ON_Q7 } },
	{ 0x00003f, 0x000025, { "call8", XTENSA_ON_Q7 } },
	{ 0xfff0ff, 0x0000e0, { "callx8", XTENSA_ON_Q7 } },
	{ 0x0000ff, 0x000036, { "entry", XTENSA_ON_Q7 } },
	{ 0xffffff, 0x000090, { "retw", XTENSA_ON_Q7 } },
	{ 0x00ffff, 0x00f01d, { "retw.n", XTENSA_ON_Q7 } },
	{ 0xfff00f, 0x001000, { "movsp", XTENSA_ON_Q7 } },
	{ 0x00c0ff, 0x008076, { "a zero-overhead loop", XTENSA_ON_Q7 } },
	{ 0xef000f, 0x620000, { "salt or saltu", XTENSA_ON_Q7 } },
	{ 0xef000f, 0xa20000, { "muluh or mulsh", XTENSA_ON_Q7 } },
	{ 0xcf000f, 0xc20000, { "a division", XTENSA_ON_Q7 } },
	{ 0xef000f, 0x230000, { "sext or clamps", XTENSA_ON_Q7 } },
	{ 0xcf000f, 0x430000, { "min or max", XTENSA_ON_Q7 } },
	{ 0xffe00f, 0xf14000, { "l32ex or s32ex", XTENSA_ON_Q7 } },
	{ 0x0e000f, 0x0a0000, { "floating point", XTENSA_ON_Q7 } },
	{ 0x00f00f, 0x007002, { "a cache operation", XTENSA_ON_Q7 } },
	{ 0xfff0ff, 0x007000, { "waiti", XTENSA_ON_Q7 } },
	{ 0xffe00f, 0x406000, { "rer or wer, for interrupt state", XTENSA_ON_Q7 } },
	{ 0xfff00f, 0x50e000, { "wptlb, a write to the MPU", XTENSA_ON_Q7 } },
	{ 0xff000f, 0x500000, { "a TLB operation", XTENSA_NOWHERE } },
	{ 0xfff00f, 0x006000, { "rsil", XTENSA_NOWHERE } },
	{ 0xffffff, 0x003000, { "rfe", XTENSA_NOWHERE } },
	{ 0xfff0ff, 0x003010, { "rfi", XTENSA_NOWHERE } },
	{ 0x00f00f, 0x00e002, { "s32c1i", XTENSA_NOWHERE } },
};

static const struct {
	uint8_t first, last;
	struct xtensa_foreign what;
} foreign_registers[] = {
	{ 0, 2, { "a loop register", XTENSA_ON_Q7 } },
	{ 40, 40, { "PREFCTL", XTENSA_ON_Q7 } },
	{ 90, 90, { "MPUENB, of the MPU", XTENSA_ON_Q7 } },
	{ 92, 92, { "MPUCFG, of the MPU", XTENSA_ON_Q7 } },
	{ 97, 97, { "MEMCTL", XTENSA_ON_Q7 } },
	{ 236, 236, { "ISB, the interrupt table", XTENSA_ON_Q7 } },
	{ 240, 242, { "a timer's CCOMPARE", XTENSA_ON_Q7 } },
	{ 178, 183, { "a higher EPC", XTENSA_NOWHERE } },
	{ 194, 199, { "an EPS", XTENSA_NOWHERE } },
	{ 209, 215, { "an EXCSAVE", XTENSA_NOWHERE } },
	{ 226, 228, { "INTERRUPT or INTENABLE", XTENSA_NOWHERE } },
};

static uint32_t signed_field(uint32_t value, unsigned int bits)
{
	uint32_t sign = 1u << (bits - 1);

	return (value ^ sign) - sign;
}

static void take_operands(struct xtensa_insn *insn, enum format format, uint32_t word, uint32_t pc)
{
	uint32_t r = insn->r, s = insn->s, t = insn->t;
	uint32_t imm8 = word >> 16, op2 = word >> 20;

	switch (format) {
	case PLAIN:
		break;
	case SCALED:
		insn->imm = op2 & 3;
		break;
	case INTO_T:
		insn->r = t;
		break;
	case MEMORY8:
	case MEMORY16:
	case MEMORY32:
		insn->r = t;
		insn->imm = imm8 << (format - MEMORY8);
		break;
	case MEMORY_N:
		insn->r = t;
		insn->imm = r << 2;
		break;
	case LITERAL:
		insn->r = t;
		insn->imm = ((pc + 3) & ~3u) + ((word >> 8 | 0xffff0000) << 2);
		break;
	case ADDI:
	case ADDMI:
		insn->r = t;
		insn->imm = signed_field(imm8, 8) << (format == ADDMI ? 8 : 0);
		break;
	case ADDI_N:
		insn->imm = t ? t : -1u;
		break;
	case MOVI:
		insn->r = t;
		insn->imm = signed_field(s << 8 | imm8, 12);
		break;
	case MOVI_N: /* from -32 to 95 */
		insn->r = s;
		insn->imm = (t << 4 | r) - (t >= 6 ? 128 : 0);
		break;
	case CONST16:
		insn->r = t;
		insn->imm = word >> 8;
		break;
	case EXTUI:
		insn->s = (imm8 & 1) << 4 | s;
		insn->imm = (2u << op2) - 1;
		break;
	case SLLI:
		insn->imm = 32 - ((op2 & 1) << 4 | t);
		break;
	case SRLI:
	case SRAI:
		insn->imm = (op2 & 1) << 4 | s;
		break;
	case SSAI:
		insn->imm = t << 4 | s;
		break;
	case SPECIAL:
		insn->r = t;
		insn->imm = r << 4 | s;
		break;
	case BRANCH_BIT:
	case BRANCH_CONSTANT:
		insn->t = format == BRANCH_BIT ? (r & 1) << 4 | t : r;
		__attribute__((__fallthrough__));
	case BRANCH8:
		insn->imm = pc + 4 + signed_field(imm8, 8);
		break;
	case BRANCH12:
		insn->imm = pc + 4 + signed_field(word >> 12, 12);
		break;
	case BRANCH_N:
		insn->imm = pc + 4 + ((t & 3) << 4 | r);
		break;
	case JUMP:
		insn->imm = pc + 4 + signed_field(word >> 6, 18);
		break;
	case CALL:
		insn->imm = (pc & ~3u) + 4 + (signed_field(word >> 6, 18) << 2);
		break;
	case RETURN:
		insn->s = 0;
		break;
	}
}

struct xtensa_insn xtensa_decode(uint32_t word, uint32_t pc)
{
	struct xtensa_insn insn = { OP_FOREIGN, word >> 12 & 15, word >> 8 & 15, word >> 4 & 15,
				    0 };

	for (const struct encoding *e = encodings; e < encodings + COUNT(encodings); e++) {
		if ((word & e->mask) == e->match) {
			insn.op = e->op;
			take_operands(&insn, e->format, word & 0xffffff, pc);
			break;
		}
	}
	return insn;
}

struct xtensa_foreign xtensa_foreign(uint32_t word)
{
	for (size_t i = 0; i < COUNT(foreign_encodings); i++)
		if ((word & foreign_encodings[i].mask) == foreign_encodings[i].match)
			return foreign_encodings[i].what;
	return (struct xtensa_foreign){ NULL, XTENSA_NOWHERE };
}

struct xtensa_foreign xtensa_foreign_register(unsigned int number)
{
	for (size_t i = 0; i < COUNT(foreign_registers); i++)
		if (number >= foreign_registers[i].first && number <= foreign_registers[i].last)
			return foreign_registers[i].what;
	return (struct xtensa_foreign){ NULL, XTENSA_NOWHERE };
}
