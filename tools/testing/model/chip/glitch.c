// SPDX-License-Identifier: GPL-2.0-only
/* A glitch: from a chosen access of the host's on, the chip briefly does not answer. */
#include "glitch.h"

void glitch_arm(struct chip *chip)
{
	chip->glitch = (struct glitch){ .next_address = UINT64_MAX };
	chip_update_mapping(chip);
}

static void strike(struct chip *chip)
{
	struct glitch *glitch = &chip->glitch;

	chip->counters.glitches++;
	glitch->accesses_left = chip->knobs.glitch_us ? UINT64_MAX : chip->knobs.glitch_accesses;
	glitch->active = glitch->accesses_left;
	glitch->until_ns = chip->knobs.glitch_us ? chip_now(chip) + chip->knobs.glitch_us * 1000 :
						   NEVER;
	chip_wake_at(chip, glitch->until_ns);
}

/* @address is any number that tells the BARs apart. */
void glitch_begin_access(struct chip *chip, uint64_t address, unsigned int size, bool memory)
{
	struct glitch *glitch = &chip->glitch;
	bool continues_run = address == glitch->next_address;

	if (!chip->knobs.glitch_at && !glitch->active)
		return;
	glitch->next_address = memory && chip->knobs.glitch_runs ? address + size : UINT64_MAX;
	if (glitch->active && chip_now(chip) >= glitch->until_ns)
		glitch->active = false;
	if (continues_run)
		return;
	if (!glitch->accesses_left)
		glitch->active = false;
	if (chip->knobs.glitch_at && !--chip->knobs.glitch_at)
		strike(chip);
	if (glitch->active)
		glitch->accesses_left--;
}

/* A glitch that ends inside a run of adjacent accesses lasts until an access leaves the run. */
void glitch_end_access(struct chip *chip)
{
	struct glitch *glitch = &chip->glitch;

	if (!glitch->accesses_left && glitch->next_address == UINT64_MAX)
		glitch->active = false;
	chip_update_mapping(chip);
}

void glitch_tick(struct chip *chip, uint64_t now_ns)
{
	struct glitch *glitch = &chip->glitch;

	if (!glitch->active)
		return;
	glitch->active = now_ns < glitch->until_ns;
	if (glitch->active)
		chip_wake_at(chip, glitch->until_ns);
	chip_update_mapping(chip);
}
