/* SPDX-License-Identifier: GPL-2.0-only */
/* Ring records as lines of text or JSON */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include <neuron-tpb.h>

#include "../../firmware/include/neuron-tpb/abi.h"
#include "events/line.h"

/* Whether it tells of a Q7's exit or fault; then it is shown as that, and not as a semaphore. */
static inline bool is_q7_end(const struct neuron_tpb_record *record, unsigned int *q7,
			     struct ntpb_q7_status *status)
{
	return record->index >= NTPB_FW_SEM_FIRST && ntpb_q7_ended(record, q7, status);
}

static inline const char *record_type_name(const struct neuron_tpb_record *record)
{
	struct ntpb_q7_status status;
	unsigned int q7;

	if (is_q7_end(record, &q7, &status))
		return status.state == NTPB_Q7_EXITED ? "exit" : "fault";
	return ntpb_name(NTPB_NAMES_RECORD, record->type);
}

/* The engine, and the fields that go by the record's type */
void add_record_fields(struct line *line, const struct neuron_tpb_record *record);

void write_record_text(FILE *stream, const struct neuron_tpb_record *record);
void write_record_json(FILE *stream, const struct neuron_tpb_record *record);

#endif
