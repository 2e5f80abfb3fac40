// SPDX-License-Identifier: MIT
/* Copies to and from the mappings of the chip: by DMA where that is cheaper than by the CPU. */
#include <sys/param.h>

#include "internal.h"

/*
 * A copy by DMA costs a system call and a few trips over the link, about ten trips' time in all.
 * Each word that the CPU reads is one trip, while its writes are posted and cost a tenth or less.
 */
#define MAX_CPU_READ  32
#define MAX_CPU_WRITE 256

/* One operation stays within a partition. */
#define SBUF_PITCH (256 << 10)

#define BY_CPU 1

void ntpb_chip_barrier(void)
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
	ntpb_chip_barrier();
	return 0;
}

/* Like an access to a mapping, this outlasts signals: the call goes on from where it was. */
static int submit(struct ntpb_core *core, const struct neuron_tpb_copy_op *op)
{
	struct neuron_tpb_copy arg = {
		.hdr = { .size = sizeof(arg), .flags = NEURON_TPB_COPY_UNORDERED },
		.count = 1,
		.ops = (uintptr_t)op,
	};

	while (ioctl(core->fd, NEURON_TPB_COPY, &arg)) {
		if (errno == EIO)
			return ntpb_explain(core, NEURON_TPB_COPY, &arg.hdr, EIO);
		if (errno != EINTR)
			return BY_CPU;
	}
	return 0;
}

/*
 * Gives BY_CPU if the mapping is not the library's, or if the driver refuses. The copy then waits
 * for a reset, or raises SIGBUS, as any access to the mapping does.
 */
static int copy_by_dma(const void *chip, const void *host, size_t size, bool to_host)
{
	struct neuron_tpb_copy_op op = { .kind = NEURON_TPB_COPY_BYTES };
	struct neuron_tpb_place *on_chip = to_host ? &op.from : &op.to;
	struct neuron_tpb_place *on_host = to_host ? &op.to : &op.from;
	struct ntpb_range mapping;
	int result = 0;

	if (!ntpb_ranges_find(&ntpb_chip_mappings, chip, size, &mapping))
		return BY_CPU;
	*on_chip = ntpb_range_place(&mapping, chip);
	*on_host = ntpb_host_place(mapping.core, host, size, to_host);

	for (; size && !result; size -= op.size) {
		op.size = size;
		if (mapping.space == NEURON_TPB_SPACE_SBUF)
			op.size = MIN(size, SBUF_PITCH - on_chip->offset % SBUF_PITCH);
		result = submit(mapping.core, &op);
		on_chip->offset += op.size;
		on_host->offset += op.size;
	}
	return result;
}

/* volatile is what stops the compiler from widening or merging the accesses below. */

static void write_words(volatile uint32_t *chip, const char *host, size_t size)
{
	for (const char *end = host + size; host < end; host += sizeof(*chip)) {
		uint32_t word;

		memcpy(&word, host, sizeof(word));
		*chip++ = word;
	}
	ntpb_chip_barrier();
}

static void read_words(char *host, const volatile uint32_t *chip, size_t size)
{
	for (const char *end = host + size; host < end; host += sizeof(*chip)) {
		uint32_t word = *chip++;

		memcpy(host, &word, sizeof(word));
	}
	ntpb_chip_barrier();
}

int ntpb_copy_to(void *chip, const void *host, size_t size)
{
	int result;

	if (begin_copy(chip, size))
		return -EINVAL;
	result = size > MAX_CPU_WRITE ? copy_by_dma(chip, host, size, false) : BY_CPU;
	if (result != BY_CPU)
		return result;
	write_words(chip, host, size);
	return 0;
}

int ntpb_copy_from(void *host, const void *chip, size_t size)
{
	int result;

	if (begin_copy(chip, size))
		return -EINVAL;
	result = size > MAX_CPU_READ ? copy_by_dma(chip, host, size, true) : BY_CPU;
	if (result != BY_CPU)
		return result;
	read_words(host, chip, size);
	return 0;
}
