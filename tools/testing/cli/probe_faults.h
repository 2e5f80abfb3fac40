/* SPDX-License-Identifier: GPL-2.0-only */
/* Included before the probe's source, this makes it go wrong as a chip might. */
#include <neuron-tpb/device.h>

#include "../../firmware/probe/probe.h"

#define NX 8

extern struct probe_block ntpb_fw_extension;

#ifdef DEAD
/* The NX never gets to main(), and the Q7s leave every trial out. */
static void __attribute__((constructor)) stop_the_nx(void)
{
	if (ntpb_fw_extension.orders.number == NX)
		ntpb_stop();
}

#define SHOULD_TRY 0
#else
static inline int goes_on(unsigned int processor, unsigned int stage)
{
	if ((processor == NX && stage == PROBE_MUL16) || (processor == 5 && stage == PROBE_NSA))
		__builtin_trap();
	if (processor == 3 && stage == PROBE_SBUF)
		ntpb_stop();
	return processor != NX || stage != PROBE_ABS;
}

#define SHOULD_TRY goes_on(orders->number, stage)
#endif
