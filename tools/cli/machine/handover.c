// SPDX-License-Identifier: GPL-2.0-only
/*
 * AWS's driver remembers a chip until it is unloaded. After an unbind through sysfs it keeps a
 * pointer to freed memory, takes the chip's next probe for a duplicate and unloads itself. So a
 * chip leaves or joins that driver only while the module is out, and driver_override says where
 * each chip goes when it is back.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>

#include "base/report.h"
#include "base/sysfs.h"
#include "machine/handover.h"
#include "machine/modules.h"
#include "machine/persist.h"
#include "machine/processes.h"

/* Only root can open it, so nobody else can hold the lock. */
#define LOCK_FILE "/sys/bus/pci/drivers_probe"

struct plan {
	const struct pci_function *functions;
	const char *driver; /* for the chosen functions */
	bool undo; /* everything goes back to where it was found */
	char **aws_parameters; /* NULL unless AWS's module is reloaded */
};

/* The chosen functions, and those that a reload takes from AWS's driver for a while */
static const struct pci_function *next_affected(const struct plan *plan,
						const struct pci_function *function)
{
	while (function->address && !function->chosen &&
	       !(plan->aws_parameters && function_has_driver(function, AWS_DRIVER)))
		function++;
	return function;
}

#define for_each_affected(function, plan)                                              \
	for ((function) = next_affected(plan, (plan)->functions); (function)->address; \
	     (function) = next_affected(plan, (function) + 1))

void lock_hand_overs(void)
{
	int fd = open(LOCK_FILE, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		die(EXIT_DENIED, "cannot write " LOCK_FILE ": %m; run this as root on the host");
	if (flock(fd, LOCK_EX))
		die_errno("cannot lock " LOCK_FILE);
}

static const char *destination(const struct plan *plan, const struct pci_function *function)
{
	return function->chosen && !plan->undo ? plan->driver : function->driver;
}

static bool is_with(const struct pci_function *function, const char *driver)
{
	char *present = present_driver(function);
	bool same = same_driver(present, driver);

	free(present);
	return same;
}

static bool changes_aws_chips(const struct plan *plan)
{
	const struct pci_function *function;

	for_each_chosen(function, plan->functions)
		if (is_with(function, AWS_DRIVER) !=
		    same_driver(destination(plan, function), AWS_DRIVER))
			return true;
	return false;
}

static _Noreturn void refuse_aws_in_use(void)
{
	note_aws_users();
	die(EXIT_BUSY,
	    "AWS's driver is in use, and must be reloaded for this; stop the programs on all its chips first");
}

static void prepare_reload(struct plan *plan)
{
	char *users = read_attribute("/sys/module/" AWS_MODULE, "refcnt");

	if (users && strcmp(users, "0") != 0)
		refuse_aws_in_use();
	free(users);
	if (!module_is_installed(AWS_MODULE))
		die(EXIT_NOT_FOUND,
		    "AWS's driver must be reloaded for this, but modprobe cannot find it; unload it with rmmod first, and load it again afterwards");
	plan->aws_parameters = module_parameters(AWS_MODULE);
}

/* Without a list, the module would take every free chip. */
static void load_our_module(const struct pci_function *functions)
{
	char *chips = NULL;

	for (const struct pci_function *function = functions; function->address; function++)
		if (!function->chosen &&
		    (is_persistent(function) || same_driver(function->override, DRIVER)))
			append_item(&chips, ",", function->address);
	if (!load_module(DRIVER, (char *[]){ format("chips=%s", chips ?: "none"), NULL }))
		die(EXIT_NOT_FOUND,
		    "the module " DRIVER " did not load; install it, or use insmod");
}

/* AWS's driver takes its functions later, as it loads. */
static void move_function(const struct pci_function *function, const char *driver)
{
	bool moved = set_override(function, driver ?: "none");

	if (moved && !is_with(function, driver)) {
		moved = is_with(function, NULL) || detach_function(function);
		if (moved && driver && !same_driver(driver, AWS_DRIVER))
			moved = attach_function(function, driver);
	}
	if (!moved)
		note("cannot move %s to %s: %m", function->address, driver ?: "no driver");
}

/* modprobe succeeds even if each probe fails, so only the outcome counts. */
static bool carry_out(const struct plan *plan)
{
	const struct pci_function *function;
	bool complete = true;

	for_each_affected(function, plan)
		if (!is_with(function, AWS_DRIVER))
			move_function(function, destination(plan, function));
	if (plan->aws_parameters && !module_is_loaded(AWS_MODULE))
		complete = load_module(AWS_MODULE, plan->aws_parameters);

	for_each_affected(function, plan) {
		const char *driver = destination(plan, function);

		if (is_with(function, driver))
			continue;
		note("%s should be with %s, but is with %s", function->address,
		     driver ?: "no driver", present_driver(function) ?: "no driver");
		complete = false;
	}
	return complete;
}

/* A chip that was given to this driver stays reserved for it while the module is unloaded. */
static void settle_overrides(const struct plan *plan)
{
	const struct pci_function *function;

	for_each_affected(function, plan) {
		if (plan->undo || !function->chosen)
			set_override(function, function->override);
		else if (!same_driver(plan->driver, DRIVER))
			set_override(function, NULL);
	}
}

static _Noreturn void roll_back(struct plan *plan)
{
	bool restored;

	plan->undo = true;
	if (changes_aws_chips(plan) && module_is_loaded(AWS_MODULE) && !unload_module(AWS_MODULE))
		note("cannot unload AWS's driver again: %m");
	restored = carry_out(plan);
	settle_overrides(plan);
	die(EXIT_HARDWARE, "the hand-over failed, %s; the kernel log may tell why",
	    restored ? "and each chip is back where it was" : "and so did undoing it");
}

static void note_cost(const struct plan *plan)
{
	unsigned int kept = 0, taken = 0;

	for (const struct pci_function *function = plan->functions; function->address; function++) {
		kept += function_has_driver(function, AWS_DRIVER) && is_with(function, AWS_DRIVER);
		taken += is_with(function, DRIVER);
	}
	if (kept)
		note("AWS's driver was reloaded, so it resets its %u other chip%s", kept,
		     kept == 1 ? "" : "s");
	if (kept && taken)
		note("until it has every chip again, expect AWS's jobs that span chips to fail");
}

void hand_over(const struct pci_function *functions, const char *driver)
{
	struct plan plan = { .functions = functions, .driver = driver };
	sigset_t all;

	if (changes_aws_chips(&plan))
		prepare_reload(&plan);
	if (same_driver(driver, DRIVER) && !module_is_loaded(DRIVER))
		load_our_module(functions);

	/* Ending half-way would leave AWS's driver unloaded. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	if (plan.aws_parameters && !unload_module(AWS_MODULE)) {
		if (errno == EWOULDBLOCK)
			refuse_aws_in_use();
		die_errno("cannot unload AWS's driver");
	}
	if (!carry_out(&plan))
		roll_back(&plan);
	settle_overrides(&plan);
	if (plan.aws_parameters)
		note_cost(&plan);
}
