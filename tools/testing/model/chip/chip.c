// SPDX-License-Identifier: GPL-2.0-only
/* Puts a chip together, and gives it power, resets and the time. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../blocks/intc.h"
#include "../blocks/localreg.h"
#include "../blocks/management.h"
#include "../blocks/notific.h"
#include "../blocks/ram.h"
#include "../blocks/remapper.h"
#include "../blocks/delivery.h"
#include "../blocks/tpbfile.h"
#include "../dma/udma.h"
#include "../bus/fabric.h"
#include "../processors/bus.h"
#include "../processors/debugger.h"
#include "../processors/schedule.h"
#include "burst.h"
#include "chip.h"
#include "glitch.h"
#include "live.h"

#define DEFAULT_RESET_US       2000
#define DEFAULT_START_DELAY_US 200
#define DEFAULT_DMA_US	       10
#define DEFAULT_DMA_MB_PER_S   32000

/* Memories keep their contents; the leaf and the remappers lie outside the TPB. */
static void reset_tpb(struct tpb *tpb)
{
	udma_reset_tpb(tpb);
	notific_reset(tpb);
	tpbfile_reset(tpb);
	memset(tpb->event, 0, sizeof(tpb->event));
	memset(tpb->semaphore, 0, sizeof(tpb->semaphore));
	for (enum engine_index engine = PE; engine < ENGINES; engine++)
		localreg_reset(tpb, engine);
	processors_reset(tpb);
	tpb->chip->knobs.hung_engines &= ~(0xffULL << 8 * tpb->index);
}

static void reset_blocks(struct chip *chip)
{
	udma_reset_all(chip);
	for_each_tpb(chip, tpb) {
		reset_tpb(tpb);
		intc_reset(&tpb->leaf[0], tpb->index);
		intc_reset(&tpb->leaf[1], tpb->index);
		remapper_reset(&tpb->remapper[0], &tpb->soc.guard, chip->config.arch);
		for (unsigned int sprot = 1; sprot < MAX_SPROTS; sprot++)
			remapper_reset(&tpb->remapper[sprot], &tpb->other_guards[sprot - 1],
				       chip->config.arch);
	}
	for (unsigned int die = 0; die < MAX_DIES; die++)
		intc_reset(&chip->root[die], -1);
	chip->held_vectors = 0;
}

static const struct wiring wiring = {
	.bus_read = fabric_read,
	.bus_write_words = fabric_write_words,
	.bus_read_bytes = fabric_read_bytes,
	.bus_write_bytes = fabric_write_bytes,
	.wake = processors_wake,
	.release = processor_release,
	.memory_written = processor_memory_written,
	.reset_tpb = reset_tpb,
	.reset_blocks = reset_blocks,
};

void chip_init(struct chip *chip, const struct chip_host *host)
{
	memset(chip, 0, sizeof(*chip));
	chip->host = host;
	chip->wiring = &wiring;
	chip->knobs.reset_us = DEFAULT_RESET_US;
	chip->knobs.start_delay_us = DEFAULT_START_DELAY_US;
	chip->knobs.dma_start_us = DEFAULT_DMA_US;
	chip->knobs.dma_landing_us = DEFAULT_DMA_US;
	chip->knobs.dma_mb_per_s = DEFAULT_DMA_MB_PER_S;
	chip->knobs.burst_repeat = 1;
	chip->knobs.glitch_accesses = 1;
	chip->glitch.next_address = UINT64_MAX;
	chip->memories_mapped = true;
	chip->timer_ns = NEVER;
}

int chip_start(struct chip *chip, const struct chip_config *config)
{
	int err;

	chip->config = *config;
	layout_init(&chip->layout, config->arch);
	chip->tpb = calloc(chip->layout.tpbs, sizeof(*chip->tpb));
	chip->debugger = calloc(1, sizeof(*chip->debugger));
	if (!chip->tpb || !chip->debugger)
		return -ENOMEM;
	chip->debugger->wanted = config->gdb;
	for_each_tpb(chip, tpb) {
		tpb->chip = chip;
		tpb->index = tpb - chip->tpb;
		tpb->soc.arch = config->arch;
		tpb->soc.tpb = tpb->index;
		err = processors_init(tpb);
		if (err)
			return err;
	}
	err = ram_map(chip);
	if (err)
		return err;
	intc_reset(&chip->decoy_intc, 0);
	remapper_reset(&chip->decoy_remapper, &chip->decoy_guard, chip->config.arch);
	chip->started = true;
	chip_reset(chip);
	return 0;
}

void chip_free(struct chip *chip)
{
	free(chip->debugger);
	chip->debugger = NULL;
	if (!chip->tpb)
		return;
	udma_reset_all(chip);
	ram_unmap(chip);
	for_each_tpb(chip, tpb) {
		processors_free(tpb);
		for (unsigned int queue = 0; queue < QUEUES; queue++)
			free(tpb->notific.queue[queue].posted);
	}
	free(chip->tpb);
	chip->tpb = NULL;
	chip->started = false;
}

void chip_reset(struct chip *chip)
{
	/* A machine resets its devices as it boots. That must not undo live or hung-engines. */
	bool untouched = !chip->counters.mmio_reads && !chip->counters.mmio_writes;
	uint64_t hung_engines = chip->knobs.hung_engines;

	reset_blocks(chip);
	management_reset(chip);
	chip->powered_down = false;
	chip_update_mapping(chip);
	if (!untouched)
		return;
	chip->knobs.hung_engines = hung_engines;
	if (chip->config.live)
		live_start(chip);
}

/* The function loses its state in D3hot: it does not set No_Soft_Reset. */
void chip_set_power(struct chip *chip, bool on)
{
	if (on != chip->powered_down)
		return;
	chip_reset(chip);
	chip->powered_down = !on;
	chip_update_mapping(chip);
}

/* Each block does what is due, and asks again for what is not. */
void chip_tick(struct chip *chip)
{
	uint64_t now_ns = chip_now(chip);

	chip->timer_ns = NEVER;
	if (!chip->started)
		return;
	glitch_tick(chip, now_ns);
	management_tick(chip, now_ns);
	burst_tick(chip, now_ns);
	udma_tick(chip);
	for_each_tpb(chip, tpb) {
		delivery_tick(tpb, now_ns);
		processors_tick(tpb, now_ns);
	}
}
