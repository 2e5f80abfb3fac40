// SPDX-License-Identifier: GPL-2.0-only
/* Reads the neighbour's SBUF. Then, if ARG(0) is set, Q7 c adds c + 1 to semaphore c. */
#include "kernel.h"

int main(void)
{
	RESULT(0) = ntpb_load32(neighbour_address());
	if (ARG(0))
		ntpb_sem_add(ntpb_q7(), ntpb_q7() + 1);
	finish();
}
