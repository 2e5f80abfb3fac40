// SPDX-License-Identifier: GPL-2.0-only
/* Judges an access to a register by the table of its file. */
#include "complaint.h"

void regs_reset(const struct reg *table, uint32_t *values)
{
	for (const struct reg *reg = table; reg->count; reg++)
		for (uint32_t i = 0; i < reg->count; i++)
			AT(values, reg->offset + i * reg->stride) = reg->reset;
}

static const struct reg *find(struct chip *chip, const struct reg *table, uint32_t offset)
{
	for (const struct reg *reg = table; reg->count; reg++) {
		uint32_t distance = offset - reg->offset;

		if (distance < reg->count * reg->stride && distance % reg->stride == 0)
			return reg;
	}
	host_complain(chip, "no register is defined here");
	return NULL;
}

bool regs_readable(struct chip *chip, const struct reg *table, uint32_t offset)
{
	const struct reg *reg = find(chip, table, offset);

	if (reg && reg->write_only)
		host_complain(chip, "the register is write-only");
	return reg && !reg->write_only;
}

bool regs_accept(struct chip *chip, const struct reg *table, uint32_t offset, uint32_t *value)
{
	const struct reg *reg = find(chip, table, offset);
	uint32_t undefined;

	if (!reg)
		return false;
	if (reg->writable == READ_ONLY) {
		host_complain(chip, "the register is read-only");
		return false;
	}
	/* Read-only bits that are set may be written back. */
	undefined = *value & ~(reg->writable | reg->reset);
	if (undefined)
		host_complain(chip, "bits 0x%x are not defined", undefined);
	*value = (*value & reg->writable) | (reg->reset & ~reg->writable);
	return true;
}
