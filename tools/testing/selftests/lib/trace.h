/* SPDX-License-Identifier: GPL-2.0-only */
/* Capturing the driver's tracepoints */
#ifndef SELFTESTS_TRACE_H
#define SELFTESTS_TRACE_H

#include "device.h"

struct trace {
	size_t count;
	char **lines; /* each from the event's name on */
};

/* Record the named events, separated by spaces, that this thread causes... */
struct trace *trace_start(const char *events);
/* ...or that anything does */
struct trace *trace_start_all(const char *events);
void trace_stop(struct trace *trace);
/* The position of the first line that starts with this text, or -1 */
ssize_t trace_find(const struct trace *trace, const char *start);
/* How a register access appears */
char *access_line(const char *event, const struct device *device, u32 offset, u32 value);

#endif
