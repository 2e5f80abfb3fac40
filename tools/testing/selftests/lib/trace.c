// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <unistd.h>

#include "trace.h"
#include "undo.h"

#define TRACING "/sys/kernel/tracing/"
#define EVENTS	TRACING "events/neuron_tpb/"

static struct trace *start(const char *events, const char *filter)
{
	char *names = format("%s", events);

	undo_later("echo 0 >" EVENTS "enable");
	MUST(!write_text(TRACING "trace", "\n"));
	MUST(!write_text(EVENTS "filter", filter));
	while (names)
		MUST(!write_text(format(EVENTS "%s/enable", strsep(&names, " ")), "1"));
	return zalloc(sizeof(struct trace));
}

/* An interrupt borrows the PID of whatever it interrupts, but sets a flag. */
struct trace *trace_start(const char *events)
{
	return start(events, format("common_pid == %d && !(common_flags & 0x18)", gettid()));
}

struct trace *trace_start_all(const char *events)
{
	return start(events, "0");
}

void trace_stop(struct trace *trace)
{
	char *text;

	MUST(!write_text(EVENTS "enable", "0"));
	text = read_text(TRACING "trace");
	while (text) {
		char *event = strstr(strsep(&text, "\n"), ": tpb_");

		if (!event)
			continue;
		trace->lines = reallocarray(trace->lines, trace->count + 1, sizeof(*trace->lines));
		MUST(trace->lines);
		trace->lines[trace->count++] = event + strlen(": ");
	}
}

ssize_t trace_find(const struct trace *trace, const char *start)
{
	for (size_t i = 0; i < trace->count; i++)
		if (!strncmp(trace->lines[i], start, strlen(start)))
			return i;
	return -1;
}

char *access_line(const char *event, const struct device *device, u32 offset, u32 value)
{
	return format("%s: tpb%d offset=0x%08x value=0x%08x", event, device->number, offset, value);
}
