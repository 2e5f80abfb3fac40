// SPDX-License-Identifier: GPL-2.0-only
/* list: the chips and cores that there are, and who has them */
#include <glob.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "base/to_json.h"
#include "commands/commands.h"
#include "core/core.h"
#include "machine/pci.h"
#include "machine/processes.h"

#define NO_OWNER UINT32_MAX

/* A text that could not be learnt is NULL. */
struct row {
	char *name, *node;
	struct core_name number;
	const char *pci, *arch, *serial, *state, *event_mode, *fence;
	uint32_t owner_pid, owner_uid;
};

static uint32_t number_attribute(const char *core, const char *name)
{
	char *text = core_attribute(core, name);
	uint32_t value = text && strcmp(text, "none") != 0 ? strtoul(text, NULL, 10) : NO_OWNER;

	free(text);
	return value;
}

/* Serves users who may not open the node. */
static void ask_sysfs(struct row *row)
{
	char *directory = format(CORE_CLASS "/%s", row->name);

	row->pci = read_link_name(directory, "device");
	row->arch = read_attribute(directory, "arch");
	row->serial = read_attribute(directory, "serial");
	row->state = read_attribute(directory, "state");
	row->event_mode = read_attribute(directory, "event_mode");
	row->fence = read_attribute(directory, "fence");
	row->owner_pid = number_attribute(row->name, "owner");
	row->owner_uid = number_attribute(row->name, "owner_uid");
	free(directory);
}

static bool ask_node(struct row *row)
{
	const struct neuron_tpb_info *info;
	struct ntpb_core *core;

	if (!row->node || ntpb_open(row->node, NTPB_OBSERVE, &core))
		return false;
	info = ntpb_info(core);
	row->pci = format("%s", info->pci_name);
	row->arch = arch_name(core);
	row->serial = info->serial ? format("%016llx", (unsigned long long)info->serial) : NULL;
	row->state = ntpb_name(NTPB_NAMES_STATE, info->state);
	row->event_mode = ntpb_name(NTPB_NAMES_EVENT_MODE, info->event_mode);
	row->fence = ntpb_name(NTPB_NAMES_FENCE, info->fence);
	row->owner_pid = info->owner_pid;
	row->owner_uid = info->owner_uid;
	ntpb_close(core);
	return true;
}

static int compare_names(const void *one, const void *other)
{
	return strverscmp(basename(*(char *const *)one), basename(*(char *const *)other));
}

/* The cores that /dev or /sys shows, in order. The list ends with an empty entry. */
static struct row *find_rows(void)
{
	struct row *rows, *row;
	glob_t found = {};

	glob("/dev/tpb[0-9]*c[0-9]*", GLOB_NOSORT, NULL, &found);
	glob(CORE_CLASS "/tpb*", GLOB_NOSORT | GLOB_APPEND, NULL, &found);
	if (found.gl_pathc)
		qsort(found.gl_pathv, found.gl_pathc, sizeof(char *), compare_names);

	rows = allocate(found.gl_pathc + 1, sizeof(*rows));
	row = rows;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *name = basename(found.gl_pathv[i]);

		if ((row > rows && !strcmp(name, row[-1].name)) ||
		    !parse_core_name(name, &row->number))
			continue;
		row->name = format("%s", name);
		row->node = format("/dev/%s", name);
		if (access(row->node, F_OK))
			row->node = NULL;
		if (!ask_node(row))
			ask_sysfs(row);
		row++;
	}
	globfree(&found);
	return rows;
}

static void print_row(const struct row *row)
{
	printf("%-8s %-13s %-8s %-11s %-12s %-12s ", row->name, row->pci ?: "?", row->arch ?: "?",
	       row->state ?: "?", row->event_mode ?: "?", row->fence ?: "?");
	if (row->owner_uid == NO_OWNER)
		putchar(row->state ? '-' : '?');
	else if (row->owner_pid)
		printf("%u (%s), uid %u", row->owner_pid,
		       process_name((pid_t)row->owner_pid) ?: "ended", row->owner_uid);
	else
		printf("uid %u", row->owner_uid);
	/* A container's /sys also shows the cores that it was not given. */
	puts(row->node ? "" : " (no node in /dev)");
}

static void print_table(const struct row *rows, const struct pci_function *functions)
{
	puts("CORE     PCI           ARCH     STATE       EVENTS       FENCE        OWNER");
	for (; rows->name; rows++)
		print_row(rows);
	for (; functions->address; functions++)
		if (!function_has_driver(functions, DRIVER))
			printf("%-8s %-13s %-8s %s\n", "-", functions->address, functions->arch,
			       describe_foreign(functions));
}

/* Returns the array for its cores. */
static struct json_object *put_device(struct json_object *devices, const char *name,
				      const char *driver, const struct row *about)
{
	struct json_object *device = put_object(devices, NULL);

	put_string(device, "name", name);
	put_string(device, "pci", about->pci);
	put_string(device, "arch", about->arch);
	put_string(device, "driver", driver);
	put_string(device, "serial", about->serial && *about->serial ? about->serial : NULL);
	return put_array(device, "cores");
}

static void put_core(struct json_object *cores, const struct row *row)
{
	struct json_object *core = put_object(cores, NULL), *owner;

	put_string(core, "name", row->name);
	put_string(core, "node", row->node);
	put_string(core, "state", row->state);
	put_string(core, "event_mode", row->event_mode);
	put_string(core, "fence", row->fence);
	if (row->owner_uid == NO_OWNER) {
		put_string(core, "owner", NULL);
		return;
	}
	owner = put_object(core, "owner");
	put_number(owner, "pid", row->owner_pid);
	put_number(owner, "uid", row->owner_uid);
	put_string(owner, "command", process_name((pid_t)row->owner_pid));
}

static void print_tree(const struct row *rows, const struct pci_function *functions)
{
	struct json_object *root = json_object_new_object(), *cores = NULL;
	struct json_object *devices = put_array(root, "devices");

	for (const struct row *row = rows; row->name; row++) {
		if (row == rows || row->number.device != row[-1].number.device)
			cores = put_device(devices, format("tpb%u", row->number.device), DRIVER,
					   row);
		put_core(cores, row);
	}
	for (; functions->address; functions++) {
		struct row about = { .pci = functions->address, .arch = functions->arch };

		if (!function_has_driver(functions, DRIVER))
			put_device(devices, NULL, functions->driver, &about);
	}
	print_json(root);
}

static int run_list(struct args *args)
{
	struct pci_function *functions = find_functions();
	struct row *rows = find_rows();

	if (args->json)
		print_tree(rows, functions);
	else if (rows->name || functions->address)
		print_table(rows, functions);
	else
		note("this machine shows no Neuron chip and no /dev/tpb*c* node");
	return EXIT_SUCCESS;
}

const struct command list_commands[] = {
	{
		.name = "list",
		.usage = "",
		.summary = "List devices and cores, with their state and owner",
		.details =
			"EVENTS and FENCE are unavailable until a core's first claim has tested the hardware. Chips that another driver holds are listed too.",
		.examples = "  neuron-tpb list\n"
			    "  neuron-tpb list --json | jq -r '.devices[].cores[].name'",
		.json = true,
		.standalone = true,
		.run = run_list,
	},
	{},
};
