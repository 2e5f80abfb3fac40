/* SPDX-License-Identifier: MIT */
/* The helpers that the compiler calls and Debian's libgcc lacks. It has the others. */
#ifndef ARITHMETIC_H
#define ARITHMETIC_H

#include <stdint.h>

uint64_t __umulsidi3(uint32_t a, uint32_t b);
uint64_t __muldi3(uint64_t a, uint64_t b);

/*
 * libgcc has the signed remainders, but takes a division by zero for an illegal instruction. Ours
 * are weak so that a program that names -lgcc still links.
 */
uint32_t __udivsi3(uint32_t a, uint32_t b);
uint32_t __umodsi3(uint32_t a, uint32_t b);
int32_t __divsi3(int32_t a, int32_t b);
int32_t __modsi3(int32_t a, int32_t b) __attribute__((weak));
uint64_t __udivdi3(uint64_t a, uint64_t b);
uint64_t __umoddi3(uint64_t a, uint64_t b);
int64_t __divdi3(int64_t a, int64_t b);
int64_t __moddi3(int64_t a, int64_t b) __attribute__((weak));

float __addsf3(float a, float b);
float __subsf3(float a, float b);
float __mulsf3(float a, float b);
float __floatsisf(int32_t value);
float __floatunsisf(uint32_t value);
uint32_t __fixunssfsi(float value);
float __truncdfsf2(double value);

double __adddf3(double a, double b);
double __subdf3(double a, double b);
double __muldf3(double a, double b);
double __divdf3(double a, double b);
double __floatsidf(int32_t value);
double __floatunsidf(uint32_t value);
int32_t __fixdfsi(double value);
uint32_t __fixunsdfsi(double value);
double __extendsfdf2(float value);

/* The processor gives only the low half of a product, so this works in 16-bit pieces. */
static inline uint64_t multiply_wide(uint32_t a, uint32_t b)
{
	uint32_t a_low = a & 0xffff, a_high = a >> 16, b_low = b & 0xffff, b_high = b >> 16;
	uint32_t first = a_high * b_low + (a_low * b_low >> 16);
	uint32_t second = a_low * b_high + (first & 0xffff);

	return (uint64_t)(a_high * b_high + (first >> 16) + (second >> 16)) << 32 | a * b;
}

#endif
