// SPDX-License-Identifier: GPL-2.0-only
/* Converts each power of two to integers, and halves one down to 0. RESULT(0) counts mistakes. */
#include "kernel.h"

int main(void)
{
	volatile float single = 1, two = 2;
	volatile double twice = 1;
	unsigned int halvings = 0;

	for (unsigned int bit = 0; bit < 64; bit++, single *= 2, twice *= 2) {
		uint64_t power = 1ULL << bit;

		RESULT(0) += (uint64_t)single != power || (uint64_t)twice != power;
		if (bit < 63)
			RESULT(0) += (int64_t)-single != -(int64_t)power ||
				     (int64_t)-twice != -(int64_t)power;
		if (bit < 31)
			RESULT(0) += (int32_t)single != (int32_t)power;
	}
	for (single = 1; single; single /= two)
		halvings++;
	RESULT(0) += halvings != 150;
	finish();
}
