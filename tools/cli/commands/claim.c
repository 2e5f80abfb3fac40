// SPDX-License-Identifier: GPL-2.0-only
/* claim, reset and fence: holding a core */
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/become.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"

#define CORES_VARIABLE "NEURON_TPB_CORES"

/* The first core is the one that commands act on. */
static void export_claims(struct ntpb_core *const *cores)
{
	char *fds = NULL, *names = NULL;

	for (struct ntpb_core *const *core = cores; *core; core++) {
		int fd = fcntl(ntpb_fd(*core), F_DUPFD, LOWEST_PASSED_FD);
		char number[16];

		snprintf(number, sizeof(number), "%d", fd);
		append_item(&fds, " ", number);
		append_item(&names, " ", ntpb_core_name(*core));
		if (fd < 0 || setenv(NTPB_FDS_VARIABLE, fds, 1) ||
		    setenv(CORES_VARIABLE, names, 1) ||
		    (core == cores &&
		     (setenv(NTPB_FD_VARIABLE, fds, 1) || setenv("NEURON_TPB_CORE", names, 1))))
			die_errno("cannot pass the claim on");
	}
	free(fds);
	free(names);
}

static uint32_t arch_option(const struct args *args)
{
	const char *arch = option(args, "arch");

	return arch ? BIT(check(ntpb_parse_name(NTPB_NAMES_ARCH, arch))) : 0;
}

static void claim_cores(const struct args *args, struct ntpb_core **cores)
{
	unsigned int count = number_option(args, "cores", NTPB_MAX_CORES, 1);

	if (!strcasecmp(args->words[0], "any"))
		check(try_claim_free(count, arch_option(args), 0, cores));
	else if (option(args, "cores") || option(args, "arch"))
		die(EXIT_USAGE, "--cores and --arch choose among free cores; write 'any' for '%s'",
		    args->words[0]);
	else
		cores[0] = claim_core(args->words[0]);
}

/* Gives the status as a shell would. The terminal's signals are left to the child. */
static int run_and_wait(char *const *command)
{
	sighandler_t interrupt = signal(SIGINT, SIG_IGN), quit = signal(SIGQUIT, SIG_IGN);
	pid_t child;
	int status;

	signal(SIGCHLD, SIG_DFL);
	child = fork();
	if (child < 0)
		die_errno("cannot run %s", command[0]);
	if (child) {
		if (waitpid(child, &status, 0) < 0)
			die_errno("cannot wait for %s", command[0]);
	}
	signal(SIGINT, interrupt);
	signal(SIGQUIT, quit);
	if (child)
		return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNAL + WTERMSIG(status);

	/* If we are killed, the command must end too, or it would keep the core. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	become(command);
}

/* Redirected input was the failed command's, and may hold the rest of its script. */
static void listen_to_terminal(void)
{
	int terminal = isatty(STDIN_FILENO) ? -1 : open("/dev/tty", O_RDWR | O_CLOEXEC);

	if (terminal >= 0)
		dup2(terminal, STDIN_FILENO);
}

static int run_claim(struct args *args)
{
	unsigned int records = ring_option(args);
	char *user_shell = getenv("SHELL");
	char *const shell[] = { user_shell && *user_shell ? user_shell : "/bin/sh", NULL };
	char *const *command = args->count > 1 ? args->words + 1 : shell;
	struct ntpb_core *cores[NTPB_MAX_CORES + 1] = {};
	struct ntpb_ring *ring;
	int status;

	claim_cores(args, cores);
	for (struct ntpb_core **core = cores; *core; core++)
		check(ntpb_ring_map(*core, records, &ring));
	export_claims(cores);
	if (command == shell && isatty(STDIN_FILENO))
		note("%s %s yours until this shell exits", getenv(CORES_VARIABLE),
		     cores[1] ? "are" : "is");
	if (!option(args, "inspect"))
		become(command);

	status = run_and_wait(command);
	if (status) {
		note("%s ended with status %d; %s %s until this shell exits", command[0], status,
		     getenv(CORES_VARIABLE), cores[1] ? "stay as they are" : "stays as it is");
		listen_to_terminal();
		run_and_wait(shell);
	}
	return status;
}

static int run_reset(struct args *args)
{
	reset_core(get_core(args));
	return EXIT_SUCCESS;
}

static int run_fence(struct args *args)
{
	const char *state;
	bool on;

	if (args->count) {
		on = parse_on_off(args->words[0], "fence");
		check(ntpb_fence_set(get_core(args),
				     on ? NEURON_TPB_FENCE_ON : NEURON_TPB_FENCE_OFF));
		return EXIT_SUCCESS;
	}
	state = ntpb_name(NTPB_NAMES_FENCE, ntpb_info(get_core(args))->fence);
	printf(args->json ? "{\"fence\":\"%s\"}\n" : "%s\n", state);
	return EXIT_SUCCESS;
}

const struct command claim_commands[] = {
	{
		.name = "claim",
		.usage = "CORE|any [-- COMMAND...]",
		.summary = "Hold a clean core, with a ring, while a command or shell runs",
		.details = "COMMAND inherits the claim's descriptor, whose number is in\n"
			   "NEURON_TPB_FD, and its exit status is passed on. The core is reset\n"
			   "when the last process that has the descriptor ends. The first claim\n"
			   "on a device resets the whole device.\n"
			   "With --cores, commands act on the first core. NEURON_TPB_FDS lists all\n"
			   "the descriptors: set NEURON_TPB_FD to another to act on that one.",
		.examples = "  neuron-tpb claim tpb0c5\n"
			    "  neuron-tpb claim tpb0c5 --inspect -- sh bring-up.sh\n"
			    "  neuron-tpb claim any --cores 8 -- ./all-reduce",
		.options = {
			{ "cores", "COUNT", "with any: this many of one chip, all or none" },
			{ "arch", "sunda|cayman|mariana", "with any: of this generation" },
			{ "inspect", NULL, "if COMMAND fails, open a shell before the reset" },
			{ "ring", "RECORDS", RING_HELP },
		},
		.min_words = 1,
		.max_words = ANY_NUMBER,
		.wraps = true,
		.standalone = true,
		.run = run_claim,
	},
	{
		.name = "reset",
		.usage = "",
		.summary = "Reset and scrub the claimed core, and keep it",
		.details = "This is the only way back from a release. The ring, the HBM buffers\n"
			   "and the fence's setting stay.",
		.examples = "  neuron-tpb reset && neuron-tpb up --set next",
		.run = run_reset,
	},
	{
		.name = "fence",
		.usage = "[CORE] [on|off]",
		.summary = "Show or switch the fence that holds Q7s to the claim's reach",
		.details = "Switching it off needs privilege, and lasts until the claim ends.",
		.examples = "  neuron-tpb fence\n"
			    "  neuron-tpb fence off",
		.max_words = 1,
		.json = true,
		.observes = true,
		.run = run_fence,
	},
	{},
};
