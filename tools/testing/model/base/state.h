/* SPDX-License-Identifier: GPL-2.0-only */
/* What a chip and each of its blocks remember. */
#ifndef MODEL_STATE_H
#define MODEL_STATE_H

#include <stdio.h>

#include "layout.h"
#include "outside.h"
#include "regs.h"
#include "wiring.h"

#define NO_ANSWER	 0xdeadbeefu
#define VECTORS		 8
#define QUEUES		 10
#define ENGINE_REGS_SIZE 0x8400

struct intc {
	uint32_t reg[0x1000 / 4];
	int tpb; /* whose leaf this is; -1 in a root */
};

struct remapper {
	uint32_t reg[0x800 / 4];
	uint32_t entry[SOC_GUARD_ENTRIES][6];
	uint64_t count[4];
	struct soc_guard *guard; /* the entries, decoded */
};

struct record {
	uint32_t word[4];
};

struct posted_write {
	uint64_t due_ns, address;
	struct record record;
};

/* The hardware buffer, and room for what engines send before they notice a stall */
#define BACKLOG_SLOTS 32

struct queue {
	bool second_lap, overflowed;
	bool garbled; /* the host was given garbage, and cannot know where the tail is */
	unsigned int backlog_count;
	struct record backlog[BACKLOG_SLOTS]; /* held by back-pressure, oldest first */
	unsigned int posted_first, posted_count;
	struct posted_write *posted; /* behind the tail, but not in memory yet */
};

struct notific {
	uint32_t reg[0x290 / 4];
	struct queue queue[QUEUES];
	uint32_t stalling; /* queues whose backlog holds the engines up */
	bool left_running; /* by another driver */
};

enum nx_state {
	NX_INERT,
	NX_IDLE,
	NX_STARTING, /* acknowledged, but run_state is still the old one */
	NX_RUNNING,
	NX_PAUSED
};

/* The breakpoint registers, as firmware sampled them at the start. */
struct breakpoints {
	uint32_t control, match, threshold[2];
	uint64_t address[2];
	uint32_t count[2], steps_left;
	bool step_armed;
};

struct engine {
	uint32_t reg[ENGINE_REGS_SIZE / 4];
	uint64_t host_windows; /* valid, and made so by the host */
	struct soc_core windows; /* a copy of them; its guard is not used */

	/* Of the stock stand-in */
	enum nx_state state;
	uint64_t pc, running_from_ns;
	struct breakpoints breakpoints;
};

struct schedule {
	uint64_t run_ns, rest_until_ns;
	uint32_t woken; /* a bit for each owner */
	unsigned int next; /* owner to get a turn */
	bool watches_evt_sem; /* a processor rests until it changes */
};

struct tpb {
	struct chip *chip;
	unsigned int index;
	uint32_t *slot; /* every memory, at its offset in the slot */
	uint32_t released; /* a bit for each owner */
	bool in_reset;

	struct engine engine[ENGINES];
	struct processor *processor; /* one for each owner */
	struct schedule schedule;
	uint64_t routes_version; /* changes with whatever may send an access elsewhere */
	struct soc_core soc; /* holds sprot 0's entries; the windows are the engines' */

	bool event[256];
	uint32_t semaphore[256];
	uint32_t file[0x1000 / 4];
	struct notific notific;

	struct intc leaf[2];
	struct remapper remapper[MAX_SPROTS];
	struct soc_guard other_guards[MAX_SPROTS - 1];
};

struct management {
	uint32_t ram[0x1000 / 4];
	uint64_t busy_until_ns;
	/* A reset begins, then its request word clears, then its status word. */
	uint64_t began_ns, answer_ns, status_ns, done_ns;
	bool resetting_device, answered;
	uint32_t resetting_tpbs;
};

struct glitch {
	bool active;
	uint64_t accesses_left, until_ns;
	uint64_t next_address; /* of the run that is under way, or UINT64_MAX */
};

enum assumed_blocks {
	ASSUMED_PRESENT,
	ASSUMED_ABSENT,
	ASSUMED_DECOY
};

struct chip_config {
	enum soc_arch arch;
	enum assumed_blocks assumed;
	unsigned int vectors;
	bool vectors_dead, live, gdb;
	uint64_t serial;
	uint32_t routing_id;
	FILE *mmio_log;
};

/* What can be read or set from outside at any time; chip/properties.c names them. */
struct chip_knobs {
	uint64_t lenient, expect_complaints, busy_ms, lose_resets, reset_hangs, reset_us, all_ones;
	uint64_t busy_forgets, reset_early_us, reset_ones_us, reset_silent;
	uint64_t status_silent_us, status_us, sunda_stall_bits;
	uint64_t glitch_at, glitch_accesses, glitch_us, glitch_memory, glitch_runs;
	uint64_t garbage_records, garbage_tail, dma_delay_us, hold_interrupts;
	uint64_t mute_leaves, ring_crosses_sprot, hung_engines;
	uint64_t expect_crashes, lenient_programs, start_delay_us;
	uint64_t dma_start_us, dma_landing_us, dma_mb_per_s, dma_at_doorbell, count_memory;
	uint64_t dma_engine, dma_hang, dma_abort, dma_abort_after, dma_reset_hangs;
	uint64_t dma_absent, dma_dead, dma_outlives_reset, dma_shares_reset;
	uint64_t dma_no_completions, dma_ignores_disable, dma_silent_semaphores;
	uint64_t dma_refused_paths, dma_lost_paths, dma_sbuf_ignores;
	uint64_t tpb, inject_error, fill, peek_address, peek_offset;
	uint64_t firmware_api, ecc_sram, ecc_hbm[MAX_STACKS], power[MAX_DIES], hbm_repair;
	uint64_t burst, burst_sem, burst_delay_ns, burst_repeat, burst_time_ns;
};

struct chip_counters {
	uint64_t mmio_reads, mmio_writes, assumed_writes, dma_writes, interrupts;
	uint64_t reset_requests, device_resets, tpb_resets, glitches, complaints;
	uint64_t dma_doorbells, dma_pairs, dma_bytes, dma_aborts, memory_reads, memory_writes;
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
	const struct wiring *wiring;
	struct chip_config config;
	struct chip_knobs knobs;
	struct chip_counters counters;
	struct host_access access;
	struct glitch glitch;
	bool started, powered_down, memories_mapped, peek_by_offset;
	uint32_t held_vectors;
	uint64_t timer_ns, random, complaints_shown;
	uint64_t burst_ns, bursts_left;
	uint64_t lost_accesses; /* of the host's to BAR0, while the chip did not answer */

	struct layout layout;
	struct tpb *tpb;
	struct intc root[MAX_DIES];
	struct management management;
	struct udma *udma[MAX_DMA_ENGINES]; /* NULL until touched, and again after a reset */
	struct debugger *debugger;
	uint32_t *hbm[MAX_STACKS];
	uint32_t *unmodelled; /* what lenient mode keeps in BAR0's holes */
	struct intc decoy_intc;
	struct remapper decoy_remapper;
	struct soc_guard decoy_guard;
};

#define for_each_tpb(chip, t) \
	for (struct tpb * (t) = (chip)->tpb; (t) < (chip)->tpb + (chip)->layout.tpbs; (t)++)

static inline bool chip_answers(const struct chip *chip)
{
	return !chip->knobs.all_ones && !chip->powered_down && !chip->glitch.active;
}

static inline uint32_t firmware_api(const struct chip *chip)
{
	return chip->knobs.firmware_api ? chip->knobs.firmware_api : chip->layout.gen.firmware_api;
}

static inline bool closed_to_writes(const struct tpb *tpb, enum block_kind kind, unsigned int owner)
{
	return (kind == BLOCK_IRAM || kind == BLOCK_CAM || kind == BLOCK_TABLE) &&
	       (tpb->released & 1u << owner);
}

static inline bool is_sunda(const struct tpb *tpb)
{
	return tpb->soc.arch == SOC_SUNDA;
}

#endif
