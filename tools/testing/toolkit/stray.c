// SPDX-License-Identifier: GPL-2.0-only
/* Two mistakes that damage the run-time itself: its start-up code, and its variables. */
#include <stdio.h>

#include <neuron-tpb/device.h>

static void (*volatile callback)(void);
static int array[4];
static int *volatile start = array;

int main(void)
{
	puts("once");
	if (ntpb_q7() == 0)
		callback(); /* NULL */
	for (volatile int *next = start;; next++)
		*next = -1;
}
