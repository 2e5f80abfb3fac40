/* SPDX-License-Identifier: GPL-2.0-only */
/* How a processor accesses all that lies outside its own IRAM and DRAM. */
#ifndef MODEL_BUS_H
#define MODEL_BUS_H

#include "processor.h"

enum bus_target {
	BUS_NO_WINDOW,
	BUS_NOTHING, /* behind a window */
	BUS_DENIED, /* by a remapper */
	BUS_MEMORY, /* or whatever else takes any width */
	BUS_OWN_REGISTERS,
	BUS_OWN_EVT_SEM,
	BUS_OTHER_EVT_SEM,
	BUS_OTHER_REGISTERS,
};

struct bus_route {
	struct bus_access access;
	enum bus_target target;
	bool by_shortcut;
	struct soc_path path;
};

/* bus.c. Finding a route has no effect, and neither has a peek. */
void bus_find(struct processor *processor, uint32_t pointer, unsigned int size,
	      enum soc_access direction, struct bus_route *route);
uint32_t bus_peek(const struct processor *processor, const struct bus_route *route);
uint32_t bus_read(const struct processor *processor, const struct bus_route *route);
void bus_write(struct processor *processor, const struct bus_access *access);

/* shortcut.c. Only a path that ends in memory may be added. */
void shortcut_add(struct processor *processor, uint32_t pointer, const struct soc_path *path);
bool shortcut_by_pointer(struct processor *processor, uint32_t pointer, enum soc_access direction,
			 struct soc_path *path);
bool shortcut_by_address(struct processor *processor, uint64_t soc, enum soc_access direction,
			 struct soc_path *path);

/* buffer.c: the write buffer. */
void buffer_add(struct processor *processor, const struct held_store *store);
void buffer_drain(struct processor *processor);
void buffer_drain_older(struct processor *processor, uint64_t steps);
bool buffer_overlaps(const struct processor *processor, const struct bus_access *access);
bool buffer_holds_data(const struct processor *processor); /* any store but to EVT_SEM */

/* polling.c: what a program is waiting for, if it is. */
struct poll {
	bool waits;
	bool for_evt_sem;
	bool for_memory; /* or for anything else that changes without a wake-up */
	uint64_t clock_ns; /* until CCOUNT ends the wait; NEVER if it does not read CCOUNT */
};

struct poll poll_examine(struct processor *processor, uint32_t max_steps);

#endif
