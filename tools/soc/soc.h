/* SPDX-License-Identifier: MIT */
/*
 * The chip's address map, and the path of a Q7's access: where it lands, or which wall stops it.
 *
 *   pointer -> MPU -> own memories and registers
 *                  -> windows -> user remapper -> amzn remapper -> target
 *
 * Nothing here allocates, keeps state or touches a device.
 */
#ifndef SOC_H
#define SOC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum soc_arch {
	SOC_SUNDA,
	SOC_CAYMAN,
	SOC_MARIANA
};

enum soc_access {
	SOC_READ,
	SOC_WRITE,
	SOC_EXECUTE
};

#define SOC_Q7S		  8
#define SOC_NX		  SOC_Q7S /* in place of a Q7's number: the engine's NX */
#define SOC_WINDOWS	  40
#define SOC_GUARD_ENTRIES 16
#define SOC_SBUF_PITCH	  0x40000u /* from one partition to the next */

/* The seven registers of a Cayman or Mariana window, as they read. */
struct soc_window {
	uint32_t control;
	uint32_t mask_lo, mask_hi;
	uint32_t match_lo, match_hi;
	uint32_t replace_lo, replace_hi;
};

/* A window of Sunda. Only its target is in registers; the caller must know its place. */
struct soc_fixed_window {
	uint32_t at, size;
	uint64_t target;
};

/* Those that carry loads and stores: mem_window 0..7, then tpb_window 0, 1. */
#define SOC_SUNDA_WINDOWS    10
#define SOC_SUNDA_TPB_WINDOW 8

struct soc_guard_entry {
	uint64_t address;
	uint64_t ignore; /* a 1 leaves that address bit out of the comparison */
	uint64_t remap_to;
	uint16_t id;
	bool valid, read_pass, write_pass, any_id, remap, interleave;
};

/* A guard: a user remapper's entries, and what it does when none matches. */
struct soc_guard {
	bool read_pass_on_miss, write_pass_on_miss;
	uint8_t swap_bits[2];
	struct soc_guard_entry entry[SOC_GUARD_ENTRIES];
};

/* A TPB's POOL engine, as far as it decides where its Q7s' accesses go. */
struct soc_core {
	enum soc_arch arch;
	unsigned int tpb;
	bool stock_firmware; /* which sets up the MPU; after a reset that allows everything */
	struct soc_window window[SOC_WINDOWS]; /* not on Sunda */
	struct soc_fixed_window sunda_window[SOC_SUNDA_WINDOWS];
	struct soc_guard guard;
};

/* The fence is down: the user remapper as it leaves reset. */
void soc_guard_open(struct soc_guard *guard);
/* The fence is up: all is denied but what soc_guard_allow() adds. */
void soc_guard_close(struct soc_guard *guard);
/* False if the range does not fit the entries that are left. */
bool soc_guard_allow(struct soc_guard *guard, uint64_t base, uint64_t size);
bool soc_guard_deny(struct soc_guard *guard, uint64_t base, uint64_t size);

/*
 * One transaction through a user remapper. *@entry is the entry that decided, or -1
 * for the miss policy. If it passes, *@soc becomes the address that goes on.
 */
bool soc_guard_passes(const struct soc_guard *guard, unsigned int axi_id, enum soc_access access,
		      uint64_t *soc, int *entry);

enum soc_target {
	SOC_NOTHING,
	SOC_Q7_IRAM, /* this and the next two: by a local pointer */
	SOC_Q7_DRAM,
	SOC_REGISTERS,
	SOC_SBUF,
	SOC_SBUF_PADDING, /* the rest of SBUF's 64 MiB window */
	SOC_PSUM,
	SOC_EVT_SEM,
	SOC_ENGINES, /* memories and registers of a TPB's engines */
	SOC_HBM,
	SOC_FIRMWARE_HBM,
	SOC_APB,
	SOC_HOST,
	SOC_OTHER_CHIP,
	SOC_MANAGEMENT,
};

struct soc_place {
	enum soc_target target;
	unsigned int unit; /* which TPB, HBM stack or APB die */
	uint64_t offset; /* in the TPB's 64 MiB slot, or else in the target */
};

enum soc_wall {
	SOC_LANDS,
	SOC_WALL_MPU,
	SOC_WALL_NO_WINDOW,
	SOC_WALL_USER_REMAPPER,
	SOC_WALL_AMZN_REMAPPER,
	SOC_WALL_NO_BUS_PATH, /* PSUM, a write to IRAM, or a fetch from DRAM or registers */
	SOC_WALL_NO_TARGET,
};

struct soc_path {
	enum soc_wall wall;
	enum soc_access access;
	unsigned int q7;
	bool from_pointer;
	uint32_t pointer;
	int window; /* that translated the pointer, or -1 */
	bool on_fabric; /* it came as far as the user remapper */
	uint64_t soc;
	int guard_entry; /* that decided, or -1 for the miss policy */
	uint64_t remapped; /* the address behind the user remapper */
	struct soc_place place; /* where it lands, or would if no remapper denied it */
};

void soc_follow_pointer(const struct soc_core *core, unsigned int q7, uint32_t pointer,
			enum soc_access access, struct soc_path *path);
void soc_follow_address(const struct soc_core *core, unsigned int q7, uint64_t soc,
			enum soc_access access, struct soc_path *path);

/* Single steps of a path, without the MPU */
bool soc_is_register(enum soc_arch arch, uint32_t pointer);
/* Returns the window that turns @pointer into *@soc, or -1. */
int soc_find_window(const struct soc_core *core, unsigned int q7, uint32_t pointer, uint64_t *soc);

/* A pointer that takes @q7 to @soc through the windows as they are; false if none. */
bool soc_find_pointer(const struct soc_core *core, unsigned int q7, uint64_t soc,
		      uint32_t *pointer);

/* The chip's address map. */
struct soc_place soc_locate(enum soc_arch arch, uint64_t soc);
uint64_t soc_tpb_address(enum soc_arch arch, unsigned int tpb, uint32_t slot_offset);
uint64_t soc_apb_address(enum soc_arch arch, unsigned int die);
unsigned int soc_tpb_count(enum soc_arch arch);
uint64_t soc_hbm_size(enum soc_arch arch); /* of one stack */
uint32_t soc_sbuf_usable(enum soc_arch arch); /* bytes of each partition */
/* The slot offset of the memory that @q7 sees as its SOC_Q7_IRAM or SOC_Q7_DRAM. */
uint32_t soc_q7_bank(enum soc_arch arch, unsigned int q7, enum soc_target memory);
uint32_t soc_q7_bank_size(enum soc_arch arch, enum soc_target memory);
uint32_t soc_registers_pointer(enum soc_arch arch); /* where a Q7 sees LOCAL_REG */

/* neuron_translate(): library code on the Q7 that turns a SoC address into a pointer. */
#define SOC_TLB_ENTRIES 5
#define SOC_TLB_MOVABLE 3

struct soc_tlb {
	uint64_t tag[SOC_TLB_ENTRIES];
	bool valid[SOC_TLB_ENTRIES];
	unsigned int next;
};

struct soc_translation {
	uint32_t pointer;
	unsigned int entry;
	bool miss; /* the caller must now point @window, 16 MiB at @base, at @tag */
	bool evicted; /* older pointers into this entry now lead elsewhere */
	unsigned int window;
	uint32_t base;
	uint64_t tag;
};

/* The two fixed entries exist on Sunda only; @scratch is the second one's address. */
void soc_tlb_init(struct soc_tlb *tlb, enum soc_arch arch, unsigned int tpb, uint64_t scratch);
struct soc_translation soc_translate(struct soc_tlb *tlb, enum soc_arch arch, uint64_t soc);

/* A path in words: one step for each stage that the access met. The last is the verdict. */
#define SOC_MAX_STEPS 5

struct soc_step {
	const char *stage; /* "mpu", "window", "user_remapper", "amzn_remapper" or "target" */
	bool passed;
	char text[160];
};

size_t soc_describe(const struct soc_core *core, const struct soc_path *path,
		    struct soc_step steps[SOC_MAX_STEPS]);
const char *soc_target_name(enum soc_target target); /* "sbuf", "hbm", ... */
const char *soc_wall_name(enum soc_wall wall); /* "none", "mpu", "no_window", ... */

#endif
