// SPDX-License-Identifier: GPL-2.0-only
/* Q7 c copies slice c, of ARG(2) bytes, from pointer ARG(1) to ARG(0), and posts to semaphore 0. */
#include "kernel.h"

int main(void)
{
	copy_slice(ARG(0), ARG(1), ARG(2));
	ntpb_sem_add(0, 1);
	finish();
}
