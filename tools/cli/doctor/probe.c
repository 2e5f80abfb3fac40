// SPDX-License-Identifier: GPL-2.0-only
#include <libgen.h>
#include <unistd.h>

#include "base/input.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "core/core.h"
#include "doctor/probe.h"

/* From the program's own directory. The build knows where the two are installed. */
#ifndef PROBE_DIRECTORY
#define PROBE_DIRECTORY "../share/neuron-tpb"
#endif

#define POOL	      NEURON_TPB_ENGINE_POOL
#define LOOK_PAUSE_US 2000

#define for_each_processor(number) \
	for (unsigned int number = 0; (number) < PROBE_PROCESSORS; (number)++)

static const struct {
	const char *file;
	enum neuron_tpb_part part;
	unsigned int first, count; /* processors */
} kinds[PROBE_KINDS] = {
	[ON_NX] = { "probe-nx.elf", NEURON_TPB_PART_NX_IRAM, PROBE_NX, 1 },
	[ON_Q7S] = { "probe-q7.elf", NEURON_TPB_PART_Q7_IRAM, 0, NEURON_TPB_Q7S },
};

struct probe {
	struct ntpb_core *core;
	struct ntpb_firmware firmware;
	uint64_t patience_ns;
	uint32_t *sbuf;
	uint32_t left[PROBE_KINDS]; /* the stages that have no verdict yet */
	struct probe_sample samples[PROBE_PROCESSORS];
	struct probe_report *report;
};

static int processor_of(unsigned int number)
{
	return number == PROBE_NX ? NTPB_NX : (int)number;
}

static uint32_t block_offset(const struct probe_sample *sample)
{
	return sample->control.extension - NTPB_FW_DRAM;
}

/* The control block first: once that shows a fault, the rest is final. */
static int look(struct probe *probe, unsigned int number)
{
	struct probe_sample *sample = &probe->samples[number];
	int err = ntpb_mem_read(probe->core, POOL, processor_of(number), NTPB_FW_CONTROL_OFFSET,
				&sample->control, sizeof(sample->control));

	if (err)
		return err;
	return ntpb_mem_read(probe->core, POOL, processor_of(number), block_offset(sample),
			     &sample->block, sizeof(sample->block));
}

static int give_orders(struct probe *probe, unsigned int number)
{
	struct probe_sample *sample = &probe->samples[number];
	const struct neuron_tpb_info *info = ntpb_info(probe->core);
	/* The claim has allocated none of its share of HBM. */
	const struct probe_orders orders = {
		.stages = probe->left[number == PROBE_NX ? ON_NX : ON_Q7S],
		.number = number,
		.outside = { info->hbm_addr, info->hbm_addr >> 32 },
	};
	uint32_t seed = PROBE_SEED(number);
	int err;

	*sample = (struct probe_sample){ .info = info, .number = number };
	err = look(probe, number);
	if (!err)
		err = ntpb_mem_write(probe->core, POOL, processor_of(number),
				     block_offset(sample) + offsetof(struct probe_block, orders),
				     &orders, sizeof(orders));
	if (!err)
		err = ntpb_copy_to(probe->sbuf + number, &seed, sizeof(seed));
	return err ?: ntpb_sem_set(probe->core, number, seed);
}

static int launch(struct probe *probe)
{
	int result = try_reset_core(probe->core);

	if (!result)
		result = ntpb_sbuf_map(probe->core, (void **)&probe->sbuf);
	if (!result)
		result = ntpb_load(probe->core, POOL, &probe->firmware, NEURON_TPB_FROM_MEMORY);
	for_each_processor(number)
		if (result >= 0)
			result = give_orders(probe, number);
	return result < 0 ? result : ntpb_release(probe->core, POOL, 0, 0);
}

static bool has_faulted(const struct probe_sample *sample)
{
	return sample->control.state == NTPB_FW_FAULTED;
}

/* Until each processor is through or has faulted, or none has moved for too long */
static int watch(struct probe *probe)
{
	uint64_t last_move = monotonic_ns();
	uint32_t furthest[PROBE_PROCESSORS] = {};

	for (;;) {
		bool late = monotonic_ns() - last_move >= probe->patience_ns, busy = false;

		for_each_processor(number) {
			const struct probe_sample *sample = &probe->samples[number];
			int err = look(probe, number);

			if (err)
				return err;
			if (sample->block.stage > furthest[number] &&
			    sample->block.stage <= PROBE_STAGES) {
				furthest[number] = sample->block.stage;
				last_move = monotonic_ns();
				late = false;
			}
			busy |= !has_faulted(sample) && sample->block.stage < PROBE_STAGES;
		}
		if (!busy || late)
			return 0;
		usleep(LOOK_PAUSE_US);
	}
}

static int run_once(struct probe *probe)
{
	int err = launch(probe) ?: watch(probe);

	for_each_processor(number) {
		struct probe_sample *sample = &probe->samples[number];

		/* The call fails if the claim has ended, where the mapping would raise SIGBUS. */
		if (!err)
			err = ntpb_sem_get(probe->core, number, &sample->semaphore);
		if (!err)
			err = ntpb_copy_from(&sample->sbuf, probe->sbuf + number,
					     sizeof(sample->sbuf));
	}
	return err;
}

static struct stage_result judge_processor(const struct probe_sample *sample, unsigned int stage)
{
	char *evidence;
	bool holds;

	if (sample->block.stage < stage)
		return (struct stage_result){ STAGE_NOT_REACHED, "it did not start again" };
	if (sample->block.stage == stage && !has_faulted(sample))
		return (struct stage_result){ STAGE_HUNG,
					      sample->control.state == NTPB_FW_NOT_STARTED ?
						      "it gave no sign of life" :
						      NULL };
	if (sample->block.stage == stage && stage != PROBE_ILL)
		return (struct stage_result){ STAGE_FAULTED, describe_fault(&sample->control) };

	holds = stage_holds(stage, sample, &evidence);
	return (struct stage_result){ holds ? STAGE_PASSED : STAGE_FAILED, evidence };
}

/* The verdict for the NX or for the Q7s is that of the first one that did not pass. */
static struct stage_result judge_kind(const struct probe *probe, enum probe_kind kind,
				      unsigned int stage)
{
	const struct probe_sample *samples = probe->samples + kinds[kind].first;
	struct stage_result result = judge_processor(samples, stage);
	char *names = NULL;

	for (unsigned int i = 0; kind == ON_Q7S && i < kinds[kind].count; i++) {
		struct stage_result one = judge_processor(samples + i, stage);

		if (one.verdict == STAGE_PASSED)
			continue;
		if (!names)
			result = one;
		append_item(&names, ",", format("%u", i));
	}
	if (names)
		result.evidence = format("%s%son Q7 %s", result.evidence ?: "",
					 result.evidence ? ", " : "", names);
	return result;
}

/* Gives a verdict to at least one stage, and leaves those after a stop for the next run. */
static void judge_run(struct probe *probe, enum probe_kind kind)
{
	uint32_t stop = PROBE_STAGES, *left = &probe->left[kind];

	for (unsigned int i = 0; i < kinds[kind].count; i++)
		if (probe->samples[kinds[kind].first + i].block.stage < stop)
			stop = probe->samples[kinds[kind].first + i].block.stage;

	for (unsigned int stage = 0; stage <= stop && stage < PROBE_STAGES; stage++)
		if (*left & BIT(stage))
			probe->report->results[kind][stage] = judge_kind(probe, kind, stage);
	/* After a stop in the start-up code, another run would get no further. */
	*left = stop != PROBE_START && *left & BIT(stop) ? *left & -BIT(stop + 1) : 0;
}

struct denies count_denies(struct ntpb_core *core)
{
	return (struct denies){ core_counter(ntpb_core_name(core), "counters/denied_reads"),
				core_counter(ntpb_core_name(core), "counters/denied_writes") };
}

/* The driver hears of a deny some time later, and never if a reset comes first. */
static void await_denies(struct probe *probe, struct denies before)
{
	struct denies *denied = &probe->report->denied;
	uint64_t start = monotonic_ns();

	while (before.reads >= 0 && !denied->reads && !denied->writes &&
	       monotonic_ns() - start < probe->patience_ns) {
		struct denies now;

		usleep(LOOK_PAUSE_US);
		now = count_denies(probe->core);
		*denied = (struct denies){ now.reads - before.reads, now.writes - before.writes };
	}
}

static char *installed_directory(void)
{
	char *program = realpath("/proc/self/exe", NULL);

	return format("%s/" PROBE_DIRECTORY, program ? dirname(program) : "/usr/bin");
}

static void check_is_probe(const struct ntpb_blob *elf, const char *path, unsigned int arch,
			   enum neuron_tpb_part part)
{
	struct ntpb_fw_control control = {};
	struct ntpb_blob images[2];
	uint32_t offset, mark = 0;

	check(ntpb_elf_unpack(elf, path, arch, part, images));
	if (images[1].size >= NTPB_FW_CONTROL_OFFSET + sizeof(control))
		memcpy(&control, (const char *)images[1].data + NTPB_FW_CONTROL_OFFSET,
		       sizeof(control));
	offset = control.extension - NTPB_FW_DRAM;
	if ((uint64_t)offset + sizeof(mark) <= images[1].size)
		memcpy(&mark, (const char *)images[1].data + offset, sizeof(mark));
	if (mark != PROBE_MARK)
		die(EXIT_USAGE, "%s is not the probe of this version of neuron-tpb", path);
	free((void *)images[0].data);
	free((void *)images[1].data);
}

static bool read_probe(struct probe *probe, const char *directory)
{
	for (unsigned int kind = 0; kind < PROBE_KINDS; kind++) {
		char *path = format("%s/%s", directory ?: installed_directory(), kinds[kind].file);
		struct ntpb_blob *elf = &probe->firmware.blobs[POOL][kinds[kind].part];
		struct bytes file;

		if (!directory && access(path, F_OK))
			return false;
		file = read_file(path, NTPB_MAX_ELF_SIZE);
		*elf = (struct ntpb_blob){ file.data, file.size };
		check_is_probe(elf, path, ntpb_info(probe->core)->arch, kinds[kind].part);
	}
	return true;
}

static void plan_stages(struct probe *probe)
{
	for (unsigned int kind = 0; kind < PROBE_KINDS; kind++) {
		struct stage_result *results = probe->report->results[kind];

		for (unsigned int stage = 0; stage < PROBE_STAGES; stage++) {
			if (stage == PROBE_FENCE &&
			    ntpb_info(probe->core)->fence != NEURON_TPB_FENCE_ON) {
				results[stage].evidence = "the fence is not on";
				continue;
			}
			results[stage].verdict = STAGE_NOT_REACHED;
			probe->left[kind] |= BIT(stage);
		}
	}
}

void run_probe(struct ntpb_core *core, const char *directory, uint64_t patience_ns,
	       struct probe_report *report)
{
	struct probe probe = { .core = core, .patience_ns = patience_ns, .report = report };

	if (!read_probe(&probe, directory)) {
		report->obstacle =
			"it is not installed; build it with the toolkit, and give --probe";
		return;
	}
	if (!(ntpb_info(core)->access & NEURON_TPB_ACCESS_PRIVILEGED)) {
		report->obstacle = "it loads code, which needs root or a trusted core; use sudo";
		return;
	}

	plan_stages(&probe);
	while (probe.left[ON_NX] || probe.left[ON_Q7S]) {
		bool tries_fence = probe.left[ON_Q7S] & BIT(PROBE_FENCE);
		struct denies before = count_denies(core);

		if (run_once(&probe)) {
			report->obstacle = format("%s", ntpb_error());
			return;
		}
		judge_run(&probe, ON_NX);
		judge_run(&probe, ON_Q7S);
		if (tries_fence && report->results[ON_Q7S][PROBE_FENCE].verdict == STAGE_PASSED)
			await_denies(&probe, before);
	}
}
