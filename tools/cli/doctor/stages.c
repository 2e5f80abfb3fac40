// SPDX-License-Identifier: GPL-2.0-only
#include "base/report.h"
#include "doctor/stages.h"

/* The ids of the one configuration that AWS publishes, which we take to be Sunda's Q7 */
#define PUBLISHED_CONFIGID0 0xc4019686
#define PUBLISHED_CONFIGID1 0x2908e4e3

#define DENIED_READ 0xdeadbeef
#define CAUSE_ILL   0x101

char *describe_fault(const struct ntpb_fw_control *control)
{
	return format("%s (cause 0x%x) at 0x%x", ntpb_q7_cause(control->cause), control->cause,
		      control->pc);
}

static bool expect(const uint32_t *seen, uint32_t first, uint32_t second, char **evidence)
{
	bool right = seen[0] == first && seen[1] == second;

	if (!right)
		*evidence = format("got 0x%x and 0x%x, not 0x%x and 0x%x", seen[0], seen[1], first,
				   second);
	return right;
}

static bool configid_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_CONFIGID];

	*evidence = format("0x%08x 0x%08x", seen[0], seen[1]);
	return sample->number == PROBE_NX || sample->info->arch != NEURON_TPB_ARCH_SUNDA ||
	       expect(seen, PUBLISHED_CONFIGID0, PUBLISHED_CONFIGID1, evidence);
}

static bool prid_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_PRID];

	*evidence = format("0x%x", seen[0]);
	return sample->number == PROBE_NX || seen[0] % NEURON_TPB_Q7S == sample->number;
}

static bool registers_hold(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_REGISTERS];
	uint64_t core = sample->info->sbuf_addr;

	return expect(seen, core, core >> 32, evidence);
}

static bool exchange_holds(uint32_t read, uint32_t written, uint32_t seed, uint32_t answer,
			   char **evidence)
{
	if (read != seed)
		*evidence = format("it read 0x%x, not 0x%x", read, seed);
	else if (written != answer)
		*evidence = format("the host then found 0x%x, not 0x%x", written, answer);
	return read == seed && written == answer;
}

static bool sbuf_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_SBUF];
	uint32_t seed = PROBE_SEED(sample->number);

	return exchange_holds(seen[0], sample->sbuf, seed, ~seed, evidence);
}

static bool semaphore_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_SEMAPHORE];
	uint32_t seed = PROBE_SEED(sample->number);

	return exchange_holds(seen[0], sample->semaphore, seed, seed + 1, evidence);
}

/* What got through may be an earlier user's data, which a bug report must not carry. */
static bool fence_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_FENCE];

	if (seen[0] != DENIED_READ)
		*evidence = format("the read gave %s, not 0x%x", seen[0] ? "data" : "0",
				   DENIED_READ);
	return seen[0] == DENIED_READ;
}

static bool ill_holds(const struct probe_sample *sample, char **evidence)
{
	const uint32_t *seen = sample->block.seen[PROBE_ILL];
	const struct ntpb_fw_control *control = &sample->control;

	if (control->state != NTPB_FW_FAULTED)
		*evidence = format("it went on past the ill at 0x%x", seen[0]);
	else if (control->cause != CAUSE_ILL || control->pc != seen[0])
		*evidence = format("the ill at 0x%x gave %s", seen[0], describe_fault(control));
	return !*evidence;
}

const struct stage stages[PROBE_STAGES] = {
	[PROBE_START] = { "start", "The start-up code gets to C" },
	[PROBE_CONFIGID] = { "configid", "CONFIGID can be read; Sunda's Q7 has the published one",
			     configid_holds },
	[PROBE_PRID] = { "prid", "PRID can be read; a Q7's ends in its number", prid_holds },
	[PROBE_MUL16] = { "mul16", "mul16u and mul16s work",
			  .expected = { 0xfedcU * 0x7a98, -0x124 * 0x7a98 } },
	[PROBE_NSA] = { "nsa", "nsau and nsa work", .expected = { 15, 14 } },
	[PROBE_ABS] = { "abs", "abs works", .expected = { PROBE_LEFT, PROBE_RIGHT } },
	[PROBE_REGISTERS] = { "registers", "The engine's registers give the core's address",
			      registers_hold },
	[PROBE_SBUF] = { "sbuf", "SBUF can be read and written through a window", sbuf_holds },
	[PROBE_SEMAPHORE] = { "semaphore", "A semaphore can be read and added to",
			      semaphore_holds },
	[PROBE_FENCE] = { "fence", "A read outside the claim's reach is denied", fence_holds },
	[PROBE_L32R] = { "l32r", "l32r loads a constant from IRAM", .expected = { PROBE_LITERAL } },
	[PROBE_ILL] = { "ill", "An ill faults, and the cause and the place are recorded",
			ill_holds },
};

bool stage_holds(enum probe_stage stage, const struct probe_sample *sample, char **evidence)
{
	const struct stage *about = &stages[stage];

	*evidence = NULL;
	if (about->holds)
		return about->holds(sample, evidence);
	return expect(sample->block.seen[stage], about->expected[0], about->expected[1], evidence);
}
