// SPDX-License-Identifier: MIT
/* The module of ../scale.c. Each Q7 takes every eighth element. */
#include <neuron-tpb/kernel.h>

NTPB_KERNEL(scale, struct ntpb_buffer data, unsigned int count, float factor)
{
	for (unsigned int i = ntpb_rank(); i < count; i += ntpb_ranks())
		NTPB_STORE(float, data, i, NTPB_LOAD(float, data, i) * factor);
}
