// SPDX-License-Identifier: GPL-2.0-only
/* run and install: kernels for the Q7s */
#include <unistd.h>

#include "base/interrupt.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "kernels/choice.h"
#include "kernels/kernel.h"
#include "kernels/renew.h"
#include "kernels/watch.h"

#define POOL NEURON_TPB_ENGINE_POOL

struct request {
	const char *path; /* or NULL */
	struct ntpb_blob elf;
	struct ntpb_firmware firmware;
	uint32_t q7_mask;
	char **argv;
	struct kept_windows windows; /* in a claim */
};

/* Set while the Q7s of a claim that outlives us wait for us to read their output */
static struct ntpb_core *listened_core;

static void stop_listening(void)
{
	if (listened_core)
		ntpb_q7_listen(listened_core, 0);
}

static int unpack(struct request *request, struct ntpb_core *core)
{
	struct ntpb_blob *images = &request->firmware.blobs[POOL][NEURON_TPB_PART_Q7_IRAM];

	if (!request->path)
		return 0;
	for (unsigned int i = 0; i < 2; i++) {
		free((void *)images[i].data);
		images[i].data = NULL;
	}
	return ntpb_elf_unpack(&request->elf, request->path, ntpb_info(core)->arch,
			       NEURON_TPB_PART_Q7_IRAM, images);
}

static int start(struct request *request, struct ntpb_core *core)
{
	return ntpb_q7_start(core, &request->firmware, request->q7_mask, request->argv,
			     request->path ? NEURON_TPB_FROM_MEMORY : 0);
}

static void check_start(int result)
{
	if (result == -EPERM)
		die(EXIT_DENIED, "%s" OR_A_SET, ntpb_error());
	check(result);
}

static struct ntpb_core *start_in_claim(struct request *request, const struct args *args)
{
	struct ntpb_core *core = get_core(args);
	int result;

	/*
	 * This kind of lock belongs to the process, and not to the file that the claim shares. It
	 * is on the first byte only, since ntpb_claim() locks the second.
	 */
	if (lockf(ntpb_fd(core), F_TLOCK, 1) && (errno == EAGAIN || errno == EACCES))
		die(EXIT_BUSY, "another 'neuron-tpb run' is using this claim; wait for it");
	check(unpack(request, core));
	keep_windows(core, &request->windows);
	catch_interruptions();
	/* The driver checks everything else first, so a bad request costs no reset. */
	result = start(request, core);
	if (result == -EBUSY) {
		renew_core(core);
		result = interrupted ? 0 : start(request, core);
	}
	check_start(result);
	listened_core = core;
	atexit(stop_listening);
	return core;
}

/* A set may lack a generation, which shows only when it is loaded. */
static struct ntpb_core *start_on_free_core(struct request *request)
{
	struct choice choice = choose_for(request->path ? &request->elf : NULL, request->path);

	for (;;) {
		struct ntpb_core *core = claim_chosen(&choice);
		int result = unpack(request, core) ?: start(request, core);

		if (result != -ENOENT && result != -EFBIG) {
			check_start(result);
			catch_interruptions();
			return core;
		}
		rule_out(&choice, ntpb_info(core)->arch, result);
		ntpb_close(core);
	}
}

static void parse_request(const struct args *args, struct request *request)
{
	const char *set = option(args, "set");
	struct core_name core;

	request->q7_mask = number_option(args, "q7", ALL_Q7S, ALL_Q7S);
	if (!request->q7_mask)
		die(EXIT_USAGE, "--q7 is a mask: write 0x1 for Q7 0");
	if (set ? !*set : !args->count)
		die(EXIT_USAGE, "give an ELF file from neuron-tpb-cc, or --set NAME");

	request->firmware.set = set;
	request->argv = args->words;
	if (set) {
		request->argv = allocate(args->count + 2, sizeof(char *));
		request->argv[0] = format("%s", set);
		memcpy(request->argv + 1, args->words, args->count * sizeof(char *));
		return;
	}
	request->path = args->words[0];
	if (parse_core_name(request->path, &core) && access(request->path, F_OK))
		die(EXIT_USAGE, "to choose the core: neuron-tpb claim %s -- neuron-tpb run ...",
		    request->path);
	request->elf = read_elf(request->path);
}

static int run_kernel(struct args *args)
{
	const char *claim = getenv(NTPB_FD_VARIABLE);
	uint64_t timeout_ns = timeout_option(args);
	struct request request = {};
	struct ntpb_core *core;
	uint32_t running = 0;
	int status = 0;

	parse_request(args, &request);
	core = claim && *claim ? start_in_claim(&request, args) : start_on_free_core(&request);
	if (!interrupted)
		status = watch_kernel(core, &request.elf, request.q7_mask, timeout_ns, &running);
	if (listened_core && !running && !interrupted)
		restore_borrowed_windows(core, &request.windows);
	if (listened_core && running && interrupted != SIGPIPE)
		note("those Q7s that have not ended go on until the next run or reset");
	if (interrupted) {
		stop_listening();
		signal(interrupted, SIG_DFL);
		raise(interrupted);
		_exit(EXIT_SIGNAL + interrupted);
	}
	return status;
}

static int run_install(struct args *args)
{
	const char *set = required_option(args, "set"), *path = args->words[0];
	unsigned int engine = parse_engine(option(args, "engine") ?: "pool");
	struct ntpb_blob elf = read_elf(path);
	int archs = ntpb_elf_install(&elf, path, engine, option(args, "to"), set,
				     option(args, "force") ? NTPB_REPLACE : 0);

	if (archs == -EEXIST)
		die(EXIT_BUSY, "%s; choose another --set, or give --force", ntpb_error());
	check(archs);
	for (unsigned int arch = NEURON_TPB_ARCH_SUNDA; arch <= NEURON_TPB_ARCH_MARIANA; arch++) {
		const char *name = ntpb_name(NTPB_NAMES_ARCH, arch);

		if (archs & BIT(arch))
			printf("neuron_tpb/%s/%s\n", name, set);
		else
			note("%s is too large for %s, which is left out", path, name);
	}
	return EXIT_SUCCESS;
}

const struct command run_commands[] = {
	{
		.name = "run",
		.usage = "FILE [ARGUMENT...]",
		.summary = "Run a kernel from neuron-tpb-cc on the Q7s, and print its output",
		.details = "Runs main() on each Q7, in the present claim or else on any free core\n"
			   "that it fits. Fails if a Q7 faults or returns other than 0. A FILE\n"
			   "needs privilege; with --set there is none. Put -- before ARGUMENTs\n"
			   "that start with a dash.\n"
			   "If the claim's Q7s have run before, the core is reset first, keeping\n"
			   "its windows, semaphores, SBUF and HBM.",
		.examples = "  neuron-tpb run hello.elf\n"
			    "  neuron-tpb run --q7 0x3 --timeout 5 add.elf 4096\n"
			    "  neuron-tpb run --set add -- -v 4096",
		.options = {
			{ "q7", "MASK", "run on these Q7s only (default 0xff)" },
			{ "set", "NAME", "run the kernel of this firmware set" },
			{ "timeout", "SECONDS", TIMEOUT_HELP },
		},
		.max_words = ANY_NUMBER,
		.standalone = true,
		.run = run_kernel,
	},
	{
		.name = "install",
		.usage = "FILE",
		.summary = "Put an ELF file into a firmware set, which any owner may run",
		.details = "Writes DIR/neuron_tpb/ARCH/NAME for each generation that the file\n"
			   "fits, and prints those folders. The set's other files stay.",
		.examples = "  sudo neuron-tpb install add.elf --set add\n"
			    "  sudo neuron-tpb install nx.elf --set add --engine sp",
		.options = {
			{ "set", "NAME", "the set to write" },
			{ "engine", "ENGINE", "whose firmware it is (default pool)" },
			{ "to", "DIR", "the firmware directory (default /lib/firmware)" },
			{ "force", NULL, "replace images that are not from an ELF file" },
		},
		.min_words = 1,
		.max_words = 1,
		.standalone = true,
		.run = run_install,
	},
	{},
};
