// SPDX-License-Identifier: GPL-2.0-only
/* Noting what the engine has finished of a claim's copies. */

#include "claim/flight.h"
#include "claim/host.h"

static void tpb_flight_next_batch(struct tpb_flight *flight)
{
	flight->earlier = flight->last;
	flight->earlier_bytes = flight->bytes;
	flight->load = 0;
	flight->bytes = 0;
}

static void tpb_flight_clear(struct tpb_flight *flight)
{
	WRITE_ONCE(flight->busy, false);
	flight->writes = (struct tpb_writes){};
	flight->last = (struct tpb_ticket){};
	flight->bytes = 0;
	tpb_flight_next_batch(flight);
}

bool tpb_flight_has_landed(struct tpb_flight *flight, struct tpb_core *core,
			   struct tpb_ticket ticket)
{
	const struct tpb_host *oldest = list_first_entry_or_null(&flight->pins, struct tpb_host,
								 node);

	/* The marker may have come since the pins were looked at. */
	return (!oldest || oldest->ticket.number > ticket.number) && !tpb_copier_poll(core, ticket);
}

/**
 * tpb_flight_settle() - count the bytes that have landed, make room, and let go of pins
 * @flight: the flight
 * @core: its core, whose gate the caller holds
 * @result: what the copier says of all of the flight
 * @spent: as for tpb_host_put()
 */
void tpb_flight_settle(struct tpb_flight *flight, struct tpb_core *core, int result,
		       struct list_head *spent)
{
	struct tpb_host *host, *next;

	if (result != -EINPROGRESS) {
		if (!result)
			core->counters.bytes_copied += flight->earlier_bytes + flight->bytes;
		tpb_flight_clear(flight);
	} else if (tpb_flight_full(flight) && !tpb_copier_poll(core, flight->earlier)) {
		core->counters.bytes_copied += flight->earlier_bytes;
		tpb_flight_next_batch(flight);
	}

	list_for_each_entry_safe(host, next, &flight->pins, node) {
		if (result == -EINPROGRESS && tpb_copier_poll(core, host->ticket))
			break;
		list_del(&host->node);
		tpb_host_put(host, core, spent);
	}
}
