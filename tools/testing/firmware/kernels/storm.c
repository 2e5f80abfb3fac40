// SPDX-License-Identifier: GPL-2.0-only
/*
 * Stores to the neighbour's SBUF if ARG(1) is set, or else posts to semaphore 0. It goes on, and
 * counts in RESULT(0), until semaphore ARG(0) is set.
 */
#include "kernel.h"

int main(void)
{
	do {
		if (ARG(1))
			ntpb_store32(neighbour_address(), 1);
		else
			ntpb_sem_add(0, 1);
		RESULT(0)++;
	} while (!ntpb_sem_read(ARG(0)));
	finish();
}
