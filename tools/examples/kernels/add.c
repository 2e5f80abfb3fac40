// SPDX-License-Identifier: MIT
/*
 * usage: add.elf COUNT [ADDRESS]
 * The eight Q7s add two tensors of COUNT words. The host shows them HBM at TENSORS, where the two
 * lie one after the other, with room for the sum. Q7 0 then reads the SoC address, if there is one.
 */
#include <neuron-tpb/device.h>
#include <stdio.h>
#include <stdlib.h>

#define TENSORS ((uint32_t *)0x84000000)

int main(int argc, char **argv)
{
	unsigned int q7 = ntpb_q7(), count = argc > 1 ? strtoul(argv[1], NULL, 0) : 0;
	unsigned int first = count * q7 / NTPB_Q7S, end = count * (q7 + 1) / NTPB_Q7S;
	uint32_t *a = TENSORS, *b = a + count, *sum = b + count;

	if (count < NTPB_Q7S) {
		puts("give a count of at least 8");
		return 2;
	}
	for (unsigned int i = first; i < end; i++)
		sum[i] = a[i] + b[i];
	printf("added elements %u to %u\n", first, end - 1);
	ntpb_sem_add(q7, 1);

	if (q7 == 0 && argc > 2)
		printf("%s reads as %#lx\n", argv[2],
		       (unsigned long)ntpb_load32(strtoull(argv[2], NULL, 0)));
	return 0;
}
