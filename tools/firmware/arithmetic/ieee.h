/* SPDX-License-Identifier: MIT */
/*
 * IEEE 754 arithmetic, with subnormals, rounding to nearest and ties to even. There are no
 * exception flags. The includer defines the type real, the unsigned type word of its size,
 * FRACTION_BITS, leading_zeros() and high_product().
 */
#include <stdbool.h>

#define WIDTH	 (8 * (int)sizeof(word))
#define SIGN	 ((word)1 << (WIDTH - 1))
#define HIDDEN	 ((word)1 << FRACTION_BITS)
#define INFINITE (SIGN - HIDDEN)
#define QUIET	 (HIDDEN >> 1)
#define INVALID	 (INFINITE | QUIET)
#define BIAS	 ((int)(INFINITE >> FRACTION_BITS) / 2)

/* While it is worked on, a significand has its leading one in the top bit, and this many spare. */
#define SPARE_BITS (WIDTH - 1 - FRACTION_BITS)
#define HALF	   (1u << (SPARE_BITS - 1))

/* significand / 2^(WIDTH - 1) * 2^(exponent - BIAS). Bit 0 is set if lower bits were lost. */
struct number {
	word significand;
	int exponent;
};

union cast {
	real value;
	word bits;
};

static inline word bits_of(real value)
{
	union cast cast = { .value = value };

	return cast.bits;
}

static inline real real_of(word bits)
{
	union cast cast = { .bits = bits };

	return cast.value;
}

static inline word shift_right_sticky(word value, int count)
{
	if (count >= WIDTH)
		return value != 0;
	return value >> count | (value >> count << count != value);
}

static inline struct number normalize(word significand, int exponent)
{
	int shift = leading_zeros(significand);

	return (struct number){ significand << shift, exponent - shift };
}

/* @magnitude is finite, and not zero. */
static inline struct number unpack(word magnitude)
{
	if (magnitude < HIDDEN)
		return normalize(magnitude << SPARE_BITS, 1);
	return (struct number){ magnitude << SPARE_BITS | SIGN, magnitude >> FRACTION_BITS };
}

/* The leading one, and a carry from rounding, go into the exponent's field by addition. */
static real pack(word sign, word significand, int exponent)
{
	struct number n = normalize(significand, exponent);
	unsigned int rest;
	word bits;

	if (n.exponent > 2 * BIAS)
		return real_of(sign | INFINITE);
	if (n.exponent < 1)
		n = (struct number){ shift_right_sticky(n.significand, 1 - n.exponent), 1 };

	bits = ((word)(n.exponent - 1) << FRACTION_BITS) + (n.significand >> SPARE_BITS);
	rest = n.significand & (2 * HALF - 1);
	return real_of(sign | (bits + (rest + (bits & 1) > HALF)));
}

static real add(word a, word b)
{
	word large = (a & ~SIGN) < (b & ~SIGN) ? b : a, small = a ^ b ^ large;
	bool subtract = (a ^ b) & SIGN;
	struct number x, y;
	word sum;

	if ((large & ~SIGN) > INFINITE)
		return real_of(large | QUIET);
	if ((a ^ b) == SIGN)
		return real_of((a & ~SIGN) == INFINITE ? INVALID : 0);
	if ((large & ~SIGN) == INFINITE || !(small & ~SIGN))
		return real_of(large);

	/* One bit down, to leave room for a carry */
	x = unpack(large & ~SIGN);
	y = unpack(small & ~SIGN);
	sum = shift_right_sticky(y.significand, x.exponent - y.exponent + 1);
	sum = (x.significand >> 1) + (subtract ? -sum : sum);
	return pack(large & SIGN, sum, x.exponent + 1);
}

static inline real multiply(word a, word b)
{
	word sign = (a ^ b) & SIGN;
	struct number x, y;

	a &= ~SIGN;
	b &= ~SIGN;
	if (a > INFINITE || b > INFINITE)
		return real_of(sign | (a > b ? a : b) | QUIET);
	if (a == INFINITE || b == INFINITE)
		return real_of(a && b ? sign | INFINITE : INVALID);
	if (!a || !b)
		return real_of(sign);

	x = unpack(a);
	y = unpack(b);
	return pack(sign, high_product(x.significand, y.significand),
		    x.exponent + y.exponent - BIAS + 1);
}

static inline real from_integer(bool negative, uint32_t value)
{
	if (!value)
		return real_of(0);
	return pack(negative ? SIGN : 0, negative ? -value : value, BIAS + WIDTH - 1);
}

/* Rounds the magnitude down. C leaves the result open if it is above @limit; it is then @limit. */
static inline uint32_t to_integer(word bits, uint32_t limit)
{
	int exponent = (int)((bits & ~SIGN) >> FRACTION_BITS) - BIAS;
	uint32_t value;

	if (exponent < 0)
		return 0;
	if (exponent > 31)
		return limit;
	value = (bits << SPARE_BITS | SIGN) >> (WIDTH - 1 - exponent);
	return value < limit ? value : limit;
}
