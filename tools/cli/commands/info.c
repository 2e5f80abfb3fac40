// SPDX-License-Identifier: GPL-2.0-only
/* info: the driver's description of one core */
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"

static struct json_object *describe_core(struct ntpb_core *core)
{
	const struct neuron_tpb_info *info = ntpb_info(core);
	struct json_object *root = json_object_new_object(), *features;

	put_string(root, "core", ntpb_core_name(core));
	put_string(root, "arch", arch_name(core));
	put_string(root, "pci", info->pci_name);
	put_string(root, "state", ntpb_name(NTPB_NAMES_STATE, info->state));
	put_string(root, "event_mode", ntpb_name(NTPB_NAMES_EVENT_MODE, info->event_mode));
	put_string(root, "fence", ntpb_name(NTPB_NAMES_FENCE, info->fence));
	put_bool(root, "privileged", info->access & NEURON_TPB_ACCESS_PRIVILEGED);
	features = put_array(root, "features");
	for (unsigned int bit = 0; bit < 32; bit++)
		if (has_feature(core, BIT(bit)))
			put_string(features, NULL, ntpb_name(NTPB_NAMES_FEATURE, bit));
	put_number(root, "windows", info->windows);
	put_address(root, "sbuf", info->sbuf_addr);
	put_number(root, "sbuf_size", info->sbuf_size);
	put_number(root, "sbuf_partition_size", info->sbuf_partition_size);
	put_address(root, "evt_sem", info->evt_sem_addr);
	put_address(root, "hbm", info->hbm_addr);
	put_number(root, "hbm_size", info->hbm_size);
	for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
		put_number(root, format("%s_size", ntpb_name(NTPB_NAMES_PART, part)),
			   info->part_size[part]);
	return root;
}

static int run_info(struct args *args)
{
	struct json_object *root = describe_core(get_core(args));

	if (args->json)
		print_json(root);
	else
		print_members(root);
	return EXIT_SUCCESS;
}

const struct command info_commands[] = {
	{
		.name = "info",
		.usage = "[CORE]",
		.summary = "Show a core's features, SoC addresses and memory sizes",
		.examples = "  neuron-tpb info tpb0c5",
		.json = true,
		.observes = true,
		.run = run_info,
	},
	{},
};
