// SPDX-License-Identifier: GPL-2.0-only
/* run and install: kernels for the Q7s */
#include "base/interrupt.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "kernels/kernel.h"
#include "kernels/request.h"
#include "kernels/watch.h"

#define POOL NEURON_TPB_ENGINE_POOL

static int start(struct request *request, struct ntpb_core *core)
{
	struct ntpb_firmware firmware = { .set = request->set };
	struct ntpb_blob *images = &firmware.blobs[POOL][NEURON_TPB_PART_Q7_IRAM];
	size_t count = 0;
	char **argv;
	int result = 0;

	while (request->words[count])
		count++;
	argv = allocate(count + 2, sizeof(*argv));
	argv[0] = (char *)(request->path ?: request->set);
	memcpy(argv + 1, request->words, count * sizeof(*argv));

	if (request->path)
		result = ntpb_elf_unpack(&request->elf, request->path, ntpb_info(core)->arch,
					 NEURON_TPB_PART_Q7_IRAM, images);
	if (!result)
		result = ntpb_q7_start(core, &firmware, request->q7_mask, argv,
				       request->path ? NEURON_TPB_FROM_MEMORY : 0);
	free((void *)images[0].data);
	free((void *)images[1].data);
	free(argv);
	return result;
}

static int run_kernel(struct args *args)
{
	uint64_t timeout_ns = timeout_option(args);
	struct request request = { .start = start };
	struct ntpb_core *core;
	uint32_t running = 0;
	int status = 0;

	parse_request(args, &request);
	core = start_request(args, &request);
	if (!interrupted)
		status = watch_kernel(core, &request.elf, request.q7_mask, timeout_ns, &running);
	if (request.in_claim && running && interrupted != SIGPIPE)
		note("those Q7s that have not ended go on until the next run or reset");
	end_request(&request, core, !running);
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
		.summary = "Run a program from neuron-tpb-cc on the Q7s, and print its output",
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
			{ "set", "NAME", "run the program of this firmware set" },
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
