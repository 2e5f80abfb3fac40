// SPDX-License-Identifier: MIT
/* The kernel that saxpy.py launches: y = a * x + y. The Q7s take pieces in turn. */
#include <neuron-tpb/kernel.h>

#define PIECE 256

NTPB_KERNEL(saxpy, float a, struct ntpb_buffer x, struct ntpb_buffer y, uint32_t count)
{
	static float xs[PIECE], ys[PIECE];

	for (uint32_t at = ntpb_rank() * PIECE; at < count; at += ntpb_ranks() * PIECE) {
		uint32_t length = count - at < PIECE ? count - at : PIECE;
		uint64_t offset = (uint64_t)at * sizeof(float);

		ntpb_get(xs, x, offset, length * sizeof(float));
		ntpb_get(ys, y, offset, length * sizeof(float));
		for (uint32_t i = 0; i < length; i++)
			ys[i] += a * xs[i];
		ntpb_put(y, offset, ys, length * sizeof(float));
	}
}
