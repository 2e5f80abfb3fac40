// SPDX-License-Identifier: GPL-2.0-only
/* events: read a ring */
#include <inttypes.h>
#include <sys/param.h>

#include "base/interrupt.h"
#include "base/output.h"
#include "base/parse.h"
#include "base/report.h"
#include "commands/commands.h"
#include "core/core.h"
#include "events/records.h"
#include "events/trace.h"

/* The driver gets slots back this often even while the ring is far behind. */
#define BATCH_RECORDS 1024

struct reader {
	struct ntpb_ring *ring;
	unsigned int slots;
	FILE *stream;
	struct trace *trace; /* or NULL */
	bool json;
	uint64_t wanted, written;
	uint64_t deadline_ns, idle_ns;
};

/* Returns how many it took. They have left the process, so their slots may be given back. */
static unsigned int write_records(struct reader *reader, const struct neuron_tpb_record *records,
				  unsigned int count)
{
	count = MIN(MIN(count, BATCH_RECORDS), reader->wanted - reader->written);
	for (unsigned int i = 0; i < count; i++) {
		if (reader->trace)
			trace_record(reader->trace, &records[i]);
		else if (reader->json)
			write_record_json(reader->stream, &records[i]);
		else
			write_record_text(reader->stream, &records[i]);
	}
	flush_output(reader->stream);
	reader->written += count;
	return count;
}

/* At the deadline it still writes what the ring holds, but never more than a ringful. */
static int read_ring(struct reader *reader)
{
	const struct neuron_tpb_record *records;
	unsigned int done = 0, late = 0;

	while (reader->written < reader->wanted && !interrupted) {
		uint64_t left_ns = reader->deadline_ns;
		int count;

		if (left_ns != NEURON_TPB_FOREVER)
			left_ns -= MIN(monotonic_ns(), left_ns);
		count = ntpb_ring_wait(reader->ring, done, MIN(left_ns, reader->idle_ns), &records);
		done = 0;
		if (count == -EINTR)
			continue;
		if (count < 0)
			return count;
		if (!count || late >= reader->slots)
			return -ETIMEDOUT;
		done = write_records(reader, records, count);
		if (!left_ns)
			late += done;
	}
	return done ? ntpb_ring_advance(reader->ring, done) : 0;
}

static void warn_of_silence(struct ntpb_core *core)
{
	const struct neuron_tpb_info *info = ntpb_info(core);

	if (info->state != NEURON_TPB_STATE_CLAIMED)
		return;
	if (!(info->access & NEURON_TPB_ACCESS_INSPECTOR))
		note("%s is claimed by uid %u; only that user and root see this claim's events",
		     ntpb_core_name(core), info->owner_uid);
	else if (info->event_mode == NEURON_TPB_EVENTS_UNAVAILABLE)
		note("%s gives no notifications on this machine; 'neuron-tpb doctor' tells why",
		     ntpb_core_name(core));
}

static int run_events(struct args *args)
{
	static const char *const clocks[] = { "host", "device", NULL };
	static char buffer[1 << 16];
	const char *idle = option(args, "idle"), *trace_path = option(args, "trace");
	struct trace trace = {
		.device_clock = parse_choice(option(args, "clock") ?: "host", "--clock", clocks),
	};
	struct reader reader = {
		.json = args->json,
		.wanted = number_option(args, "count", UINT64_MAX, UINT64_MAX),
		.deadline_ns = timeout_option(args),
		.idle_ns = idle ? parse_seconds(idle, "--idle") : NEURON_TPB_FOREVER,
	};
	struct neuron_tpb_ring_setup setup = { .hdr.size = sizeof(setup),
					       .records = ring_option(args) };
	struct ntpb_core *core;
	int result;

	if (trace_path && args->json)
		die(EXIT_USAGE, "give --json or --trace, not both");
	if (!trace_path && option(args, "clock"))
		die(EXIT_USAGE, "--clock needs --trace too; --json prints both times");
	core = get_core(args);
	result = ntpb_call(core, NEURON_TPB_RING_SETUP, &setup.hdr);
	if (result && ntpb_error_why()->reason == NEURON_TPB_WHY_RING_EXISTS)
		die(exit_status_of(-result),
		    "the claim has its ring; give --ring to 'neuron-tpb claim'");
	check(result);
	check(ntpb_ring_map(core, 0, &reader.ring));
	reader.slots = setup.records;
	warn_of_silence(core);

	/* A trace that the user stops is still finished. */
	if (trace_path)
		catch_interruptions();
	reader.stream = create_output(trace_path ?: "-");
	setvbuf(reader.stream, buffer, _IOFBF, sizeof(buffer));
	if (trace_path) {
		trace.stream = reader.stream;
		reader.trace = &trace;
		trace_begin(&trace, ntpb_core_name(core));
	}
	if (reader.deadline_ns != NEURON_TPB_FOREVER)
		reader.deadline_ns += monotonic_ns();
	result = read_ring(&reader);
	if (trace_path) {
		trace_end(&trace);
		commit_outputs();
	}

	if (result != -ETIMEDOUT)
		check(result);
	else if (option(args, "count"))
		die(EXIT_TIMEOUT, "only %" PRIu64 " of %" PRIu64 " records came in time",
		    reader.written, reader.wanted);
	return EXIT_SUCCESS;
}

const struct command events_commands[] = {
	{
		.name = "events",
		.usage = "[CORE]",
		.summary = "Print the records of the claim's ring, or watch another core",
		.details = "Inside a claim, the next call goes on after the last record printed.\n"
			   "With CORE it watches from now on and takes nothing from the owner.\n"
			   "Running out of time is an error (status 6) only with --count. --json\n"
			   "prints one object a line.",
		.examples = "  neuron-tpb events --count 8 --timeout 5\n"
			    "  neuron-tpb events tpb0c5 --json | jq 'select(.type == \"deny\")'\n"
			    "  neuron-tpb events --idle 1 --trace run.json",
		.options = {
			{ "count", "N", "stop after N records" },
			{ "timeout", "SECONDS", "stop after this long; 0 prints what is there" },
			{ "idle", "SECONDS", "stop after this long without a record" },
			{ "ring", "RECORDS", "with CORE, " RING_HELP },
			{ "trace", "FILE", "write a trace for Perfetto instead of printing" },
			{ "clock", "host|device", "whose time the trace uses (default host)" },
		},
		.json = true,
		.observes = true,
		.run = run_events,
	},
	{},
};
