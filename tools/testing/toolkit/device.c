// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: device.elf ADDRESS
 * All eight Q7s use <neuron-tpb/device.h> at once, and check each other's work. ADDRESS is in the
 * middle of a buffer in HBM, where one window ends and the next begins.
 */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <neuron-tpb/device.h>

#define SLICE  1001
#define WORDS  0x10000 /* from ADDRESS */
#define ROUNDS 20

enum {
	SEM_ARRIVED,
	SEM_SUM,
	SEM_OWN
};

static uint64_t middle;

static void meet(void)
{
	static uint32_t arrivals;

	arrivals += NTPB_Q7S;
	ntpb_sem_add(SEM_ARRIVED, 1);
	assert(ntpb_sem_wait(SEM_ARRIVED, arrivals) >= arrivals);
}

/* That of Q7 3 lies across the middle. */
static uint64_t slice_of(unsigned int q7)
{
	return middle - 3 * SLICE - SLICE / 2 + q7 * SLICE;
}

static void fill(char *slice, unsigned int q7)
{
	for (int i = 0; i < SLICE; i++)
		slice[i] = i * 7 + (i >> 8) + q7;
}

static void check_slice(unsigned int q7)
{
	char expected[SLICE], found[SLICE + 1];
	size_t size;

	fill(expected, q7);
	ntpb_read(found + 1, slice_of(q7), SLICE);
	assert(!memcmp(found + 1, expected, SLICE));

	for (size_t done = 0; done < SLICE; done += size) {
		const char *piece;

		size = SLICE - done;
		piece = ntpb_map(slice_of(q7) + done, &size);
		assert(size && !memcmp(piece, expected + done, size));
	}
}

/* The last word of a partition of its own */
static uint32_t in_sbuf(unsigned int q7)
{
	return (NTPB_SBUF_PARTITIONS - 1 - q7) * NTPB_SBUF_PITCH + ntpb_sbuf_partition_size() - 4;
}

int main(int argc, char **argv)
{
	unsigned int me = ntpb_q7(), other = (me + 1) % NTPB_Q7S;
	char slice[SLICE], *sbuf = ntpb_sbuf();

	assert(argc == 2 && ntpb_engine() == 2);
	middle = strtoull(argv[1], NULL, 0);

	fill(slice, me);
	ntpb_write(slice_of(me), slice, SLICE);
	/* Each turn moves this Q7's window twice, while the others move theirs. */
	for (int i = 0; i < ROUNDS; i++) {
		uint64_t word = middle + WORDS + 4 * me;

		ntpb_store32(word, ntpb_load32(word) + me + 1);
		ntpb_store32(ntpb_core_address() + in_sbuf(me), i + me);
	}
	ntpb_sem_set(SEM_OWN + me, 100 + me);
	ntpb_sem_sub(SEM_OWN + me, 1);
	ntpb_event_set(NTPB_EVENTS - 1 - me);
	meet();

	check_slice(other);
	assert(ntpb_load32(middle + WORDS + 4 * other) == ROUNDS * (other + 1));
	assert(*(uint32_t *)(sbuf + in_sbuf(other)) == ROUNDS - 1 + other);
	assert(ntpb_sem_read(SEM_OWN + other) == 99 + other);
	assert(ntpb_event_read(NTPB_EVENTS - 1 - other));
	ntpb_event_clear(NTPB_EVENTS - 1 - other);
	ntpb_sem_add(SEM_SUM, me);
	meet();

	assert(!ntpb_event_read(NTPB_EVENTS - 1 - me));
	printf("generation %u, sum %u, %.2f %lld\n", ntpb_generation(),
	       (unsigned int)ntpb_sem_read(SEM_SUM), me / 4.0, 1LL << (40 + me));
}
