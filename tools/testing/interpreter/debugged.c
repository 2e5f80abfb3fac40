// SPDX-License-Identifier: GPL-2.0-only
/* For gdb's tests: the victim loads through a bad pointer, and a wrong total aborts. */
#include <stdio.h>
#include <stdlib.h>

#include <neuron-tpb/device.h>

#define NOWHERE ((int *)0x70000000)

unsigned int victim = 5, number;
int weights[] = { 10, 20, 30 };

static int total(const int *values, int count)
{
	int sum = 0;

	for (int i = 0; i < count; i++)
		sum += values[i];
	return sum;
}

int main(void)
{
	int *sbuf = ntpb_sbuf();

	number = ntpb_q7();
	sbuf[number] = total(number == victim ? NOWHERE : weights, 3);
	if (sbuf[number] != 60)
		abort();
	printf("total %d\n", sbuf[number]);
	return 0;
}
