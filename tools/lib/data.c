// SPDX-License-Identifier: MIT
/* Data on the chip: HBM buffers, SBUF, and the windows through which firmware sees them. */
#include "internal.h"

int ntpb_window_set(struct ntpb_core *core, enum neuron_tpb_engine engine,
		    const struct neuron_tpb_window *windows, unsigned int count)
{
	struct neuron_tpb_window_set arg = {
		.engine = engine,
		.count = count,
		.windows = (uintptr_t)windows,
	};

	return ntpb_ioctl(core, NEURON_TPB_WINDOW_SET, &arg.hdr, sizeof(arg));
}

int ntpb_window_clear(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int index)
{
	struct neuron_tpb_window window = {
		.index = ntpb_saturate(index, UINT8_MAX),
		.flags = NEURON_TPB_WINDOW_CLEAR,
	};

	return ntpb_window_set(core, engine, &window, 1);
}

static int hbm_call(struct ntpb_core *core, unsigned long request, struct neuron_tpb_hbm *arg,
		    struct ntpb_buffer *buffer)
{
	int err = ntpb_ioctl(core, request, &arg->hdr, sizeof(*arg));

	if (!err)
		*buffer = (struct ntpb_buffer){ arg->index, arg->addr, arg->size };
	return err;
}

int ntpb_hbm_alloc(struct ntpb_core *core, uint64_t size, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .size = size };

	return hbm_call(core, NEURON_TPB_HBM_ALLOC, &arg, buffer);
}

int ntpb_hbm_query(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .index = index };

	return hbm_call(core, NEURON_TPB_HBM_QUERY, &arg, buffer);
}

int ntpb_hbm_map(struct ntpb_core *core, unsigned int index, void **memory)
{
	struct neuron_tpb_hbm arg = { .index = index };
	int err;

	*memory = NULL;
	if (index >= NEURON_TPB_MAX_HBM_BUFFERS)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
				   "%s: cannot map HBM buffer %u: the index must be below %d",
				   core->name, index, NEURON_TPB_MAX_HBM_BUFFERS);
	err = ntpb_ioctl(core, NEURON_TPB_HBM_QUERY, &arg.hdr, sizeof(arg));
	return err ?: ntpb_map(core, MAPPING_HBM + index, arg.mmap_offset, arg.size, memory);
}

int ntpb_sbuf_map(struct ntpb_core *core, void **memory)
{
	return ntpb_map(core, MAPPING_SBUF, NEURON_TPB_MMAP_SBUF, core->info.sbuf_size, memory);
}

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

static int check_words(const void *chip, size_t size)
{
	if (((uintptr_t)chip | size) % sizeof(uint32_t))
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_ALIGNMENT,
				   "cannot copy %zu bytes at %p: both must be multiples of 4", size,
				   chip);
	return 0;
}

/* The atomic accesses below are what stops the compiler from widening or merging them. */

int ntpb_copy_to(void *chip, const void *host, size_t size)
{
	uint32_t *words = chip;
	uint32_t word;

	if (check_words(chip, size))
		return -EINVAL;
	chip_barrier();
#pragma GCC unroll 8
	for (size_t i = 0; i < size / sizeof(word); i++) {
		memcpy(&word, (const char *)host + i * sizeof(word), sizeof(word));
		__atomic_store_n(&words[i], word, __ATOMIC_RELAXED);
	}
	chip_barrier();
	return 0;
}

int ntpb_copy_from(void *host, const void *chip, size_t size)
{
	const uint32_t *words = chip;
	uint32_t word;

	if (check_words(chip, size))
		return -EINVAL;
	chip_barrier();
#pragma GCC unroll 8
	for (size_t i = 0; i < size / sizeof(word); i++) {
		word = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
		memcpy((char *)host + i * sizeof(word), &word, sizeof(word));
	}
	chip_barrier();
	return 0;
}
