/* SPDX-License-Identifier: GPL-2.0-only */
/* Ring records as lines of text or JSON */
#ifndef CLI_RECORDS_H
#define CLI_RECORDS_H

#include <neuron-tpb.h>

#include "line.h"

static inline const char *record_type_name(const struct neuron_tpb_record *record)
{
	return ntpb_name(NTPB_NAMES_RECORD, record->type);
}

/* The engine, and the fields that go by the record's type */
void add_record_fields(struct line *line, const struct neuron_tpb_record *record);

void write_record_text(FILE *stream, const struct neuron_tpb_record *record);
void write_record_json(FILE *stream, const struct neuron_tpb_record *record);

#endif
