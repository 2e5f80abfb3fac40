// SPDX-License-Identifier: MIT
/* Telling instructions from literals, padding and data, by the assembler's notes in .xt.prop. */
#include <stdlib.h>
#include <string.h>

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

	return (a->address > b->address) - (a->address < b->address);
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

/* Adds the instructions from @address to @end, and returns the new count. */
static size_t decode(const Elf_Data *iram, uint32_t address, uint32_t end, bool while_reached,
		     struct instruction *list, size_t count)
{
	const uint8_t *bytes = iram->d_buf;

	while (address < end) {
		struct instruction *next = &list[count++];
		size_t left = iram->d_size - address, size = size_of(bytes[address]);

		*next = (struct instruction){ address, 0, size };
		memcpy(&next->word, bytes + address, (size ?: 3) < left ? size ?: 3 : left);
		if (!size || (while_reached && !falls_through(next->word)))
			break;
		address += size;
	}
	return count;
}

static bool runs_into(const struct instruction *last, uint32_t address)
{
	return last->address + last->size == address && falls_through(last->word);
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

/* Bytes that a program wrote as data count as instructions where the code runs into them. */
size_t list_instructions(const struct program *program, struct instruction **list)
{
	Elf_Data *notes = elf_getdata(program_section(program, ".xt.prop"), NULL);
	size_t size = program->iram->d_size, count = 0, blocks;
	struct block *sorted;
	uint32_t done = 0;

	if (!notes)
		program_refuse(program, "without section .xt.prop, the code cannot be checked");
	blocks = notes->d_size / sizeof(*sorted);
	sorted = malloc(notes->d_size);
	*list = calloc(size, sizeof(**list));
	if (!sorted || !*list)
		program_refuse(program, "out of memory");
	qsort(memcpy(sorted, notes->d_buf, notes->d_size), blocks, sizeof(*sorted), by_address);

	for (const struct block *block = sorted; block < sorted + blocks; block++) {
		uint32_t start = block->address > done ? block->address : done;
		uint64_t end = (uint64_t)block->address + block->size;
		bool code = block->flags & IS_CODE;

		if (end > size || start >= end || block->flags & (IS_LITERAL | IS_UNREACHABLE))
			continue;
		if (!code && !(count && runs_into(&(*list)[count - 1], start)))
			continue;
		count = decode(program->iram, start, end, !code, *list, count);
		done = (*list)[count - 1].address + ((*list)[count - 1].size ?: end - start);
	}
	free(sorted);
	return drop_trials(*list, count);
}
