// SPDX-License-Identifier: GPL-2.0-only
/* Allocating, freeing, mapping, sharing and wiping HBM buffers. */
#include "bench.h"

#define PAGE (4 * KIB)
#define MANY 100000

static struct ntpb_buffer allocate(uint64_t size)
{
	struct ntpb_buffer buffer;

	must(ntpb_hbm_alloc_aligned(core, size, PAGE, &buffer));
	return buffer;
}

/* Memory counts as written from its allocation on, so the write is only there as a check. */
static void check_and_dirty(unsigned int index, uint64_t size)
{
	uint32_t last;

	must(ntpb_download(core, &last, index, size - sizeof(last), sizeof(last)));
	if (last)
		errx(1, "a new buffer is not zero");
	must(ntpb_fill(core, index, size - sizeof(last), 1, sizeof(last)));
}

/* By bare ioctls, as AWS's driver is counted */
static void cycle(uint64_t size, uint64_t align)
{
	struct neuron_tpb_hbm buffer = { .hdr.size = sizeof(buffer), .size = size, .align = align };
	struct neuron_tpb_handle handle = { .hdr.size = sizeof(handle) };

	meter_ioctl(core_fd, NEURON_TPB_HBM_ALLOC, &buffer);
	check_and_dirty(buffer.index, size);
	handle.index = buffer.index;
	meter_ioctl(core_fd, NEURON_TPB_HBM_FREE, &handle);
}

static void lib_alloc(unsigned int n)
{
	struct ntpb_buffer buffer;

	METER(ntpb_hbm_alloc_aligned(core, PAGE, PAGE, &buffer));
	check_and_dirty(buffer.index, PAGE);
	METER(ntpb_hbm_free(core, buffer.index));
}

static void alloc_4k(unsigned int n)
{
	cycle(PAGE, PAGE);
}

static void alloc_64m(unsigned int n)
{
	cycle(64 * MIB, PAGE);
}

/* The next claim waits for the wipe. */
static void close_4g(unsigned int n)
{
	allocate(4 * GIB);
	meter_start();
	ntpb_close(core);
	claim();
	meter_stop();
}

static void map_and_touch(unsigned int n)
{
	struct ntpb_buffer buffer = allocate(PAGE);
	void *memory;

	meter_start();
	must(ntpb_hbm_map(core, buffer.index, &memory));
	*(volatile uint32_t *)memory = 1;
	must(ntpb_hbm_free(core, buffer.index));
	meter_stop();
}

static int exported;

static void import(unsigned int n)
{
	struct ntpb_buffer buffer;

	METER(ntpb_hbm_import(core, exported, &buffer));
	METER(ntpb_hbm_free(core, buffer.index));
}

GROUP(buffers)
{
	claim();
	/* So that each sample gets memory that has been used */
	must(ntpb_hbm_free(core, allocate(64 * MIB).index));
	measure("alloc_4k", alloc_4k, 64, 1);
	measure("lib_alloc", lib_alloc, 64, 1);
	measure("alloc_64m", alloc_64m, 4, 1);
	measure("hbm_map", map_and_touch, 16, 1);
	measure_once("close_4g", close_4g, 1);
	unclaim();
}

GROUP(sharing)
{
	struct ntpb_buffer buffer;
	struct ntpb_core *lender;

	claim();
	must(ntpb_open("tpb0c1", 0, &lender));
	must(ntpb_hbm_alloc(lender, 64 * MIB, &buffer));
	exported = must(ntpb_hbm_export(lender, buffer.index));
	measure("import", import, 16, 1);
	close(exported);
	ntpb_close(lender);
	unclaim();
}

static unsigned int many[2 * MANY];

/* Frees a buffer between two holes, and puts another in the lowest hole. */
static void free_among_holes(unsigned int n)
{
	unsigned int *index = &many[2 * draw(MANY)];

	METER(ntpb_hbm_free(core, *index));
	*index = allocate(PAGE).index;
}

/* Every hole but the highest is of the right size and in the wrong place. */
static void alloc_misfit(unsigned int n)
{
	cycle(PAGE, 2 * PAGE);
}

GROUP(many_buffers)
{
	struct ntpb_buffer last;

	claim();
	for (unsigned int i = 0; i < ARRAY_SIZE(many); i++)
		many[i] = allocate(PAGE).index;
	/* The share is full then, so that an allocation has to use the holes. */
	allocate(PAGE);
	last = allocate(2 * PAGE);
	allocate(ntpb_info(core)->hbm_size - (ARRAY_SIZE(many) + 3) * PAGE);
	must(ntpb_hbm_free(core, last.index));
	for (unsigned int i = 1; i < ARRAY_SIZE(many); i += 2)
		must(ntpb_hbm_free(core, many[i]));

	measure("alloc_4k_many", alloc_4k, 64, 1);
	measure("alloc_misfit_many", alloc_misfit, 64, 1);
	measure("hbm_map_many", map_and_touch, 16, 1);
	measure("free_many", free_among_holes, 64, 1);
	unclaim();
}
