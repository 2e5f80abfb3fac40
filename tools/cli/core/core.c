// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "base/parse.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "core/core.h"
#include "machine/modules.h"
#include "machine/pci.h"
#include "machine/processes.h"

/* Must exceed the driver's wait for a busy core: each progress report restarts that wait. */
#define FIRST_PROGRESS_SECONDS 3
#define PROGRESS_SECONDS       10

struct progress {
	const char *core;
	uint64_t start_ns;
	struct sigaction saved;
};

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NTPB_SECOND + now.tv_nsec;
}

static void interrupt_wait(int signal_number)
{
	(void)signal_number;
}

static void progress_start(struct progress *progress, const char *core)
{
	struct sigaction action = { .sa_handler = interrupt_wait };

	progress->core = core;
	progress->start_ns = monotonic_ns();
	sigaction(SIGALRM, &action, &progress->saved);
	alarm(FIRST_PROGRESS_SECONDS);
}

/* Whether the call that gave @result is to be made again */
static bool progress_continues(struct progress *progress, int result)
{
	if (result != -EINTR) {
		alarm(0);
		sigaction(SIGALRM, &progress->saved, NULL);
		return false;
	}
	note("%s: waiting for the reset and scrub (%llu s so far; firmware may take minutes)",
	     progress->core, (monotonic_ns() - progress->start_ns) / NTPB_SECOND);
	alarm(PROGRESS_SECONDS);
	return true;
}

static const char *node_name(const char *text)
{
	struct core_name name;

	if (parse_core_name(text, &name))
		return format("tpb%uc%u", name.device, name.core);
	if (!strchr(text, '/'))
		die(EXIT_USAGE, "'%s' is not a core; write it like tpb0c5 ('neuron-tpb list')",
		    text);
	return text;
}

static void note_foreign_functions(void)
{
	for (struct pci_function *function = find_functions(); function->address; function++)
		if (!function_has_driver(function, DRIVER))
			note("there is a %s at %s, but %s", function->arch, function->address,
			     describe_foreign(function));
}

/* Whether @name is of a chip that this driver has, so that no other driver is to blame */
static bool chip_is_ours(const char *name)
{
	struct core_name core;

	return parse_core_name(name, &core) &&
	       !access(format(CORE_CLASS "/tpb%uc0", core.device), F_OK);
}

static _Noreturn void open_failed(const char *name, int result)
{
	struct ntpb_core *observer;

	note("%s", ntpb_error());
	if (result == -EBUSY && !ntpb_open(name, NTPB_OBSERVE, &observer))
		note_owners(ntpb_core_name(observer));
	if ((result == -ENOENT || result == -ENXIO || result == -ENODEV) && !chip_is_ours(name))
		note_foreign_functions();
	exit(exit_status_of(-result));
}

struct ntpb_core *observe_core(const char *name)
{
	const char *node = node_name(name);
	struct ntpb_core *core;
	int result = ntpb_open(node, NTPB_OBSERVE, &core);

	if (result)
		open_failed(node, result);
	return core;
}

struct ntpb_core *claim_core(const char *name)
{
	const char *node = node_name(name);
	struct progress progress;
	struct ntpb_core *core;
	int result;

	progress_start(&progress, node);
	do {
		result = ntpb_open(node, 0, &core);
	} while (progress_continues(&progress, result));
	if (result)
		open_failed(node, result);
	return core;
}

int try_claim_free(unsigned int count, uint32_t archs, uint32_t flags, struct ntpb_core **cores)
{
	struct progress progress;
	struct ntpb_node *nodes;
	int result;

	progress_start(&progress, count > 1 ? "free cores" : "a free core");
	do {
		result = ntpb_claim(count, archs, flags, cores);
	} while (progress_continues(&progress, result));
	/* If there is no node at all, list_nodes() ends the program with the reason. */
	if (result == -ENOENT || result == -ENXIO) {
		list_nodes(&nodes);
		free(nodes);
	}
	return result;
}

int try_reset_core(struct ntpb_core *core)
{
	struct progress progress;
	int result;

	progress_start(&progress, ntpb_core_name(core));
	do {
		result = ntpb_reset(core);
	} while (progress_continues(&progress, result));
	return result;
}

void reset_core(struct ntpb_core *core)
{
	check(try_reset_core(core));
}

/* Only the copy loops raise this signal, so no other function is left half done. */
static void claim_ended(int signal_number)
{
	(void)signal_number;
	die(EXIT_HARDWARE, "the claim ended during the copy; claim the core again");
}

void catch_end_of_claim(void)
{
	sigaction(SIGBUS, &(struct sigaction){ .sa_handler = claim_ended }, NULL);
}

struct ntpb_core *get_core(const struct args *args)
{
	const char *command = args->command->name;
	struct ntpb_core *core;

	if (args->core)
		return observe_core(args->core);
	if (!getenv(NTPB_FD_VARIABLE)) {
		if (getenv("SUDO_USER"))
			note("sudo does not pass a claim on; put it before 'neuron-tpb claim'");
		die(EXIT_USAGE,
		    "%srun it inside a claim: neuron-tpb claim CORE -- neuron-tpb %s ...",
		    args->command->observes ? "name a CORE to observe, or " : "", command);
	}
	check(ntpb_inherit(&core));
	return core;
}

int list_nodes(struct ntpb_node **nodes)
{
	int count = check(ntpb_list(nodes));

	if (!count) {
		note("/dev has no tpb*c* nodes; the module " DRIVER " %s",
		     module_is_loaded(DRIVER) ? "has no chip, or this container has no core" :
						"is not loaded");
		note_foreign_functions();
		exit(EXIT_NOT_FOUND);
	}
	return count;
}
