/* SPDX-License-Identifier: GPL-2.0-only */
/* Register files described by tables: what exists, what can be written, and reset values. */
#ifndef MODEL_REGS_H
#define MODEL_REGS_H

#include <stdbool.h>
#include <stdint.h>

struct chip;

#define ALL_BITS  0xffffffffu
#define READ_ONLY 0u

/* @count registers, @stride bytes apart. A table ends with a @count of 0. */
struct reg {
	uint32_t offset, count, stride, writable, reset;
	bool write_only;
};

#define REG(offset, writable, reset)          \
	{                                     \
		offset, 1, 4, writable, reset \
	}
#define REGS(offset, count, stride, writable, reset)   \
	{                                              \
		offset, count, stride, writable, reset \
	}
#define WRITE_ONLY_REGS(offset, count, stride, writable) \
	{                                                \
		offset, count, stride, writable, 0, true \
	}

/* The value of the register at byte @offset of a file kept as an array of words. */
#define AT(values, offset) ((values)[(offset) / 4])

void regs_reset(const struct reg *table, uint32_t *values);
/* These two complain, and return false, if the access is not a defined one. */
bool regs_readable(struct chip *chip, const struct reg *table, uint32_t offset);
bool regs_accept(struct chip *chip, const struct reg *table, uint32_t offset, uint32_t *value);

/* The address in a low register and the high one that lies @step bytes after it. */
static inline uint64_t regs_pair(const uint32_t *values, uint32_t low, int step)
{
	return (uint64_t)AT(values, low + step) << 32 | AT(values, low);
}

/* The @size bytes of @word that an access at @address gets. */
static inline uint32_t part_of_word(uint32_t word, uint64_t address, unsigned int size)
{
	return word >> address % 4 * 8 & UINT32_MAX >> (32 - 8 * size);
}

#endif
