/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of a modelled chip, and the calls between its blocks. An embedder
 * (QEMU, or the unit tests) fills in struct chip_host and uses the chip_*()
 * calls; it must not make two of them at once. The host must be little-endian.
 */
#ifndef MODEL_CHIP_H
#define MODEL_CHIP_H

#include <stdio.h>

#include "layout.h"
#include "localreg.h"
#include "regs.h"

#define NEVER	  UINT64_MAX
#define NO_ANSWER 0xdeadbeefu
#define VECTORS	  8
#define QUEUES	  10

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
	enum dma_result (*dma_read)(struct chip *chip, uint64_t address, void *data, size_t size);
	/* The first word must land last. */
	enum dma_result (*dma_write)(struct chip *chip, uint64_t address, const uint32_t *words,
				     size_t count);
	bool (*interrupt)(struct chip *chip, unsigned int vector); /* false if MSI-X is off */
	void (*complain)(struct chip *chip, const char *text);
	void (*answering_changed)(struct chip *chip);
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
	uint64_t lenient, busy_ms, lose_resets, reset_hangs, reset_us, all_ones;
	uint64_t garbage_records, garbage_tail, dma_delay_us, hold_interrupts;
	uint64_t mute_leaves, ring_crosses_sprot, hung_engines;
	uint64_t tpb, inject_error, fill, peek_address, peek_offset;
	uint64_t burst, burst_sem, burst_delay_ns, burst_repeat, burst_time_ns;
};

struct chip_counters {
	uint64_t mmio_reads, mmio_writes, assumed_writes, dma_writes, interrupts;
	uint64_t reset_requests, device_resets, tpb_resets, complaints;
	uint64_t accesses_of[MAX_TPBS], resets_of[MAX_TPBS];
};

struct intc {
	uint32_t reg[0x1000 / 4];
	int tpb; /* whose leaf this is; -1 in a root */
};

struct remapper {
	uint32_t reg[0x800 / 4];
	uint32_t entry[REACH_GUARD_ENTRIES][6];
	uint64_t count[4];
	struct reach_guard *guard; /* the entries, decoded */
};

struct record {
	uint32_t word[4];
};

struct posted_write {
	uint64_t due_ns, address;
	struct record record;
};

/* Room for what engines that are about to stall still send. */
#define BACKLOG_SLOTS 32

struct queue {
	bool second_lap, overflowed;
	bool garbled; /* since it started, so the host cannot know where its tail is */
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
	uint32_t reg[LOCAL_REG_END / 4];
	uint64_t host_windows; /* valid, and made so by the host */
	enum nx_state state;
	uint64_t pc;
	struct breakpoints breakpoints;
};

struct q7 {
	struct standin_q7_header *dram;
	bool running, rung;
	uint32_t progress; /* bytes done by the current operation */
	uint64_t found; /* by the current search */
	uint64_t resume_ns;
};

struct tpb {
	struct chip *chip;
	unsigned int index;
	uint32_t *slot; /* every memory, at its offset in the slot */
	uint32_t released; /* a bit for each owner */
	bool in_reset;

	struct engine engine[ENGINES];
	struct q7 q7[REACH_Q7S];
	struct reach_core reach; /* mirrors POOL's windows and holds sprot 0's entries */
	struct reach_tlb tlb; /* one for all Q7s, which share its windows */
	uint64_t run_ns, rest_until_ns;
	bool waiting; /* a core is blocked on a semaphore */

	bool event[256];
	uint32_t semaphore[256];
	uint32_t file[0x1000 / 4];
	struct notific notific;

	struct intc leaf[2];
	struct remapper remapper[MAX_SPROTS];
	struct reach_guard other_guards[MAX_SPROTS - 1];
};

struct management {
	uint32_t ram[0x1000 / 4];
	uint64_t busy_until_ns, done_ns;
	bool resetting_device;
	uint32_t resetting_tpbs;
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
	bool started, powered_down, peek_by_offset;
	uint32_t held_vectors;
	uint64_t timer_ns, random;
	uint64_t burst_ns, bursts_left;

	struct layout layout;
	struct tpb *tpb;
	struct intc root[MAX_DIES];
	struct management management;
	uint32_t *hbm[MAX_STACKS];
	uint32_t *unmodelled; /* what lenient mode keeps in BAR0's holes */
	struct intc decoy_intc;
	struct remapper decoy_remapper;
	struct reach_guard decoy_guard;
};

#define for_each_tpb(chip, t) \
	for (struct tpb * (t) = (chip)->tpb; (t) < (chip)->tpb + (chip)->layout.tpbs; (t)++)

static inline bool is_sunda(const struct tpb *tpb)
{
	return tpb->reach.arch == REACH_SUNDA;
}

static inline uint64_t chip_now(struct chip *chip)
{
	return chip->host->now_ns(chip);
}

static inline bool chip_answers(const struct chip *chip)
{
	return !chip->knobs.all_ones && !chip->powered_down;
}

/* chip.c. Properties can be set between chip_init() and chip_start(). */
void chip_init(struct chip *chip, const struct chip_host *host);
int chip_start(struct chip *chip, const struct chip_config *config); /* 0 or -errno */
void chip_free(struct chip *chip);
void chip_reset(struct chip *chip); /* from the PCIe side */
void chip_set_power(struct chip *chip, bool on);
void chip_tick(struct chip *chip);
void chip_wake_at(struct chip *chip, uint64_t when_ns);
void chip_reset_blocks(struct chip *chip);
void tpb_reset(struct tpb *tpb);
uint32_t chip_random(struct chip *chip);
void chip_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);
/* Complains about the host's access, if it is the host's: cores may do as they like. */
void host_complain(struct chip *chip, const char *format, ...) PRINTF_LIKE(2);

/* bar0.c: chip_*() for the host, bar0_*() for anyone. */
uint64_t chip_read(struct chip *chip, uint32_t offset, unsigned int size);
void chip_write(struct chip *chip, uint32_t offset, uint64_t value, unsigned int size);
uint32_t bar0_read(struct chip *chip, uint32_t offset);
void bar0_write(struct chip *chip, uint32_t offset, uint32_t value);

/* fabric.c: accesses by SoC address. */
uint32_t *fabric_memory(struct chip *chip, const struct reach_place *place);
uint32_t fabric_read(struct chip *chip, const struct reach_place *place);
void fabric_write(struct chip *chip, const struct reach_place *place, uint32_t value);
enum dma_result fabric_write_words(struct chip *chip, const struct reach_place *place,
				   const uint32_t *words, size_t count);

/* ram.c */
int ram_map(struct chip *chip);
void ram_unmap(struct chip *chip);
uint32_t *ram_of(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_check_loaded(struct tpb *tpb, enum block_kind kind, unsigned int owner);
void ram_fill(struct tpb *tpb, uint32_t word);
uint64_t ram_count_nonzero(struct tpb *tpb);

/* localreg.c */
void localreg_reset(struct tpb *tpb, enum engine_index index);
uint32_t localreg_read(struct tpb *tpb, enum engine_index index, uint32_t offset);
void localreg_write(struct tpb *tpb, enum engine_index index, uint32_t offset, uint32_t value);

/* evtsem.c. An update @mode is one of the stand-in's INSN_EVENT_* and INSN_SEM_*. */
#define EVT_SEM_READ 0x1000
#define EVT_SEM_ADD  0x1800
#define BUS_MASTER   ENGINES /* as the source of an update */

uint32_t evtsem_read(struct tpb *tpb, uint32_t offset);
void evtsem_write(struct tpb *tpb, uint32_t offset, uint32_t value);
bool evtsem_update(struct tpb *tpb, unsigned int source, uint8_t mode, uint8_t index,
		   uint32_t value);

/* tpbfile.c: which records are sent, and to which queue. */
enum insn_record {
	RECORD_START,
	RECORD_END,
	RECORD_EXPLICIT
};

enum tpb_error {
	ERROR_INJECTED = 0x05,
	ERROR_SEMAPHORE = 0x06,
	ERROR_EVENT = 0x07,
	ERROR_SEQUENCER_FATAL = 0x0a,
};

void tpbfile_reset(struct tpb *tpb);
uint32_t tpbfile_read(struct tpb *tpb, uint32_t offset);
void tpbfile_write(struct tpb *tpb, uint32_t offset, uint32_t value);
void report_update(struct tpb *tpb, unsigned int source, uint32_t payload, uint32_t value);
void report_insn(struct tpb *tpb, enum engine_index engine, enum insn_record kind, uint64_t pc,
		 uint8_t hint, uint16_t extended_hint);
void report_error(struct tpb *tpb, uint8_t id, uint16_t detail, uint32_t data);

#define UPDATE_IS_SEMAPHORE 0x100u /* in the payload of report_update() */

/* notific.c */
void notific_reset(struct tpb *tpb);
uint32_t notific_read(struct tpb *tpb, uint32_t offset);
void notific_write(struct tpb *tpb, uint32_t offset, uint32_t value);
void notific_send(struct tpb *tpb, unsigned int buffer, unsigned int queue, uint32_t word0,
		  uint32_t word1);

/* ringdma.c: records on their way to memory. */
void ringdma_post(struct tpb *tpb, unsigned int queue, uint64_t address,
		  const struct record *record, uint64_t delay_ns);
void ringdma_flush(struct tpb *tpb, unsigned int queue);
void ringdma_tick(struct tpb *tpb, uint64_t now_ns);

/* intc.c */
void intc_reset(struct intc *intc, int tpb);
uint32_t intc_read(struct chip *chip, struct intc *intc, uint32_t offset);
void intc_write(struct chip *chip, struct intc *intc, uint32_t offset, uint32_t value);
void intc_trigger(struct tpb *tpb, unsigned int trigger);
void intc_send_held(struct chip *chip);

/* remapper.c */
void remapper_reset(struct remapper *remapper, struct reach_guard *guard, enum reach_arch arch);
uint32_t remapper_read(struct chip *chip, struct remapper *remapper, uint32_t offset);
void remapper_write(struct chip *chip, struct remapper *remapper, uint32_t offset, uint32_t value);
void remapper_account(struct tpb *tpb, unsigned int sprot, enum reach_access access,
		      enum reach_wall wall, unsigned int count);

/* management.c and mailbox.c: the management firmware. */
void management_reset(struct chip *chip);
uint32_t management_read(struct chip *chip, uint32_t offset);
void management_write(struct chip *chip, uint32_t offset, uint32_t value);
void management_tick(struct chip *chip, uint64_t now_ns);
void mailbox_serve(struct chip *chip);

/* cores.c, nx.c and q7.c: the firmware stand-in. A step returns whether it got anywhere. */
void cores_wake(struct tpb *tpb);
void cores_tick(struct tpb *tpb, uint64_t now_ns);
bool cores_find_firmware(struct tpb *tpb, unsigned int owner);
bool cores_hung(const struct tpb *tpb, enum engine_index index);
void nx_release(struct tpb *tpb, enum engine_index index);
bool nx_step(struct tpb *tpb, enum engine_index index);
void q7_release(struct tpb *tpb, unsigned int core);
bool q7_ring(struct tpb *tpb);
bool q7_step(struct tpb *tpb, unsigned int core, uint64_t now_ns);

/* live.c */
void live_start(struct chip *chip);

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
void burst_tick(struct chip *chip, uint64_t now_ns);

#endif
