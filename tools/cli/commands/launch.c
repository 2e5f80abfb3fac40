// SPDX-License-Identifier: GPL-2.0-only
/* launch: one kernel of a module */
#include <ctype.h>
#include <libgen.h>
#include <math.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/parse.h"
#include "base/report.h"
#include "base/visible.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "kernels/request.h"
#include "kernels/watch.h"

static struct ntpb_module *module;

static struct ntpb_argument buffer_argument(const char *text)
{
	struct ntpb_argument argument = { .kind = NTPB_ARGUMENT_BUFFER };
	char *name = split_offset(text, &argument.value);

	argument.buffer = parse_number(name + strlen("hbm:"), "HBM buffer", UINT32_MAX);
	free(name);
	return argument;
}

static struct ntpb_argument parse_argument(const char *text)
{
	const char *digits = text + (*text == '-' || *text == '+');
	uint64_t size;
	double real;
	char *end;

	if (!strncasecmp(text, "hbm:", strlen("hbm:")))
		return buffer_argument(text);

	errno = 0;
	real = strtod(text, &end);
	if (end != text && !*end && !strpbrk(text, "xX") && strpbrk(text, ".eEnN")) {
		if (errno && isinf(real))
			die(EXIT_USAGE, "argument '%s' is too large", text);
		return (struct ntpb_argument)NTPB_FLOAT(real);
	}
	if (!isdigit((unsigned char)*digits))
		die(EXIT_USAGE, "argument '%s' is neither a number nor a buffer such as hbm:0+4K",
		    text);
	if (*text != '-')
		return (struct ntpb_argument)NTPB_UINT(parse_number(digits, "argument",
								    UINT64_MAX));
	size = parse_number(digits, "argument", (uint64_t)INT64_MAX + 1);
	return (struct ntpb_argument)NTPB_INT(-size);
}

/* The file that a set's images name is in the set's folder, unless root has replaced it since. */
static bool is_from_set(int elf, const char *set)
{
	char *link = format("/proc/self/fd/%d", elf), *path = realpath(link, NULL);
	bool same = path && !strcmp(basename(dirname(path)), set);

	free(path);
	free(link);
	return same;
}

static bool is_loaded(const struct request *request, struct ntpb_core *core)
{
	int elf = ntpb_q7_open_elf(core, 0, request->path);
	bool same = elf >= 0 && (request->path || is_from_set(elf, request->set));

	if (elf >= 0)
		close(elf);
	return same;
}

static int start(struct request *request, struct ntpb_core *core)
{
	if (request->in_claim && is_loaded(request, core) && !ntpb_module_attach(core, &module))
		return 0;
	return request->set ? ntpb_module_load_set(core, request->set, &module) :
			      ntpb_module_load_elf(core, &request->elf, request->path, &module);
}

/* Gives the exit status. Nothing here may die, since the module has to be unloaded. */
static int launch(const struct request *request, struct ntpb_core *core,
		  const struct ntpb_argument *arguments, unsigned int count, uint64_t timeout_ns,
		  bool *ended)
{
	const char *kernel = request->words[0];
	int err;

	if (!kernel) {
		for (unsigned int i = 0; ntpb_module_kernel(module, i); i++) {
			const char *text = ntpb_module_kernel(module, i);

			write_visibly(stdout, text, strlen(text));
			putchar('\n');
		}
		return EXIT_SUCCESS;
	}
	err = ntpb_q7_listen(core, ALL_Q7S) ?:
		      ntpb_launch(module, kernel, request->q7_mask, arguments, count, 0, NULL);
	if (!err)
		return watch_launch(core, module, &request->elf, timeout_ns, ended);
	note("%s", ntpb_error());
	return exit_status_of(-err);
}

static int run_launch(struct args *args)
{
	struct ntpb_argument *arguments = allocate(args->count + 1, sizeof(*arguments));
	uint64_t timeout_ns = timeout_option(args);
	struct request request = { .start = start };
	int status = EXIT_SUCCESS;
	unsigned int count = 0;
	struct ntpb_core *core;
	bool ended = true;

	parse_request(args, &request);
	for (; request.words[0] && request.words[count + 1]; count++)
		arguments[count] = parse_argument(request.words[count + 1]);

	core = start_request(args, &request);
	if (!interrupted) {
		catch_end_of_claim();
		status = launch(&request, core, arguments, count, timeout_ns, &ended);
	}
	free(arguments);
	if (module && request.in_claim && ntpb_module_unload(module))
		note("%s", ntpb_error());
	end_request(&request, core, ended);
	return status;
}

const struct command launch_commands[] = {
	{
		.name = "launch",
		.usage = "FILE [KERNEL [ARGUMENT...]]",
		.summary = "Launch one kernel of a module, and wait for it; or list the kernels",
		.details = "A module is an ELF file from neuron-tpb-cc with kernels in place of\n"
			   "main(). An ARGUMENT is a number, or a buffer of the present claim as\n"
			   "hbm:N[+OFFSET]. A FILE needs privilege; with --set there is none.\n"
			   "In a claim the module stays loaded, and keeps its variables. Another\n"
			   "module, or a launch after a fault or a time-out, resets the core first,\n"
			   "keeping its windows, semaphores, SBUF and HBM.",
		.examples = "  neuron-tpb launch scale.elf\n"
			    "  neuron-tpb launch scale.elf scale hbm:0 1000 -1.5\n"
			    "  neuron-tpb launch --set scale --q7 0x3 scale hbm:0+4K 10 2",
		.options = {
			{ "q7", "MASK", "run on these Q7s only (default 0xff)" },
			{ "set", "NAME", "use the module of this firmware set" },
			{ "timeout", "SECONDS", TIMEOUT_HELP },
		},
		.max_words = ANY_NUMBER,
		.standalone = true,
		.negative_words = true,
		.run = run_launch,
	},
	{},
};
