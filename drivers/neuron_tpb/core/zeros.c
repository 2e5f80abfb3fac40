// SPDX-License-Identifier: GPL-2.0-only
/* A short list of spans, so that memory which is zeroed at a close is not zeroed again. */

#include <linux/kernel.h>

#include "core/zeros.h"

static void tpb_zeros_drop(struct tpb_zeros *zeros, unsigned int i)
{
	zeros->spans[i] = zeros->spans[--zeros->count];
}

static void tpb_zeros_append(struct tpb_zeros *zeros, struct tpb_span span)
{
	const struct tpb_span *spans = zeros->spans;
	unsigned int shortest = 0;

	if (zeros->count == ARRAY_SIZE(zeros->spans)) {
		for (unsigned int i = 1; i < zeros->count; i++)
			if (spans[i].end - spans[i].start <
			    spans[shortest].end - spans[shortest].start)
				shortest = i;
		tpb_zeros_drop(zeros, shortest);
	}
	zeros->spans[zeros->count++] = span;
}

/* The span that was added last is never the one forgotten, so zeroing in steps gets to its end. */
void tpb_zeros_add(struct tpb_zeros *zeros, struct tpb_span span)
{
	for (unsigned int i = zeros->count; i--;) {
		const struct tpb_span *old = &zeros->spans[i];

		if (old->end < span.start || old->start > span.end)
			continue;
		span = (struct tpb_span){ min(span.start, old->start), max(span.end, old->end) };
		tpb_zeros_drop(zeros, i);
	}
	tpb_zeros_append(zeros, span);
}

void tpb_zeros_remove(struct tpb_zeros *zeros, struct tpb_span span)
{
	struct tpb_span below = { span.start, span.start }, above = { span.end, span.end };

	for (unsigned int i = zeros->count; i--;) {
		const struct tpb_span *old = &zeros->spans[i];

		if (old->end <= span.start || old->start >= span.end)
			continue;
		below.start = min(below.start, old->start);
		above.end = max(above.end, old->end);
		tpb_zeros_drop(zeros, i);
	}
	if (below.start < below.end)
		tpb_zeros_append(zeros, below);
	if (above.start < above.end)
		tpb_zeros_append(zeros, above);
}

/* Narrows @span to its first stretch that is not known to be zero. Returns whether there is one. */
bool tpb_zeros_find_unknown(const struct tpb_zeros *zeros, struct tpb_span *span)
{
	u64 from = span->start;

	for (unsigned int i = 0; i < zeros->count; i++) {
		const struct tpb_span *known = &zeros->spans[i];

		if (known->start > from)
			span->end = min(span->end, known->start);
		else
			span->start = max(span->start, known->end);
	}
	return span->start < span->end;
}
