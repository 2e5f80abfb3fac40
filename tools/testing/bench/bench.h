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

#define KIB  1024U
#define MIB  (KIB * KIB)
#define POOL NEURON_TPB_ENGINE_POOL
#define NODE "tpb0c0"

/* main.c */

extern unsigned int seed;
extern const char *profiled_key;
extern int floor_fd;

/* meter.c */

struct mmio {
	double reads;
	double writes;
};

/* Prepares input number n, and does the work between meter_start() and meter_stop(). */
typedef void sample_fn(unsigned int n);

void meter_calibrate(void);
void meter_start(void);
/* These give the instructions since the start, and since a virtual time. */
uint64_t meter_stop(void);
uint64_t meter_stop_since(const volatile __u64 *time, unsigned int units_per_ns);
/* Reports the mean cost of each of a sample's items. */
void measure(const char *key, sample_fn *sample, unsigned int samples, unsigned int items);
/* For work of many millions of instructions: one sample, once. */
void measure_once(const char *key, sample_fn *sample, unsigned int items);
/* For a row that measures itself. The first says whether it is wanted. */
bool row_begin(const char *key);
void row_end(const char *key, double cost, struct mmio mmio, unsigned int items);
void report(const char *key, double figure);

/* model.c */

extern const char *model_device;

void model_open(void);
uint64_t model_get(const char *property);
void model_set(const char *property, uint64_t value);
/* Starts bursts on core 0, and returns when the first is in its ring. */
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
uint64_t counter(const char *name);
/* Runs a command with no output, and exits unless it succeeds. */
void run(const char *const *argv);
uint32_t draw(uint32_t limit);
void draw_bytes(void *data, size_t size);

#define RUN(...) run((const char *[]){ __VA_ARGS__, NULL })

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

/* The span of a sample that is one call of the library */
#define METER(call)               \
	do {                      \
		int result_;      \
		meter_start();    \
		result_ = (call); \
		meter_stop();     \
		must(result_);    \
	} while (0)

/* The groups */

void bench_calls(void);
void bench_atomics(void);
void bench_claims(void);
void bench_cleaning(void);
void bench_command(void);
void bench_crowd(void);
void bench_events(void);
void bench_loads(void);
void bench_memory(void);
void bench_polling(void);
void bench_semaphores(void);
void bench_status(void);
void bench_windows(void);

#endif
