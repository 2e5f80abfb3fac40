/* SPDX-License-Identifier: GPL-2.0-only */
/* What the benchmark's groups of rows share. Documentation/performance.rst gives the method. */
#ifndef BENCH_H
#define BENCH_H

#include <err.h>
#include <neuron-tpb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "floor/tpb_floor.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define KIB	  1024U
#define MIB	  (KIB * KIB)
#define GIB	  (1024ULL * MIB)
#define PS_PER_NS 1000 /* a record's device_time counts the former */
#define POOL	  NEURON_TPB_ENGINE_POOL
#define NODE	  "tpb0c0"

/* main.c */

struct group {
	const char *name;
	void (*run)(void);
};

/* Heads a function that measures rows, and leaves the core unclaimed. */
#define GROUP(name)                                                                 \
	static void bench_##name(void);                                             \
	static const struct group group_##name                                      \
		__attribute__((used, section("groups"))) = { #name, bench_##name }; \
	static void bench_##name(void)

/* The linker's bounds of the section that GROUP() fills */
extern const struct group first_group[] asm("__start_groups");
extern const struct group groups_end[] asm("__stop_groups");

extern unsigned int seed;
extern bool profiling;
extern int floor_fd;

/* Whether this run has asked for the row. The functions that measure skip the others. */
bool wanted(const char *key);

/* meter.c */

/* The CPU's accesses to the chip: registers, engine memories, SBUF and HBM */
struct mmio {
	double reads;
	double writes;
};

struct cost {
	double figure;
	struct mmio mmio;
};

/* Prepares input number n, and does the work between meter_start() and meter_stop(). */
typedef void sample_fn(unsigned int n);

void meter_calibrate(void);
/* The nanoseconds that the CPU has been idle since boot */
uint64_t meter_idle_ns(void);
void meter_start(void);
/* These give the instructions since the start, and the nanoseconds since a virtual time. */
uint64_t meter_stop(void);
uint64_t meter_stop_since(const volatile __u64 *time, unsigned int units_per_ns);
/* The mean cost of each of a sample's items, from the cheapest of some passes */
struct cost count_cost(sample_fn *sample, unsigned int samples, unsigned int items,
		       unsigned int passes);
/* Reports that, from three passes. */
void measure(const char *key, sample_fn *sample, unsigned int samples, unsigned int items);
/* For work of many millions of instructions: one sample, once. */
void measure_once(const char *key, sample_fn *sample, unsigned int items);
/* One sample that later rows depend on, so it runs even if it is not wanted. */
void measure_step(const char *key, sample_fn *sample);
/* Reports a sample's nanoseconds, sleep included, and as KEY_cpu the per cent spent awake. */
void measure_elapsed(const char *key, sample_fn *sample, unsigned int samples);
/* For a row that measures itself. The first says whether it is wanted. */
bool row_begin(const char *key);
void row_end(const char *key, double cost, struct mmio mmio, unsigned int items);
void report(const char *key, double figure);

/* model.c */

void model_open(void);
uint64_t model_get(const char *property);
void model_set(const char *property, uint64_t value);
void model_switch(const char *property, bool on);
/* Each group begins with DMA engines that finish at the doorbell. Paced ones move 32 GB/s. */
void model_pace_dma(bool paced);
/* Has core 0 add to a semaphore in bursts. Returns before QEMU has begun. */
void model_request_bursts(unsigned int semaphore, unsigned int size, unsigned int count,
			  uint64_t period_ns);
/* Likewise, and returns when the first is in the ring. */
void model_start_bursts(struct ntpb_ring *ring, unsigned int size, unsigned int count,
			uint64_t period_ns);
struct mmio model_mmio(void);
struct mmio model_mmio_since(struct mmio before);
void model_command(const char *command);

/* support.c */

extern struct ntpb_core *core;
extern int core_fd;

/* A library call's result, or an exit with its error */
int must(int result);
void claim(void);
/* Closes the core, and waits until the driver has cleaned it. */
void unclaim(void);
void await_ready(void);
/* Whether other programs get the claim, as from "neuron-tpb claim" */
void pass_claim_on(bool on);
uint64_t counter(const char *name);
/* Runs a command with no output, and exits unless it succeeds. */
void run(const char *const *argv);
uint32_t draw(uint32_t limit);
void draw_bytes(void *data, size_t size);
/* A mapping of whole 2 MiB, present and not zero: in huge pages, or in scattered small ones */
void *host_memory(size_t size, bool huge);

#define RUN(...) run((const char *[]){ __VA_ARGS__, NULL })

/* lifecycle.c */

void claim_crowd(void);

/* footprint.c */

long free_kib(void);

/* waking.c */

/* A way to hear that a semaphore has reached a value */
struct waiter {
	uint32_t (*read)(unsigned int semaphore);
	void (*wait)(unsigned int semaphore, uint32_t value);
	/* If the wait leaves a record, takes that, and returns when the chip sent it. */
	uint64_t (*take)(unsigned int semaphore, uint32_t value);
	bool spins;
};

/* Reports the mean nanoseconds until it knows, and as KEY_cpu the per cent spent awake. */
void measure_waiter(const char *key, const struct waiter *waiter);

/* The span of a sample that is one bare ioctl */
static inline void meter_ioctl(int fd, unsigned long request, void *arg)
{
	int result;

	meter_start();
	result = ioctl(fd, request, arg);
	meter_stop();
	if (result)
		err(1, "ioctl %#lx", request);
}

/* The span of a sample that is one command */
#define METER_RUN(...)            \
	do {                      \
		meter_start();    \
		RUN(__VA_ARGS__); \
		meter_stop();     \
	} while (0)

/* The span of a sample that is one call of the library */
#define METER(call)               \
	do {                      \
		int result_;      \
		meter_start();    \
		result_ = (call); \
		meter_stop();     \
		must(result_);    \
	} while (0)

#endif
