// SPDX-License-Identifier: MIT
/* 32-bit division. */
#include <stdint.h>

typedef uint32_t word;
typedef int32_t signed_word;
#define leading_zeros __builtin_clz

#include "divide.h"

word __udivsi3(word a, word b)
{
	return divide(a, b, CALLER).quotient;
}

word __umodsi3(word a, word b)
{
	return divide(a, b, CALLER).remainder;
}

signed_word __divsi3(signed_word a, signed_word b)
{
	return divide_signed(a, b, CALLER).quotient;
}

signed_word __modsi3(signed_word a, signed_word b)
{
	return divide_signed(a, b, CALLER).remainder;
}
