// SPDX-License-Identifier: GPL-2.0-only
/*
 * A reader must keep up with millions of records, and each is only numbers and fixed names. So
 * lines are put together here, without printf() or a JSON tree.
 */
#include "records.h"

#define TRACK_OF_CORE NEURON_TPB_ENGINES
#define MAX_DIGITS    20

struct line {
	char *end;
	bool json;
	char text[512];
};

static inline void add(struct line *line, const char *text)
{
	line->end = mempcpy(line->end, text, strlen(text));
}

static inline void start_line(struct line *line, bool json, const char *text)
{
	line->end = line->text;
	line->json = json;
	add(line, text);
}

static void write_line(const struct line *line, FILE *stream)
{
	fwrite_unlocked(line->text, 1, line->end - line->text, stream);
}

/* With at least @width characters; the first ones are then @padding. */
static inline void add_digits(struct line *line, uint64_t value, unsigned int base, int width,
			      char padding)
{
	char digits[2 * MAX_DIGITS], *end = digits + MAX_DIGITS, *first = end;

	do {
		unsigned int digit = value % base;

		*--first = base == 10 || digit < 10 ? '0' + digit : 'a' + digit - 10;
		value /= base;
	} while (value);
	while (end - first < width)
		*--first = padding;
	/* A copy of fixed size needs no call. */
	memcpy(line->end, first, MAX_DIGITS);
	line->end += end - first;
}

static void add_decimal(struct line *line, uint64_t value)
{
	add_digits(line, value, 10, 0, 0);
}

static inline void add_key(struct line *line, const char *key)
{
	if (line->json) {
		add(line, ",\"");
		add(line, key);
		add(line, "\":");
	} else {
		add(line, " ");
		add(line, key);
		add(line, "=");
	}
}

static inline void add_number(struct line *line, const char *key, uint64_t value)
{
	add_key(line, key);
	add_decimal(line, value);
}

static void add_quote(struct line *line)
{
	if (line->json)
		add(line, "\"");
}

static void add_hex(struct line *line, const char *key, uint64_t value)
{
	add_key(line, key);
	add_quote(line);
	add(line, "0x");
	add_digits(line, value, 16, 0, 0);
	add_quote(line);
}

static void add_name(struct line *line, const char *key, enum ntpb_names kind, unsigned int value)
{
	add_key(line, key);
	add_quote(line);
	add(line, ntpb_name(kind, value));
	add_quote(line);
}

/* Text shows only flags that are set. */
static void add_flag(struct line *line, const char *key, bool value)
{
	if (!line->json && !value)
		return;
	add_key(line, key);
	add(line, value ? "true" : "false");
}

static void add_payload(struct line *line, const struct neuron_tpb_record *record)
{
	if (record->engine != NEURON_TPB_NONE)
		add_name(line, "engine", NTPB_NAMES_ENGINE, record->engine);

	switch (record->type) {
	case NEURON_TPB_RECORD_SEM:
	case NEURON_TPB_RECORD_EVENT:
		add_number(line, "index", record->index);
		add_number(line, "value", record->hw.value);
		if (record->type == NEURON_TPB_RECORD_EVENT)
			add_flag(line, "repeated", record->flags & NEURON_TPB_RECORD_REPEATED);
		break;
	case NEURON_TPB_RECORD_NOTIFY:
	case NEURON_TPB_RECORD_INSTRUCTION_START:
	case NEURON_TPB_RECORD_INSTRUCTION_END:
	case NEURON_TPB_RECORD_ERROR:
		add_number(line, "index", record->index);
		add_number(line, "detail", record->hw.detail);
		add_number(line, "value", record->hw.value);
		break;
	case NEURON_TPB_RECORD_DENY:
		add_number(line, "guard", record->index);
		add_number(line, "reads", record->deny.reads);
		add_number(line, "writes", record->deny.writes);
		add_number(line, "total_reads", record->deny.total_reads);
		add_number(line, "total_writes", record->deny.total_writes);
		break;
	case NEURON_TPB_RECORD_STOP:
		add_name(line, "state", NTPB_NAMES_RUN, record->index);
		add_hex(line, "pc", record->stop.pc);
		add_hex(line, "run_state", record->stop.run_state);
		break;
	case NEURON_TPB_RECORD_RESET:
		break;
	case NEURON_TPB_RECORD_END:
		add_name(line, "reason", NTPB_NAMES_END, record->index);
		break;
	case NEURON_TPB_RECORD_LOST:
		add_number(line, "count", record->lost.count);
		add_flag(line, "hardware", record->flags & NEURON_TPB_RECORD_HARDWARE);
		break;
	default:
		add_number(line, "index", record->index);
		add_hex(line, "raw0", record->hw.raw[0]);
		add_hex(line, "raw1", record->hw.raw[1]);
	}
}

static const char *type_name(const struct neuron_tpb_record *record)
{
	return ntpb_name(NTPB_NAMES_RECORD, record->type);
}

void write_record_text(FILE *stream, const struct neuron_tpb_record *record)
{
	struct line line;

	start_line(&line, false, "[");
	add_digits(&line, record->host_ns / NTPB_SECOND, 10, 5, ' ');
	add(&line, ".");
	add_digits(&line, record->host_ns % NTPB_SECOND / 1000, 10, 6, '0');
	add(&line, "] ");
	add_decimal(&line, record->seq);
	add(&line, " ");
	add(&line, type_name(record));
	add_payload(&line, record);
	add(&line, "\n");
	write_line(&line, stream);
}

void write_record_json(FILE *stream, const struct neuron_tpb_record *record)
{
	struct line line;

	start_line(&line, true, "{\"type\":\"");
	add(&line, type_name(record));
	add(&line, "\"");
	add_number(&line, "seq", record->seq);
	add_payload(&line, record);
	add_number(&line, "host_ns", record->host_ns);
	if (record->device_time)
		add_number(&line, "device_time", record->device_time);
	add(&line, "}\n");
	write_line(&line, stream);
}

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
	add(&line, type_name(record));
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
	add_payload(&line, record);
	add(&line, "}}");
	write_line(&line, trace->stream);
}

/* An instruction may report only its start or only its end; slices must still pair up. */
static void trace_instruction(struct trace *trace, const struct neuron_tpb_record *record)
{
	bool starts = record->type == NEURON_TPB_RECORD_INSTRUCTION_START;
	bool *open = &trace->in_instruction[record->engine];

	if (*open)
		trace_mark(trace, "E", record->engine, "instruction", record);
	if (starts)
		trace_mark(trace, "B", record->engine, "instruction", record);
	else if (!*open)
		trace_mark(trace, "i", record->engine, type_name(record), record);
	*open = starts;
}

void trace_record(struct trace *trace, const struct neuron_tpb_record *record)
{
	unsigned int track = record->engine < NEURON_TPB_ENGINES ? record->engine : TRACK_OF_CORE;
	bool counts = record->type == NEURON_TPB_RECORD_SEM ||
		      record->type == NEURON_TPB_RECORD_EVENT;
	bool spans = record->type == NEURON_TPB_RECORD_INSTRUCTION_START ||
		     record->type == NEURON_TPB_RECORD_INSTRUCTION_END;

	if (!trace->device_clock)
		trace->now_ns = record->host_ns;
	else if (record->device_time)
		trace->now_ns = record->device_time / 1000;

	if (counts)
		trace_counter(trace, record);
	if (spans && track != TRACK_OF_CORE)
		trace_instruction(trace, record);
	else if (!counts || track != TRACK_OF_CORE)
		trace_mark(trace, "i", track, type_name(record), record);
}

void trace_end(struct trace *trace)
{
	fputs("\n]}\n", trace->stream);
}
