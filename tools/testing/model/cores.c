// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives a TPB's cores their turns. They run in short slices and then rest for
 * longer than the slice took, so that endless loops leave the guest its time.
 */
#include "../firmware/standin.h"
#include "blocks.h"

#define WAKE_LATENCY_NS	  1000
#define ROUNDS_IN_SLICE	  64
#define REST_FOR_SLICE_NS 20000
#define REST_FOR_STEP_NS  400

/* Rests follow one another across all chips, since one thread runs them all. */
static uint64_t all_rest_until_ns;

bool cores_find_firmware(struct tpb *tpb, unsigned int owner)
{
	uint32_t sentinel = *ram_of(tpb, BLOCK_DRAM, owner);

	return sentinel == STANDIN_SENTINEL || sentinel == STANDIN_SENTINEL_CLAIMED;
}

bool cores_hung(const struct tpb *tpb, enum engine_index index)
{
	return tpb->chip->knobs.hung_engines >> (8 * tpb->index + index) & 1;
}

static void run_at(struct tpb *tpb, uint64_t when_ns)
{
	if (when_ns < tpb->rest_until_ns)
		when_ns = tpb->rest_until_ns;
	if (when_ns < tpb->run_ns)
		tpb->run_ns = when_ns;
	chip_wake_at(tpb->chip, tpb->run_ns);
}

void cores_wake(struct tpb *tpb)
{
	/* Nothing can bring forward a slice that is under way or waits for a rest to end. */
	if (tpb->released && tpb->run_ns > tpb->rest_until_ns)
		run_at(tpb, chip_now(tpb->chip) + WAKE_LATENCY_NS);
}

static unsigned int run_round(struct tpb *tpb, uint64_t now_ns)
{
	uint32_t *q7_start = &AT(tpb->engine[POOL].reg, Q7_START);
	unsigned int steps = 0;

	tpb->waiting = false;
	if (*q7_start && !cores_hung(tpb, POOL) && q7_ring(tpb))
		*q7_start = 0;
	for (enum engine_index engine = PE; engine < ENGINES; engine++)
		steps += nx_step(tpb, engine);
	for (unsigned int core = 0; core < REACH_Q7S; core++)
		steps += q7_step(tpb, core, now_ns);
	return steps;
}

static void rest(struct tpb *tpb, unsigned int steps)
{
	uint64_t now_ns = chip_now(tpb->chip);

	if (all_rest_until_ns < now_ns)
		all_rest_until_ns = now_ns;
	all_rest_until_ns += REST_FOR_SLICE_NS + steps * REST_FOR_STEP_NS;
	tpb->rest_until_ns = all_rest_until_ns;
}

void cores_tick(struct tpb *tpb, uint64_t now_ns)
{
	unsigned int steps = 0, last = 1;

	if (now_ns < tpb->run_ns) {
		chip_wake_at(tpb->chip, tpb->run_ns);
		return;
	}
	tpb->run_ns = 0;
	for (unsigned int round = 0; last && round < ROUNDS_IN_SLICE; round++) {
		last = run_round(tpb, now_ns);
		steps += last;
	}
	if (steps)
		rest(tpb, steps);
	tpb->run_ns = NEVER;
	if (last)
		run_at(tpb, now_ns);
	for (const struct q7 *q7 = tpb->q7; q7 < tpb->q7 + REACH_Q7S; q7++)
		if (q7->resume_ns > now_ns)
			run_at(tpb, q7->resume_ns);
}
