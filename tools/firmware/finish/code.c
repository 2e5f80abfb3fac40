// SPDX-License-Identifier: MIT
/* Telling instructions from literals, padding and data, by the assembler's notes in .xt.prop. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "program.h"

#define IS_LITERAL     0x1
#define IS_CODE	       0x2
#define IS_UNREACHABLE 0x8

#define EXCW 0x002080

struct block {
	uint32_t address, size, flags;
};

static int by_address(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	if (a->address != b->address)
		return a->address > b->address ? 1 : -1;
	/* An empty block only marks a place, and must not cut short the code that starts there. */
	if (a->size != b->size)
		return a->size > b->size ? 1 : -1;
	return (int)(a->flags & IS_CODE) - (int)(b->flags & IS_CODE);
}

/* Bundles have 8 or 16 bytes. Their size does not matter, since nothing after one is looked at. */
static unsigned int size_of(uint8_t first_byte)
{
	unsigned int opcode = first_byte & 0xf;

	if (opcode >= 0xe)
		return 0;
	return opcode >= 8 ? 2 : 3;
}

static bool falls_through(uint32_t word)
{
	bool jumps = (word & 0x3f) == 0x06 || (word & 0xfff0ff) == 0x0000a0;
	bool returns = word == 0x000080 || word == 0xf00d;
	bool traps = word == 0 || word == 0xf06d || (word & 0xfff00f) == 0x004000;

	return !jumps && !returns && !traps;
}

/*
 * Adds the instructions of @block, and returns the new count. The assembler makes no note of bytes
 * that a program wrote itself, so they count as far as the code runs into them, up to @limit.
 */
static size_t decode(const Elf_Data *iram, const struct block *block, uint32_t limit,
		     struct instruction *list, size_t count)
{
	const uint8_t *bytes = iram->d_buf;
	uint32_t address = block->address;
	bool reached = true;

	while (address < limit && (reached || address - block->address < block->size)) {
		struct instruction *next = &list[count];
		size_t size = size_of(bytes[address]);

		/* Padding behind a call that does not return */
		if (!bytes[address] && address + size > limit)
			break;
		count++;
		*next = (struct instruction){ address, 0 };
		memcpy(&next->word, bytes + address, MIN(size ?: 3, iram->d_size - address));
		if (!size)
			break;
		reached = falls_through(next->word);
		address += size;
	}
	return count;
}

/* What follows an excw, which the compiler never emits, is a trial and stays as it is. */
static size_t drop_trials(struct instruction *list, size_t count)
{
	bool trial = false;
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		if (!trial)
			list[kept++] = list[i];
		trial = list[i].word == EXCW;
	}
	return kept;
}

size_t list_instructions(const struct program *program, struct instruction **list)
{
	Elf_Data *notes = elf_getdata(program_section(program, ".xt.prop"), NULL);
	size_t size = program->iram->d_size, count = 0, kept = 0;
	struct block *blocks;

	if (!notes)
		program_refuse(program, "without section .xt.prop, the code cannot be checked");
	blocks = malloc(notes->d_size);
	*list = calloc(size, sizeof(**list));
	if (!blocks || !*list)
		program_refuse(program, "out of memory");

	memcpy(blocks, notes->d_buf, notes->d_size);
	for (size_t i = 0; i < notes->d_size / sizeof(*blocks); i++)
		if (blocks[i].address < size &&
		    blocks[i].flags & (IS_CODE | IS_LITERAL | IS_UNREACHABLE))
			blocks[kept++] = blocks[i];
	qsort(blocks, kept, sizeof(*blocks), by_address);

	for (size_t i = 0; i < kept; i++)
		if (blocks[i].flags & IS_CODE)
			count = decode(program->iram, &blocks[i],
				       i + 1 < kept ? blocks[i + 1].address : size, *list, count);
	free(blocks);
	return drop_trials(*list, count);
}
