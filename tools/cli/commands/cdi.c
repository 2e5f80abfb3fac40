// SPDX-License-Identifier: GPL-2.0-only
/* cdi: a Container Device Interface spec for the cores in /dev */
#include "base/output.h"
#include "base/report.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"

#define KIND "neuron-tpb.local/core"

/* No device numbers: the major one changes from boot to boot, and runtimes look it up. */
static void put_device(struct json_object *devices, const char *name, const struct ntpb_node *nodes,
		       int count)
{
	struct json_object *device = put_object(devices, NULL), *list;

	put_string(device, "name", name);
	list = put_array(put_object(device, "containerEdits"), "deviceNodes");
	for (int i = 0; i < count; i++) {
		char *path = format("/dev/%s", nodes[i].name);

		put_string(put_object(list, NULL), "path", path);
		free(path);
	}
}

static int run_cdi(struct args *args)
{
	struct json_object *root = json_object_new_object(), *devices;
	struct ntpb_node *nodes;
	int count = list_nodes(&nodes), first = 0;

	put_string(root, "cdiVersion", "0.5.0");
	put_string(root, "kind", KIND);
	devices = put_array(root, "devices");
	for (int i = 0; i < count; i++) {
		char name[sizeof(nodes->name)];

		put_device(devices, nodes[i].name, &nodes[i], 1);
		if (i + 1 < count && nodes[i + 1].device == nodes[i].device)
			continue;
		snprintf(name, sizeof(name), "tpb%u", nodes[i].device);
		put_device(devices, name, &nodes[first], i + 1 - first);
		first = i + 1;
	}
	put_device(devices, "all", nodes, count);
	free(nodes);

	write_json(create_output(option(args, "output") ?: "-"), root);
	commit_outputs();
	return EXIT_SUCCESS;
}

const struct command cdi_commands[] = {
	{
		.name = "cdi",
		.usage = "",
		.summary = "Write a CDI spec, so that containers can be given single cores",
		.details = "It names each core (tpb0c5), each device (tpb0) and 'all', as\n"
			   "neuron-tpb.local/core=NAME. The spec is always JSON. Write it again\n"
			   "after a bind or unbind.",
		.examples = "  neuron-tpb cdi --output /etc/cdi/neuron-tpb.json\n"
			    "  podman run --device " KIND "=tpb0c5 IMAGE",
		.options = { { "output", "FILE", "write it here instead of standard output" } },
		.json = true,
		.standalone = true,
		.run = run_cdi,
	},
	{},
};
