// SPDX-License-Identifier: GPL-2.0-only
/* doctor: a report on the assumptions, to paste into a bug report */
#include <sys/utsname.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"
#include "doctor/assumptions.h"
#include "machine/pci.h"

#define DEFAULT_PATIENCE_NS (5 * NTPB_SECOND)

static const char *const kind_names[PROBE_KINDS] = { [ON_NX] = "nx", [ON_Q7S] = "q7" };

static const char *const verdict_names[] = {
	[STAGE_NOT_RUN] = "not_run", [STAGE_NOT_REACHED] = "not_reached", [STAGE_PASSED] = "passed",
	[STAGE_FAILED] = "failed",   [STAGE_FAULTED] = "faulted",	  [STAGE_HUNG] = "hung",
};

static const char *first_free_core(void)
{
	struct ntpb_node *nodes;
	int count = list_nodes(&nodes);

	for (int i = 0; i < count; i++) {
		struct ntpb_core *core;
		bool is_free;

		if (ntpb_open(nodes[i].name, NTPB_OBSERVE, &core))
			continue;
		is_free = ntpb_info(core)->owner_uid == UINT32_MAX;
		ntpb_close(core);
		if (is_free)
			return nodes[i].name;
	}
	/* No core is free, and the attempt to claim this one will say why. */
	return nodes[0].name;
}

static void put_attribute(struct json_object *machine, const char *key, char *value)
{
	if (value && *value)
		put_string(machine, key, value);
	free(value);
}

/* Nothing here identifies the instance or its owner. */
static void describe_machine(struct json_object *machine, struct ntpb_core *core)
{
	const struct neuron_tpb_info *info = ntpb_info(core);
	const char *name = ntpb_core_name(core);
	struct utsname host;

	uname(&host);
	put_string(machine, "tool", VERSION);
	put_attribute(machine, "driver", read_attribute("/sys/module/" DRIVER, "version"));
	put_attribute(machine, "aws_driver", read_attribute("/sys/module/" AWS_MODULE, "version"));
	put_attribute(machine, "kernel", format("%s %s", host.release, host.machine));
	put_attribute(machine, "product", read_attribute("/sys/class/dmi/id", "product_name"));
	put_string(machine, "core", name);
	put_string(machine, "arch", arch_name(core));
	put_address(machine, "pci_id", info->pci_id);
	put_attribute(machine, "revision", core_attribute(name, "device/revision"));
	put_string(machine, "event_mode", ntpb_name(NTPB_NAMES_EVENT_MODE, info->event_mode));
	put_attribute(machine, "event_mode_reason", core_attribute(name, "event_mode_reason"));
	put_string(machine, "fence", ntpb_name(NTPB_NAMES_FENCE, info->fence));
	put_attribute(machine, "fence_reason", core_attribute(name, "fence_reason"));
	put_attribute(machine, "dma_reason", core_attribute(name, "dma_reason"));
}

static void print_section(const struct experiment *experiment, enum neuron_tpb_verdict verdict,
			  const char *heading)
{
	unsigned int count = 0;

	printf("\n%s:\n", heading);
	for (const struct assumption *assumption = assumptions; assumption->name; assumption++) {
		struct finding finding = judge(assumption, experiment);

		if (finding.verdict != verdict)
			continue;
		printf("  %-15s %s\n", assumption->name, assumption->statement);
		if (*finding.evidence)
			printf("  %-15s (%s)\n", "", finding.evidence);
		count++;
	}
	if (!count)
		puts("  none");
}

static void print_stage(const struct probe_report *probe, unsigned int stage)
{
	printf("  %-10s %-12s %-12s %s\n", stages[stage].name,
	       verdict_names[probe->results[ON_NX][stage].verdict],
	       verdict_names[probe->results[ON_Q7S][stage].verdict], stages[stage].statement);
	for (unsigned int kind = 0; kind < PROBE_KINDS; kind++)
		if (probe->results[kind][stage].evidence)
			printf("  %-36s (%s: %s)\n", "", kind_names[kind],
			       probe->results[kind][stage].evidence);
}

static void print_probe(const struct probe_report *probe)
{
	bool started = probe->results[ON_NX][PROBE_START].verdict != STAGE_NOT_RUN;

	puts("\nProbe of POOL's processors:");
	if (started)
		printf("  %-10s %-12s %s\n", "STAGE", "NX", "Q7");
	for (unsigned int stage = 0; started && stage < PROBE_STAGES; stage++)
		print_stage(probe, stage);
	if (probe->obstacle)
		printf("  %s: %s\n", started ? "cut short" : "not run", probe->obstacle);
}

static void print_report(struct json_object *machine, const struct experiment *experiment)
{
	print_members(machine);
	print_section(experiment, NEURON_TPB_REFUTED, "Refuted");
	print_section(experiment, NEURON_TPB_CONFIRMED, "Confirmed");
	print_section(experiment, NEURON_TPB_UNTESTED, "Could not tell");
	print_probe(&experiment->probe);
}

static void put_findings(struct json_object *list, const struct experiment *experiment)
{
	for (const struct assumption *assumption = assumptions; assumption->name; assumption++) {
		struct finding finding = judge(assumption, experiment);
		struct json_object *entry = put_object(list, NULL);

		put_string(entry, "name", assumption->name);
		put_string(entry, "verdict", ntpb_name(NTPB_NAMES_VERDICT, finding.verdict));
		put_string(entry, "assumption", assumption->statement);
		put_string(entry, "evidence", *finding.evidence ? finding.evidence : NULL);
	}
}

static void put_probe(struct json_object *object, const struct probe_report *probe)
{
	struct json_object *list;

	put_string(object, "obstacle", probe->obstacle);
	list = put_array(object, "stages");
	for (unsigned int stage = 0; stage < PROBE_STAGES; stage++) {
		struct json_object *entry = put_object(list, NULL);

		put_string(entry, "name", stages[stage].name);
		put_string(entry, "assumption", stages[stage].statement);
		for (unsigned int kind = 0; kind < PROBE_KINDS; kind++) {
			const struct stage_result *result = &probe->results[kind][stage];
			struct json_object *side = put_object(entry, kind_names[kind]);

			put_string(side, "verdict", verdict_names[result->verdict]);
			put_string(side, "evidence", result->evidence);
		}
	}
}

static int run_doctor(struct args *args)
{
	struct json_object *root = json_object_new_object(), *machine = put_object(root, "machine");
	uint64_t patience_ns = option(args, "timeout") ? timeout_option(args) : DEFAULT_PATIENCE_NS;
	struct experiment experiment;
	struct ntpb_core *core;

	exclusive_options(args, "probe", "no-probe");
	core = claim_core(args->words[0] ?: first_free_core());
	run_experiment(core, &experiment);
	if (option(args, "no-probe"))
		experiment.probe.obstacle = "--no-probe was given";
	else
		run_probe(core, option(args, "probe"), patience_ns, &experiment.probe);
	describe_machine(machine, core);
	if (args->json) {
		put_findings(put_array(root, "assumptions"), &experiment);
		put_probe(put_object(root, "probe"), &experiment.probe);
		print_json(root);
	} else {
		print_report(machine, &experiment);
	}
	return EXIT_SUCCESS;
}

const struct command doctor_commands[] = {
	{
		.name = "doctor",
		.usage = "[CORE]",
		.summary = "Test what the driver assumes about the chip, for a bug report",
		.details =
			"Claims and resets CORE, or the first free one. Each assumption comes out as confirmed, refuted or untested. As root it also runs a probe on the NX and the Q7s of POOL, with a verdict for each stage. The exit status is 0 whatever the verdicts.",
		.examples = "  sudo neuron-tpb doctor >report.txt",
		.options = {
			{ "probe", "DIR", "where probe-nx.elf and probe-q7.elf are" },
			{ "no-probe", NULL, "run no code on the chip" },
			{ "timeout", "SECONDS", "call a stage hung after this long (default 5)" },
		},
		.max_words = 1,
		.json = true,
		.standalone = true,
		.run = run_doctor,
	},
	{},
};
