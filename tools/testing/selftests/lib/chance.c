// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "chance.h"

static __thread unsigned short state[3];

u64 setting(const char *name, u64 usual)
{
	const char *text = getenv(name);
	char *end;
	u64 value;

	if (!text || !*text)
		return usual;
	value = strtoull(text, &end, 0);
	if (*end)
		fail("%s must be a number, not '%s'", name, text);
	return value;
}

u32 rounds_for(const struct chip *chip, const char *name, u32 usual)
{
	u32 total = setting(name, usual);
	u32 tenth = (total + 9) / 10;

	return is_sunda(chip) && total > 2 * tenth ? total - 2 * tenth : tenth;
}

void seed_draws(u32 sequence)
{
	u64 mixed = (setting("SEED", 1) << 32 | sequence) * 0x9e3779b97f4a7c15;

	mixed ^= mixed >> 32;
	memcpy(state, &mixed, sizeof(state));
}

u32 draw(u32 below)
{
	return (u64)(u32)jrand48(state) * below >> 32;
}

u64 draw_bits(void)
{
	u64 high = jrand48(state);

	return high << 32 | (u32)jrand48(state);
}

u64 draw_delay_ns(void)
{
	u32 least = 10000 << draw(11);

	return least + draw(least);
}
