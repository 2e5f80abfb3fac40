// SPDX-License-Identifier: MIT
/* Copies to and from the mappings of the chip, a word at a time. */
#include "internal.h"

/* Orders accesses to the chip, write-combined ones too, which C's fences need not cover. */
static void chip_barrier(void)
{
#if defined(__x86_64__) || defined(__i386__)
	__asm__ __volatile__("mfence" : : : "memory");
#elif defined(__aarch64__)
	__asm__ __volatile__("dmb osh" : : : "memory");
#else
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
}

static int begin_copy(const void *chip, size_t size)
{
	if (((uintptr_t)chip | size) % sizeof(uint32_t))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_ALIGNMENT,
				   "cannot copy %zu bytes at %p: both must be multiples of 4", size,
				   chip);
	chip_barrier();
	return 0;
}

/* volatile is what stops the compiler from widening or merging the accesses below. */

int ntpb_copy_to(void *chip, const void *host, size_t size)
{
	volatile uint32_t *words = chip;

	if (begin_copy(chip, size))
		return -EINVAL;
#pragma GCC unroll 8
	for (size_t i = 0; i < size / sizeof(*words); i++) {
		uint32_t word;

		memcpy(&word, (const char *)host + i * sizeof(word), sizeof(word));
		words[i] = word;
	}
	chip_barrier();
	return 0;
}

int ntpb_copy_from(void *host, const void *chip, size_t size)
{
	const volatile uint32_t *words = chip;

	if (begin_copy(chip, size))
		return -EINVAL;
#pragma GCC unroll 8
	for (size_t i = 0; i < size / sizeof(*words); i++) {
		uint32_t word = words[i];

		memcpy((char *)host + i * sizeof(word), &word, sizeof(word));
	}
	chip_barrier();
	return 0;
}
