// SPDX-License-Identifier: MIT
/* 64-bit products. */
#include "arithmetic.h"

uint64_t __umulsidi3(uint32_t a, uint32_t b)
{
	return multiply_wide(a, b);
}

uint64_t __muldi3(uint64_t a, uint64_t b)
{
	uint32_t cross = (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;

	return multiply_wide(a, b) + ((uint64_t)cross << 32);
}
