// SPDX-License-Identifier: GPL-2.0-only
/* A device's counters and bursts, through QEMU's monitor. */
#include <fcntl.h>
#include <stdarg.h>

#include "bench.h"

#define PORT	 "/dev/vm/qmp"
#define PROPERTY "\"path\":\"tpb0\",\"property\":\"%s\""
#define BRIEF_NS 10000

static unsigned int last_id;
static int port;

static __attribute__((format(printf, 2, 3))) void send_request(const char *command,
							       const char *format, ...)
{
	char arguments[128];
	va_list list;

	va_start(list, format);
	vsnprintf(arguments, sizeof(arguments), format, list);
	va_end(list);
	if (dprintf(port, "{\"execute\":\"%s\",\"arguments\":{%s},\"id\":%u}\n", command, arguments,
		    ++last_id) < 0)
		err(1, PORT);
}

/* Spins: a guest that sleeps leaps ahead, and the driver's timers would read registers. */
static void read_line(char *line, size_t size)
{
	size_t length = 0;
	char byte = 0;

	while (byte != '\n') {
		if (read(port, &byte, 1) < 0) {
			if (errno != EAGAIN)
				err(1, PORT);
		} else if (length < size - 1) {
			line[length++] = byte;
		}
	}
	line[length] = '\0';
}

/* The number that the last request returned; the replies to earlier ones are skipped. */
static uint64_t await_reply(void)
{
	static const char success[] = "{\"return\": ";
	char line[512], id[32];

	snprintf(id, sizeof(id), "\"id\": %u", last_id);
	do {
		read_line(line, sizeof(line));
		if (strstr(line, "\"error\"") && !strstr(line, "already complete"))
			errx(1, "QEMU refused: %s", line);
	} while (!strstr(line, id));
	return strtoull(line + strlen(success), NULL, 10);
}

void model_open(void)
{
	/* Spinning would flood a profile's trace. */
	port = open(PORT, O_RDWR | O_CLOEXEC | (profiling ? 0 : O_NONBLOCK));
	if (port < 0)
		err(1, PORT);
	/* The qmp command may have negotiated before us. */
	send_request("qmp_capabilities", " ");
	await_reply();
}

uint64_t model_get(const char *property)
{
	send_request("qom-get", PROPERTY, property);
	return await_reply();
}

static void send_set(const char *property, unsigned long value)
{
	send_request("qom-set", PROPERTY ",\"value\":%lu", property, value);
}

void model_set(const char *property, uint64_t value)
{
	send_set(property, value);
	await_reply();
}

void model_switch(const char *property, bool on)
{
	send_request("qom-set", PROPERTY ",\"value\":%s", property, on ? "true" : "false");
	await_reply();
}

void model_pace_dma(bool paced)
{
	model_switch("dma-at-doorbell", !paced);
}

void model_request_bursts(unsigned int semaphore, unsigned int size, unsigned int count,
			  uint64_t period_ns)
{
	model_set("burst-sem", semaphore);
	model_set("burst-repeat", count);
	model_set("burst-delay-ns", period_ns);
	send_set("burst", size);
}

void model_start_bursts(struct ntpb_ring *ring, unsigned int size, unsigned int count,
			uint64_t period_ns)
{
	const struct neuron_tpb_record *first;

	model_request_bursts(draw(NEURON_TPB_SEMAPHORES), size, count, period_ns);
	/*
	 * In a long sleep the guest would leap ahead until QEMU has taken up the request. And with
	 * no wait at all, polling would back off and find the first bursts late.
	 */
	while (!profiling && ntpb_ring_wait(ring, 0, BRIEF_NS, &first) == -ETIMEDOUT)
		;
}

struct mmio model_mmio(void)
{
	return (struct mmio){
		.reads = model_get("mmio-reads") + model_get("memory-reads"),
		.writes = model_get("mmio-writes") + model_get("memory-writes"),
	};
}

struct mmio model_mmio_since(struct mmio before)
{
	struct mmio now = model_mmio();

	return (struct mmio){ now.reads - before.reads, now.writes - before.writes };
}

void model_command(const char *command)
{
	send_request("human-monitor-command", "\"command-line\":\"%s\"", command);
	await_reply();
}
