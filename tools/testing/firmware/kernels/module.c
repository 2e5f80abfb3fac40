// SPDX-License-Identifier: GPL-2.0-only
/* The kernels of the tests of launches */
#include <assert.h>
#include <neuron-tpb/kernel.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static unsigned int calls;

NTPB_KERNEL(empty)
{
}

NTPB_KERNEL(count)
{
	printf("call %u, rank %u of %u\r\n", ++calls, ntpb_rank(), ntpb_ranks());
}

NTPB_KERNEL(types, bool a, int8_t b, uint8_t c, int16_t d, uint16_t e, int f, unsigned int g,
	    int64_t h, uint64_t i, float j, double k, const struct ntpb_buffer l, long m, char n,
	    int32_t o, size_t p)
{
	printf("%d %d %u %d %u %d %u %lld %llu %g %.15g %llu %ld %c %ld %zu\n", a, b, c, d, e, f, g,
	       h, i, j, k, l.size, m, n, (long)o, p);
}

/* Order matters to the result. */
NTPB_KERNEL(mix, struct ntpb_buffer word, uint32_t value)
{
	if (ntpb_rank() == ntpb_ranks() - 1)
		NTPB_STORE(uint32_t, word, 0, NTPB_LOAD(uint32_t, word, 0) * 31 + value);
}

NTPB_KERNEL(move, struct ntpb_buffer to, uint64_t to_offset, struct ntpb_buffer from,
	    uint64_t from_offset, size_t size)
{
	static char piece[1024];

	assert(size <= sizeof(piece));
	ntpb_get(piece, from, from_offset, size);
	ntpb_put(to, to_offset, piece, size);
}

/* In each round every Q7 takes its neighbor's word, and the first is slow. */
NTPB_KERNEL(rotate, struct ntpb_buffer words, int rounds)
{
	while (rounds--) {
		uint32_t word;

		for (volatile int delay = ntpb_rank() ? 0 : 20000; delay;)
			delay--;
		word = NTPB_LOAD(uint32_t, words, (ntpb_rank() + 1) % ntpb_ranks());
		ntpb_sync();
		NTPB_STORE(uint32_t, words, ntpb_rank(), word);
		ntpb_sync();
	}
}

/* The last Q7 holds the others up until the semaphore is set. */
NTPB_KERNEL(gate, unsigned int semaphore)
{
	if (ntpb_rank() == ntpb_ranks() - 1)
		ntpb_sem_wait(semaphore, 1);
	ntpb_sync();
}

/* Each 8 bytes across a multiple of @stride get their offset plus @salt. */
NTPB_KERNEL(stamp, struct ntpb_buffer buffer, uint32_t stride, uint64_t old_salt, uint64_t salt)
{
	for (uint64_t at = (ntpb_rank() + 1ULL) * stride - 3; at + 8 <= buffer.size;
	     at += (uint64_t)ntpb_ranks() * stride) {
		uint64_t value;

		ntpb_get(&value, buffer, at, sizeof(value));
		assert(value == (old_salt ? at + old_salt : 0));
		ntpb_put(buffer, at, &(uint64_t){ at + salt }, sizeof(value));
	}
}

/* Two cores take turns: each waits for the other's signal, and answers after mixing the word. */
NTPB_KERNEL(volley, struct ntpb_buffer words, uint32_t side, uint32_t turns)
{
	for (uint32_t turn = side; turn < turns; turn += 2) {
		ntpb_await(words, 0, turn);
		NTPB_STORE(uint32_t, words, 1, NTPB_LOAD(uint32_t, words, 1) * 31 + turn);
		ntpb_signal(words, 0, turn + 1);
	}
}

NTPB_KERNEL(lines, int count)
{
	for (int i = 0; i < count; i++)
		printf("line %d, with some more to fill the ring\n", i);
	printf("no newline");
}

NTPB_KERNEL(divide, int by)
{
	calls = 100 / (by - (int)ntpb_q7()); /* the line of the fault */
}

NTPB_KERNEL(quit, int code)
{
	exit(code);
}

NTPB_KERNEL(four, struct ntpb_buffer to, struct ntpb_buffer from, unsigned int count, float factor)
{
	calls += to.size + from.size + count + (factor > 0);
}
