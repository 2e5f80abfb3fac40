// SPDX-License-Identifier: MIT
/* The module of ../network.c: one dense layer of int8 weights. The Q7s share the rows out. */
#include <assert.h>
#include <neuron-tpb/kernel.h>
#include <sys/param.h>

#define MAX_COLUMNS 4096

NTPB_KERNEL(layer, struct ntpb_buffer out, struct ntpb_buffer weights, struct ntpb_buffer in,
	    unsigned int rows, unsigned int columns, int shift, int8_t least)
{
	static int8_t vector[MAX_COLUMNS], row[MAX_COLUMNS];

	assert(columns <= MAX_COLUMNS);
	ntpb_get(vector, in, 0, columns);
	for (unsigned int r = ntpb_rank(); r < rows; r += ntpb_ranks()) {
		int32_t sum = 0;

		ntpb_get(row, weights, (uint64_t)r * columns, columns);
		for (unsigned int c = 0; c < columns; c++)
			sum += row[c] * vector[c];
		NTPB_STORE(int8_t, out, r, MIN(MAX(sum >> shift, least), INT8_MAX));
	}
}
