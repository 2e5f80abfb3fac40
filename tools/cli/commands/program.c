// SPDX-License-Identifier: GPL-2.0-only
/* status, start, resume, step, pause, halt and wait: an engine's program */
#include "base/parse.h"
#include "base/report.h"
#include "base/to_json.h"
#include "base/visible.h"
#include "commands/commands.h"
#include "core/address.h"
#include "core/core.h"
#include "kernels/kernel.h"

static const char *state_name(const struct neuron_tpb_status *status)
{
	return ntpb_name(NTPB_NAMES_RUN, status->run);
}

/* While a program runs, the registers hold only where it started. */
static bool has_pc(struct ntpb_core *core, const struct neuron_tpb_status *status)
{
	return has_feature(core, NEURON_TPB_FEATURE_RUN_CONTROL) &&
	       (status->run == NEURON_TPB_RUN_HALTED || status->run == NEURON_TPB_RUN_STOPPED);
}

static bool has_q7_firmware(const struct neuron_tpb_status *status)
{
	return status->loaded & BIT(NEURON_TPB_PART_Q7_IRAM);
}

static bool q7_is_stalled(struct ntpb_core *core, const struct neuron_tpb_status *status,
			  unsigned int q7)
{
	if (has_feature(core, NEURON_TPB_FEATURE_Q7_CONTROL))
		return status->q7_stall & BIT(q7);
	return status->run == NEURON_TPB_RUN_STALLED;
}

/* Gives whether the Q7 holds a kernel. @elf is NULL or its file. */
static bool get_kernel(struct ntpb_core *core, const struct neuron_tpb_status *status,
		       unsigned int q7, const char *elf, struct kernel_state *kernel)
{
	if (!has_q7_firmware(status))
		return false;
	check(ntpb_q7_get_status(core, q7, &kernel->status));
	locate_fault(core, q7, elf, kernel);
	return kernel->status.state != NTPB_Q7_FOREIGN;
}

static void put_status(struct json_object *entry, struct ntpb_core *core,
		       const struct neuron_tpb_status *status, const char *elf)
{
	struct json_object *loaded, *q7s;

	put_string(entry, "engine", engine_name(status->engine));
	put_string(entry, "state", state_name(status));
	if (has_pc(core, status)) {
		put_address(entry, "pc", status->pc);
		put_string(entry, "at", address_label(core, status->pc).text);
	}
	loaded = put_array(entry, "loaded");
	for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
		if (status->loaded & BIT(part))
			put_string(loaded, NULL, ntpb_name(NTPB_NAMES_PART, part));
	put_number(entry, "run_state", status->run_state);
	put_number(entry, "start_ctrl", status->start_ctrl);
	put_number(entry, "halt_ctrl", status->halt_ctrl);
	put_number(entry, "identity", status->identity);
	if (status->engine != NEURON_TPB_ENGINE_POOL)
		return;

	q7s = put_array(entry, "q7");
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		struct json_object *one = put_object(q7s, NULL);
		struct kernel_state kernel;

		put_bool(one, "stalled", q7_is_stalled(core, status, q7));
		if (has_feature(core, NEURON_TPB_FEATURE_Q7_CONTROL))
			put_number(one, "run_state", status->q7_run_state[q7]);
		if (get_kernel(core, status, q7, elf, &kernel))
			put_kernel(one, &kernel);
	}
}

static void print_q7(struct ntpb_core *core, const struct neuron_tpb_status *status,
		     unsigned int q7, const char *elf)
{
	struct kernel_state kernel;
	bool has_kernel = get_kernel(core, status, q7, elf, &kernel);

	printf("  q7:%u  %-9s ", q7, q7_is_stalled(core, status, q7) ? "stalled" : "released");
	if (has_feature(core, NEURON_TPB_FEATURE_Q7_CONTROL))
		printf("0x%08x", status->q7_run_state[q7]);
	else
		printf("%-*s", has_kernel ? (int)strlen("0x00000000") : 0, "-");
	if (has_kernel) {
		char *text = describe_kernel(&kernel);

		fputs("  ", stdout);
		write_visibly(stdout, text, strlen(text));
		if (kernel.status.dropped)
			printf("; dropped %u bytes of output", kernel.status.dropped);
		free(text);
	}
	putchar('\n');
}

static void print_status(struct ntpb_core *core, const struct neuron_tpb_status *status,
			 const char *elf)
{
	printf("%-7s %-9s 0x%08x  %-18s", engine_name(status->engine), state_name(status),
	       status->run_state,
	       has_pc(core, status) ? address_label(core, status->pc).text : "-");
	for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
		if (status->loaded & BIT(part))
			printf(" %s", ntpb_name(NTPB_NAMES_PART, part));
	puts(status->loaded ? "" : " -");

	for (unsigned int q7 = 0; status->engine == NEURON_TPB_ENGINE_POOL && q7 < NEURON_TPB_Q7S;
	     q7++)
		print_q7(core, status, q7, elf);
}

static int run_status(struct args *args)
{
	struct json_object *root = json_object_new_object(), *list = put_array(root, "engines");
	unsigned int engines = parse_engines(args->words);
	struct neuron_tpb_status status[NEURON_TPB_ENGINES];
	struct ntpb_core *core = get_core(args);
	const char *elf = option(args, "elf");

	for_each_engine(engine, engines)
		check(ntpb_status(core, engine, 0, &status[engine]));
	if (!args->json)
		puts("ENGINE  STATE     RUN_STATE   PC                 LOADED");
	for_each_engine(engine, engines) {
		if (args->json)
			put_status(put_object(list, NULL), core, &status[engine], elf);
		else
			print_status(core, &status[engine], elf);
	}
	if (args->json)
		print_json(root);
	return EXIT_SUCCESS;
}

/* Waits for the program to stop, and says where it did. */
static int report_stop(const struct args *args, struct ntpb_core *core, unsigned int engine,
		       uint64_t timeout_ns)
{
	struct neuron_tpb_status status;

	check(ntpb_status(core, engine, timeout_ns, &status));
	if (status.run == NEURON_TPB_RUN_RUNNING)
		die(EXIT_TIMEOUT,
		    "%s is still running; wait again, or stop it with 'halt' or 'reset'",
		    engine_name(engine));
	if (status.run == NEURON_TPB_RUN_HUNG)
		die(EXIT_HARDWARE, "%s does not answer; 'neuron-tpb reset' recovers the core",
		    engine_name(engine));

	if (args->json) {
		struct json_object *root = json_object_new_object();

		put_status(root, core, &status, NULL);
		print_json(root);
	} else if (has_pc(core, &status)) {
		printf("%s %s at %s\n", engine_name(engine), state_name(&status),
		       address_label(core, status.pc).text);
	} else {
		printf("%s %s\n", engine_name(engine), state_name(&status));
	}
	return EXIT_SUCCESS;
}

static void start(struct ntpb_core *core, unsigned int engine, const char *address, uint32_t steps,
		  uint32_t flags)
{
	if (address)
		flags |= NEURON_TPB_START_AT;
	check(ntpb_start(core, engine, address ? parse_address(core, address) : 0, steps, flags));
}

/* Runs "start", and "resume", which is a start without an address. */
static int run_start(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);

	start(get_core(args), engine, args->words[1], 0, 0);
	return EXIT_SUCCESS;
}

static int run_briefly(struct args *args, uint32_t steps, uint32_t flags)
{
	unsigned int engine = parse_engine(args->words[0]);
	uint64_t timeout_ns = timeout_option(args);
	struct ntpb_core *core = get_core(args);

	start(core, engine, option(args, "from"), steps, flags);
	return report_stop(args, core, engine, timeout_ns);
}

static int run_step(struct args *args)
{
	uint32_t steps = parse_number(args->words[1] ?: "1", "step count", UINT32_MAX);

	if (!steps)
		die(EXIT_USAGE, "the step count starts at 1; 'neuron-tpb resume' has no limit");
	return run_briefly(args, steps, 0);
}

static int run_pause(struct args *args)
{
	return run_briefly(args, 0, NEURON_TPB_START_PAUSE);
}

#define NO_PROGRAM "pool's NX runs no program, and "

/* Whether Q7s are at work in an engine whose NX has never had a program */
static bool only_q7s_run(struct ntpb_core *core, unsigned int engine, bool *nx_is_stalled)
{
	struct neuron_tpb_status status;
	bool released = false;

	check(ntpb_status(core, engine, 0, &status));
	*nx_is_stalled = status.run == NEURON_TPB_RUN_STALLED;
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++)
		released |= !q7_is_stalled(core, &status, q7);
	return has_q7_firmware(&status) && released &&
	       (*nx_is_stalled || status.run == NEURON_TPB_RUN_IDLE);
}

static int run_halt(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	struct ntpb_core *core = get_core(args);
	bool nx_is_stalled, q7s = only_q7s_run(core, engine, &nx_is_stalled);
	int result = ntpb_halt(core, engine);

	if (q7s)
		note(NO_PROGRAM "Q7s cannot be halted; 'neuron-tpb reset' stops them");
	if (q7s && result)
		return exit_status_of(-result);
	check(result);
	return report_stop(args, core, engine, 0);
}

static int run_wait(struct args *args)
{
	unsigned int engine = parse_engine(args->words[0]);
	uint64_t timeout_ns = timeout_option(args);
	struct ntpb_core *core = get_core(args);
	bool nx_is_stalled;

	if (only_q7s_run(core, engine, &nx_is_stalled)) {
		note(NO_PROGRAM "this does not wait for Q7s; 'sem wait', 'events' and 'run' do");
		if (nx_is_stalled)
			return EXIT_BUSY;
	}
	return report_stop(args, core, engine, timeout_ns);
}

#define FROM_HELP "start here instead of going on"

const struct command program_commands[] = {
	{
		.name = "status",
		.usage = "[CORE] [ENGINE...]",
		.summary = "Show each engine's state, PC and firmware, and the Q7s",
		.details = "For a kernel from neuron-tpb-cc, it shows each Q7's exit code, or the\n"
			   "cause, function and line of its fault.",
		.examples = "  neuron-tpb status\n"
			    "  neuron-tpb status tpb0c5 pool --json",
		.options = { { "elf", "FILE", "the Q7s' kernel, if it has moved since its load" } },
		.max_words = ANY_NUMBER,
		.json = true,
		.observes = true,
		.run = run_status,
	},
	{
		.name = "start",
		.usage = "ENGINE [ADDR]",
		.summary = "Start a program on a released engine (privileged)",
		.details = "ADDR is " ADDRESS_HELP ".\n"
			   "Sunda takes none: its firmware chooses.",
		.examples = "  neuron-tpb mem write sbuf+0x1000 --input program.bin\n"
			    "  neuron-tpb start sp sbuf+0x1000",
		.min_words = 1,
		.max_words = 2,
		.run = run_start,
	},
	{
		.name = "resume",
		.usage = "ENGINE",
		.summary = "Let a stopped program go on (privileged)",
		.examples = "  neuron-tpb resume sp && neuron-tpb wait sp",
		.min_words = 1,
		.max_words = 1,
		.run = run_start,
	},
	{
		.name = "wait",
		.usage = "[CORE] ENGINE",
		.summary = "Wait until a program stops, and say where",
		.examples = "  neuron-tpb wait sp --timeout 5",
		.options = { { "timeout", "SECONDS", TIMEOUT_HELP } },
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.observes = true,
		.run = run_wait,
	},
	{
		.name = "halt",
		.usage = "ENGINE",
		.summary = "Stop a running program between two instructions",
		.examples = "  neuron-tpb halt sp",
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_halt,
	},
	{
		.name = "step",
		.usage = "ENGINE [COUNT]",
		.summary = "Run COUNT instructions, or one, and say where it stopped",
		.details = "The engine must not be running. Needs privilege.",
		.examples = "  neuron-tpb step sp --from sbuf+0x1000\n"
			    "  neuron-tpb step sp 3",
		.options = {
			{ "from", "ADDR", FROM_HELP },
			{ "timeout", "SECONDS", TIMEOUT_HELP },
		},
		.min_words = 1,
		.max_words = 2,
		.json = true,
		.run = run_step,
	},
	{
		.name = "pause",
		.usage = "ENGINE",
		.summary = "Go on with immediate_pause set, and say where it stopped",
		.details = "Firmware looks at that bit only when it starts, so use 'halt' on a\n"
			   "running program. Needs privilege.",
		.examples = "  neuron-tpb pause sp --from sbuf+0x1000",
		.options = {
			{ "from", "ADDR", FROM_HELP },
			{ "timeout", "SECONDS", TIMEOUT_HELP },
		},
		.min_words = 1,
		.max_words = 1,
		.json = true,
		.run = run_pause,
	},
	{},
};
