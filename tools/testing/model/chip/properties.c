// SPDX-License-Identifier: GPL-2.0-only
/* What a test reads, injects or peeks at from outside while the guest runs. */
#include <sys/resource.h>

#include "../blocks/intc.h"
#include "../blocks/notific.h"
#include "../blocks/ram.h"
#include "../blocks/tpbfile.h"
#include "../dma/udma.h"
#include "../bus/dispatch.h"
#include "../bus/fabric.h"
#include "../processors/processor.h"
#include "../processors/schedule.h"
#include "burst.h"
#include "chip.h"
#include "glitch.h"

#define MAX_BURST 0x1000000

static struct tpb *chosen_tpb(struct chip *chip)
{
	return &chip->tpb[chip->knobs.tpb];
}

static void firmware_busy(struct chip *chip)
{
	uint64_t now_ns = chip_now(chip);

	chip->management.busy_until_ns = now_ns + chip->knobs.busy_ms * 1000000;
	chip_wake_at(chip, now_ns);
}

static void look_again(struct chip *chip)
{
	if (!chip->started)
		return;
	chip_wake_at(chip, chip_now(chip));
	for_each_tpb(chip, tpb)
		processors_wake(tpb);
}

static void inject_error(struct chip *chip)
{
	report_error(chosen_tpb(chip), chip->knobs.inject_error, 0, 0);
}

static void fill(struct chip *chip)
{
	ram_fill(chosen_tpb(chip), chip->knobs.fill);
	processors_stop_programs(chosen_tpb(chip));
}

static uint64_t nonzero_words(struct chip *chip)
{
	return ram_count_nonzero(chosen_tpb(chip));
}

static uint64_t queues_in_use(struct chip *chip)
{
	uint64_t count = 0;

	for_each_tpb(chip, tpb)
		for (unsigned int k = 0; k < QUEUES; k++)
			count += AT(tpb->notific.reg, NQ_SIZE(k)) != 0;
	return count;
}

static uint64_t peak_host_kib(struct chip *chip)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

static void peek_by_address(struct chip *chip)
{
	chip->peek_by_offset = false;
}

static void peek_by_offset(struct chip *chip)
{
	chip->peek_by_offset = true;
}

static uint32_t peek_offset(const struct chip *chip)
{
	return chip->knobs.peek_offset % chip->layout.gen.bar0_size & ~3u;
}

static struct soc_place peek_place(const struct chip *chip)
{
	return soc_locate(chip->config.arch, chip->knobs.peek_address & ~3ULL);
}

static uint64_t peek(struct chip *chip)
{
	struct soc_place place = peek_place(chip);

	return chip->peek_by_offset ? dispatch_read(chip, peek_offset(chip)) :
				      fabric_read(chip, &place, 4);
}

static void poke(struct chip *chip, uint64_t value)
{
	struct soc_place place = peek_place(chip);

	if (chip->peek_by_offset)
		dispatch_write(chip, peek_offset(chip), value);
	else
		fabric_write(chip, &place, value, 4);
}

#define COUNTER(text, field)                                                  \
	{                                                                     \
		.name = text, .offset = offsetof(struct chip, counters.field) \
	}
#define ACCESSES_OF(n) COUNTER("tpb" #n "-accesses", accesses_of[n])
#define RESETS_OF(n)   COUNTER("tpb" #n "-resets", resets_of[n])
#define KNOB(text, field, limit, ...)                                                     \
	{                                                                                 \
		.name = text, .offset = offsetof(struct chip, knobs.field), .max = limit, \
		__VA_ARGS__                                                               \
	}

const struct chip_property chip_properties[] = {
	COUNTER("mmio-reads", mmio_reads),
	COUNTER("mmio-writes", mmio_writes),
	COUNTER("assumed-writes", assumed_writes),
	COUNTER("dma-writes", dma_writes),
	COUNTER("dma-doorbells", dma_doorbells),
	COUNTER("dma-pairs", dma_pairs),
	COUNTER("dma-bytes", dma_bytes),
	COUNTER("dma-aborts", dma_aborts),
	COUNTER("memory-reads", memory_reads),
	COUNTER("memory-writes", memory_writes),
	COUNTER("interrupts", interrupts),
	COUNTER("reset-requests", reset_requests),
	COUNTER("device-resets", device_resets),
	COUNTER("tpb-resets", tpb_resets),
	COUNTER("glitches", glitches),
	COUNTER("complaints", complaints),
	{ .name = "queues-in-use", .needs_start = true, .get = queues_in_use },
	{ .name = "peak-host-kib", .get = peak_host_kib },
	ACCESSES_OF(0),
	ACCESSES_OF(1),
	ACCESSES_OF(2),
	ACCESSES_OF(3),
	ACCESSES_OF(4),
	ACCESSES_OF(5),
	ACCESSES_OF(6),
	ACCESSES_OF(7),
	RESETS_OF(0),
	RESETS_OF(1),
	RESETS_OF(2),
	RESETS_OF(3),
	RESETS_OF(4),
	RESETS_OF(5),
	RESETS_OF(6),
	RESETS_OF(7),

	KNOB("lenient", lenient, 1),
	KNOB("expect-crashes", expect_crashes, 1),
	KNOB("expect-complaints", expect_complaints, 1),
	KNOB("lenient-programs", lenient_programs, 1),
	KNOB("busy-ms", busy_ms, UINT32_MAX, .changed = firmware_busy),
	KNOB("busy-forgets", busy_forgets, 1),
	KNOB("lose-resets", lose_resets, UINT32_MAX),
	KNOB("reset-hangs", reset_hangs, 1, .changed = look_again),
	KNOB("reset-us", reset_us, UINT32_MAX),
	KNOB("reset-early-us", reset_early_us, UINT32_MAX),
	KNOB("reset-ones-us", reset_ones_us, UINT32_MAX),
	KNOB("reset-silent", reset_silent, 1),
	KNOB("status-silent-us", status_silent_us, UINT32_MAX),
	KNOB("status-us", status_us, UINT32_MAX),
	KNOB("all-ones", all_ones, 1, .changed = chip_update_mapping),
	KNOB("glitch-at", glitch_at, UINT64_MAX, .changed = glitch_arm),
	KNOB("glitch-accesses", glitch_accesses, UINT32_MAX),
	KNOB("glitch-us", glitch_us, UINT32_MAX),
	KNOB("glitch-memory", glitch_memory, 1, .changed = chip_update_mapping),
	KNOB("glitch-runs", glitch_runs, 1),
	KNOB("sunda-stall-bits", sunda_stall_bits, UINT32_MAX),
	KNOB("garbage-records", garbage_records, UINT32_MAX),
	KNOB("garbage-tail", garbage_tail, 1),
	KNOB("dma-delay-us", dma_delay_us, UINT32_MAX),
	KNOB("hold-interrupts", hold_interrupts, 1, .changed = intc_send_held),
	KNOB("mute-leaves", mute_leaves, (1 << MAX_TPBS) - 1),
	KNOB("ring-crosses-sprot", ring_crosses_sprot, 1),
	KNOB("start-delay-us", start_delay_us, UINT32_MAX),
	KNOB("hung-engines", hung_engines, UINT64_MAX, .changed = look_again),
	KNOB("count-memory", count_memory, 1, .changed = chip_update_mapping),

	KNOB("dma-start-us", dma_start_us, UINT32_MAX),
	KNOB("dma-landing-us", dma_landing_us, UINT32_MAX),
	KNOB("dma-mb-per-s", dma_mb_per_s, UINT32_MAX),
	KNOB("dma-at-doorbell", dma_at_doorbell, 1),
	KNOB("dma-engine", dma_engine, MAX_DMA_ENGINES - 1, .needs_start = true),
	KNOB("dma-hang", dma_hang, UINT16_MAX, .needs_start = true, .changed = udma_inject_hang),
	KNOB("dma-abort", dma_abort, 63, .needs_start = true, .changed = udma_inject_abort),
	KNOB("dma-abort-after", dma_abort_after, UINT32_MAX),
	KNOB("dma-reset-hangs", dma_reset_hangs, 2),
	KNOB("dma-absent", dma_absent, 1),
	KNOB("dma-dead", dma_dead, 1, .changed = udma_look_again),
	KNOB("dma-outlives-reset", dma_outlives_reset, 1),
	KNOB("dma-shares-reset", dma_shares_reset, 1),
	KNOB("dma-no-completions", dma_no_completions, 1),
	KNOB("dma-ignores-disable", dma_ignores_disable, 1, .changed = udma_look_again),
	KNOB("dma-silent-semaphores", dma_silent_semaphores, 1),
	KNOB("dma-refused-paths", dma_refused_paths, 0x1ff),
	KNOB("dma-lost-paths", dma_lost_paths, 0x1ff),
	KNOB("dma-sbuf-ignores", dma_sbuf_ignores, SBUF_SIZE - 1),

	KNOB("firmware-api", firmware_api, UINT8_MAX),
	KNOB("ecc-sram", ecc_sram, UINT32_MAX),
	KNOB("ecc-hbm0", ecc_hbm[0], UINT32_MAX),
	KNOB("ecc-hbm1", ecc_hbm[1], UINT32_MAX),
	KNOB("ecc-hbm2", ecc_hbm[2], UINT32_MAX),
	KNOB("ecc-hbm3", ecc_hbm[3], UINT32_MAX),
	KNOB("power-die0", power[0], UINT16_MAX),
	KNOB("power-die1", power[1], UINT16_MAX),
	KNOB("hbm-repair", hbm_repair, UINT32_MAX),

	KNOB("tpb", tpb, MAX_TPBS - 1, .needs_start = true),
	KNOB("inject-error", inject_error, UINT8_MAX, .needs_start = true, .changed = inject_error),
	KNOB("burst", burst, MAX_BURST, .needs_start = true, .changed = burst_start),
	KNOB("burst-sem", burst_sem, UINT8_MAX),
	KNOB("burst-delay-ns", burst_delay_ns, INT64_MAX / 2),
	KNOB("burst-repeat", burst_repeat, UINT32_MAX),
	KNOB("burst-time-ns", burst_time_ns, 0),
	KNOB("fill", fill, UINT32_MAX, .needs_start = true, .changed = fill),
	KNOB("peek-address", peek_address, UINT64_MAX, .changed = peek_by_address),
	KNOB("peek-offset", peek_offset, UINT32_MAX, .changed = peek_by_offset),
	{ .name = "peek", .max = UINT32_MAX, .needs_start = true, .get = peek, .set = poke },
	{ .name = "nonzero-words", .needs_start = true, .get = nonzero_words },
	{ 0 },
};

static uint64_t *field_of(struct chip *chip, const struct chip_property *property)
{
	return (uint64_t *)((char *)chip + property->offset);
}

static const char not_started[] = "works only on a running device";

const char *chip_get(struct chip *chip, const struct chip_property *property, uint64_t *value)
{
	if (property->needs_start && !chip->started)
		return not_started;
	*value = property->get ? property->get(chip) : *field_of(chip, property);
	return NULL;
}

const char *chip_set(struct chip *chip, const struct chip_property *property, uint64_t value)
{
	if (!property->max)
		return "is read-only";
	if (property->needs_start && !chip->started)
		return not_started;
	if (value > property->max ||
	    (field_of(chip, property) == &chip->knobs.tpb && value >= chip->layout.tpbs) ||
	    (field_of(chip, property) == &chip->knobs.dma_engine &&
	     value >= chip->layout.dma_engines))
		return "does not go that high";
	if (property->set)
		property->set(chip, value);
	else
		*field_of(chip, property) = value;
	if (property->changed)
		property->changed(chip);
	return NULL;
}
