// SPDX-License-Identifier: MIT
/*
 * No source shows that an NX has l32r, with which the compiler loads every address. Each becomes
 * a jump, of the same size, to two const16 and a jump back.
 */
#include <string.h>

#include "program.h"

#define SIZE	  3
#define STUB_SIZE (3 * SIZE)

#define OPCODE_L32R    0x1
#define OPCODE_CONST16 0x4
#define OPCODE_J       0x6

static bool is_l32r(const struct instruction *instruction)
{
	return (instruction->word & 0xf) == OPCODE_L32R;
}

static void put(struct program *program, uint32_t address, uint32_t word)
{
	memcpy((char *)program->iram->d_buf + address, &word, SIZE);
}

/* It jumps up to 128 KiB each way, which is all of the largest IRAM. */
static void put_jump(struct program *program, uint32_t from, uint32_t to)
{
	put(program, from, (to - from - 4) << 6 | OPCODE_J);
}

static uint32_t literal_of(const struct program *program, const struct instruction *l32r)
{
	uint32_t address = ((l32r->address + 3) & ~3u) + ((l32r->word >> 8 | 0xffff0000) << 2);
	uint32_t value;

	if (address > l32r->address)
		program_refuse(program, "the l32r at %#x reads outside IRAM", l32r->address);
	memcpy(&value, (char *)program->iram->d_buf + address, sizeof(value));
	return value;
}

void replace_l32r(struct program *program, const struct instruction *list, size_t count)
{
	uint32_t stub = program->iram->d_size;
	size_t size = stub;

	for (size_t i = 0; i < count; i++)
		size += is_l32r(&list[i]) ? STUB_SIZE : 0;
	program_grow_iram(program, (size + 3) & ~(size_t)3);

	for (const struct instruction *l32r = list; l32r < list + count; l32r++) {
		uint32_t const16 = (l32r->word & 0xf0) | OPCODE_CONST16, value;

		if (!is_l32r(l32r))
			continue;
		value = literal_of(program, l32r);
		put(program, stub, value >> 16 << 8 | const16);
		put(program, stub + SIZE, value << 8 | const16);
		put_jump(program, stub + 2 * SIZE, l32r->address + SIZE);
		put_jump(program, l32r->address, stub);
		stub += STUB_SIZE;
	}
}
