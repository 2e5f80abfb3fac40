/* SPDX-License-Identifier: GPL-2.0-only */
/* Copying a record to each ring that listens; inline, since it runs for each one. */
#ifndef NEURON_TPB_DELIVER_H
#define NEURON_TPB_DELIVER_H

#include "core/core.h"
#include "events/ring.h"

/* Readers see the record after tpb_stream_commit(). */
static __always_inline void tpb_deliver(struct tpb_core *core,
					const struct neuron_tpb_record *record, enum tpb_rank rank)
{
	struct tpb_ring *ring;

	lockdep_assert_held(&core->stream.lock);
	trace_tpb_record(core->minor, record);
	list_for_each_entry(ring, &core->stream.rings, node)
		if (!tpb_ring_push(ring, record, rank))
			core->counters.dropped++;
}

/* Follows tpb_deliver(), once for a batch. */
static inline void tpb_count_delivered(struct tpb_core *core, unsigned int count)
{
	WRITE_ONCE(core->counters.records, core->counters.records + count);
	core->counters.dropped += (u64)count * core->stream.parked;
}

#endif
