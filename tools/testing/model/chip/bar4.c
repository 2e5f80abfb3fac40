// SPDX-License-Identifier: GPL-2.0-only
/* BAR4: the HBM stacks, for the accesses that the embedder does not serve as plain RAM. */
#include <inttypes.h>
#include <string.h>

#include "../base/complaint.h"
#include "chip.h"
#include "glitch.h"

#define IN_BAR4 (1ULL << 63)

/* NULL unless the access lies in memory that is the host's to use. */
static char *find_hbm(struct chip *chip, uint64_t offset, unsigned int size)
{
	const struct generation *gen = &chip->layout.gen;
	uint64_t stride = gen->bar4_size / gen->stacks, in_stack = offset % stride;

	if (in_stack >= FIRMWARE_HBM_SIZE && in_stack + size <= soc_hbm_size(gen->arch))
		return (char *)chip->hbm[offset / stride] + in_stack;
	chip_complain(chip, "BAR4 + 0x%" PRIx64 " is a hole or the management firmware's", offset);
	return NULL;
}

uint64_t chip_read_hbm(struct chip *chip, uint64_t offset, unsigned int size)
{
	uint64_t value = UINT64_MAX;

	chip->counters.memory_reads += chip->knobs.count_memory;
	glitch_begin_access(chip, IN_BAR4 | offset, size, true);
	if (chip_answers(chip)) {
		const char *hbm = find_hbm(chip, offset, size);

		value = NO_ANSWER;
		if (hbm)
			memcpy(&value, hbm, size);
	}
	glitch_end_access(chip);
	return value & (UINT64_MAX >> (64 - 8 * size));
}

void chip_write_hbm(struct chip *chip, uint64_t offset, uint64_t value, unsigned int size)
{
	chip->counters.memory_writes += chip->knobs.count_memory;
	glitch_begin_access(chip, IN_BAR4 | offset, size, true);
	if (chip_answers(chip)) {
		char *hbm = find_hbm(chip, offset, size);

		if (hbm)
			memcpy(hbm, &value, size);
	}
	glitch_end_access(chip);
}
