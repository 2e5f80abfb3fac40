// SPDX-License-Identifier: MIT
/* 64-bit division. */
#include <stdint.h>

typedef uint64_t word;
typedef int64_t signed_word;
#define leading_zeros __builtin_clzll

#include "divide.h"

word __udivdi3(word a, word b)
{
	return divide(a, b, CALLER).quotient;
}

word __umoddi3(word a, word b)
{
	return divide(a, b, CALLER).remainder;
}

signed_word __divdi3(signed_word a, signed_word b)
{
	return divide_signed(a, b, CALLER).quotient;
}

signed_word __moddi3(signed_word a, signed_word b)
{
	return divide_signed(a, b, CALLER).remainder;
}
