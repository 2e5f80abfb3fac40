// SPDX-License-Identifier: GPL-2.0-only
/* Each Q7 adds 1 to the semaphore that SP waits for. */
#include "set.h"

int main(void)
{
	ntpb_sem_add(0, 1);
	idle();
}
