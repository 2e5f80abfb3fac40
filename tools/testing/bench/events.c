// SPDX-License-Identifier: GPL-2.0-only
/* Notifications on their way to a reader that sleeps, and what its waiting costs. */
#include <sys/param.h>
#include <sys/resource.h>

#include "bench.h"

#define PS_PER_NS    1000
#define PERIOD_NS    NTPB_MILLISECOND
#define BURST	     1000
#define PATIENCE_NS  (10 * NTPB_SECOND)
#define IDLE_SECONDS 20
/* Two seconds of them, since the cost depends on which of the kernel's timers comes next */
#define WAKES 2000
/* Rounds that are left out: QEMU's answer may still arrive, and polling may have slowed to 10 ms */
#define WARM_UP 16

#define FLOOD_BURST	200
#define FLOOD_BURSTS	1000
#define FLOOD_PERIOD_NS 100000

static struct ntpb_ring *ring;

static void listen(enum neuron_tpb_event_mode mode)
{
	claim();
	if (ntpb_info(core)->event_mode != mode)
		errx(1, "the core's event mode is not %s", ntpb_name(NTPB_NAMES_EVENT_MODE, mode));
	if (mode == NEURON_TPB_EVENTS_MSIX && ntpb_info(core)->fence != NEURON_TPB_FENCE_ON)
		errx(1, "the fence is not up");
	must(ntpb_ring_map(core, 0, &ring));
}

/* The span ends as the reader has the record in its hands. */
static uint64_t receive_one(void)
{
	const struct neuron_tpb_record *record;
	uint64_t cost;
	int count;

	meter_start();
	count = ntpb_ring_wait(ring, 0, PATIENCE_NS, &record);
	cost = count > 0 ? meter_stop_since(&record->device_time, PS_PER_NS) : 0;
	if (must(count) != 1 || record->type != NEURON_TPB_RECORD_SEM)
		errx(1, "the reader got something other than one semaphore's record");
	must(ntpb_ring_advance(ring, 1));
	return cost;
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

static void measure_stream(const char *key, uint64_t (*receive)(void), unsigned int size,
			   unsigned int rounds)
{
	struct mmio mmio = model_mmio();
	double cost = 0;

	if (!row_begin(key))
		return;
	if (profiling)
		rounds = 1;
	model_start_bursts(ring, size, WARM_UP + rounds, PERIOD_NS);

	skip_records(WARM_UP * size);
	for (unsigned int i = 0; i < rounds; i++)
		cost += receive();

	mmio = model_mmio_since(mmio);
	mmio.reads /= WARM_UP + rounds;
	mmio.writes /= WARM_UP + rounds;
	row_end(key, cost / rounds, mmio, size);
}

static void wait_in_vain(unsigned int n)
{
	const struct neuron_tpb_record *records;
	int result;

	meter_start();
	result = ntpb_ring_wait(ring, 0, IDLE_SECONDS * NTPB_SECOND, &records);
	meter_stop();
	if (result != -ETIMEDOUT)
		errx(1, "an idle core's reader did not time out");
}

/* The driver's own, and the reader's but for the one at its time-out */
static double wakeups_per_second(void)
{
	uint64_t before = counter("polls") + counter("interrupts");
	struct rusage start, end;

	getrusage(RUSAGE_SELF, &start);
	wait_in_vain(0);
	getrusage(RUSAGE_SELF, &end);
	return (counter("polls") + counter("interrupts") - before + end.ru_nvcsw - start.ru_nvcsw -
		1.0) /
	       IDLE_SECONDS;
}

static void floor_wake(unsigned int n)
{
	__u64 fired = 0;

	meter_start();
	ioctl(floor_fd, FLOOR_SLEEP, &fired);
	meter_stop_since(&fired, 1);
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
	measure_stream("burst_stuck", receive_burst, BURST, 100);
	if (wanted("flood_stuck"))
		report("flood_stuck", flood_missed());
	for (size_t i = 0; i < ARRAY_SIZE(observers); i++)
		ntpb_close(observers[i]);
}

GROUP(events)
{
	listen(NEURON_TPB_EVENTS_MSIX);
	measure_stream("wake", receive_one, 1, WAKES);
	measure_stream("burst", receive_burst, BURST, 100);
	measure("ring_advance", advance, 64, 1);
	if (wanted("idle_wakeups"))
		report("idle_wakeups", wakeups_per_second());
	measure_once("idle_cost", wait_in_vain, IDLE_SECONDS);
	measure_beside_stuck_observers();
	unclaim();

	measure("floor_wake", floor_wake, 100, 1);
	measure_once("floor_idle_cost", floor_idle, IDLE_SECONDS);
}

GROUP(polling)
{
	listen(NEURON_TPB_EVENTS_POLL);
	measure_stream("wake", receive_one, 1, WAKES);
	if (wanted("idle_wakeups"))
		report("idle_wakeups", wakeups_per_second());
	measure_once("idle_cost", wait_in_vain, IDLE_SECONDS);
	unclaim();
}
