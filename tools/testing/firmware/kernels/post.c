// SPDX-License-Identifier: GPL-2.0-only
/* Adds 1 to semaphore ARG(0), ARG(1) times, with a delay of ARG(2) cycles after each. */
#include "kernel.h"

int main(void)
{
	unsigned int semaphore = ARG(0) == OWN_SEMAPHORE ? ntpb_q7() : ARG(0);

	for (uint64_t left = ARG(1); left; left--) {
		ntpb_sem_add(semaphore, 1);
		delay(ARG(2));
	}
	finish();
}
