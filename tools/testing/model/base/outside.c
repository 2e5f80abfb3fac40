// SPDX-License-Identifier: GPL-2.0-only
/* The calls that go out to the embedder, and what stands in for chance. */
#include "state.h"

uint64_t chip_now(struct chip *chip)
{
	return chip->host->now_ns(chip);
}

/* The model must see the host's accesses to SBUF and HBM to lose them, or to count them. */
void chip_update_mapping(struct chip *chip)
{
	bool mapped = chip_answers(chip) && !chip->knobs.count_memory &&
		      !(chip->knobs.glitch_at && chip->knobs.glitch_memory);

	if (!chip->started || mapped == chip->memories_mapped)
		return;
	chip->memories_mapped = mapped;
	chip->host->map_memories(chip, mapped);
}

void chip_wake_at(struct chip *chip, uint64_t when_ns)
{
	if (when_ns >= chip->timer_ns)
		return;
	chip->timer_ns = when_ns;
	chip->host->set_timer(chip, when_ns);
}

/* The same numbers in every run. */
uint32_t chip_random(struct chip *chip)
{
	chip->random = chip->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return chip->random >> 32;
}
