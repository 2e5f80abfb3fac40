// SPDX-License-Identifier: GPL-2.0-only
/* bind and unbind: hand a PCI function over from AWS's driver, and back */
#include <glob.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "output.h"
#include "parse.h"
#include "pci.h"
#include "processes.h"
#include "report.h"
#include "sysfs.h"

#define RULES "/etc/udev/rules.d"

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

/* The list ends with an empty entry. */
static struct pci_function *choose_functions(const struct args *args)
{
	struct pci_function *all = find_functions(), *chosen;
	int count = 0;

	if (!all->address)
		die(EXIT_NOT_FOUND, PCI_DEVICES " shows no Neuron chip");
	if (args->count == 1 && !strcasecmp(args->words[0], "all"))
		return all;

	chosen = allocate(args->count + 1, sizeof(*chosen));
	for (char **word = args->words; *word; word++) {
		struct pci_function *function = all, *earlier = chosen;
		char *address = parse_device(*word);

		while (function->address && strcasecmp(function->address, address) != 0)
			function++;
		if (!function->address)
			die(EXIT_NOT_FOUND,
			    "%s is not a Neuron chip; 'neuron-tpb list' shows those", address);
		while (earlier->address && earlier->address != function->address)
			earlier++;
		if (!earlier->address)
			chosen[count++] = *function;
		free(address);
	}
	return chosen;
}

static void require_root(const struct pci_function *function)
{
	char *path = format(PCI_DEVICES "/%s/driver_override", function->address);

	if (access(path, W_OK))
		die(EXIT_DENIED, "cannot write %s: %m; run this as root on the host", path);
	free(path);
}

/* Nothing tells which of AWS's nodes is which function, so any open one counts. */
static void refuse_if_foreign_use(const struct pci_function *function)
{
	char *users;

	if (!function->driver || function_has_driver(function, DRIVER) ||
	    function_has_driver(function, "pci-stub"))
		return;
	if (!function_has_driver(function, AWS_DRIVER))
		die(EXIT_BUSY, "%s has %s and may be using it; unbind it there first",
		    function->driver, function->address);

	users = read_attribute("/sys/module/" AWS_DRIVER, "refcnt");
	if (users && strcmp(users, "0") != 0) {
		note_aws_users();
		die(EXIT_BUSY, "AWS's driver has %s and is in use; stop its programs first",
		    function->address);
	}
	free(users);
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

static void load_module(void)
{
	char *const command[] = { "modprobe", DRIVER, NULL };
	pid_t child;

	if (!driver_is_loaded(DRIVER) &&
	    !posix_spawnp(&child, command[0], NULL, NULL, command, environ))
		waitpid(child, NULL, 0);
	if (!driver_is_loaded(DRIVER))
		die(EXIT_NOT_FOUND,
		    "the module " DRIVER " did not load; install it, or use insmod");
}

static char *rule_path(const struct pci_function *function)
{
	return format(RULES "/70-neuron-tpb-bind-%s.rules", function->address);
}

static void stage_rule(const struct pci_function *function)
{
	char *program = realpath("/proc/self/exe", NULL);
	FILE *rule;

	if (!program || strpbrk(program, " \t\n\"'\\$%"))
		die(EXIT_FAILURE, "a udev rule cannot name this program's path; install it first");
	make_directories(RULES);
	rule = create_output(rule_path(function));
	fprintf(rule, "# 'neuron-tpb unbind %s --persist' removes this file.\n", function->address);
	fputs("# AWS's driver loads first, so that it gets the other chips.\n", rule);
	fprintf(rule,
		"ACTION==\"add\", SUBSYSTEM==\"pci\", KERNEL==\"%s\", ATTR{vendor}==\"0x1d0f\", \\\n",
		function->address);
	fprintf(rule,
		"  RUN{builtin}+=\"kmod load " AWS_DRIVER " " DRIVER "\", RUN+=\"%s bind %s\"\n",
		program, function->address);
	free(program);
}

static int run_bind(struct args *args)
{
	struct pci_function *functions = choose_functions(args);

	require_root(functions);
	for (struct pci_function *function = functions; function->address; function++) {
		refuse_if_foreign_use(function);
		if (option(args, "persist"))
			stage_rule(function);
	}
	load_module();

	for (struct pci_function *function = functions; function->address; function++) {
		/* The module takes free functions as it loads. */
		function->driver = read_link_name(PCI_DEVICES,
						  format("%s/driver", function->address));
		if (!function_has_driver(function, DRIVER))
			hand_over(function, DRIVER);
		printf("%s: " DRIVER "\n", function->address);
	}
	commit_outputs();
	return EXIT_SUCCESS;
}

static void drop_rule(const struct pci_function *function, bool persist)
{
	char *path = rule_path(function);

	if (!persist && !access(path, F_OK))
		note("%s returns to " DRIVER " at the next boot; --persist prevents that",
		     function->address);
	if (persist && unlink(path) && errno != ENOENT)
		die_errno("cannot remove %s", path);
	free(path);
}

static int run_unbind(struct args *args)
{
	const char *heir = driver_is_loaded(AWS_DRIVER) ? AWS_DRIVER : NULL;
	struct pci_function *functions = choose_functions(args);

	require_root(functions);
	for (struct pci_function *function = functions; function->address; function++)
		refuse_if_claimed(function);

	for (struct pci_function *function = functions; function->address; function++) {
		const char *driver = function->driver;

		if (!driver || function_has_driver(function, DRIVER)) {
			hand_over(function, heir);
			clear_override(function->address);
			driver = heir;
		}
		drop_rule(function, option(args, "persist"));
		printf("%s: %s\n", function->address, driver ?: "no driver");
	}
	return EXIT_SUCCESS;
}

#define DEVICE_HELP "DEVICE is a PCI address, a name such as tpb0, or 'all'. Needs root."

const struct command bind_commands[] = {
	{
		.name = "bind",
		.usage = "DEVICE...",
		.summary = "Take chips over from AWS's driver",
		.details = "Refuses while any program uses AWS's driver. AWS's runtime cannot\n"
			   "use a chip that this driver has.\n" DEVICE_HELP,
		.examples = "  neuron-tpb bind 0000:10:1c.0\n"
			    "  neuron-tpb bind all --persist",
		.options = { { "persist", NULL, "do it at each boot too, by a udev rule" } },
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.standalone = true,
		.run = run_bind,
	},
	{
		.name = "unbind",
		.usage = "DEVICE...",
		.summary = "Give chips back to AWS's driver",
		.details = "Refuses while a core is claimed. If AWS's driver is not loaded, the\n"
			   "chips are left free for it.\n" DEVICE_HELP,
		.examples = "  neuron-tpb unbind tpb0 --persist",
		.options = { { "persist", NULL, "also remove the rule of 'bind --persist'" } },
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.standalone = true,
		.run = run_unbind,
	},
	{},
};
