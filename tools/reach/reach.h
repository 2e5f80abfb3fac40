/* SPDX-License-Identifier: MIT */
/*
 * The reach model: where an access by a Q7 lands, or which wall stops it.
 *
 *   pointer -> MPU -> own memories and registers
 *                  -> windows -> user remapper -> amzn remapper -> target
 *
 * Nothing here allocates, keeps state or touches a device.
 */
#ifndef REACH_H
#define REACH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum reach_arch {
	REACH_SUNDA,
	REACH_CAYMAN,
	REACH_MARIANA
};

enum reach_access {
	REACH_READ,
	REACH_WRITE,
	REACH_EXECUTE
};

#define REACH_Q7S	    8
#define REACH_NX	    REACH_Q7S /* in place of a Q7's number: the engine's NX */
#define REACH_WINDOWS	    40
#define REACH_GUARD_ENTRIES 16
#define REACH_SBUF_PITCH    0x40000u /* from one partition to the next */

/* The seven registers of a Cayman or Mariana window, as they read. */
struct reach_window {
	uint32_t control;
	uint32_t mask_lo, mask_hi;
	uint32_t match_lo, match_hi;
	uint32_t replace_lo, replace_hi;
};

/* Sunda's windows that have a known address: mem_window 0..7, then tpb_window 0, 1. */
#define REACH_SUNDA_WINDOWS    10
#define REACH_SUNDA_TPB_WINDOW 8

struct reach_guard_entry {
	uint64_t address;
	uint64_t ignore; /* a 1 leaves that address bit out of the comparison */
	uint64_t remap_to;
	uint16_t id;
	bool valid, read_pass, write_pass, any_id, remap, interleave;
};

/* A user remapper. */
struct reach_guard {
	bool read_pass_on_miss, write_pass_on_miss;
	uint8_t swap_bits[2];
	struct reach_guard_entry entry[REACH_GUARD_ENTRIES];
};

/* A TPB's POOL engine, as far as it decides what its Q7s reach. */
struct reach_core {
	enum reach_arch arch;
	unsigned int tpb;
	struct reach_window window[REACH_WINDOWS]; /* not on Sunda */
	uint64_t sunda_window[REACH_SUNDA_WINDOWS]; /* hi << 32 | lo */
	struct reach_guard guard;
};

/* The fence is down: the user remapper as it leaves reset. */
void reach_guard_open(struct reach_guard *guard);
/* The fence is up: all is denied but what reach_guard_allow() adds. */
void reach_guard_close(struct reach_guard *guard);
/* False if the range does not fit the entries that are left. */
bool reach_guard_allow(struct reach_guard *guard, uint64_t base, uint64_t size);

/*
 * One transaction through a user remapper. *@entry is the entry that decided, or -1
 * for the miss policy. If it passes, *@soc becomes the address that goes on.
 */
bool reach_guard_passes(const struct reach_guard *guard, unsigned int axi_id,
			enum reach_access access, uint64_t *soc, int *entry);

enum reach_target {
	REACH_NOTHING,
	REACH_Q7_IRAM, /* this and the next two: by a local pointer */
	REACH_Q7_DRAM,
	REACH_REGISTERS,
	REACH_SBUF,
	REACH_SBUF_PADDING, /* the rest of SBUF's 64 MiB window */
	REACH_PSUM,
	REACH_EVT_SEM,
	REACH_ENGINES, /* memories and registers of a TPB's engines */
	REACH_HBM,
	REACH_FIRMWARE_HBM,
	REACH_APB,
	REACH_HOST,
	REACH_OTHER_CHIP,
	REACH_MANAGEMENT,
};

struct reach_place {
	enum reach_target target;
	unsigned int unit; /* which TPB, HBM stack or APB die */
	uint64_t offset; /* in the TPB's 64 MiB slot, or else in the target */
};

enum reach_wall {
	REACH_LANDS,
	REACH_WALL_MPU,
	REACH_WALL_NO_WINDOW,
	REACH_WALL_USER_REMAPPER,
	REACH_WALL_AMZN_REMAPPER,
	REACH_WALL_NO_BUS_PATH, /* PSUM */
	REACH_WALL_NO_TARGET,
};

struct reach_path {
	enum reach_wall wall;
	enum reach_access access;
	unsigned int q7;
	bool from_pointer;
	uint32_t pointer;
	int window; /* that translated the pointer, or -1 */
	bool on_fabric; /* it came as far as the user remapper */
	uint64_t soc;
	int guard_entry; /* that decided, or -1 for the miss policy */
	uint64_t remapped; /* the address behind the user remapper */
	struct reach_place place; /* where it lands, or would have but for a remapper */
};

void reach_follow_pointer(const struct reach_core *core, unsigned int q7, uint32_t pointer,
			  enum reach_access access, struct reach_path *path);
void reach_follow_soc(const struct reach_core *core, unsigned int q7, uint64_t soc,
		      enum reach_access access, struct reach_path *path);

/* The first steps alone, without the MPU: the window that turns @pointer into *@soc, or -1. */
bool reach_is_register(enum reach_arch arch, uint32_t pointer);
int reach_find_window(const struct reach_core *core, unsigned int q7, uint32_t pointer,
		      uint64_t *soc);

/* A pointer with which @q7 reaches @soc through the windows as they are; false if none. */
bool reach_find_pointer(const struct reach_core *core, unsigned int q7, uint64_t soc,
			uint32_t *pointer);

/* The chip's address map. */
struct reach_place reach_locate(enum reach_arch arch, uint64_t soc);
uint64_t reach_tpb_address(enum reach_arch arch, unsigned int tpb, uint32_t slot_offset);
uint64_t reach_apb_address(enum reach_arch arch, unsigned int die);
unsigned int reach_tpb_count(enum reach_arch arch);
uint64_t reach_hbm_size(enum reach_arch arch); /* of one stack */
uint32_t reach_sbuf_usable(enum reach_arch arch); /* bytes of each partition */
/* The slot offset of the memory that @q7 sees as its REACH_Q7_IRAM or REACH_Q7_DRAM. */
uint32_t reach_q7_bank(enum reach_arch arch, unsigned int q7, enum reach_target memory);
uint32_t reach_q7_bank_size(enum reach_arch arch, enum reach_target memory);
uint32_t reach_registers_pointer(enum reach_arch arch); /* where a Q7 sees LOCAL_REG */

/* neuron_translate(): library code on the Q7 that turns a SoC address into a pointer. */
#define REACH_TLB_ENTRIES 5
#define REACH_TLB_MOVABLE 3

struct reach_tlb {
	uint64_t tag[REACH_TLB_ENTRIES];
	bool valid[REACH_TLB_ENTRIES];
	unsigned int next;
};

struct reach_translation {
	uint32_t pointer;
	unsigned int entry;
	bool miss; /* the caller must now point @window, 16 MiB at @base, at @tag */
	bool evicted; /* older pointers into this entry now reach something else */
	unsigned int window;
	uint32_t base;
	uint64_t tag;
};

/* The two fixed entries exist on Sunda only; @scratch is the second one's address. */
void reach_tlb_init(struct reach_tlb *tlb, enum reach_arch arch, unsigned int tpb,
		    uint64_t scratch);
struct reach_translation reach_translate(struct reach_tlb *tlb, enum reach_arch arch, uint64_t soc);

/* A path in words: one step for each stage that the access met. The last is the verdict. */
#define REACH_MAX_STEPS 5

struct reach_step {
	const char *stage; /* "mpu", "window", "user_remapper", "amzn_remapper" or "target" */
	bool passed;
	char text[160];
};

size_t reach_describe(const struct reach_core *core, const struct reach_path *path,
		      struct reach_step steps[REACH_MAX_STEPS]);
const char *reach_target_name(enum reach_target target); /* "sbuf", "hbm", ... */
const char *reach_wall_name(enum reach_wall wall); /* "none", "mpu", "no_window", ... */

#endif
