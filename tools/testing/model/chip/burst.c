// SPDX-License-Identifier: GPL-2.0-only
/* Adds to a semaphore many times at once, to flood a queue with records. */
#include "../../firmware/standin.h"
#include "../blocks/evtsem.h"
#include "../blocks/tpbfile.h"
#include "burst.h"

void burst_tick(struct chip *chip, uint64_t now_ns)
{
	struct chip_knobs *knobs = &chip->knobs;

	if (chip->bursts_left && now_ns >= chip->burst_ns) {
		knobs->burst_time_ns = now_ns;
		for (uint64_t i = 0; i < knobs->burst && !chip->tpb[knobs->tpb].in_reset; i++)
			evtsem_update(&chip->tpb[knobs->tpb], BUS_MASTER, INSN_SEM_ADD,
				      knobs->burst_sem, 1);
		chip->bursts_left--;
		chip->burst_ns = now_ns + knobs->burst_delay_ns;
	}
	if (chip->bursts_left)
		chip_wake_at(chip, chip->burst_ns);
}

void burst_start(struct chip *chip)
{
	uint64_t now_ns = chip_now(chip);

	chip->bursts_left = chip->knobs.burst ? chip->knobs.burst_repeat : 0;
	chip->burst_ns = now_ns + chip->knobs.burst_delay_ns;
	burst_tick(chip, now_ns);
}
