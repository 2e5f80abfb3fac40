// SPDX-License-Identifier: GPL-2.0-only
/* top: what the cores do and how the chips are */
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/output.h"
#include "base/report.h"
#include "base/sysfs.h"
#include "commands/commands.h"
#include "top/formats.h"
#include "top/screen.h"

#define SHORTEST_INTERVAL_NS (NTPB_SECOND / 100)

/* As the driver spells it: tpb0c5 or tpb0 */
static char *parse_name(const char *text)
{
	const char *word = strncmp(text, "/dev/", strlen("/dev/")) ? text : basename(text);
	char *first_core = format("%sc0", word), *name;
	struct core_name core;

	if (parse_core_name(word, &core))
		name = format("tpb%uc%u", core.device, core.core);
	else if (parse_core_name(first_core, &core))
		name = format("tpb%u", core.device);
	else
		die(EXIT_USAGE, "'%s' is not a core or a chip; write it like tpb0c5 or tpb0", text);
	free(first_core);
	return name;
}

static uint64_t interval_option(const struct args *args)
{
	uint64_t interval_ns = parse_seconds(option(args, "interval") ?: "1", "--interval");

	if (interval_ns < SHORTEST_INTERVAL_NS)
		die(EXIT_USAGE, "--interval must be 10ms or more");
	return interval_ns;
}

static void require(const struct sample *sample, const char *name)
{
	for_each_core(core, sample)
		if (core_is_named(core->name, name))
			return;
	die(EXIT_NOT_FOUND, "/sys shows no %s; 'neuron-tpb list' shows the cores", name);
}

static void explain_emptiness(void)
{
	if (access(CORE_CLASS, F_OK))
		note("there is no " CORE_CLASS "; load " DRIVER ", or let this container see /sys");
	else if (core_attribute("tpb0c0", "state"))
		note("the loaded module is older than this command; load the new one");
	else
		note("the module " DRIVER " has no chip");
}

static void show_live(struct sample *sample, char *const *names, uint64_t interval_ns)
{
	for (bool more = true; more; take_sample(sample, names)) {
		char *text;
		size_t size;
		FILE *stream = open_memstream(&text, &size);

		if (stream)
			write_sample_table(stream, sample);
		if (!stream || fclose(stream))
			die(EXIT_FAILURE, "out of memory");
		more = show_on_screen(text, interval_ns);
		free(text);
	}
}

/* Waits an interval before each report, so that the first has rates too. */
static void write_reports(const struct args *args, FILE *stream, struct sample *sample,
			  uint64_t count, uint64_t interval_ns)
{
	const struct timespec interval = { (time_t)(interval_ns / NTPB_SECOND),
					   (long)(interval_ns % NTPB_SECOND) };

	for (uint64_t written = 0; !count || written < count; written++) {
		nanosleep(&interval, NULL);
		take_sample(sample, args->words);
		if (written && !args->json)
			putc('\n', stream);
		(args->json ? write_sample_json : write_sample_table)(stream, sample);
		flush_output(stream);
	}
}

static int run_top(struct args *args)
{
	const char *output = option(args, "output"), *prometheus = option(args, "prometheus");
	uint64_t count = number_option(args, "count", UINT32_MAX, 1);
	uint64_t interval_ns = interval_option(args);
	struct sample sample = {};

	exclusive_options(args, "once", "count");
	exclusive_options(args, "prometheus", "count");
	if (prometheus && args->json)
		die(EXIT_USAGE, "give --prometheus or --json, not both");
	if (output && !count)
		die(EXIT_USAGE, "--output appears only at the end, so it needs a --count above 0");
	for (int i = 0; i < args->count; i++)
		args->words[i] = parse_name(args->words[i]);

	take_sample(&sample, args->words);
	for (int i = 0; i < args->count; i++)
		require(&sample, args->words[i]);
	if (!sample.core_count)
		explain_emptiness();

	if (prometheus) {
		write_sample_prometheus(create_output(output ?: "-"), &sample);
	} else if (output || args->json || option(args, "once") || option(args, "count") ||
		   !have_screen()) {
		write_reports(args, create_output(output ?: "-"), &sample, count, interval_ns);
	} else {
		catch_interruptions();
		show_live(&sample, args->words, interval_ns);
	}
	commit_outputs();
	return EXIT_SUCCESS;
}

const struct command top_commands[] = {
	{
		.name = "top",
		.usage = "[CORE...]",
		.summary = "Watch the cores' work and the chips' health",
		.details = "On a terminal the table is live; elsewhere, and in the other forms,\n"
			   "there is one report. A CORE may also be a chip, as in tpb0. It needs\n"
			   "no privilege and opens no node. Of another user's claim it gets\n"
			   "rounded figures every 10 s, unless you have CAP_SYS_RAWIO.",
		.examples = "  neuron-tpb top\n"
			    "  neuron-tpb top tpb0 --json --interval 10\n"
			    "  neuron-tpb top --prometheus --output neuron_tpb.prom",
		.options = {
			{ "once", NULL, "write one report, after an interval" },
			{ "count", "N", "write N reports, or with 0 go on for ever" },
			{ "interval", "SECONDS", "take rates over this time (default 1)" },
			{ "prometheus", NULL, "write Prometheus's text format, at once" },
			{ "output", "FILE", "replace this file instead of printing" },
		},
		.max_words = ANY_NUMBER,
		.json = true,
		.standalone = true,
		.run = run_top,
	},
	{},
};
