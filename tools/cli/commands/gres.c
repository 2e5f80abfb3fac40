// SPDX-License-Identifier: GPL-2.0-only
/* gres: Slurm's configuration for the cores in /dev */
#include <string.h>

#include "base/output.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "commands/commands.h"
#include "core/core.h"

struct chip {
	unsigned int number;
	char *arch;
	char *cores; /* their numbers, between commas */
	int units; /* what Slurm counts: its cores, or 1 */
};

static char *arch_of(const char *core)
{
	char *arch = core_attribute(core, "arch");

	if (!arch)
		die(EXIT_NOT_FOUND, "/dev has %s, but " CORE_CLASS " has not; %s", core,
		    "run this on the host, and remove nodes that are stale");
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
		free(chip->arch);
		chip->arch = arch_of(nodes[i].name);
		chip->units = whole ? 1 : chip->units + 1;
		append_item(&chip->cores, ",", core);
		free(core);
	}
	free(nodes);
	return chips;
}

/* As in neuroncore:sunda:2,neuroncore:cayman:16 */
static void write_totals(FILE *stream, const char *resource, const struct chip *chips)
{
	for (const struct chip *chip = chips; chip->arch; chip++) {
		bool first = true;
		int total = 0;

		for (const struct chip *other = chips; other->arch; other++) {
			if (strcmp(other->arch, chip->arch) != 0)
				continue;
			first &= other >= chip;
			total += other->units;
		}
		if (first)
			fprintf(stream, "%s%s:%s:%d", chip == chips ? "" : ",", resource,
				chip->arch, total);
	}
}

static int run_gres(struct args *args)
{
	bool whole = option(args, "chips");
	const char *resource = whole ? "neuronchip" : "neuroncore";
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
	for (const struct chip *chip = chips; chip->arch; chip++)
		fprintf(stream, "Name=%s Type=%s %s=/dev/tpb%uc[%s]\n", resource, chip->arch,
			whole ? "MultipleFiles" : "File", chip->number, chip->cores);
	commit_outputs();
	return EXIT_SUCCESS;
}

const struct command gres_commands[] = {
	{
		.name = "gres",
		.usage = "",
		.summary = "Write a gres.conf, so that Slurm's jobs can be given cores",
		.details = "The resource is neuroncore, and its type the generation. Comments\n"
			   "give the settings for slurm.conf and cgroup.conf. Write it again, and\n"
			   "restart slurmd, after a bind or unbind.",
		.examples = "  neuron-tpb gres --output /etc/slurm/gres.conf\n"
			    "  srun --gres=neuroncore:1 neuron-tpb run k.elf",
		.options = {
			{ "chips", NULL, "hand out whole chips, as the resource neuronchip" },
			{ "output", "FILE", "write it here instead of standard output" },
		},
		.standalone = true,
		.run = run_gres,
	},
	{},
};
