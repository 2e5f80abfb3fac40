// SPDX-License-Identifier: GPL-2.0-only
/* Copies between the host and HBM, as bare ioctls. */
#include <sys/mman.h>

#include "bench.h"

#define LARGEST (64 * MIB)
#define BATCH	256

static struct neuron_tpb_place host;
static uint32_t buffer;
static uint64_t size;
static bool to_chip;

/* Anywhere in the memory, on a multiple of its size */
static void copy_once(unsigned int n)
{
	struct neuron_tpb_place chip = { .space = NEURON_TPB_SPACE_HBM, .index = buffer };
	struct neuron_tpb_place memory = host;
	struct neuron_tpb_copy_op op = { .size = size };
	struct neuron_tpb_copy copy = { .hdr.size = sizeof(copy),
					.count = 1,
					.ops = (uintptr_t)&op };

	memory.offset += draw(LARGEST / size) * size;
	op.to = to_chip ? chip : memory;
	op.from = to_chip ? memory : chip;
	meter_ioctl(core_fd, NEURON_TPB_COPY, &copy);
}

/* Operation n puts a page of the host's memory at page n of the buffer. */
static struct neuron_tpb_copy_op upload_page(unsigned int n)
{
	struct neuron_tpb_copy_op op = {
		.to = { NEURON_TPB_SPACE_HBM, buffer, n * 4 * KIB },
		.from = host,
		.size = 4 * KIB,
	};

	op.from.offset += draw(LARGEST / op.size) * op.size;
	return op;
}

static void copy_batch(unsigned int n)
{
	struct neuron_tpb_copy_op ops[BATCH];
	struct neuron_tpb_copy copy = { .hdr.size = sizeof(copy),
					.count = BATCH,
					.ops = (uintptr_t)ops };

	for (unsigned int i = 0; i < BATCH; i++)
		ops[i] = upload_page(i);
	meter_ioctl(core_fd, NEURON_TPB_COPY, &copy);
}

static void queue_and_wait(unsigned int n)
{
	struct neuron_tpb_copy_op op = upload_page(n);
	uint64_t ticket;

	METER(ntpb_copy_batch(core, &op, 1, NEURON_TPB_COPY_QUEUE, &ticket) ?:
		      ntpb_copy_wait(core, ticket, NEURON_TPB_FOREVER));
}

static void measure_dearer_direction(const char *key, uint64_t bytes, unsigned int samples)
{
	struct cost up, down;

	if (!row_begin(key))
		return;
	size = bytes;
	to_chip = true;
	up = count_cost(copy_once, samples, 1, 3);
	to_chip = false;
	down = count_cost(copy_once, samples, 1, 3);
	if (up.figure > down.figure)
		down = up;
	row_end(key, down.figure, down.mmio, 1);
}

static void use_ordinary(void *memory)
{
	host = (struct neuron_tpb_place){ .space = NEURON_TPB_SPACE_USER,
					  .offset = (uintptr_t)memory };
}

static void use_registered(void *memory)
{
	struct neuron_tpb_host_register range = { .hdr.size = sizeof(range),
						  .addr = (uintptr_t)memory,
						  .size = LARGEST };

	must(ntpb_call(core, NEURON_TPB_HOST_REGISTER, &range.hdr));
	host = (struct neuron_tpb_place){ .space = NEURON_TPB_SPACE_HOST, .index = range.index };
}

GROUP(copies)
{
	struct neuron_tpb_hbm hbm = { .hdr.size = sizeof(hbm), .size = LARGEST };
	void *huge = host_memory(LARGEST, true), *small = host_memory(LARGEST, false);

	claim();
	must(ntpb_call(core, NEURON_TPB_HBM_ALLOC, &hbm.hdr));
	buffer = hbm.index;

	use_ordinary(huge);
	measure_dearer_direction("copy_1m", MIB, 16);
	measure_dearer_direction("copy_64m", LARGEST, 1);
	use_ordinary(small);
	measure_dearer_direction("copy_64m_small_pages", LARGEST, 1);
	measure_dearer_direction("copy_4k_ordinary", 4 * KIB, 100);
	use_registered(small);
	measure_dearer_direction("copy_4k", 4 * KIB, 100);
	measure("copy_4k_batch", copy_batch, 4, BATCH);
	measure("copy_4k_queued", queue_and_wait, 100, 1);
	use_registered(huge);
	measure_dearer_direction("copy_64m_registered", LARGEST, 1);

	model_pace_dma(true);
	measure_elapsed("copy_4k_elapsed", queue_and_wait, 100);
	use_ordinary(huge);
	size = LARGEST;
	to_chip = true;
	measure_elapsed("copy_elapsed", copy_once, 4);

	unclaim();
	munmap(huge, LARGEST);
	munmap(small, LARGEST);
}
