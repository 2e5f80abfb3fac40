/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls of AWS's driver 2.25 on x86-64, for core 0 of a Cayman. Each exits if it fails. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "bench.h"

/* Core 0's slot in BAR0, which the floor's offsets count from, and its address on the chip */
#define PEER_SLOT     0xd0000000
#define PEER_SLOT_SOC 0x2000000000ULL

/* The most registers in one call */
#define PEER_REGISTERS 320

/* A place in one of its buffers, which lie in HBM or in host memory that it has allocated */
struct peer_place {
	uint64_t handle;
	uint64_t offset;
};

/* The argument for reading or writing registers */
struct peer_registers {
	uint64_t addresses[PEER_REGISTERS];
	uint32_t values[PEER_REGISTERS];
	uint32_t count;
};

void peer_load(void);
void peer_open(void);

uint64_t peer_alloc(uint64_t size, bool in_host);
void peer_free(uint64_t handle);
void *peer_map(uint64_t handle, size_t size);
void peer_zero(uint64_t handle, uint64_t size);
void peer_copy(struct peer_place to, struct peer_place from, uint64_t size);
/* Starts a copy, and then waits for the one with the earlier ticket. Returns its own. */
uint32_t peer_start_copy(struct peer_place to, struct peer_place from, uint64_t size,
			 uint32_t earlier);
#define PEER_NO_TICKET UINT32_MAX
void peer_await_copy(struct peer_place to, struct peer_place from, uint32_t ticket);
/* Between a buffer and user memory, which it either pins or copies through a buffer of its own */
void peer_copy_user(struct peer_place place, void *user, uint64_t size, bool upload, bool pinned);
void peer_load_memory(uint64_t soc_address, const void *data, uint64_t size);

void peer_add_register(struct peer_registers *registers, uint32_t offset, uint32_t value);
void peer_write_registers(struct peer_registers *registers);
void peer_read_registers(struct peer_registers *registers);
void peer_meter_semaphore(struct neuron_tpb_sem_op op);
uint32_t peer_read_semaphore(unsigned int index);
/* Gives a notification queue its memory, and maps that. */
void *peer_map_queue(unsigned int queue, uint32_t size);

/* peer_copies.c */
void peer_measure_copies(void);

#endif
