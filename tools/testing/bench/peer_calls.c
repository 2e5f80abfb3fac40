// SPDX-License-Identifier: GPL-2.0-only
/* The numbers and layouts of AWS's ioctls. The size in some numbers is a pointer's. */
#include <fcntl.h>
#include <sys/mman.h>

#include "peer.h"

#define MODULE "/root/peer.ko"

#define DESCRIBE	0x80084e03
#define READ_REGISTERS	0x80084e0b
#define WRITE_REGISTERS 0x40084e0c
#define ALLOCATE	0x80084e15
#define FREE		0x80084e16
#define COPY		0x80284e17
#define COPY_BUFFERED	0xc0284e18
#define LOCATE		0x80084e1a
#define FILL		0x80204e1c
#define SEM_INC		0x80084e29
#define SEM_DEC		0x80084e2a
#define SEM_GET		0xc0084e2b
#define SEM_SET		0x80084e2c
#define SET_UP_QUEUE	0x80084e35
#define LOAD_MEMORY	0xc0284e69
#define START_COPY	0xc0384e6c
#define AWAIT_COPY	0x40184e6d
#define COPY_PINNED	0xc0304e7c

static int fd;
/* Registers are named by where the kernel has mapped them. */
static uint64_t bar0;

static void call(unsigned long request, void *arg)
{
	if (ioctl(fd, request, arg))
		err(1, "ioctl %#lx of AWS's driver", request);
}

/* Its reports to the management firmware would be counted among the rows' accesses. */
void peer_load(void)
{
	RUN("insmod", MODULE, "nmetric_log_posts=0");
}

void peer_open(void)
{
	struct {
		uint32_t other[11];
		uint64_t bars[2], sizes[2];
	} description;

	/* That waits for its reset of the device. */
	fd = open("/dev/neuron0", O_RDWR | O_CLOEXEC);
	if (fd < 0)
		err(1, "/dev/neuron0");
	call(DESCRIBE, &description);
	bar0 = description.bars[0];
}

uint64_t peer_alloc(uint64_t size, bool in_host)
{
	uint64_t handle = 0;
	struct {
		uint64_t size;
		uint32_t in_host, stack, region, core;
		uint64_t *handle;
	} arg = { .size = size, .in_host = in_host, .handle = &handle };

	call(ALLOCATE, &arg);
	return handle;
}

void peer_free(uint64_t handle)
{
	call(FREE, &handle);
}

static void *map(uint64_t offset, size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);

	if (memory == MAP_FAILED)
		err(1, "a mapping of AWS's driver");
	return memory;
}

void *peer_map(uint64_t handle, size_t size)
{
	uint64_t offset = 0, address;

	call(LOCATE, (uint64_t[]){ handle, (uintptr_t)&offset, (uintptr_t)&address });
	return map(offset, size);
}

void peer_zero(uint64_t handle, uint64_t size)
{
	call(FILL, (uint64_t[]){ handle, 0, 0, size });
}

void peer_copy(struct peer_place to, struct peer_place from, uint64_t size)
{
	call(COPY, (uint64_t[]){ from.handle, to.handle, size, from.offset, to.offset });
}

uint32_t peer_start_copy(struct peer_place to, struct peer_place from, uint64_t size,
			 uint32_t earlier)
{
	struct {
		uint64_t from, to, size, from_offset, to_offset, prefetch;
		uint32_t earlier, ticket;
	} arg = { from.handle, to.handle, size, from.offset, to.offset, 0, earlier, 0 };

	call(START_COPY, &arg);
	return arg.ticket;
}

void peer_await_copy(struct peer_place to, struct peer_place from, uint32_t ticket)
{
	call(AWAIT_COPY, (uint64_t[]){ from.handle, to.handle, ticket });
}

void peer_copy_user(struct peer_place place, void *user, uint64_t size, bool upload, bool pinned)
{
	/* The last three are for a pinned copy; -1 is the usual queue. */
	struct {
		uint64_t handle;
		void *user;
		uint64_t size, offset;
		uint32_t upload, most_by_cpu;
		int32_t queue, unused;
	} arg = { place.handle, user, size, place.offset, upload, 0, -1, 0 };

	call(pinned ? COPY_PINNED : COPY_BUFFERED, &arg);
}

void peer_load_memory(uint64_t soc_address, const void *data, uint64_t size)
{
	call(LOAD_MEMORY, (uint64_t[]){ 0, soc_address, (uintptr_t)data, size, 0 });
}

void peer_add_register(struct peer_registers *registers, uint32_t offset, uint32_t value)
{
	registers->addresses[registers->count] = bar0 + offset;
	registers->values[registers->count++] = value;
}

static void access_registers(unsigned long request, struct peer_registers *registers)
{
	uint64_t arg[] = { 0, (uintptr_t)registers->addresses, (uintptr_t)registers->values,
			   registers->count };

	call(request, arg);
}

void peer_write_registers(struct peer_registers *registers)
{
	access_registers(WRITE_REGISTERS, registers);
}

void peer_read_registers(struct peer_registers *registers)
{
	access_registers(READ_REGISTERS, registers);
}

void peer_meter_semaphore(struct neuron_tpb_sem_op op)
{
	static const unsigned long requests[] = {
		[NEURON_TPB_SEM_GET] = SEM_GET,
		[NEURON_TPB_SEM_SET] = SEM_SET,
		[NEURON_TPB_SEM_INC] = SEM_INC,
		[NEURON_TPB_SEM_DEC] = SEM_DEC,
	};
	uint32_t arg[] = { 0, op.index, op.value };

	meter_ioctl(fd, requests[op.code], arg);
}

uint32_t peer_read_semaphore(unsigned int index)
{
	uint32_t arg[] = { 0, index, 0 };

	call(SEM_GET, arg);
	return arg[2];
}

void *peer_map_queue(unsigned int queue, uint32_t size)
{
	struct {
		uint32_t core, block, type, queue, size, in_host, stack, region;
		uint64_t offset, handle;
	} arg = { .queue = queue, .size = size, .in_host = true };

	call(SET_UP_QUEUE, &arg);
	return map(arg.offset, size);
}
