// SPDX-License-Identifier: GPL-2.0-only
/* A compute loop for a Q7: ROUNDS times, products, shifts and a branch over two vectors. */
#include <stdint.h>

#define LENGTH 1024

uint32_t x[LENGTH], y[LENGTH];
volatile uint32_t result;

int main(void)
{
	uint32_t sum = 1;

	for (int round = 0; round < ROUNDS; round++) {
		for (int i = 0; i < LENGTH; i++) {
			x[i] = x[i] * 1664525 + sum;
			sum += x[i] >> 7 ^ y[i];
			if (i % 4 == 0)
				y[i] = sum;
		}
	}
	result = sum;
	return 0;
}
