// SPDX-License-Identifier: GPL-2.0-only
/* The write buffer holds a processor's outgoing stores back, so that a missing barrier shows. */
#include "bus.h"

static const struct held_store *held(const struct processor *processor, unsigned int age_rank)
{
	const struct write_buffer *buffer = &processor->buffer;

	return &buffer->store[(buffer->first + age_rank) % WRITE_BUFFER_SLOTS];
}

static void send_oldest(struct processor *processor)
{
	struct write_buffer *buffer = &processor->buffer;
	struct bus_access access = held(processor, 0)->access;

	buffer->first = (buffer->first + 1) % WRITE_BUFFER_SLOTS;
	buffer->count--;
	bus_write(processor, &access);
}

void buffer_add(struct processor *processor, const struct held_store *store)
{
	struct write_buffer *buffer = &processor->buffer;

	if (buffer->count == WRITE_BUFFER_SLOTS)
		send_oldest(processor);
	buffer->store[(buffer->first + buffer->count++) % WRITE_BUFFER_SLOTS] = *store;
}

void buffer_drain(struct processor *processor)
{
	while (processor->buffer.count)
		send_oldest(processor);
}

void buffer_drain_older(struct processor *processor, uint64_t steps)
{
	while (processor->buffer.count &&
	       processor->program.cpu.steps - held(processor, 0)->issued >= steps)
		send_oldest(processor);
}

bool buffer_overlaps(const struct processor *processor, const struct bus_access *access)
{
	for (unsigned int i = 0; i < processor->buffer.count; i++) {
		const struct bus_access *store = &held(processor, i)->access;

		if (store->to_registers == access->to_registers &&
		    store->address / 4 == access->address / 4)
			return true;
	}
	return false;
}

bool buffer_holds_data(const struct processor *processor)
{
	for (unsigned int i = 0; i < processor->buffer.count; i++)
		if (!held(processor, i)->to_evt_sem)
			return true;
	return false;
}
