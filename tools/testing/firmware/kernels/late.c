// SPDX-License-Identifier: GPL-2.0-only
/* A module whose load does not end until semaphore 7 is set */
#include <neuron-tpb/kernel.h>

__attribute__((constructor)) static void await_host(void)
{
	ntpb_sem_wait(7, 1);
}

NTPB_KERNEL(empty)
{
}
