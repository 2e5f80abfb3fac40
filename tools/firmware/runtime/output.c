// SPDX-License-Identifier: MIT
/* The standard streams. <neuron-tpb/abi.h> has the protocol. */
#include <stdio.h>

#include "runtime.h"

#define CYCLES_PER_TICK (1u << 20)

/* What shows that a reader is alive */
struct signs {
	uint32_t reader, taken;
};

/* Marks the place where the linker script is to make the ring. */
static char ring_wanted __attribute__((section(".output"), used));

static struct signs seen;
static bool reader_is_gone;
static uint32_t announced;

/* Returns whether the host has done anything since the last look. */
static bool look(void)
{
	struct signs before = seen;

	seen.reader = __ntpb_get(VIEW_READ, NTPB_FW_SEM_READER);
	seen.taken = __ntpb_get(VIEW_READ, NTPB_FW_SEM_TAKEN(__ntpb_processor()));
	if (seen.reader == before.reader && seen.taken == before.taken)
		return false;
	reader_is_gone = false;
	return true;
}

static bool has_reader(void)
{
	return seen.reader >> __ntpb_processor() & 1 && !reader_is_gone;
}

static bool is_full(void)
{
	return __ntpb_control.written - seen.taken >= __ntpb_control.output_size;
}

/* A reader that has not taken all that was announced will look again, and needs no doorbell. */
int __ntpb_announce_output(FILE *stream)
{
	uint32_t written = __ntpb_control.written;

	if (written == announced || !__ntpb_find_chip())
		return 0;
	look();
	if (has_reader() && (int32_t)(seen.taken - announced) >= 0)
		__ntpb_post(VIEW_ADD, NTPB_FW_SEM_DOORBELL, 1);
	announced = written;
	return 0;
}

static bool wait_for_room(void)
{
	uint32_t since = ntpb_cycles(), ticks = 0;

	if (!__ntpb_find_chip())
		return false;
	__ntpb_announce_output(stdout);
	do {
		if (look())
			ticks = 0;
		if (ntpb_cycles() - since >= CYCLES_PER_TICK) {
			since += CYCLES_PER_TICK;
			reader_is_gone |= ++ticks > __ntpb_control.patience;
		}
	} while (is_full() && has_reader());
	return !is_full();
}

/* A drop is not an error: printf() would stop there, and the rest would go uncounted. */
static int put(char byte, FILE *stream)
{
	uint32_t written = __ntpb_control.written;
	char *ring = (char *)__ntpb_control.output;

	if (is_full() && !wait_for_room()) {
		__ntpb_control.dropped_at = written;
		__ntpb_control.dropped += __ntpb_control.dropped != UINT32_MAX;
		return (unsigned char)byte;
	}

	ring[written & (__ntpb_control.output_size - 1)] = byte;
	ntpb_barrier();
	__ntpb_control.written = written + 1;
	if (byte == '\n')
		__ntpb_announce_output(stream);
	return (unsigned char)byte;
}

static int get(FILE *stream)
{
	return _FDEV_EOF;
}

static FILE output = FDEV_SETUP_STREAM(put, NULL, __ntpb_announce_output, _FDEV_SETUP_WRITE);
static FILE input = FDEV_SETUP_STREAM(NULL, get, NULL, _FDEV_SETUP_READ);

FILE *const stdin = &input;
FILE *const stdout = &output;
FILE *const stderr = &output;
