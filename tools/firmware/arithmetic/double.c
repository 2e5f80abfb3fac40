// SPDX-License-Identifier: MIT
/* Double precision. */
#include <string.h>

#include "arithmetic.h"

typedef double real;
typedef uint64_t word;
#define FRACTION_BITS 52
#define leading_zeros __builtin_clzll

/* Bit 0 is also set if the low half is not zero. */
static inline word high_product(word a, word b)
{
	word low = multiply_wide(a, b);
	word first = multiply_wide(a >> 32, b) + (low >> 32);
	word second = multiply_wide(a, b >> 32) + (uint32_t)first;

	return (multiply_wide(a >> 32, b >> 32) + (first >> 32) + (second >> 32)) |
	       ((uint32_t)(low | second) != 0);
}

#include "ieee.h"

#define FLOAT_BIAS	    127
#define FLOAT_FRACTION_BITS 23

/* The significand, a bit in case the quotient is below 1, and one to round by */
#define QUOTIENT_BITS (FRACTION_BITS + 3)

double __adddf3(double a, double b)
{
	return add(bits_of(a), bits_of(b));
}

double __subdf3(double a, double b)
{
	return add(bits_of(a), bits_of(b) ^ SIGN);
}

double __muldf3(double a, double b)
{
	return multiply(bits_of(a), bits_of(b));
}

double __divdf3(double dividend, double divisor)
{
	word a = bits_of(dividend) & ~SIGN, b = bits_of(divisor) & ~SIGN;
	word sign = (bits_of(dividend) ^ bits_of(divisor)) & SIGN;
	word quotient = 0;
	struct number x, y;

	if (a > INFINITE || b > INFINITE)
		return real_of(sign | (a > b ? a : b) | QUIET);
	if (a == INFINITE || !b)
		return real_of(a == b ? INVALID : sign | INFINITE);
	if (b == INFINITE || !a)
		return real_of(sign);

	x = unpack(a);
	y = unpack(b);
	a = x.significand >> 1;
	b = y.significand >> 1;
	for (int i = 0; i < QUOTIENT_BITS; i++, a <<= 1) {
		quotient <<= 1;
		if (a >= b) {
			a -= b;
			quotient |= 1;
		}
	}
	return pack(sign, quotient << (WIDTH - QUOTIENT_BITS) | (a != 0),
		    x.exponent - y.exponent + BIAS);
}

double __floatsidf(int32_t value)
{
	return from_integer(value < 0, value);
}

double __floatunsidf(uint32_t value)
{
	return from_integer(false, value);
}

int32_t __fixdfsi(double value)
{
	word bits = bits_of(value);

	return bits & SIGN ? -to_integer(bits, 1u << 31) : to_integer(bits, INT32_MAX);
}

uint32_t __fixunsdfsi(double value)
{
	return bits_of(value) & SIGN ? 0 : to_integer(bits_of(value), UINT32_MAX);
}

double __extendsfdf2(float value)
{
	word sign, fraction;
	uint32_t bits;
	int exponent;

	memcpy(&bits, &value, sizeof(bits));
	sign = (word)bits << 32 & SIGN;
	exponent = bits >> FLOAT_FRACTION_BITS & 0xff;
	fraction = (word)bits << (FRACTION_BITS - FLOAT_FRACTION_BITS) & (HIDDEN - 1);

	if (exponent > 2 * FLOAT_BIAS)
		return real_of(sign | (fraction ? INVALID | fraction : INFINITE));
	if (exponent)
		return real_of(sign | (word)(exponent - FLOAT_BIAS + BIAS) << FRACTION_BITS |
			       fraction);
	return fraction ? pack(sign, fraction << SPARE_BITS, 1 - FLOAT_BIAS + BIAS) : real_of(sign);
}
