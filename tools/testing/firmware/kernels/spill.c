// SPDX-License-Identifier: GPL-2.0-only
/* Keeps storing ARG(0) at SoC address ARG(1) and in SBUF, being denied, and posting semaphore 0. */
#include "kernel.h"

int main(void)
{
	for (;;) {
		ntpb_store32(ARG(1), ARG(0));
		ntpb_store32(ntpb_core_address(), ARG(0));
		ntpb_load32(neighbour_address());
		ntpb_sem_add(0, 1);
		delay(1000000);
	}
}
