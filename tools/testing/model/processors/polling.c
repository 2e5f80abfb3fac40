// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds out whether a program only waits, so that it can rest and cost the host nothing.
 *
 * A copy of the processor runs ahead in a world that stands still, CCOUNT included, and with
 * its stores to DRAM kept aside. If it comes back to a state that it has been in, with DRAM as
 * it was and nothing sent out, then it would go round until something that it reads changes.
 */
#include <string.h>

#include "bus.h"

#define KEPT_WORDS 24
/* How finely and how far a wait for CCOUNT is worked out */
#define CLOCK_STEP_NS  (1u << 14)
#define CLOCK_LIMIT_NS (1u << 30)

struct trial {
	struct xtensa cpu; /* first, for trial_of() */
	struct processor *processor;
	bool has_effect, reads_clock, reads_evt_sem, reads_memory;
	unsigned int kept;
	struct {
		uint32_t offset, value;
	} word[KEPT_WORDS];
};

static struct trial *trial_of(struct xtensa *cpu)
{
	return (struct trial *)cpu;
}

static bool in_dram(const struct trial *trial, uint32_t address)
{
	return address - XTENSA_DRAM < trial->processor->program.cpu.config.dram_size;
}

static uint32_t real_word(const struct trial *trial, uint32_t offset)
{
	return AT((const uint32_t *)trial->cpu.config.dram, offset);
}

/* Where the word of DRAM is among those kept aside, or the place for it. */
static unsigned int find_word(const struct trial *trial, uint32_t offset)
{
	unsigned int i = 0;

	while (i < trial->kept && trial->word[i].offset != offset)
		i++;
	return i;
}

static enum xtensa_cause trial_load(struct xtensa *cpu, uint32_t address, unsigned int size,
				    uint32_t *value)
{
	struct trial *trial = trial_of(cpu);
	struct bus_route route;

	if (in_dram(trial, address)) {
		uint32_t offset = (address - XTENSA_DRAM) & ~3u;
		unsigned int i = find_word(trial, offset);

		*value = part_of_word(i < trial->kept ? trial->word[i].value :
							real_word(trial, offset),
				      address, size);
		return XTENSA_NO_FAULT;
	}
	bus_find(trial->processor, address, size, SOC_READ, &route);
	if (route.target <= BUS_DENIED || buffer_overlaps(trial->processor, &route.access)) {
		trial->has_effect = true;
		return XTENSA_NO_FAULT;
	}
	if (route.target == BUS_OWN_EVT_SEM)
		trial->reads_evt_sem = true;
	else if (route.target != BUS_OWN_REGISTERS)
		trial->reads_memory = true;
	*value = bus_peek(trial->processor, &route);
	return XTENSA_NO_FAULT;
}

static enum xtensa_cause trial_store(struct xtensa *cpu, uint32_t address, unsigned int size,
				     uint32_t value)
{
	struct trial *trial = trial_of(cpu);
	uint32_t offset = (address - XTENSA_DRAM) & ~3u;
	unsigned int i = find_word(trial, offset);

	if (!in_dram(trial, address) || i == KEPT_WORDS) {
		trial->has_effect = true;
		return XTENSA_NO_FAULT;
	}
	if (i == trial->kept) {
		trial->kept++;
		trial->word[i].offset = offset;
		trial->word[i].value = real_word(trial, offset);
	}
	memcpy((char *)&trial->word[i].value + address % 4, &value, size);
	return XTENSA_NO_FAULT;
}

static void trial_barrier(struct xtensa *cpu)
{
	if (trial_of(cpu)->processor->buffer.count)
		trial_of(cpu)->has_effect = true;
}

static void trial_complain(struct xtensa *cpu, bool is_crash, const char *text)
{
	trial_of(cpu)->has_effect = true;
}

static const struct xtensa_bus trial_bus = { trial_load, trial_store, trial_barrier,
					     trial_complain };

static bool dram_is_unchanged(const struct trial *trial)
{
	for (unsigned int i = 0; i < trial->kept; i++)
		if (trial->word[i].value != real_word(trial, trial->word[i].offset))
			return false;
	return true;
}

static bool step(struct trial *trial)
{
	struct xtensa *cpu = &trial->cpu;
	struct xtensa_insn insn = xtensa_next(cpu);
	uint64_t clock = cpu->steps;

	if (insn.op == OP_WSR || insn.op == OP_XSR)
		return false;
	trial->reads_clock |= insn.op == OP_RSR && insn.imm == XTENSA_SR_CCOUNT;
	if (xtensa_run(cpu, 1) != XTENSA_RUNNING)
		return false;
	cpu->steps = clock;
	return !trial->has_effect;
}

/* Brent's search for a cycle: the state to meet again is noted afresh at each power of two. */
static bool goes_round(struct trial *trial, struct processor *processor, uint32_t max_steps,
		       uint32_t later_ns)
{
	struct xtensa *cpu = &trial->cpu;
	uint32_t a[16], pc = 0, sar = 0, note_at = 0;
	bool noted = false;

	*trial = (struct trial){ .cpu = processor->program.cpu, .processor = processor };
	cpu->config.bus = &trial_bus;
	cpu->config.dram_size = 0;
	cpu->steps += later_ns;
	for (uint32_t steps = 0; steps < max_steps; steps++) {
		if (steps >= note_at && dram_is_unchanged(trial)) {
			memcpy(a, cpu->a, sizeof(a));
			pc = cpu->pc;
			sar = cpu->sar;
			noted = true;
			note_at = 2 * steps + 8;
		}
		if (!step(trial))
			return false;
		if (noted && cpu->pc == pc && cpu->sar == sar && !memcmp(a, cpu->a, sizeof(a)) &&
		    dram_is_unchanged(trial))
			return true;
	}
	return false;
}

static uint64_t time_left_ns(struct processor *processor, uint32_t max_steps)
{
	struct trial trial;
	uint32_t left_ns = 0;

	for (uint32_t more_ns = CLOCK_LIMIT_NS / 2; more_ns >= CLOCK_STEP_NS; more_ns /= 2)
		if (goes_round(&trial, processor, max_steps, left_ns + more_ns))
			left_ns += more_ns;
	return left_ns + CLOCK_STEP_NS;
}

struct poll poll_examine(struct processor *processor, uint32_t max_steps)
{
	struct trial trial;

	if (!goes_round(&trial, processor, max_steps, 0))
		return (struct poll){ .waits = false };
	return (struct poll){
		.waits = true,
		.for_evt_sem = trial.reads_evt_sem,
		.for_memory = trial.reads_memory,
		.clock_ns = trial.reads_clock ? time_left_ns(processor, max_steps) : NEVER,
	};
}
