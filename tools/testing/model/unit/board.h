/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A chip on a pretend host, for the unit tests. They work on the last TPB, and
 * spell out its addresses instead of taking them from the model.
 */
#ifndef MODEL_BOARD_H
#define MODEL_BOARD_H

#include "../../../firmware/include/neuron-tpb/abi.h"
#include "../../firmware/exchange.h"
#include "../../firmware/standin.h"
#include "../chip/chip.h"
#include "../processors/processor.h"

#define RING_DMA     0x10000u
#define RING_RECORDS 256

struct addresses {
	unsigned int tpb;
	uint32_t slot, pool, q7_dram, q7_stride;
	uint32_t stall, start, run_state; /* in LOCAL_REG */
	uint32_t evt_sem, file, notific, leaf, root, remapper, misc_ram;
	uint32_t reset_map, deny_bit;
	uint64_t sbuf, pool_soc, guard_soc, host_bit;
};

struct board {
	struct chip chip;
	uint32_t memory[RING_RECORDS][4]; /* the host's, at RING_DMA */
	struct chip_config config; /* of the next chip */
	uint64_t now_ns, timer_ns;
	bool bus_master, guest_is_idle;
	unsigned int interrupts[VECTORS];
	char complaint[320]; /* the first since the last look */
};

extern struct board board;
extern const struct addresses *at;

#define POOL_REG(offset) (at->pool + 0x60000 + (offset))
#define Q7_IMAGE(core)	 (at->q7_dram + at->q7_stride * (core))
#define Q7_IRAM(core)	 (Q7_IMAGE(core) - at->q7_stride / 2)
#define COUNT(array)	 (sizeof(array) / sizeof(*(array)))

/* Each call powers on a chip of the next generation from @first to @last; false after that. */
bool next_chip_of(enum soc_arch first, enum soc_arch last);
bool next_chip(void);
bool next_two_die_chip(void);

uint32_t get(uint32_t offset);
void put(uint32_t offset, uint32_t value);
void put_words(uint32_t offset, const void *words, size_t size);
void run_for(uint64_t ns);
void run_until_idle(void);
bool set_property(const char *name, uint64_t value);
uint64_t property(const char *name);

/* Whether the first new complaint has these words. Either call forgets it. */
bool complained(const char *words);
bool silent(void);

void start_queue(unsigned int records);
void route_interrupts(unsigned int trigger, unsigned int vector);
void raise_fence(void);
void set_window(unsigned int index, uint32_t control, uint32_t pointer, uint64_t soc);
void set_boot_values(void);
void load_pool(void);
void release_pool(void);
void release_q7s(void);
uint32_t semaphore(unsigned int index);

/*
 * Programs, from the current directory, where the firmware's build has left them. Each call
 * loads POOL first. A kernel whose name ends in "-nx" goes to its NX, and any other to its Q7s.
 */
void load_kernel(const char *name, const struct exchange *args);
#define LOAD_KERNEL(name, ...) load_kernel(name, &(struct exchange){ { __VA_ARGS__ } })
void load_q7_set(const char *name);

/* A Q7's number, or this for POOL's NX */
#define NX 8

uint32_t iram_of(unsigned int core);
uint32_t dram_of(unsigned int core);
struct ntpb_fw_control control_of(unsigned int core);
struct exchange exchange_of(unsigned int core);

#endif
