/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A modelled chip, as its embedder (QEMU, or the unit tests) sees it. The embedder
 * fills in struct chip_host, and must not make two calls at once. The host must be
 * little-endian.
 */
#ifndef MODEL_CHIP_H
#define MODEL_CHIP_H

#include <stdio.h>

#include "processors/debugger.h"
#include "state.h"

#define NEVER	  UINT64_MAX
#define NO_ANSWER 0xdeadbeefu
#define VECTORS	  8

#define PRINTF_LIKE(n) __attribute__((format(printf, n, n + 1)))

enum dma_result {
	DMA_DONE,
	DMA_NO_BUS_MASTER,
	DMA_REFUSED
};

struct chip;

struct chip_host {
	uint64_t (*now_ns)(struct chip *chip);
	void (*set_timer)(struct chip *chip, uint64_t when_ns); /* calls chip_tick() then */
	bool (*guest_is_idle)(struct chip *chip); /* all its CPUs sleep */
	enum dma_result (*dma_read)(struct chip *chip, uint64_t address, void *data, size_t size);
	/* The first word must land last. */
	enum dma_result (*dma_write)(struct chip *chip, uint64_t address, const void *data,
				     size_t size);
	bool (*interrupt)(struct chip *chip, unsigned int vector); /* false if MSI-X is off */
	void (*complain)(struct chip *chip, const char *text);
	/* Whether to serve the host's accesses to SBUF and HBM as plain RAM, as at the start. */
	void (*map_memories)(struct chip *chip, bool mapped);
	/* Only if a debugger is wanted. A connection outlasts the listening. */
	void (*gdb_listen)(struct chip *chip);
	void (*gdb_unlisten)(struct chip *chip);
	void (*gdb_write)(struct chip *chip, const char *text);
};

enum assumed_blocks {
	ASSUMED_PRESENT,
	ASSUMED_ABSENT,
	ASSUMED_DECOY
};

struct chip_config {
	enum reach_arch arch;
	enum assumed_blocks assumed;
	unsigned int vectors;
	bool vectors_dead, live;
	uint64_t serial;
	uint32_t routing_id;
	FILE *mmio_log;
};

/* What can be read or set from outside at any time; properties.c names them. */
struct chip_knobs {
	uint64_t lenient, expect_complaints, busy_ms, lose_resets, reset_hangs, reset_us, all_ones;
	uint64_t busy_forgets, reset_early_us, reset_ones_us, reset_silent;
	uint64_t status_silent_us, status_us, sunda_stall_bits;
	uint64_t glitch_at, glitch_accesses, glitch_us, glitch_memory, glitch_runs;
	uint64_t garbage_records, garbage_tail, dma_delay_us, hold_interrupts;
	uint64_t mute_leaves, ring_crosses_sprot, hung_engines;
	uint64_t expect_crashes, lenient_programs, start_delay_us;
	uint64_t tpb, inject_error, fill, peek_address, peek_offset;
	uint64_t burst, burst_sem, burst_delay_ns, burst_repeat, burst_time_ns;
};

struct chip_counters {
	uint64_t mmio_reads, mmio_writes, assumed_writes, dma_writes, interrupts;
	uint64_t reset_requests, device_resets, tpb_resets, glitches, complaints;
	uint64_t accesses_of[MAX_TPBS], resets_of[MAX_TPBS];
};

/* The host's access that is under way. */
struct host_access {
	bool active, write;
	uint32_t offset;
	uint64_t value;
};

struct chip {
	const struct chip_host *host;
	struct chip_config config;
	struct chip_knobs knobs;
	struct chip_counters counters;
	struct host_access access;
	struct glitch glitch;
	bool started, powered_down, memories_mapped, peek_by_offset;
	uint32_t held_vectors;
	uint64_t timer_ns, random, complaints_shown;
	uint64_t burst_ns, bursts_left;

	struct layout layout;
	struct tpb *tpb;
	struct intc root[MAX_DIES];
	struct management management;
	struct debugger debugger;
	uint32_t *hbm[MAX_STACKS];
	uint32_t *unmodelled; /* what lenient mode keeps in BAR0's holes */
	struct intc decoy_intc;
	struct remapper decoy_remapper;
	struct reach_guard decoy_guard;
};

#define for_each_tpb(chip, t) \
	for (struct tpb * (t) = (chip)->tpb; (t) < (chip)->tpb + (chip)->layout.tpbs; (t)++)

static inline bool chip_answers(const struct chip *chip)
{
	return !chip->knobs.all_ones && !chip->powered_down && !chip->glitch.active;
}

/* chip.c. Properties can be set between chip_init() and chip_start(). */
void chip_init(struct chip *chip, const struct chip_host *host);
int chip_start(struct chip *chip, const struct chip_config *config); /* 0 or -errno */
void chip_free(struct chip *chip);
void chip_reset(struct chip *chip); /* from the PCIe side */
void chip_set_power(struct chip *chip, bool on);
void chip_tick(struct chip *chip);
void chip_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);

/* bar0.c and bar4.c: the host's accesses. */
uint64_t chip_read(struct chip *chip, uint32_t offset, unsigned int size);
void chip_write(struct chip *chip, uint32_t offset, uint64_t value, unsigned int size);
void chip_touch_gap(struct chip *chip, uint32_t offset); /* of an SBUF that is mapped */
uint64_t chip_read_hbm(struct chip *chip, uint64_t offset, unsigned int size);
void chip_write_hbm(struct chip *chip, uint64_t offset, uint64_t value, unsigned int size);

/* processors/gdb_packet.c: what comes from gdb. */
void chip_gdb_receive(struct chip *chip, char byte);
void chip_gdb_hang_up(struct chip *chip);

/* properties.c. The table ends with a NULL name. */
struct chip_property {
	const char *name;
	size_t offset; /* of its uint64_t in struct chip */
	uint64_t max; /* 0: read-only; 1: a switch */
	bool needs_start;
	void (*changed)(struct chip *chip);
	uint64_t (*get)(struct chip *chip); /* these two stand in for @offset */
	void (*set)(struct chip *chip, uint64_t value);
};

extern const struct chip_property chip_properties[];

/* Both return NULL, or the reason for refusing. */
const char *chip_get(struct chip *chip, const struct chip_property *property, uint64_t *value);
const char *chip_set(struct chip *chip, const struct chip_property *property, uint64_t value);

#endif
