/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeded choices, and how many rounds the long tests make */
#ifndef SELFTESTS_CHANCE_H
#define SELFTESTS_CHANCE_H

#include "chip.h"

/* A number from the environment, or @usual */
u64 setting(const char *name, u64 usual);
/* The generation's part of that many rounds. Sunda's are the cheapest, so it gets the most. */
u32 rounds_for(const struct chip *chip, const char *name, u32 usual);

/* Start this thread's draws afresh, from the setting SEED and a number for the sequence */
void seed_draws(u32 sequence);
u32 draw(u32 below);
u64 draw_bits(void);

static inline bool one_in(u32 count)
{
	return !draw(count);
}

/* From 10 microseconds to 20 ms, each order of magnitude as likely as the next */
u64 draw_delay_ns(void);

#endif
