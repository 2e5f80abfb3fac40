// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "events/records.h"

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

static void add_q7_end(struct line *line, unsigned int q7, const struct ntpb_q7_status *status)
{
	add_number(line, "q7", q7);
	if (status->state == NTPB_Q7_EXITED) {
		add_key(line, "code");
		add(line, status->exit_code < 0 ? "-" : "");
		add_decimal(line, abs(status->exit_code));
		return;
	}
	add_hex(line, "cause", status->cause);
	add_key(line, "reason");
	add(line, "\"");
	add(line, ntpb_q7_cause(status->cause));
	add(line, "\"");
}

void add_record_fields(struct line *line, const struct neuron_tpb_record *record)
{
	struct ntpb_q7_status status;
	unsigned int q7;

	if (is_q7_end(record, &q7, &status)) {
		add_q7_end(line, q7, &status);
		return;
	}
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
	case NEURON_TPB_RECORD_COPY:
		add_number(line, "ticket", record->copy.ticket);
		add_number(line, "error", record->copy.error);
		add_name(line, "reason", NTPB_NAMES_REASON, record->copy.reason);
		break;
	default:
		add_number(line, "index", record->index);
		add_hex(line, "raw0", record->hw.raw[0]);
		add_hex(line, "raw1", record->hw.raw[1]);
	}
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
	add(&line, record_type_name(record));
	add_record_fields(&line, record);
	add(&line, "\n");
	write_line(&line, stream);
}

void write_record_json(FILE *stream, const struct neuron_tpb_record *record)
{
	struct line line;

	start_line(&line, true, "{\"type\":\"");
	add(&line, record_type_name(record));
	add(&line, "\"");
	add_number(&line, "seq", record->seq);
	add_record_fields(&line, record);
	add_number(&line, "host_ns", record->host_ns);
	if (record->device_time)
		add_number(&line, "device_time", record->device_time);
	add(&line, "}\n");
	write_line(&line, stream);
}
