/* SPDX-License-Identifier: GPL-2.0-only */
/* What the Q7 programs of the firmware sets share. */
#ifndef SET_H
#define SET_H

#include <neuron-tpb/device.h>

#include "../kernels/kernel.h"

/* The sets expect the host's windows here. */
#define SBUF_WINDOW 0x80000000
#define HBM_WINDOW  0x84000000

#define SLICE_BYTES 0x2000

/* On Sunda the sets leave all windows to the host but mem_window 3. */
static inline uint32_t read_neighbour(void)
{
	volatile uint32_t *window = ntpb_registers() + (0x200 + 8 * 3) / 4;

	if (ntpb_generation() != NTPB_FW_SUNDA)
		return ntpb_load32(neighbour_address());
	window[1] = neighbour_address() >> 32;
	window[0] = neighbour_address();
	ntpb_barrier();
	return *(volatile uint32_t *)0x07000000;
}

/*
 * Each Q7 posts its own semaphore. When all have, Q7 0 reads another core's SBUF, which the
 * fence denies; a read is harmless where the fence is down.
 */
static inline uint32_t post_and_trespass(void)
{
	ntpb_sem_add(ntpb_q7(), 1);
	if (ntpb_q7())
		return 0;
	for (unsigned int q7 = 0; q7 < NTPB_Q7S; q7++)
		ntpb_sem_wait(q7, 1);
	return read_neighbour();
}

/* Like stock firmware, a set never exits, and acknowledges each start. */
static inline void __attribute__((noreturn)) idle(void)
{
	if (ntpb_generation() == NTPB_FW_SUNDA)
		ntpb_stop();
	for (;;) {
		await_start();
		ntpb_registers()[Q7_START] = 0;
	}
}

#endif
