/* SPDX-License-Identifier: GPL-2.0-only */
/* Ring records as a trace for Perfetto */
#ifndef CLI_TRACE_H
#define CLI_TRACE_H

#include <stdbool.h>
#include <stdio.h>

#include <neuron-tpb.h>

/* The instruction that an engine has started */
struct slice {
	bool open;
	uint32_t index;
};

struct trace {
	FILE *stream;
	bool device_clock;
	uint64_t now_ns;
	struct slice slice[NEURON_TPB_ENGINES];
};

void trace_begin(struct trace *trace, const char *core);
void trace_record(struct trace *trace, const struct neuron_tpb_record *record);
void trace_end(struct trace *trace);

#endif
