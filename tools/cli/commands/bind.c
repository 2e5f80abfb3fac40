// SPDX-License-Identifier: GPL-2.0-only
/* bind and unbind: hand a PCI function over from AWS's driver, and back */
#include <glob.h>
#include <string.h>

#include "base/parse.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "commands/commands.h"
#include "machine/handover.h"
#include "machine/modules.h"
#include "machine/persist.h"
#include "machine/processes.h"

/* Takes a PCI address with or without its domain, or a device's name such as tpb0. */
static char *parse_device(const char *text)
{
	char device[6], extra, *address;

	if (strchr(text, ':'))
		return format("%s%s", strchr(text, ':') == strrchr(text, ':') ? "0000:" : "", text);
	if (strncasecmp(text, "tpb", 3) != 0 || sscanf(text + 3, "%5[0-9]%c", device, &extra) != 1)
		die(EXIT_USAGE,
		    "'%s' is not a device; write it like 0000:10:1c.0 or tpb0, or only 'all'",
		    text);
	address = read_link_name(CORE_CLASS, format("tpb%sc0/device", device));
	if (!address)
		die(EXIT_NOT_FOUND, "there is no %s; 'neuron-tpb list' shows the devices", text);
	return address;
}

static void choose_function(struct pci_function *functions, const char *word)
{
	char *address = parse_device(word);

	while (functions->address && strcasecmp(functions->address, address) != 0)
		functions++;
	if (!functions->address)
		die(EXIT_NOT_FOUND, "%s is not a Neuron chip; 'neuron-tpb list' shows those",
		    address);
	functions->chosen = true;
	free(address);
}

static bool names_all(const struct args *args)
{
	return args->count == 1 && !strcasecmp(args->words[0], "all");
}

/* All the functions, with those that the command line names marked as chosen */
static struct pci_function *choose_functions(const struct args *args)
{
	struct pci_function *functions;

	lock_hand_overs();
	functions = find_functions();
	if (!functions->address)
		die(EXIT_NOT_FOUND, PCI_DEVICES " shows no Neuron chip");

	if (names_all(args))
		for (struct pci_function *function = functions; function->address; function++)
			function->chosen = true;
	else
		for (char **word = args->words; *word; word++)
			choose_function(functions, *word);
	return functions;
}

static bool has_third_driver(const struct pci_function *function)
{
	return function->driver && !function_has_driver(function, DRIVER) &&
	       !function_has_driver(function, AWS_DRIVER) &&
	       !function_has_driver(function, "pci-stub");
}

static void pass_over_third_drivers(struct pci_function *functions)
{
	for (struct pci_function *function = functions; function->address; function++) {
		function->chosen = !has_third_driver(function);
		if (!function->chosen)
			note("%s stays with %s", function->address, function->driver);
	}
}

static void refuse_if_foreign(const struct pci_function *function)
{
	if (has_third_driver(function))
		die(EXIT_BUSY, "%s has %s and may be using it; unbind it there first",
		    function->driver, function->address);
}

static void refuse_if_claimed(const struct pci_function *function)
{
	char *pattern = format(PCI_DEVICES "/%s/" DRIVER "/tpb*", function->address);
	glob_t cores = {};

	glob(pattern, 0, NULL, &cores);
	for (size_t i = 0; i < cores.gl_pathc; i++) {
		char *uid = read_attribute(cores.gl_pathv[i], "owner_uid");
		const char *core = basename(cores.gl_pathv[i]);

		if (uid && strcmp(uid, "none") != 0) {
			note_owners(core);
			die(EXIT_BUSY, "%s is in use: uid %s has claimed %s; end that claim first",
			    function->address, uid, core);
		}
		free(uid);
	}
	globfree(&cores);
	free(pattern);
}

static int run_bind(struct args *args)
{
	struct pci_function *functions = choose_functions(args);
	const struct pci_function *function;

	for_each_chosen(function, functions)
		refuse_if_foreign(function);
	if (option(args, "persist"))
		prepare_persistence(functions, true);
	hand_over(functions, DRIVER);
	if (option(args, "persist"))
		commit_persistence(functions, true);

	for_each_chosen(function, functions)
		printf("%s: " DRIVER "\n", function->address);
	return EXIT_SUCCESS;
}

static int run_unbind(struct args *args)
{
	struct pci_function *functions = choose_functions(args);
	const struct pci_function *function;
	const char *heir = module_is_loaded(AWS_MODULE) ? AWS_DRIVER : NULL;

	if (names_all(args))
		pass_over_third_drivers(functions);
	for_each_chosen(function, functions) {
		refuse_if_foreign(function);
		refuse_if_claimed(function);
	}
	if (option(args, "persist"))
		prepare_persistence(functions, false);
	hand_over(functions, heir);
	if (option(args, "persist"))
		commit_persistence(functions, false);

	for_each_chosen(function, functions) {
		printf("%s: %s\n", function->address, heir ?: "no driver");
		if (is_persistent(function))
			note("%s returns to " DRIVER " at the next boot; --persist prevents that",
			     function->address);
	}
	if (!heir)
		note("AWS's driver is not loaded; 'modprobe " AWS_MODULE
		     "' gives it the free chips");
	return EXIT_SUCCESS;
}

#define HAND_OVER_HELP                                                                     \
	"AWS's driver takes and gives up chips only as it loads and unloads. So this "     \
	"reloads it, which RESETS ALL ITS CHIPS, and refuses while any program uses it.\n" \
	"DEVICE is a PCI address, a name such as tpb0, or 'all'. Needs root."

const struct command bind_commands[] = {
	{
		.name = "bind",
		.usage = "DEVICE...",
		.summary = "Take chips over from AWS's driver",
		.details = "AWS's runtime cannot use a chip that this driver has.\n" HAND_OVER_HELP,
		.examples = "  neuron-tpb bind 0000:10:1c.0\n"
			    "  neuron-tpb bind all --persist",
		.options = { { "persist", NULL, "keep the chips at later boots too" } },
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.standalone = true,
		.run = run_bind,
	},
	{
		.name = "unbind",
		.usage = "DEVICE...",
		.summary = "Give chips back to AWS's driver",
		.details = "Refuses while a core is claimed. If AWS's driver is not loaded,\n"
			   "the chips stay free.\n" HAND_OVER_HELP,
		.examples = "  neuron-tpb unbind tpb0 --persist",
		.options = { { "persist", NULL, "also undo 'bind --persist'" } },
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.standalone = true,
		.run = run_unbind,
	},
	{},
};
