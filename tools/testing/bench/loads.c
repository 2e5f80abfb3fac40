// SPDX-License-Identifier: GPL-2.0-only
/* Loading a CAM and an image, on a clean core and over an earlier load. */
#include <fcntl.h>

#include "bench.h"

#define SET_DIRECTORY "/lib/firmware/neuron_tpb/cayman/" FLOOR_SET

#define SLOTS	     64
#define ARMED_SLOTS  47
#define RECORD_WORDS (NEURON_TPB_TABLE_RECORD_SIZE / 4)
/* AWS's tables are about this sparse. */
#define WORDS_IN_USE 6

/* As in the chip, where the CAM's memory is four times the blob and the table follows it */
static struct {
	uint32_t cam[SLOTS][NEURON_TPB_CAM_SLOT_SIZE / 4];
	uint32_t unused[3 * KIB / 4];
	uint32_t table[SLOTS][RECORD_WORDS];
} decoder;

static uint8_t image[128 * KIB];

static void draw_decoder(void)
{
	memset(&decoder, 0, sizeof(decoder));
	for (unsigned int slot = 0; slot < ARMED_SLOTS; slot++) {
		decoder.cam[slot][0] = 1 + draw(0xff);
		decoder.cam[slot][1] = 0xff;
		decoder.cam[slot][2] = 1;
		for (unsigned int used = 0; used < WORDS_IN_USE;) {
			uint32_t *word = &decoder.table[slot][draw(RECORD_WORDS)];

			used += !*word;
			*word = 1 + random();
		}
	}
}

static void save(const char *path, const void *data, ssize_t size)
{
	int fd = creat(path, 0644);

	if (fd < 0 || write(fd, data, size) != size || close(fd))
		err(1, "%s", path);
}

static void draw_set(void)
{
	draw_decoder();
	save(SET_DIRECTORY "/pool_cam.bin", decoder.cam, sizeof(decoder.cam));
	save(SET_DIRECTORY "/pool_table.bin", decoder.table, sizeof(decoder.table));
}

static void clean_core(void)
{
	unclaim();
	claim();
}

static struct neuron_tpb_cam_load cam_from_memory(void)
{
	draw_decoder();
	return (struct neuron_tpb_cam_load){
		.hdr.size = sizeof(struct neuron_tpb_cam_load),
		.hdr.flags = NEURON_TPB_FROM_MEMORY | NEURON_TPB_CAM_HW_DECODE,
		.engine = POOL,
		.cam = { (uintptr_t)decoder.cam, sizeof(decoder.cam) },
		.table = { (uintptr_t)decoder.table, sizeof(decoder.table) },
	};
}

static void cam_again(unsigned int n)
{
	struct neuron_tpb_cam_load load = cam_from_memory();

	meter_ioctl(core_fd, NEURON_TPB_CAM_LOAD, &load);
}

static void cam_clean(unsigned int n)
{
	clean_core();
	cam_again(n);
}

static void cam_named(unsigned int n)
{
	struct neuron_tpb_cam_load load = {
		.hdr = { .size = sizeof(load), .flags = NEURON_TPB_CAM_HW_DECODE },
		.engine = POOL,
		.set = FLOOR_SET,
	};

	draw_set();
	clean_core();
	meter_ioctl(core_fd, NEURON_TPB_CAM_LOAD, &load);
}

/* An IRAM image comes with one for the DRAM, here the shortest. */
static void image_again(unsigned int n)
{
	uint32_t dram = NEURON_TPB_SENTINEL_BOOT;
	struct neuron_tpb_load load = {
		.hdr = { .size = sizeof(load), .flags = NEURON_TPB_FROM_MEMORY },
		.engine = POOL,
		.blobs[NEURON_TPB_PART_NX_IRAM] = { (uintptr_t)image, sizeof(image) },
		.blobs[NEURON_TPB_PART_NX_DRAM] = { (uintptr_t)&dram, sizeof(dram) },
	};

	draw_bytes(image, sizeof(image));
	meter_ioctl(core_fd, NEURON_TPB_LOAD, &load);
}

static void image_clean(unsigned int n)
{
	clean_core();
	image_again(n);
}

static void floor_cam(unsigned int n)
{
	struct floor_block block = { FLOOR_POOL_CAM, sizeof(decoder), &decoder };

	draw_decoder();
	meter_ioctl(floor_fd, FLOOR_COPY, &block);
}

static void floor_cam_named(unsigned int n)
{
	draw_set();
	meter_ioctl(floor_fd, FLOOR_FIRMWARE, NULL);
}

static void floor_image(unsigned int n)
{
	struct floor_block block = { FLOOR_POOL_IRAM, sizeof(image), image };

	draw_bytes(image, sizeof(image));
	meter_ioctl(floor_fd, FLOOR_COPY, &block);
}

GROUP(loads)
{
	RUN("mkdir", "-p", SET_DIRECTORY);
	claim();
	measure("cam_memory", cam_clean, 16, 1);
	if (wanted("cam_writes"))
		report("cam_writes", count_cost(cam_clean, 4, 1, 1).mmio.writes);
	measure("cam_reload", cam_again, 16, 1);
	measure("cam_named", cam_named, 4, 1);
	measure("image_128k", image_clean, 2, 1);
	measure("image_reload", image_again, 2, 1);

	measure("floor_cam_memory", floor_cam, 4, 1);
	measure("floor_cam_named", floor_cam_named, 4, 1);
	measure("floor_image_128k", floor_image, 2, 1);
	/* The driver does not know what the floor has written. */
	must(ntpb_reset(core));
	unclaim();
}
