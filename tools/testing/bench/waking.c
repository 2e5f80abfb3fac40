// SPDX-License-Identifier: GPL-2.0-only
/* From a notification to whoever waits for it, with one about every millisecond. */
#include <sys/epoll.h>
#include <x86intrin.h>

#include "bench.h"

#define PATIENCE_NS (10 * NTPB_SECOND)
/* Each stream has a period of its own, so that no timer of the driver keeps step with them all. */
#define STREAMS	  16
#define SPREAD_NS 100000
/* Left out of each stream: QEMU's answer may still arrive */
#define WARM_UP 4
#define EVENTS	128
/* For a reader that spins, streams are so short that most of them meet no other work. */
#define SPUN_STREAMS 64
#define SPUN_EVENTS  16

struct sums {
	double latency_ns;
	double idle_ns;
	double total_ns;
	struct mmio mmio;
};

static struct ntpb_ring *ring;
static int epoll;

static uint32_t read_semaphore(unsigned int semaphore)
{
	uint32_t value;

	must(ntpb_sem_get(core, semaphore, &value));
	return value;
}

static void wait_in_ring(unsigned int semaphore, uint32_t value)
{
	const struct neuron_tpb_record *record;

	must(ntpb_ring_wait(ring, 0, PATIENCE_NS, &record));
}

static void wait_in_epoll(unsigned int semaphore, uint32_t value)
{
	struct epoll_event event;

	if (epoll_wait(epoll, &event, 1, PATIENCE_NS / NTPB_MILLISECOND) != 1)
		errx(1, "epoll_wait has timed out");
}

static void wait_for_semaphore(unsigned int semaphore, uint32_t value)
{
	must(ntpb_sem_wait(core, semaphore, value, PATIENCE_NS, NULL));
}

static uint64_t take_record(unsigned int semaphore, uint32_t value)
{
	const struct neuron_tpb_record *record;
	uint64_t sent;

	if (!ntpb_ring_peek(ring, &record) || record->type != NEURON_TPB_RECORD_SEM ||
	    record->index != semaphore || record->hw.value != value)
		errx(1, "the reader has not got the record of semaphore %u", semaphore);
	sent = record->device_time / PS_PER_NS;
	must(ntpb_ring_advance(ring, 1));
	return sent;
}

/* Returns when the waiter knew, less the record's own time if there is one. */
static uint64_t receive(const struct waiter *waiter, unsigned int semaphore, uint32_t value)
{
	uint64_t now;

	if (profiling)
		meter_start();
	waiter->wait(semaphore, value);
	now = __rdtsc();
	if (profiling)
		meter_stop();
	return waiter->take ? now - waiter->take(semaphore, value) : now;
}

static void run_stream(const struct waiter *waiter, unsigned int events, struct sums *sums)
{
	uint64_t period_ns = NTPB_MILLISECOND - SPREAD_NS / 2 + draw(SPREAD_NS);
	unsigned int semaphore = draw(NEURON_TPB_SEMAPHORES);
	uint32_t value = waiter->read(semaphore);
	struct mmio mmio = model_mmio();
	uint64_t start, idle_ns;

	model_request_bursts(semaphore, 1, WARM_UP + events, period_ns);
	/* Asleep, the guest would leap ahead until QEMU has taken up the request. */
	for (uint32_t seen = value; seen == value && !profiling; mmio.reads++)
		seen = waiter->read(semaphore);
	for (unsigned int i = 0; i < WARM_UP; i++)
		receive(waiter, semaphore, ++value);

	idle_ns = meter_idle_ns();
	start = __rdtsc();
	for (unsigned int i = 0; i < events; i++)
		sums->latency_ns += receive(waiter, semaphore, ++value);
	sums->total_ns += __rdtsc() - start;
	sums->idle_ns += meter_idle_ns() - idle_ns;

	mmio = model_mmio_since(mmio);
	sums->mmio.reads += mmio.reads * events / (WARM_UP + events);
	sums->mmio.writes += mmio.writes * events / (WARM_UP + events);
	/* Without records, the last event's time gives those of all. */
	if (!waiter->take)
		sums->latency_ns -= events *
				    (model_get("burst-time-ns") - (events - 1) * period_ns / 2.0);
}

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

void measure_waiter(const char *key, const struct waiter *waiter)
{
	unsigned int events = profiling ? 1 : waiter->spins ? SPUN_EVENTS : EVENTS;
	unsigned int streams = profiling ? 1 : waiter->spins ? SPUN_STREAMS : STREAMS;
	double latencies[SPUN_STREAMS];
	struct sums sums = {};
	char cpu_key[32];

	snprintf(cpu_key, sizeof(cpu_key), "%s_cpu", key);
	if (!row_begin(key) && !wanted(cpu_key))
		return;
	srandom(seed);
	for (unsigned int i = 0; i < streams; i++) {
		double before = sums.latency_ns;

		run_stream(waiter, events, &sums);
		latencies[i] = sums.latency_ns - before;
	}
	/* One event that meets other work on the only CPU would outweigh so few short waits. */
	if (waiter->spins) {
		qsort(latencies, streams, sizeof(*latencies), compare_doubles);
		sums.latency_ns = latencies[streams / 2] * streams;
	}
	row_end(key, sums.latency_ns, sums.mmio, events * streams);
	report(cpu_key, 100 - 100 * sums.idle_ns / sums.total_ns);
}

static void measure_wait(const char *key, void (*wait)(unsigned int, uint32_t), bool spins)
{
	ntpb_set_spin(core, spins ? NEURON_TPB_MAX_SPIN_NS : 0);
	measure_waiter(key,
		       &(struct waiter){ read_semaphore, wait, ring ? take_record : NULL, spins });
}

static void floor_wake(unsigned int n)
{
	__u64 fired = 0;

	meter_start();
	ioctl(floor_fd, FLOOR_SLEEP, &fired);
	meter_stop_since(&fired, 1);
}

GROUP(waking)
{
	struct epoll_event readable = { .events = EPOLLIN };

	claim();
	ring = NULL;
	measure_wait("wake_sem", wait_for_semaphore, false);
	measure_wait("wake_sem_spin", wait_for_semaphore, true);

	must(ntpb_ring_map(core, 0, &ring));
	measure_wait("wake", wait_in_ring, false);
	measure_wait("wake_spin", wait_in_ring, true);

	epoll = epoll_create1(EPOLL_CLOEXEC);
	if (epoll_ctl(epoll, EPOLL_CTL_ADD, core_fd, &readable))
		err(1, "epoll");
	measure_wait("wake_epoll", wait_in_epoll, false);
	close(epoll);
	unclaim();

	measure("floor_wake", floor_wake, 100, 1);
}
