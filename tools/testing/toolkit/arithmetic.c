// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints a checksum for each operation that the Q7 does in software, over CASES operands.
 * Built for the host, it prints what the host's hardware makes of the same operands.
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t state = 0x9e3779b97f4a7c15;

static uint64_t random_bits(void)
{
	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}

/* Runs of ones and zeros hit the carries, ties and limits that even bits would miss. */
static uint64_t awkward_bits(void)
{
	uint64_t choice = random_bits(), bits = random_bits();
	uint64_t run = UINT64_MAX << (choice & 63) >> (choice >> 6 & 63);

	switch (choice >> 12 & 7) {
	case 0:
		return run;
	case 1:
		return ~run;
	case 2:
		return bits & run;
	case 3:
		return bits | run;
	case 4:
		return run + (bits & 3) - 1;
	case 5:
		return (bits & 3) - 1;
	default:
		return bits;
	}
}

/* The exponent is at either end, about that of 1, or where another type's range ends. */
static uint64_t awkward_number(int fraction_bits, uint32_t top)
{
	const uint32_t centres[] = {
		0, top / 4, top / 2, top / 2 + 32, top / 2 - 138, top / 2 + 127
	};
	uint32_t choice = random_bits(), kind = choice & 7, spread = choice & 8 ? 63 : 3;
	uint32_t exponent = kind < 6 ? centres[kind] + (choice >> 8 & spread) - spread / 2 :
				       choice >> 8;
	uint64_t sign = choice >> 4 & 1 ? top + 1 : 0;

	return (sign | (exponent & top)) << fraction_bits |
	       (awkward_bits() & ((1ULL << fraction_bits) - 1));
}

static float awkward_float(void)
{
	uint32_t bits = awkward_number(23, 0xff);
	float value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

static double awkward_double(void)
{
	uint64_t bits = awkward_number(52, 0x7ff);
	double value;

	memcpy(&value, &bits, sizeof(value));
	return value;
}

/* IEEE 754 leaves a NaN's sign and payload open. */
static uint64_t float_bits(float value)
{
	uint32_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits << 1 > 0xffu << 24 ? 1ULL << 32 : bits;
}

static uint64_t double_bits(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits << 1 > 0x7ffULL << 53 ? UINT64_MAX : bits;
}

static struct {
	const char *name;
	uint64_t sum;
} results[64];
static unsigned int next;

static void note(const char *name, uint64_t value)
{
	uint64_t sum = results[next].sum + value;

	results[next].name = name;
	results[next++].sum = (sum << 9 | sum >> 55) ^ sum >> 3;
}

#define NOTE(expression)	note(#expression, (expression))
#define NOTE_FLOAT(expression)	note(#expression, float_bits(expression))
#define NOTE_DOUBLE(expression) note(#expression, double_bits(expression))

/* C defines a conversion only where the result fits. */
#define FITS(value, low, high) ((value) > (low) && (value) < (high))

static void try_integers(void)
{
	volatile uint64_t big = awkward_bits(), big2 = awkward_bits() ?: 1;
	volatile uint32_t word = awkward_bits(), word2 = (uint32_t)awkward_bits() ?: 1;
	volatile int64_t sbig = big, sbig2 = sbig == INT64_MIN && big2 == UINT64_MAX ? 1 : big2;
	volatile int32_t sword = word,
			 sword2 = sword == INT32_MIN && word2 == UINT32_MAX ? 1 : word2;

	NOTE(word / word2);
	NOTE(word % word2);
	NOTE(sword / sword2);
	NOTE(sword % sword2);
	NOTE(big * big2);
	NOTE((uint64_t)word * word2);
	NOTE(big / big2);
	NOTE(big % big2);
	NOTE(sbig / sbig2);
	NOTE(sbig % sbig2);
	NOTE_FLOAT((float)sword);
	NOTE_FLOAT((float)word);
	NOTE_FLOAT((float)sbig);
	NOTE_FLOAT((float)big);
	NOTE_DOUBLE((double)sword);
	NOTE_DOUBLE((double)word);
	NOTE_DOUBLE((double)sbig);
	NOTE_DOUBLE((double)big);
}

static void try_floats(void)
{
	volatile float f = awkward_float(), g = random_bits() & 31 ? awkward_float() : f;

	NOTE_FLOAT(f + g);
	NOTE_FLOAT(f - g);
	NOTE_FLOAT(f * g);
	NOTE_FLOAT(f / g);
	NOTE_FLOAT(sqrtf(f));
	NOTE_DOUBLE((double)f);
	NOTE((f < g) | (f <= g) << 1 | (f == g) << 2 | (f >= g) << 3 | (f > g) << 4);
	NOTE(FITS(f, -0x1.000002p31f, 0x1p31f) ? (int32_t)f : 0);
	NOTE(FITS(f, -1, 0x1p32f) ? (uint32_t)f : 0);
	NOTE(FITS(f, -0x1.000002p63f, 0x1p63f) ? (int64_t)f : 0);
	NOTE(FITS(f, -1, 0x1p64f) ? (uint64_t)f : 0);
}

static void try_doubles(void)
{
	volatile double d = awkward_double(), e = random_bits() & 31 ? awkward_double() : d;

	NOTE_DOUBLE(d + e);
	NOTE_DOUBLE(d - e);
	NOTE_DOUBLE(d * e);
	NOTE_DOUBLE(d / e);
	NOTE_DOUBLE(sqrt(d));
	NOTE_FLOAT((float)d);
	NOTE((d < e) | (d <= e) << 1 | (d == e) << 2 | (d >= e) << 3 | (d > e) << 4);
	NOTE(FITS(d, -0x1p31 - 1, 0x1p31) ? (int32_t)d : 0);
	NOTE(FITS(d, -1, 0x1p32) ? (uint32_t)d : 0);
	NOTE(FITS(d, -0x1.0000000000001p63, 0x1p63) ? (int64_t)d : 0);
	NOTE(FITS(d, -1, 0x1p64) ? (uint64_t)d : 0);
}

int main(void)
{
	for (long i = 0; i < CASES; i++) {
		next = 0;
		try_integers();
		try_floats();
		try_doubles();
	}
	for (unsigned int i = 0; i < next; i++)
		printf("%016llx %s\n", (unsigned long long)results[i].sum, results[i].name);
}
