// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "kernels/prologue.h"

/* Instructions with their operands zero; a1 is the stack pointer. */
enum {
	ADDI_A1 = 0xc112, /* a1 += bits 23:16 */
	ADDMI_A1 = 0xd112, /* the same times 256 */
	SUB_A1 = 0xc01100, /* a1 -= the register in bits 7:4 */
	MOVI = 0xa002, /* the register in bits 7:4 = bits 11:8 and 23:16 */
	L32R = 0x1, /* the same register = the word that bits 23:8 point back at */
	J = 0x06, /* --const16 replaces an l32r by a jump to two of the next */
	CONST16 = 0x4,
	S32I_A0 = 0x6102, /* a0 to the word of the stack in bits 23:16 */
	S32I_N_A0 = 0x0109, /* the same with bits 15:12 */
};

/* Gives zeros outside the code. */
static uint32_t bytes_at(const struct code *code, size_t at, unsigned int count)
{
	uint32_t value = 0;

	if (at < code->size && count <= code->size - at)
		memcpy(&value, code->bytes + at, count);
	return value;
}

/* Notes the constant that the instruction loads, if it does. */
static bool loads_constant(const struct code *code, size_t at, uint32_t word, uint32_t *registers)
{
	size_t literal = ((at + 3) & ~3UL) + (word >> 8) * 4 - 0x40000;
	size_t stub = at + 4 + ((int32_t)(word << 8) >> 14);
	uint32_t high = bytes_at(code, stub, 3), low = bytes_at(code, stub + 3, 3);

	if ((word & 0xf00f) == MOVI)
		registers[word >> 4 & 0xf] = (word & 0xf00) | word >> 16;
	else if ((word & 0xf) == L32R)
		registers[word >> 4 & 0xf] = bytes_at(code, literal, 4);
	else if ((word & 0x3f) == J && (high & 0xf) == CONST16)
		registers[high >> 4 & 0xf] = high >> 8 << 16 | low >> 8;
	else
		return false;
	return true;
}

/* A call, a jump, a branch or a return */
static bool ends_prologue(uint32_t word)
{
	unsigned int group = word & 0xf;

	return (group >= 5 && group <= 7) || (word & 0x8f) == 0x8c || word == 0xf00d ||
	       (word & 0xfff08f) == 0x80;
}

struct prologue read_prologue(const struct code *code, size_t start, size_t pc)
{
	struct prologue prologue = {};
	uint32_t registers[16] = {};

	for (size_t at = start, length; at < pc; at += length) {
		uint32_t word, half, last;

		length = bytes_at(code, at, 1) & 8 ? 2 : 3;
		word = bytes_at(code, at, length);
		half = word & 0xffff;
		last = word >> 16;

		if (loads_constant(code, at, word, registers))
			continue;
		if (ends_prologue(word))
			break;
		if (half == ADDI_A1 || half == ADDMI_A1) {
			prologue.frame_size -= (int8_t)last * (half == ADDI_A1 ? 1 : 256);
		} else if ((word & ~0xf0) == SUB_A1) {
			prologue.frame_size += registers[word >> 4 & 0xf];
		} else if (!prologue.saves_a0 && (half == S32I_A0 || (half & 0xfff) == S32I_N_A0)) {
			prologue.saves_a0 = true;
			prologue.a0_offset = 4 * (half == S32I_A0 ? last : half >> 12) -
					     prologue.frame_size;
		}
	}
	return prologue;
}
