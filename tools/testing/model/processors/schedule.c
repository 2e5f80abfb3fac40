// SPDX-License-Identifier: GPL-2.0-only
/*
 * Gives a TPB's processors their turns. The guest cannot access any device while they run, so
 * they run in short slices with a rest after each. All of it is counted and nothing is timed,
 * so under -icount every run is the same.
 */
#include "processor.h"
#include "schedule.h"

#define WAKE_LATENCY_NS 1000
#define SLICE_WORK_NS	200000
#define ROUNDS_IN_SLICE 64
#define LEAST_REST_NS	20000
/* The rest after a slice is as long as its work, divided by this if the guest is idle. */
#define IDLE_GUEST_DIVISOR 32

/* Rests follow one another across all chips, since one thread runs them all. */
static uint64_t all_rest_until_ns;

static void run_at(struct tpb *tpb, uint64_t when_ns)
{
	struct schedule *schedule = &tpb->schedule;

	if (when_ns < schedule->rest_until_ns)
		when_ns = schedule->rest_until_ns;
	if (when_ns < schedule->run_ns)
		schedule->run_ns = when_ns;
	chip_wake_at(tpb->chip, schedule->run_ns);
}

void processors_wake(struct tpb *tpb)
{
	struct schedule *schedule = &tpb->schedule;

	schedule->woken = tpb->released;
	schedule->watches_evt_sem = false;
	/* Nothing can bring forward a slice that is under way or waits for a rest to end. */
	if (tpb->released && schedule->run_ns > schedule->rest_until_ns)
		run_at(tpb, chip_now(tpb->chip) + WAKE_LATENCY_NS);
}

static bool is_hung(const struct processor *processor)
{
	const struct tpb *tpb = processor->tpb;

	return tpb->chip->knobs.hung_engines >> (8 * tpb->index + engine_of(processor)) & 1;
}

static uint64_t due_ns(const struct processor *processor)
{
	if (!processor->ops || is_hung(processor))
		return NEVER;
	return processor->tpb->schedule.woken >> processor->owner & 1 ? 0 : processor->due_ns;
}

/* Goes round from where the last slice ended, until the slice is full or nobody is due. */
static uint32_t run_slice(struct tpb *tpb, uint64_t now_ns)
{
	struct schedule *schedule = &tpb->schedule;
	unsigned int passed = 0;
	uint32_t work_ns = 0;

	for (unsigned int visits = 0; visits < ROUNDS_IN_SLICE * OWNERS; visits++) {
		struct processor *processor = &tpb->processor[schedule->next];
		struct turn turn;

		if (passed++ == OWNERS || work_ns >= SLICE_WORK_NS)
			break;
		schedule->next = (schedule->next + 1) % OWNERS;
		if (due_ns(processor) > now_ns)
			continue;
		schedule->woken &= ~(1u << processor->owner);
		turn = processor->ops->take_turn(processor, now_ns);
		processor->due_ns = turn.due_ns;
		work_ns += turn.work_ns;
		passed = 0;
	}
	return work_ns;
}

static void rest(struct tpb *tpb, uint32_t work_ns)
{
	struct chip *chip = tpb->chip;
	uint64_t now_ns = chip_now(chip);

	if (all_rest_until_ns < now_ns)
		all_rest_until_ns = now_ns;
	if (chip->host->guest_is_idle(chip))
		work_ns /= IDLE_GUEST_DIVISOR;
	all_rest_until_ns += LEAST_REST_NS + work_ns;
	tpb->schedule.rest_until_ns = all_rest_until_ns;
}

void processors_tick(struct tpb *tpb, uint64_t now_ns)
{
	struct schedule *schedule = &tpb->schedule;
	uint32_t work_ns;

	if (now_ns < schedule->run_ns) {
		chip_wake_at(tpb->chip, schedule->run_ns);
		return;
	}
	schedule->run_ns = 0;
	work_ns = run_slice(tpb, now_ns);
	if (work_ns)
		rest(tpb, work_ns);
	schedule->run_ns = NEVER;
	for (unsigned int owner = 0; owner < OWNERS; owner++)
		run_at(tpb, due_ns(&tpb->processor[owner]));
}
