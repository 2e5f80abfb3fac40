// SPDX-License-Identifier: MIT
/* The table of a handle's buffers. Indices count up, so their low bits serve as the hash. */
#include <stdlib.h>

#include "buffers.h"

#define FIRST_SIZE 64

/* The link that leads to the entry, or the empty one at the end of its bucket */
static struct ntpb_known_buffer **link_to(const struct ntpb_buffers *buffers, unsigned int index)
{
	struct ntpb_known_buffer **link = &buffers->buckets[index & (buffers->size - 1)];

	while (*link && (*link)->buffer.index != index)
		link = &(*link)->next;
	return link;
}

static void insert(struct ntpb_buffers *buffers, struct ntpb_known_buffer *known)
{
	known->next = NULL;
	*link_to(buffers, known->buffer.index) = known;
	buffers->count++;
}

/* A table that cannot grow only gets slower. */
static void grow(struct ntpb_buffers *buffers)
{
	struct ntpb_buffers larger = { .size = buffers->size ? 2 * buffers->size : FIRST_SIZE };

	larger.buckets = calloc(larger.size, sizeof(struct ntpb_known_buffer *));
	if (!larger.buckets)
		return;
	for (size_t i = 0; i < buffers->size; i++) {
		for (struct ntpb_known_buffer *known = buffers->buckets[i], *next; known;
		     known = next) {
			next = known->next;
			insert(&larger, known);
		}
	}
	free(buffers->buckets);
	*buffers = larger;
}

struct ntpb_known_buffer *ntpb_buffers_find(const struct ntpb_buffers *buffers, unsigned int index)
{
	return buffers->size ? *link_to(buffers, index) : NULL;
}

struct ntpb_known_buffer *ntpb_buffers_add(struct ntpb_buffers *buffers,
					   const struct ntpb_buffer *buffer)
{
	struct ntpb_known_buffer *known = ntpb_buffers_find(buffers, buffer->index);

	if (known)
		return known;
	if (buffers->count >= buffers->size)
		grow(buffers);
	known = buffers->size ? malloc(sizeof(*known)) : NULL;
	if (known) {
		*known = (struct ntpb_known_buffer){ .buffer = *buffer };
		insert(buffers, known);
	}
	return known;
}

struct ntpb_known_buffer *ntpb_buffers_remove(struct ntpb_buffers *buffers, unsigned int index)
{
	struct ntpb_known_buffer **link = buffers->size ? link_to(buffers, index) : NULL;
	struct ntpb_known_buffer *known = link ? *link : NULL;

	if (known) {
		*link = known->next;
		buffers->count--;
	}
	return known;
}

void ntpb_buffers_clear(struct ntpb_buffers *buffers, void (*drop)(struct ntpb_known_buffer *))
{
	for (size_t i = 0; i < buffers->size; i++)
		while (buffers->buckets[i])
			drop(ntpb_buffers_remove(buffers, buffers->buckets[i]->buffer.index));
	free(buffers->buckets);
	*buffers = (struct ntpb_buffers){ 0 };
}
