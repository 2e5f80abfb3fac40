// SPDX-License-Identifier: GPL-2.0-only
/* doctor: a report on the assumptions, to paste into a bug report */
#include <sys/utsname.h>

#include "assumptions.h"
#include "core.h"
#include "pci.h"
#include "report.h"
#include "sysfs.h"
#include "to_json.h"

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
	/* Claiming it will say what is wrong. */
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
		printf("  %-15s %s\n", assumption->name, assumption->claim);
		if (*finding.evidence)
			printf("  %-15s (%s)\n", "", finding.evidence);
		count++;
	}
	if (!count)
		puts("  none");
}

static void print_report(struct json_object *machine, const struct experiment *experiment)
{
	print_members(machine);
	print_section(experiment, NEURON_TPB_REFUTED, "Refuted");
	print_section(experiment, NEURON_TPB_CONFIRMED, "Confirmed");
	print_section(experiment, NEURON_TPB_UNTESTED, "Could not tell");
}

static void put_findings(struct json_object *list, const struct experiment *experiment)
{
	for (const struct assumption *assumption = assumptions; assumption->name; assumption++) {
		struct finding finding = judge(assumption, experiment);
		struct json_object *entry = put_object(list, NULL);

		put_string(entry, "name", assumption->name);
		put_string(entry, "verdict", ntpb_name(NTPB_NAMES_VERDICT, finding.verdict));
		put_string(entry, "assumption", assumption->claim);
		put_string(entry, "evidence", *finding.evidence ? finding.evidence : NULL);
	}
}

static int run_doctor(struct args *args)
{
	struct json_object *root = json_object_new_object(), *machine = put_object(root, "machine");
	struct ntpb_core *core = claim_core(args->words[0] ?: first_free_core());
	struct experiment experiment;

	run_experiment(core, &experiment);
	describe_machine(machine, core);
	if (args->json) {
		put_findings(put_array(root, "assumptions"), &experiment);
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
			"Claims and resets CORE, or the first free one. Each assumption comes out as confirmed, refuted or untested; the exit status is 0 either way.",
		.examples = "  neuron-tpb doctor >report.txt",
		.max_words = 1,
		.json = true,
		.standalone = true,
		.run = run_doctor,
	},
	{},
};
