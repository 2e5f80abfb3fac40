// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "model.h"
#include "undo.h"

#define PORT "/dev/vm/qmp"

#define USUAL_MB_PER_S	  32000
#define BAD_READ_RESPONSE 8

/* The port admits one process at a time. */
static FILE *open_port(void)
{
	FILE *port;

	MUST(EVENTUALLY((port = fopen(PORT, "r+e")) || errno != EBUSY) && port);
	return port;
}

/* Starting the guest's qmp command for each of a thousand calls would take minutes. */
char *run_qmp(const char *command, const char *arguments)
{
	static bool negotiated;
	const char *id = format("\"id\": %llu", now_ns());
	FILE *port = open_port();
	char *line = NULL, *result;
	size_t room = 0;

	MUST(dprintf(fileno(port), "%s{\"execute\":\"%s\",\"arguments\":%s,%s}\n",
		     negotiated ? "" : "{\"execute\":\"qmp_capabilities\"}", command, arguments,
		     id) > 0);
	negotiated = true;
	do {
		MUST(getline(&line, &room, port) > 0);
	} while (!strstr(line, id));
	fclose(port);
	result = strstr(line, "\"return\": ");
	if (!result)
		fail("QMP refused %s %s: %s", command, arguments, line);
	return result + strlen("\"return\": ");
}

static char *assignment(const struct device *device, const char *property, const char *value)
{
	return format("{\"path\":\"%s\",\"property\":\"%s\",\"value\":%s}", device->qmp_id,
		      property, value);
}

u64 model_get(const struct device *device, const char *property)
{
	char *arguments = format("{\"path\":\"%s\",\"property\":\"%s\"}", device->qmp_id, property);

	return strtoull(run_qmp("qom-get", arguments), NULL, 10);
}

void model_set(const struct device *device, const char *property, u64 value)
{
	run_qmp("qom-set", assignment(device, property, format("%llu", value)));
}

void model_act(const struct core *core, const char *action, u64 value)
{
	model_set(core->device, "tpb", core->number);
	model_set(core->device, action, value);
}

static void set_later(const char *arguments)
{
	undo_later(format("qmp qom-set '%s' >/dev/null", arguments));
}

void model_fault(const struct device *device, const char *property, u64 value)
{
	set_later(assignment(device, property, "0"));
	model_set(device, property, value);
}

void model_switch(const struct device *device, const char *property, bool on)
{
	set_later(assignment(device, property, "false"));
	run_qmp("qom-set", assignment(device, property, on ? "true" : "false"));
}

void model_aim_bursts(const struct core *core, int semaphore, u64 delay_ns)
{
	/* The driver cleans up only what it knows could have changed. */
	DO(sem_op(core, NEURON_TPB_SEM_SET, semaphore, 0));
	model_act(core, "burst-sem", semaphore);
	model_set(core->device, "burst-delay-ns", delay_ns);
}

void model_pace_dma(const struct device *device, u64 mb_per_s)
{
	set_later(assignment(device, "dma-mb-per-s", format("%u", USUAL_MB_PER_S)));
	model_set(device, "dma-mb-per-s", mb_per_s ?: USUAL_MB_PER_S);
}

static void choose_dma_engine(const struct core *core)
{
	model_set(core->device, "dma-engine",
		  is_sunda(core->chip) ? 32 + core->number : 16 * core->number + 5);
}

void model_hang_dma(const struct core *core, bool hung)
{
	choose_dma_engine(core);
	model_set(core->device, "dma-hang", hung);
}

void model_abort_dma(const struct core *core, u32 after_pairs)
{
	choose_dma_engine(core);
	model_set(core->device, "dma-abort-after", after_pairs);
	model_set(core->device, "dma-abort", BAD_READ_RESPONSE);
}

/* The driver acknowledges a notification late, and stops a wait's queue seconds after the wait. */
u64 model_writes(const struct device *device)
{
	if (!EVENTUALLY(!model_get(device, "queues-in-use")))
		fail("writes cannot be counted while a notification queue runs, as for a ring");
	return model_get(device, "mmio-writes");
}

u64 model_accesses(const struct device *device)
{
	return model_get(device, "mmio-reads") + model_get(device, "mmio-writes");
}

u64 model_resets(const struct device *device)
{
	return model_get(device, "reset-requests");
}

u64 model_core_count(const struct core *core, const char *counter)
{
	return model_get(core->device, format("tpb%d-%s", core->number, counter));
}

u32 model_peek(const struct device *device, u64 address)
{
	model_set(device, "peek-address", address);
	return model_get(device, "peek");
}

void model_poke(const struct device *device, u64 address, u32 value)
{
	model_set(device, "peek-address", address);
	model_set(device, "peek", value);
}
