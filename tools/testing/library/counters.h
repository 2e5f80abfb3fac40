/* SPDX-License-Identifier: GPL-2.0-only */
/* The model's properties, for the tests that count the CPU's accesses to a chip. */
#ifndef LIBRARY_COUNTERS_H
#define LIBRARY_COUNTERS_H

#include <neuron-tpb.h>
#include <stdio.h>
#include <stdlib.h>

/* Sets the property, or gets it if @value is NULL. */
static inline uint64_t model(struct ntpb_core *core, const char *property, const char *value)
{
	char command[160], answer[32] = "";
	FILE *pipe;

	snprintf(command, sizeof(command),
		 "qmp qom-%s '{\"path\":\"tpb%u\",\"property\":\"%s\"%s%s}'", value ? "set" : "get",
		 ntpb_info(core)->device, property, value ? ",\"value\":" : "", value ?: "");
	pipe = popen(command, "r");
	if (!pipe || (!fgets(answer, sizeof(answer), pipe) && !value) || pclose(pipe))
		abort();
	return strtoull(answer, NULL, 10);
}

/* To SBUF and HBM, while "count-memory" is on */
static inline uint64_t memory_accesses(struct ntpb_core *core)
{
	return model(core, "memory-reads", NULL) + model(core, "memory-writes", NULL);
}

static inline uint64_t all_accesses(struct ntpb_core *core)
{
	return memory_accesses(core) + model(core, "mmio-reads", NULL) +
	       model(core, "mmio-writes", NULL);
}

#endif
