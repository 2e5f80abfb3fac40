// SPDX-License-Identifier: GPL-2.0-only
/* A chip's life: power, reset, its one timer, and complaints. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "blocks.h"

#define DEFAULT_RESET_US       2000
#define DEFAULT_START_DELAY_US 200
#define COMPLAINTS_SHOWN       20

void chip_init(struct chip *chip, const struct chip_host *host)
{
	memset(chip, 0, sizeof(*chip));
	chip->host = host;
	chip->knobs.reset_us = DEFAULT_RESET_US;
	chip->knobs.start_delay_us = DEFAULT_START_DELAY_US;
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
	if (!chip->tpb)
		return -ENOMEM;
	for_each_tpb(chip, tpb) {
		tpb->chip = chip;
		tpb->index = tpb - chip->tpb;
		tpb->reach.arch = config->arch;
		tpb->reach.tpb = tpb->index;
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
	if (!chip->tpb)
		return;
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

/* Memories keep their contents; the leaf and the remappers lie outside the TPB. */
void tpb_reset(struct tpb *tpb)
{
	notific_reset(tpb);
	tpbfile_reset(tpb);
	memset(tpb->event, 0, sizeof(tpb->event));
	memset(tpb->semaphore, 0, sizeof(tpb->semaphore));
	for (enum engine_index engine = PE; engine < ENGINES; engine++)
		localreg_reset(tpb, engine);
	processors_reset(tpb);
	tpb->chip->knobs.hung_engines &= ~(0xffULL << 8 * tpb->index);
}

void chip_reset_blocks(struct chip *chip)
{
	for_each_tpb(chip, tpb) {
		tpb_reset(tpb);
		intc_reset(&tpb->leaf[0], tpb->index);
		intc_reset(&tpb->leaf[1], tpb->index);
		remapper_reset(&tpb->remapper[0], &tpb->reach.guard, chip->config.arch);
		for (unsigned int sprot = 1; sprot < MAX_SPROTS; sprot++)
			remapper_reset(&tpb->remapper[sprot], &tpb->other_guards[sprot - 1],
				       chip->config.arch);
	}
	for (unsigned int die = 0; die < MAX_DIES; die++)
		intc_reset(&chip->root[die], -1);
	chip->held_vectors = 0;
}

void chip_reset(struct chip *chip)
{
	/* A machine resets its devices while it powers on; the chosen start outlasts that. */
	bool untouched = !chip->counters.mmio_reads && !chip->counters.mmio_writes;
	uint64_t hung_engines = chip->knobs.hung_engines;

	chip_reset_blocks(chip);
	management_reset(chip);
	chip->powered_down = false;
	chip_update_mapping(chip);
	if (!untouched)
		return;
	chip->knobs.hung_engines = hung_engines;
	if (chip->config.live)
		live_start(chip);
}

/* The function does not claim to keep its state in D3hot. */
void chip_set_power(struct chip *chip, bool on)
{
	if (on != chip->powered_down)
		return;
	chip_reset(chip);
	chip->powered_down = !on;
	chip_update_mapping(chip);
}

/* The model must see the host's accesses to SBUF and HBM to lose them, or to count them. */
void chip_update_mapping(struct chip *chip)
{
	bool mapped = chip_answers(chip) && !(chip->knobs.glitch_at && chip->knobs.glitch_memory);

	if (!chip->started || mapped == chip->memories_mapped)
		return;
	chip->memories_mapped = mapped;
	chip->host->map_memories(chip, mapped);
}

void chip_wake_at(struct chip *chip, uint64_t when_ns)
{
	if (when_ns >= chip->timer_ns)
		return;
	chip->timer_ns = when_ns;
	chip->host->set_timer(chip, when_ns);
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
	for_each_tpb(chip, tpb) {
		ringdma_tick(tpb, now_ns);
		processors_tick(tpb, now_ns);
	}
}

/* The same numbers in every run. */
uint32_t chip_random(struct chip *chip)
{
	chip->random = chip->random * 6364136223846793005ULL + 1442695040888963407ULL;
	return chip->random >> 32;
}

static void complain(struct chip *chip, const char *where, const char *format, va_list args)
{
	char text[320];
	int length;

	if (chip->knobs.lenient)
		return;
	chip->counters.complaints++;
	if (chip->knobs.expect_complaints || ++chip->complaints_shown > COMPLAINTS_SHOWN)
		return;
	length = snprintf(text, sizeof(text), "%s", where);
	vsnprintf(text + length, sizeof(text) - length, format, args);
	chip->host->complain(chip, text);
	if (chip->complaints_shown == COMPLAINTS_SHOWN)
		chip->host->complain(chip, "further complaints are only counted");
}

void chip_complain(struct chip *chip, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	complain(chip, "", format, args);
	va_end(args);
}

void host_complain(struct chip *chip, const char *format, ...)
{
	const struct host_access *access = &chip->access;
	char block[64], where[128];
	va_list args;

	if (!access->active || chip->knobs.lenient)
		return;
	layout_describe(&chip->layout, access->offset, block, sizeof(block));
	if (access->write)
		snprintf(where, sizeof(where),
			 "write of 0x%" PRIx64 " to 0x%08x (%s): ", access->value, access->offset,
			 block);
	else
		snprintf(where, sizeof(where), "read of 0x%08x (%s): ", access->offset, block);
	va_start(args, format);
	complain(chip, where, format, args);
	va_end(args);
}
