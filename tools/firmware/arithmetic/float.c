// SPDX-License-Identifier: MIT
/* Single precision. */
#include <string.h>

#include "arithmetic.h"

typedef float real;
typedef uint32_t word;
#define FRACTION_BITS 23
#define leading_zeros __builtin_clz

/* Bit 0 is also set if the low half is not zero. */
static inline word high_product(word a, word b)
{
	uint64_t product = multiply_wide(a, b);

	return product >> 32 | ((word)product != 0);
}

#include "ieee.h"

#define DOUBLE_BIAS 1023

float __addsf3(float a, float b)
{
	return add(bits_of(a), bits_of(b));
}

float __subsf3(float a, float b)
{
	return add(bits_of(a), bits_of(b) ^ SIGN);
}

float __mulsf3(float a, float b)
{
	return multiply(bits_of(a), bits_of(b));
}

float __floatsisf(int32_t value)
{
	return from_integer(value < 0, value);
}

float __floatunsisf(uint32_t value)
{
	return from_integer(false, value);
}

uint32_t __fixunssfsi(float value)
{
	return bits_of(value) & SIGN ? 0 : to_integer(bits_of(value), UINT32_MAX);
}

float __truncdfsf2(double value)
{
	word sign, fraction;
	uint64_t bits;
	int exponent;

	memcpy(&bits, &value, sizeof(bits));
	sign = bits >> 32 & SIGN;
	exponent = bits >> 52 & 0x7ff;
	fraction = (bits >> 21 & ~SIGN) | ((word)bits << 11 != 0);

	if (exponent > 2 * DOUBLE_BIAS && fraction)
		return real_of(sign | INVALID | fraction >> SPARE_BITS);
	/* Zeros and subnormals vanish, and infinity overflows, like their neighbours. */
	return pack(sign, SIGN | fraction, exponent - DOUBLE_BIAS + BIAS);
}
