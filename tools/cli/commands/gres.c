// SPDX-License-Identifier: GPL-2.0-only
/* gres: Slurm's configuration for the cores in /dev */
#include <ctype.h>
#include <string.h>

#include "base/output.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "commands/commands.h"
#include "core/core.h"

/* Slurm 22.05 keeps jobs from each other's nodes only under a name for which it has a plugin. */
#define DEFAULT_NAME "gpu"

struct chip {
	unsigned int number;
	char *type; /* its generation, as in cayman or cayman_chip */
	char *cores; /* their numbers, between commas */
	int units; /* what Slurm counts: its cores, or 1 */
};

static char *type_of(const char *core, bool whole)
{
	char *arch = core_attribute(core, "arch");

	if (!arch)
		die(EXIT_NOT_FOUND, "/dev has %s, but " CORE_CLASS " has not; %s", core,
		    "run this on the host, and remove nodes that are stale");
	if (whole)
		append_item(&arch, "_", "chip");
	return arch;
}

/* The list ends with an empty entry. */
static struct chip *find_chips(bool whole)
{
	struct ntpb_node *nodes;
	int count = list_nodes(&nodes);
	struct chip *chips = allocate(count + 1, sizeof(*chips)), *chip = chips;

	for (int i = 0; i < count; i++) {
		char *core = format("%u", nodes[i].core);

		chip += i && nodes[i].device != chip->number;
		chip->number = nodes[i].device;
		free(chip->type);
		chip->type = type_of(nodes[i].name, whole);
		chip->units = whole ? 1 : chip->units + 1;
		append_item(&chip->cores, ",", core);
		free(core);
	}
	free(nodes);
	return chips;
}

/* As in gpu:sunda:2,gpu:cayman:16 */
static void write_totals(FILE *stream, const char *resource, const struct chip *chips)
{
	for (const struct chip *chip = chips; chip->type; chip++) {
		bool first = true;
		int total = 0;

		for (const struct chip *other = chips; other->type; other++) {
			if (strcmp(other->type, chip->type) != 0)
				continue;
			first &= other >= chip;
			total += other->units;
		}
		if (first)
			fprintf(stream, "%s%s:%s:%d", chip == chips ? "" : ",", resource,
				chip->type, total);
	}
}

static const char *name_option(const struct args *args)
{
	const char *name = option(args, "name") ?: DEFAULT_NAME;

	if (!islower((unsigned char)*name) ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
		die(EXIT_USAGE, "--name '%s' must be a word of a-z, 0-9 and _, as in neuroncore",
		    name);
	if (strcmp(name, DEFAULT_NAME) != 0)
		note("under this name Slurm 24.11 confines jobs to their cores; 22.05 does not");
	return name;
}

static int run_gres(struct args *args)
{
	bool whole = option(args, "chips");
	const char *resource = name_option(args);
	struct chip *chips = find_chips(whole);
	FILE *stream = create_output(option(args, "output") ?: "-");

	fprintf(stream,
		"# Written by neuron-tpb gres. Slurm's other files need these settings:\n"
		"# cgroup.conf: ConstrainDevices=yes\n"
		"# slurm.conf: ProctrackType=proctrack/cgroup\n"
		"# slurm.conf: TaskPlugin=task/cgroup\n"
		"# slurm.conf: SelectType=select/cons_tres\n"
		"# slurm.conf: GresTypes=%s\n"
		"# slurm.conf, in this node's line: Gres=",
		resource);
	write_totals(stream, resource, chips);
	putc('\n', stream);
	for (const struct chip *chip = chips; chip->type; chip++)
		fprintf(stream, "Name=%s Type=%s %s=/dev/tpb%uc[%s]%s\n", resource, chip->type,
			whole ? "MultipleFiles" : "File", chip->number, chip->cores,
			strcmp(resource, DEFAULT_NAME) != 0 ? "" : " Flags=no_gpu_env");
	commit_outputs();
	return EXIT_SUCCESS;
}

const struct command gres_commands[] = {
	{
		.name = "gres",
		.usage = "",
		.summary = "Write a gres.conf, so that Slurm's jobs can be given cores",
		.details = "The resource is named gpu, and its type is the generation. Comments\n"
			   "give the settings for slurm.conf and cgroup.conf. Write it again, and\n"
			   "restart slurmd, after a bind or unbind.",
		.examples = "  neuron-tpb gres --output /etc/slurm/gres.conf\n"
			    "  srun --gres=gpu:cayman:1 neuron-tpb run --set hello",
		.options = {
			{ "chips", NULL, "hand out whole chips, of types such as cayman_chip" },
			{ "name", "WORD", "another name, which Slurm 22.05 does not confine" },
			{ "output", "FILE", "write it here instead of standard output" },
		},
		.standalone = true,
		.run = run_gres,
	},
	{},
};
