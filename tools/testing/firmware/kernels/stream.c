// SPDX-License-Identifier: GPL-2.0-only
/* For each credit in semaphore ARG(0), Q7 c adds 1 to semaphore c, ARG(1) times. */
#include "kernel.h"

int main(void)
{
	for (uint32_t credit = 1;; credit++) {
		ntpb_sem_wait(ARG(0), credit);
		for (uint32_t left = ARG(1); left; left--)
			ntpb_sem_add(ntpb_q7(), 1);
	}
}
