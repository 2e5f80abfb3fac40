/* SPDX-License-Identifier: GPL-2.0-only */
/* What a claim's copies have in the engine. */
#ifndef NEURON_TPB_FLIGHT_H
#define NEURON_TPB_FLIGHT_H

#include "core/core.h"

/* What fills a batch: its bytes, and a little for each piece */
#define TPB_BATCH_LOAD SZ_16M

/* What a flight writes */
struct tpb_writes {
	u64 low, high; /* on the chip, nothing outside these addresses */
	bool host;
	bool bounce; /* host memory that has the bytes only once it is unmapped */
	bool semaphores;
};

/*
 * At most two batches, so that one runs while the next is made. That bounds the pinned memory, the
 * wait after a signal, and the time inside the gate.
 */
struct tpb_flight {
	struct tpb_ticket last; /* for all of it */
	struct tpb_ticket earlier; /* for the batch before the present one */
	bool busy; /* @last has not been seen settled; also read without the gate */
	u64 load; /* of the present batch */
	u64 bytes; /* that it writes */
	u64 earlier_bytes; /* likewise */
	struct tpb_writes writes;
	struct list_head pins; /* that jobs have finished with, by ticket */
};

static inline bool tpb_flight_full(const struct tpb_flight *flight)
{
	return flight->load >= TPB_BATCH_LOAD;
}

static inline bool tpb_flight_writes(const struct tpb_flight *flight, u64 addr, u64 size)
{
	return addr < flight->writes.high && flight->writes.low < addr + size;
}

/* Whether the ticket is done, and no memory that it stands for is still mapped */
bool tpb_flight_has_landed(struct tpb_flight *flight, struct tpb_core *core,
			   struct tpb_ticket ticket);
void tpb_flight_settle(struct tpb_flight *flight, struct tpb_core *core, int result,
		       struct list_head *spent);

#endif
