// SPDX-License-Identifier: GPL-2.0-only
/* Bursts of notifications on their way to a reader, and what its waiting costs. */
#include <pthread.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "bench.h"

#define PERIOD_NS    NTPB_MILLISECOND
#define BURST	     1000
#define ROUNDS	     100
#define PATIENCE_NS  (10 * NTPB_SECOND)
#define IDLE_SECONDS 60
/* A wait is left alone for these, since polling backs off only after one */
#define YOUNG_SECONDS 2
/* Rounds that are left out: QEMU's answer may still arrive, and polling may have slowed to 10 ms */
#define WARM_UP 16

#define FLOOD_BURST	200
#define FLOOD_BURSTS	1000
#define FLOOD_PERIOD_NS 100000

static struct ntpb_ring *ring;

static void listen(void)
{
	claim();
	if (ntpb_info(core)->fence != NEURON_TPB_FENCE_ON)
		errx(1, "the fence is not up");
	must(ntpb_ring_map(core, 0, &ring));
}

/* The span ends when the reader has looked at each record and given all back. */
static uint64_t receive_burst(void)
{
	const struct neuron_tpb_record *records;
	unsigned int received = 0;
	__u64 sent = 0;
	int count = 0;

	meter_start();
	while (received < BURST) {
		count = must(ntpb_ring_wait(ring, count, PATIENCE_NS, &records));
		if (!received)
			sent = records->device_time;
		for (int i = 0; i < count; i++)
			if (records[i].type != NEURON_TPB_RECORD_SEM)
				errx(1, "a burst has a record of type %u", records[i].type);
		received += count;
	}
	must(ntpb_ring_advance(ring, count));
	return meter_stop_since(&sent, PS_PER_NS);
}

/* However they are batched */
static void skip_records(unsigned int left)
{
	const struct neuron_tpb_record *records;

	while (left) {
		unsigned int count = must(ntpb_ring_wait(ring, 0, PATIENCE_NS, &records));

		count = MIN(count, left);
		must(ntpb_ring_advance(ring, count));
		left -= count;
	}
}

static void measure_bursts(const char *key)
{
	unsigned int rounds = profiling ? 1 : ROUNDS;
	struct mmio mmio = model_mmio();
	double cost = 0;

	if (!row_begin(key))
		return;
	model_start_bursts(ring, BURST, WARM_UP + rounds, PERIOD_NS);

	skip_records(WARM_UP * BURST);
	for (unsigned int i = 0; i < rounds; i++)
		cost += receive_burst();

	mmio = model_mmio_since(mmio);
	mmio.reads /= WARM_UP + rounds;
	mmio.writes /= WARM_UP + rounds;
	row_end(key, cost / rounds, mmio, BURST);
}

static double wakeups_per_second;

/* The driver's own, and this process's */
static uint64_t wakeups(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return counter("polls") + counter("interrupts") + usage.ru_nvcsw;
}

static void *wait_in_vain(void *unused)
{
	const struct neuron_tpb_record *records;

	if (ntpb_ring_wait(ring, 0, (YOUNG_SECONDS + IDLE_SECONDS + 1) * NTPB_SECOND, &records) !=
	    -ETIMEDOUT)
		errx(1, "an idle core's reader did not time out");
	return NULL;
}

static void beside_idle_reader(unsigned int n)
{
	pthread_t reader;
	uint64_t before;

	if (pthread_create(&reader, NULL, wait_in_vain, NULL))
		errx(1, "cannot start a reader");
	sleep(YOUNG_SECONDS);
	before = wakeups();
	meter_start();
	sleep(IDLE_SECONDS);
	meter_stop();
	/* One is the end of that sleep. */
	wakeups_per_second = (wakeups() - before - 1.0) / IDLE_SECONDS;
	pthread_join(reader, NULL);
}

static double count_wakeups(void)
{
	beside_idle_reader(0);
	return wakeups_per_second;
}

static void floor_idle(unsigned int n)
{
	meter_start();
	sleep(IDLE_SECONDS);
	meter_stop();
}

static void advance(unsigned int n)
{
	must(ntpb_sem_inc(core, draw(NEURON_TPB_SEMAPHORES), 1));
	METER(ntpb_ring_advance(ring, 1));
}

/* Of two million records a second, the percentage that does not reach the owner */
static double flood_missed(void)
{
	const struct neuron_tpb_record *records;
	unsigned int received = 0;
	int count = 0;

	model_start_bursts(ring, FLOOD_BURST, FLOOD_BURSTS, FLOOD_PERIOD_NS);
	while ((count = ntpb_ring_wait(ring, count, 100 * PERIOD_NS, &records)) > 0)
		for (int i = 0; i < count; i++)
			received += records[i].type == NEURON_TPB_RECORD_SEM;
	return 100 - 100.0 * received / (FLOOD_BURST * FLOOD_BURSTS);
}

/* Their rings are full before the warm-up is over. */
static void measure_beside_stuck_observers(void)
{
	struct ntpb_core *observers[NEURON_TPB_MAX_OBSERVER_RINGS];
	struct ntpb_ring *unread;

	for (size_t i = 0; i < ARRAY_SIZE(observers); i++) {
		must(ntpb_open(NODE, NTPB_OBSERVE, &observers[i]));
		must(ntpb_ring_map(observers[i], NEURON_TPB_MIN_RECORDS, &unread));
	}
	measure_bursts("burst_stuck");
	if (wanted("flood_stuck"))
		report("flood_stuck", flood_missed());
	for (size_t i = 0; i < ARRAY_SIZE(observers); i++)
		ntpb_close(observers[i]);
}

GROUP(events)
{
	listen();
	measure_bursts("burst");
	measure("ring_advance", advance, 64, 1);
	if (wanted("idle_wakeups"))
		report("idle_wakeups", count_wakeups());
	measure_once("idle_cost", beside_idle_reader, IDLE_SECONDS);
	measure_beside_stuck_observers();
	unclaim();

	measure_once("floor_idle_cost", floor_idle, IDLE_SECONDS);
}
