/* SPDX-License-Identifier: MIT */
/*
 * What a program built by neuron-tpb-cc can do with the chip. All of it is the same on every
 * generation, and all eight Q7s may use it at once. A call with a bad argument ends the program
 * with a fault that names the call.
 */
#ifndef NEURON_TPB_DEVICE_H
#define NEURON_TPB_DEVICE_H

#include <stddef.h>
#include <stdint.h>

#include <neuron-tpb/abi.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NTPB_Q7S	     8
#define NTPB_SEMAPHORES	     NTPB_FW_SEM_FIRST /* the run-time has the rest */
#define NTPB_EVENTS	     256
#define NTPB_SBUF_PARTITIONS 128
#define NTPB_SBUF_PITCH	     0x40000

/* The number of this Q7, from 0 to 7. It means nothing on an NX. */
static __inline__ unsigned int ntpb_q7(void)
{
	unsigned int id;

	__asm__("rsr.prid %0" : "=a"(id));
	return id % NTPB_Q7S;
}

/* The processor's clock, which wraps */
static __inline__ uint32_t ntpb_cycles(void)
{
	uint32_t cycles;

	__asm__ __volatile__("rsr.ccount %0" : "=a"(cycles));
	return cycles;
}

/* Returns once all earlier loads and stores are done. */
static __inline__ void ntpb_barrier(void)
{
	__asm__ __volatile__("memw" : : : "memory");
}

/* NTPB_FW_SUNDA, NTPB_FW_CAYMAN or NTPB_FW_MARIANA, unless the host did not say */
unsigned int ntpb_generation(void);

/* The engine that this processor belongs to: 0 PE, 1 ACT, 2 POOL, 3 DVE, 4 SP */
unsigned int ntpb_engine(void);

/* That engine's registers, whose layout depends on the generation */
volatile uint32_t *ntpb_registers(void);

/* Idles until the core is reset. Unlike exit(), it does not tell the host. */
__attribute__((noreturn)) void ntpb_stop(void);

/*
 * Semaphores and events, which the core's processors and the host share. Whoever sees an update
 * also sees all that its author stored before it. Each update is a record in the host's ring.
 */
uint32_t ntpb_sem_read(unsigned int semaphore);
void ntpb_sem_set(unsigned int semaphore, uint32_t value);
void ntpb_sem_add(unsigned int semaphore, uint32_t amount);
void ntpb_sem_sub(unsigned int semaphore, uint32_t amount);
/* Polls until the semaphore is at least @value, and returns what it read. */
uint32_t ntpb_sem_wait(unsigned int semaphore, uint32_t value);

int ntpb_event_read(unsigned int event);
/* The chip reports an error if the event was already in that state. */
void ntpb_event_set(unsigned int event);
void ntpb_event_clear(unsigned int event);

/*
 * SBUF. The pointer stays good. Partition n starts n * NTPB_SBUF_PITCH bytes on, and only its first
 * ntpb_sbuf_partition_size() bytes are memory.
 */
void *ntpb_sbuf(void);
size_t ntpb_sbuf_partition_size(void);

/* The SoC address of this core's SBUF */
uint64_t ntpb_core_address(void);

/*
 * Any SoC address in the claim's reach, such as that of a buffer in HBM. Outside it the fence
 * drops a write, gives 0xdeadbeef for a read, and tells the host.
 */
void ntpb_read(void *to, uint64_t from, size_t size);
void ntpb_write(uint64_t to, const void *from, size_t size);
/* One access, at a multiple of 4 */
uint32_t ntpb_load32(uint64_t address);
void ntpb_store32(uint64_t address, uint32_t value);

/*
 * Returns a pointer to @address, and lowers *@size to the bytes that it covers. A processor has
 * one window for this call and the four above, so the pointer is good only until the next of the
 * five, and is not a buffer for ntpb_read() or ntpb_write().
 */
void *ntpb_map(uint64_t address, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
