// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "model.h"

/* The qom-set arguments that undo a test's faults, in memory that its parent process shares */
struct undo_list {
	size_t count;
	char arguments[16][128];
};

static struct undo_list *undo;

static void __attribute__((constructor)) share_undo_list(void)
{
	undo = mmap(NULL, sizeof(*undo), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	MUST(undo != MAP_FAILED);
}

char *run_qmp(const char *command, const char *arguments)
{
	FILE *output = popen(format("qmp %s '%s'", command, arguments), "r");
	char *result = zalloc(4096);

	MUST(output && fread(result, 1, 4095, output));
	if (pclose(output))
		fail("QMP refused %s %s: %s", command, arguments, result);
	return result;
}

static char *assignment(const struct device *device, const char *property, const char *value)
{
	return format("{\"path\":\"%s\",\"property\":\"%s\",\"value\":%s}", device->qmp_id,
		      property, value);
}

u64 model_get(const struct device *device, const char *property)
{
	char *arguments = format("{\"path\":\"%s\",\"property\":\"%s\"}", device->qmp_id, property);
	char *digits = strpbrk(run_qmp("qom-get", arguments), "0123456789");

	MUST(digits);
	return strtoull(digits, NULL, 10);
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

static void undo_later(const char *arguments)
{
	for (size_t i = 0; i < undo->count; i++)
		if (!strcmp(undo->arguments[i], arguments))
			return;
	MUST(undo->count < ARRAY_SIZE(undo->arguments));
	snprintf(undo->arguments[undo->count++], sizeof(undo->arguments[0]), "%s", arguments);
}

void model_fault(const struct device *device, const char *property, u64 value)
{
	undo_later(assignment(device, property, "0"));
	model_set(device, property, value);
}

void model_switch(const struct device *device, const char *property, bool on)
{
	undo_later(assignment(device, property, "false"));
	run_qmp("qom-set", assignment(device, property, on ? "true" : "false"));
}

void model_restore(void)
{
	while (undo->count)
		run_qmp("qom-set", undo->arguments[--undo->count]);
}

u64 model_writes(const struct device *device)
{
	return model_get(device, "mmio-writes");
}

u64 model_accesses(const struct device *device)
{
	return model_get(device, "mmio-reads") + model_writes(device);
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
