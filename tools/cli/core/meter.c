// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <unistd.h>

#include "base/parse.h"
#include "core/core.h"
#include "core/meter.h"

#define QUIET_NS   (500 * NTPB_MILLISECOND)
#define REFRESH_NS (200 * NTPB_MILLISECOND)
#define ERASE_LINE "\033[K"

struct meter meter_start(const char *verb, uint64_t total)
{
	struct meter meter = { .verb = verb, .total = total, .start_ns = monotonic_ns() };

	meter.next_ns = isatty(STDERR_FILENO) ? meter.start_ns + QUIET_NS : UINT64_MAX;
	return meter;
}

/* The cursor stays at the line's start, so that an error message takes its place. */
void meter_add(struct meter *meter, uint64_t bytes)
{
	uint64_t now_ns = monotonic_ns();
	double seconds = (double)(now_ns - meter->start_ns) / NTPB_SECOND;
	char of_total[64] = "";

	meter->done += bytes;
	if (now_ns < meter->next_ns)
		return;
	if (meter->total)
		snprintf(of_total, sizeof(of_total), " of %llu", (meter->total + MIB - 1) / MIB);
	fprintf(stderr, ERASE_LINE "%s %llu%s MiB, %.0f MiB/s\r", meter->verb, meter->done / MIB,
		of_total, (double)meter->done / MIB / seconds);
	meter->next_ns = now_ns + REFRESH_NS;
	meter->shown = true;
}

void meter_end(const struct meter *meter)
{
	if (meter->shown)
		fputs(ERASE_LINE, stderr);
}
