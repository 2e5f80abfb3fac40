// SPDX-License-Identifier: GPL-2.0-only
#include "events/records.h"
#include "events/trace.h"

#define TRACK_OF_CORE NEURON_TPB_ENGINES

/* The trace is in Chrome's Trace Event format: the core is a process, each engine a thread. */
void trace_begin(struct trace *trace, const char *core)
{
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n", trace->stream);
	fprintf(trace->stream,
		"{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"%s\"}}",
		core);
	for (unsigned int track = 0; track <= TRACK_OF_CORE; track++)
		fprintf(trace->stream,
			",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%u,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
			track + 2,
			track == TRACK_OF_CORE ? "core" : ntpb_name(NTPB_NAMES_ENGINE, track));
}

/* Up to the opening quote of the event's name */
static void start_event(struct line *line, const struct trace *trace, const char *phase,
			unsigned int track)
{
	start_line(line, true, ",\n{\"ph\":\"");
	add(line, phase);
	add(line, "\",\"pid\":1");
	add_number(line, "tid", track + 2);
	add_number(line, "ts", trace->now_ns / 1000);
	add(line, ".");
	add_digits(line, trace->now_ns % 1000, 10, 3, '0');
	add(line, ",\"name\":\"");
}

static void trace_counter(struct trace *trace, const struct neuron_tpb_record *record)
{
	struct line line;

	start_event(&line, trace, "C", TRACK_OF_CORE);
	add(&line, record_type_name(record));
	add(&line, " ");
	add_decimal(&line, record->index);
	add(&line, "\",\"args\":{\"value\":");
	add_decimal(&line, record->hw.value);
	add(&line, "}}");
	write_line(&line, trace->stream);
}

static void trace_mark(struct trace *trace, const char *phase, unsigned int track, const char *name,
		       const struct neuron_tpb_record *record)
{
	struct line line;

	start_event(&line, trace, phase, track);
	add(&line, name);
	add(&line, "\",\"args\":{\"seq\":");
	add_decimal(&line, record->seq);
	add_record_fields(&line, record);
	add(&line, "}}");
	write_line(&line, trace->stream);
}

/*
 * Perfetto lets the arguments of a slice's end replace those of its beginning, so they have names
 * of their own. @end is NULL unless the instruction reported it.
 */
static void close_slice(struct trace *trace, unsigned int engine,
			const struct neuron_tpb_record *end)
{
	struct line line;

	if (!trace->slice[engine].open)
		return;
	trace->slice[engine].open = false;
	start_event(&line, trace, "E", engine);
	add(&line, "instruction\",\"args\":{\"ended\":");
	add(&line, end ? "true" : "false");
	if (end)
		add_number(&line, "end_value", end->hw.value);
	add(&line, "}}");
	write_line(&line, trace->stream);
}

/* An instruction may report only its start or only its end; slices must still pair up. */
static void trace_instruction(struct trace *trace, const struct neuron_tpb_record *record)
{
	struct slice *slice = &trace->slice[record->engine];
	bool starts = record->type == NEURON_TPB_RECORD_INSTRUCTION_START;
	bool ends_slice = !starts && slice->open && slice->index == record->index;

	close_slice(trace, record->engine, ends_slice ? record : NULL);
	if (starts) {
		trace_mark(trace, "B", record->engine, "instruction", record);
		*slice = (struct slice){ .open = true, .index = record->index };
	} else if (!ends_slice) {
		trace_mark(trace, "i", record->engine, record_type_name(record), record);
	}
}

/* A slice left open would take in all that follows on its track. */
static void close_interrupted_slices(struct trace *trace, const struct neuron_tpb_record *record)
{
	switch (record->type) {
	case NEURON_TPB_RECORD_STOP:
		close_slice(trace, record->engine, NULL);
		break;
	case NEURON_TPB_RECORD_RESET:
	case NEURON_TPB_RECORD_END:
	case NEURON_TPB_RECORD_LOST:
		for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
			close_slice(trace, engine, NULL);
	}
}

void trace_record(struct trace *trace, const struct neuron_tpb_record *record)
{
	unsigned int track = record->engine < NEURON_TPB_ENGINES ? record->engine : TRACK_OF_CORE;
	struct ntpb_q7_status status;
	unsigned int q7;
	bool counts = (record->type == NEURON_TPB_RECORD_SEM && !is_q7_end(record, &q7, &status)) ||
		      record->type == NEURON_TPB_RECORD_EVENT;
	bool spans = record->type == NEURON_TPB_RECORD_INSTRUCTION_START ||
		     record->type == NEURON_TPB_RECORD_INSTRUCTION_END;

	if (!trace->device_clock)
		trace->now_ns = record->host_ns;
	else if (record->device_time)
		trace->now_ns = record->device_time / 1000;

	close_interrupted_slices(trace, record);
	if (counts)
		trace_counter(trace, record);
	if (spans && track != TRACK_OF_CORE)
		trace_instruction(trace, record);
	else if (!counts || track != TRACK_OF_CORE)
		trace_mark(trace, "i", track, record_type_name(record), record);
}

void trace_end(struct trace *trace)
{
	fputs("\n]}\n", trace->stream);
}
