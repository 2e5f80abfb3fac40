/* SPDX-License-Identifier: MIT */
/* What an owner's handle remembers of its HBM buffers, so that using one needs no system call. */
#ifndef NTPB_BUFFERS_H
#define NTPB_BUFFERS_H

#include "neuron-tpb.h"

struct ntpb_known_buffer {
	struct ntpb_known_buffer *next; /* in its bucket */
	struct ntpb_buffer buffer;
	void *mapping; /* or NULL */
	int64_t last_launch; /* none with a higher ticket has it as an argument */
};

/* A hash table by index. Zeros are an empty one, and the caller serialises. */
struct ntpb_buffers {
	struct ntpb_known_buffer **buckets;
	size_t size; /* a power of two, or 0 */
	size_t count;
};

struct ntpb_known_buffer *ntpb_buffers_find(const struct ntpb_buffers *buffers, unsigned int index);
/* Gives the entry that is there already, or a new one, or NULL when memory is short. */
struct ntpb_known_buffer *ntpb_buffers_add(struct ntpb_buffers *buffers,
					   const struct ntpb_buffer *buffer);
/* These two hand the entries that they take out to the caller, or to its function. */
struct ntpb_known_buffer *ntpb_buffers_remove(struct ntpb_buffers *buffers, unsigned int index);
void ntpb_buffers_clear(struct ntpb_buffers *buffers, void (*drop)(struct ntpb_known_buffer *));

#endif
