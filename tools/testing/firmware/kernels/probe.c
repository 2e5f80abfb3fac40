// SPDX-License-Identifier: GPL-2.0-only
/*
 * Q7 0 does one task for each post to semaphore 0: it aims a window at SoC address ARG(0), loads
 * the word into RESULT(0), stores ARG(1) there, and posts to semaphore 1.
 */
#include "kernel.h"

int main(void)
{
	if (ntpb_q7())
		finish();
	for (uint32_t task = 1;; task++) {
		ntpb_sem_wait(0, task);
		RESULT(0) = ntpb_load32(ARG(0));
		ntpb_store32(ARG(0), ARG(1));
		ntpb_sem_add(1, 1);
	}
}
