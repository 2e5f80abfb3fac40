/* SPDX-License-Identifier: GPL-2.0-only */
/* What the tests' programs share. Each is one file, which includes this. */
#ifndef KERNEL_H
#define KERNEL_H

#include <neuron-tpb/device.h>

#include "../exchange.h"

#define Q7_START	(0x3004 / 4)
#define Q7_RUN_STATE(c) (0x3008 / 4 + (c))

/* In .data, so that the host can put arguments into the image */
__attribute__((section(".data"))) volatile struct exchange ntpb_fw_extension;

#define ARG(n)	  (ntpb_fw_extension.arg[n])
#define RESULT(n) (ntpb_fw_extension.result[n])

/* Unlike a return from main(), this puts no record into the ring. */
static inline void __attribute__((noreturn)) finish(void)
{
	ntpb_fw_extension.done = 1;
	ntpb_stop();
}

/* The SBUF of the other core of the pair */
static inline uint64_t neighbour_address(void)
{
	return ntpb_core_address() ^ (ntpb_generation() == NTPB_FW_SUNDA ? 1ULL << 26 : 1ULL << 36);
}

static inline void await_start(void)
{
	while (!ntpb_registers()[Q7_START])
		;
}

static inline void delay(uint64_t cycles)
{
	while (cycles) {
		uint32_t start = ntpb_cycles(), part = cycles < INT32_MAX ? cycles : INT32_MAX;

		while (ntpb_cycles() - start < part)
			;
		cycles -= part;
	}
}

static inline void copy_slice(uintptr_t to, uintptr_t from, size_t size)
{
	const uint32_t *source = (uint32_t *)(from + ntpb_q7() * size);
	uint32_t *target = (uint32_t *)(to + ntpb_q7() * size);

	for (size_t i = 0; i < size / 4; i++)
		target[i] = source[i];
}

#endif
