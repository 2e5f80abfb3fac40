// SPDX-License-Identifier: GPL-2.0-only
/*
 * One file for modprobe has this module load before AWS's, and take the listed chips and no others.
 * A udev rule for each chip runs "bind". That loads the module if nothing else has, and still gets
 * the chip if AWS's module came first, as from an initramfs that lacks the file.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "machine/persist.h"

#define RULES	     "/etc/udev/rules.d"
#define MODPROBE_D   "/etc/modprobe.d"
#define LOADING_FILE MODPROBE_D "/neuron-tpb-bind.conf"

static char *rule_path(const struct pci_function *function)
{
	return format(RULES "/70-neuron-tpb-bind-%s.rules", function->address);
}

bool is_persistent(const struct pci_function *function)
{
	char *path = rule_path(function);
	bool exists = !access(path, F_OK);

	free(path);
	return exists;
}

static void write_rule(const struct pci_function *function)
{
	char *program = realpath("/proc/self/exe", NULL);
	FILE *rule;

	if (!program || strpbrk(program, " \t\n\"'\\$%"))
		die(EXIT_FAILURE, "a udev rule cannot name this program's path; install it first");
	make_directories(RULES);
	rule = create_output(rule_path(function));
	fprintf(rule, "# 'neuron-tpb unbind %s --persist' removes this file.\n", function->address);
	fprintf(rule,
		"ACTION==\"add\", SUBSYSTEM==\"pci\", KERNEL==\"%s\", ATTR{vendor}==\"0x1d0f\", \\\n",
		function->address);
	fprintf(rule, "  RUN+=\"%s bind %s\"\n", program, function->address);
	flush_output(rule);
	free(program);
}

/* The addresses that are persistent after the change, with commas between them */
static char *list_persistent(const struct pci_function *functions, bool wanted)
{
	char *list = NULL;

	for (const struct pci_function *function = functions; function->address; function++)
		if (function->chosen ? wanted : is_persistent(function))
			append_item(&list, ",", function->address);
	return list;
}

void prepare_persistence(const struct pci_function *functions, bool wanted)
{
	char *chips = list_persistent(functions, wanted);
	const struct pci_function *function;
	FILE *file;

	if (!chips)
		return;
	make_directories(MODPROBE_D);
	file = create_output(LOADING_FILE);
	fputs("# 'neuron-tpb bind --persist' and 'unbind --persist' rewrite this file.\n", file);
	fputs("softdep " AWS_MODULE " pre: " DRIVER "\n", file);
	fprintf(file, "options " DRIVER " chips=%s\n", chips);
	flush_output(file);
	free(chips);

	for_each_chosen(function, functions)
		if (wanted)
			write_rule(function);
}

static void remove_file(const char *path)
{
	if (unlink(path) && errno != ENOENT)
		die_errno("the chips have moved, but %s cannot be removed", path);
}

void commit_persistence(const struct pci_function *functions, bool wanted)
{
	char *chips = list_persistent(functions, wanted);
	const struct pci_function *function;

	commit_outputs();
	for_each_chosen(function, functions)
		if (!wanted)
			remove_file(rule_path(function));
	if (!chips)
		remove_file(LOADING_FILE);
	free(chips);
}
