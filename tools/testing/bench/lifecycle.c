// SPDX-License-Identifier: GPL-2.0-only
/* Claiming, bringing up and cleaning a core. */
#include <fcntl.h>

#include "bench.h"

/* In a Cayman core's slot */
static const uint32_t engine_blocks[] = { 0x2600000, 0x2400000, 0x3000000, 0x2b00000, 0x2800000 };
static const uint32_t cams[] = { 0x2670000, 0x2470000, 0x3070000, 0x2b88000 };

/*
 * Claims all cores but the measured one, until the program ends. Those of the other devices get
 * rings too; on the first, their register reads would be counted as ours.
 */
void claim_crowd(void)
{
	struct ntpb_node *nodes;
	int count = must(ntpb_list(&nodes));

	for (int i = 1; i < count; i++) {
		struct ntpb_core *other;
		struct ntpb_ring *ring;

		must(ntpb_open(nodes[i].name, 0, &other));
		if (nodes[i].device)
			must(ntpb_ring_map(other, 0, &ring));
	}
	if (count != 128)
		errx(1, "the sixteen devices have %d cores", count);
	free(nodes);
}

GROUP(crowd)
{
	claim_crowd();
}

static int open_node(void)
{
	int fd = open("/dev/" NODE, O_RDWR);

	if (fd < 0)
		err(1, NODE);
	return fd;
}

static void claim_clean(unsigned int n)
{
	int fd;

	meter_start();
	fd = open_node();
	meter_stop();
	close(fd);
	await_ready();
}

static void claim_by_library(unsigned int n)
{
	METER(ntpb_open(NODE, 0, &core));
	unclaim();
}

static void map_ring(unsigned int n)
{
	struct ntpb_ring *ring;

	claim();
	/* By then the last ring's queue has been freed. */
	sleep(1);
	METER(ntpb_ring_map(core, 0, &ring));
	unclaim();
}

GROUP(claims)
{
	claim();
	unclaim();
	measure("claim", claim_clean, 32, 1);
	measure("lib_open", claim_by_library, 32, 1);
	measure("ring_setup", map_ring, 4, 1);
}

/* The next claim waits for the cleaning, so the span has one of those in it too. */
static void meter_close(void)
{
	meter_start();
	ntpb_close(core);
	claim();
	meter_stop();
}

static void close_untouched(unsigned int n)
{
	meter_close();
}

static void close_loaded(unsigned int n)
{
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		must(ntpb_load(core, engine, NULL, 0));
	meter_close();
}

static void bring_up(unsigned int n)
{
	METER(ntpb_bring_up(core, NULL, 0, 0, 0));
	unclaim();
	claim();
}

/* What has run may have written anywhere, so a scrub is the same for all. */
static void close_used(unsigned int n)
{
	struct ntpb_sem_page *page;
	struct ntpb_ring *ring;
	void *sbuf;

	must(ntpb_bring_up(core, NULL, 0, 0, 0));
	must(ntpb_ring_map(core, 0, &ring));
	must(ntpb_sem_page_map(core, &page));
	must(ntpb_sbuf_map(core, &sbuf));
	model_set("fill", 1 + random());
	meter_close();
	if (model_get("nonzero-words"))
		errx(1, "the scrub has left something");
}

static void reset(unsigned int n)
{
	METER(ntpb_reset(core));
}

static void floor_zero(uint32_t offset, uint32_t size)
{
	struct floor_block block = { offset, size, NULL };

	if (ioctl(floor_fd, FLOOR_ZERO, &block))
		err(1, "the floor's scrub");
}

static void floor_scrub(unsigned int n)
{
	meter_start();
	for (uint32_t partition = 0; partition < 32 * MIB; partition += 256 * KIB)
		floor_zero(partition, ntpb_info(core)->sbuf_partition_size);
	/* An NX's DRAM follows its IRAM, and a table its CAM. */
	for (size_t i = 0; i < ARRAY_SIZE(engine_blocks); i++)
		floor_zero(engine_blocks[i] + FLOOR_NX_IRAM, 192 * KIB);
	for (size_t i = 0; i < ARRAY_SIZE(cams); i++)
		floor_zero(cams[i], 12 * KIB);
	for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
		floor_zero(FLOOR_Q7_IRAM + q7 * MIB, 128 * KIB);
		floor_zero(FLOOR_Q7_DRAM + q7 * MIB, 256 * KIB);
	}
	meter_stop();
}

GROUP(cleaning)
{
	claim();
	measure("close_untouched", close_untouched, 32, 1);
	measure("close_loaded", close_loaded, 1, 1);
	measure("bring_up", bring_up, 1, 1);
	measure("close_used", close_used, 6, 1);
	measure_once("reset", reset, 1);
	measure_once("floor_close_used", floor_scrub, 1);
	unclaim();
}
