// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counting. Under -icount shift=0 the TSC is the virtual clock, which advances by one for each
 * instruction and leaps while the CPU is idle. So instructions are TSC ticks less idle time.
 */
#include <math.h>
#include <sys/param.h>
#include <x86intrin.h>

#include "bench.h"

/* The least of these counts: a pass is short, and timers fall into only some. */
#define PASSES 3
/* Asking the model is slow, so MMIO is counted in the first few samples only. */
#define MMIO_SAMPLES 4

static uint64_t start_tsc, start_idle, overhead, spent, slept;
static struct mmio start_mmio, mmio_sum;
static bool counting_mmio;

uint64_t meter_idle_ns(void)
{
	uint64_t ns;

	if (ioctl(floor_fd, FLOOR_IDLE, &ns))
		err(1, "the idle time");
	return ns;
}

void meter_start(void)
{
	if (counting_mmio)
		start_mmio = model_mmio();
	start_idle = meter_idle_ns();
	start_tsc = __rdtsc();
}

uint64_t meter_stop(void)
{
	uint64_t cost = __rdtsc() - start_tsc - overhead;
	uint64_t idle = meter_idle_ns() - start_idle;

	cost -= idle;
	slept += idle;
	spent += cost;
	if (counting_mmio) {
		struct mmio mmio = model_mmio_since(start_mmio);

		mmio_sum.reads += mmio.reads;
		mmio_sum.writes += mmio.writes;
	}
	return cost;
}

uint64_t meter_stop_since(const volatile __u64 *time, unsigned int units_per_ns)
{
	uint64_t now = __rdtsc();
	uint64_t cost = now - *time / units_per_ns;

	if (cost > NTPB_SECOND)
		errx(1, "the TSC and the model's clock disagree");
	spent += cost;
	return cost;
}

/* The least that an empty span costs, and then one with a loop of two instructions a turn */
static uint64_t least_cost(uint64_t turns)
{
	uint64_t least = UINT64_MAX;

	for (int pass = 0; pass < PASSES; pass++) {
		uint64_t left = turns, cost;

		meter_start();
		if (turns)
			asm volatile("1: dec %0; jnz 1b" : "+r"(left));
		cost = meter_stop();
		least = cost < least ? cost : least;
	}
	return least;
}

void meter_calibrate(void)
{
	overhead = least_cost(0);
	if (least_cost(2000) - least_cost(1000) != 2000)
		errx(1, "the clock does not count instructions; start the guest with --icount");
}

bool row_begin(const char *key)
{
	if (!wanted(key))
		return false;
	if (profiling) {
		model_command("singlestep on");
		model_command("log exec,nochain");
	}
	return true;
}

void row_end(const char *key, double cost, struct mmio mmio, unsigned int items)
{
	printf("%s %.3f %.3f %.3f\n", key, cost / items, mmio.reads / items, mmio.writes / items);
	if (profiling) {
		model_command("log none");
		model_command("singlestep off");
		exit(0);
	}
}

void report(const char *key, double figure)
{
	if (wanted(key))
		printf("%s %.3f\n", key, figure);
}

struct cost count_cost(sample_fn *sample, unsigned int samples, unsigned int items,
		       unsigned int passes)
{
	unsigned int counted = MIN(samples, MMIO_SAMPLES);
	struct mmio fewest = { INFINITY, INFINITY };
	double least = INFINITY;

	if (profiling) {
		/* The profile is that of the last sample, and the first warms up. */
		passes = 1;
		samples = MIN(samples, 2);
	}

	for (unsigned int pass = 0; pass < passes; pass++) {
		srandom(seed);
		spent = 0;
		slept = 0;
		mmio_sum = (struct mmio){};
		for (unsigned int n = 0; n < samples; n++) {
			counting_mmio = n < counted && !profiling;
			sample(n);
		}
		least = MIN(spent, least);
		if (mmio_sum.reads + mmio_sum.writes < fewest.reads + fewest.writes)
			fewest = mmio_sum;
	}
	counting_mmio = false;

	return (struct cost){
		.figure = least / samples / items,
		.mmio = { fewest.reads / counted / items, fewest.writes / counted / items },
	};
}

static void measure_passes(const char *key, sample_fn *sample, unsigned int samples,
			   unsigned int items, unsigned int passes)
{
	struct cost cost;

	if (!row_begin(key))
		return;
	cost = count_cost(sample, samples, items, passes);
	row_end(key, cost.figure, cost.mmio, 1);
}

void measure(const char *key, sample_fn *sample, unsigned int samples, unsigned int items)
{
	measure_passes(key, sample, samples, items, PASSES);
}

void measure_once(const char *key, sample_fn *sample, unsigned int items)
{
	measure_passes(key, sample, 1, items, 1);
}

void measure_step(const char *key, sample_fn *sample)
{
	if (wanted(key))
		measure_once(key, sample, 1);
	else
		sample(0);
}

void measure_elapsed(const char *key, sample_fn *sample, unsigned int samples)
{
	char cpu_key[64];
	struct cost cost;

	snprintf(cpu_key, sizeof(cpu_key), "%s_cpu", key);
	if (!row_begin(key) && !wanted(cpu_key))
		return;
	cost = count_cost(sample, samples, 1, 1);
	row_end(key, (double)(spent + slept) / samples, cost.mmio, 1);
	report(cpu_key, 100.0 * spent / (spent + slept));
}
