// SPDX-License-Identifier: MIT
/*
 * The module of ../all_reduce.c. The cores share @rows, which has a row as long as @data for each
 * of them, and one more for the sum.
 */
#include <neuron-tpb/kernel.h>
#include <sys/param.h>

#define PIECE 1024 /* bytes that a Q7 takes at a time */
#define WORDS (PIECE / sizeof(uint32_t))

static uint32_t piece[WORDS];

static void copy(struct ntpb_buffer to, uint64_t to_offset, struct ntpb_buffer from,
		 uint64_t from_offset, uint64_t size)
{
	for (uint64_t at = ntpb_rank() * PIECE; at < size; at += ntpb_ranks() * PIECE) {
		ntpb_get(piece, from, from_offset + at, MIN(PIECE, size - at));
		ntpb_put(to, to_offset + at, piece, MIN(PIECE, size - at));
	}
}

NTPB_KERNEL(all_reduce, struct ntpb_buffer data, struct ntpb_buffer rows,
	    struct ntpb_buffer signals, unsigned int core, unsigned int cores)
{
	unsigned int worker = ntpb_rank() * cores + core, workers = ntpb_ranks() * cores;

	copy(rows, core * data.size, data, 0, data.size);
	ntpb_sync_cores(signals, core, cores);

	for (uint64_t at = worker * PIECE; at < data.size; at += workers * PIECE) {
		size_t size = MIN(PIECE, data.size - at);
		uint32_t sum[WORDS] = { 0 };

		for (unsigned int row = 0; row < cores; row++) {
			ntpb_get(piece, rows, row * data.size + at, size);
			for (size_t i = 0; i < WORDS; i++)
				sum[i] += piece[i];
		}
		ntpb_put(rows, cores * data.size + at, sum, size);
	}

	ntpb_sync_cores(signals, core, cores);
	copy(data, 0, rows, cores * data.size, data.size);
}
