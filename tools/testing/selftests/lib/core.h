/* SPDX-License-Identifier: GPL-2.0-only */
/* A core: its node, its attributes, and one open file on it */
#ifndef SELFTESTS_CORE_H
#define SELFTESTS_CORE_H

#include "device.h"

struct core {
	const struct device *device;
	const struct chip *chip;
	int number;
	const char *name; /* as in tpb0c5 */
	int fd; /* or -1 */
	struct neuron_tpb_info info; /* as it was when the file was opened */
};

/* Name a core without opening it */
struct core *core_at(const struct device *device, int number);
/* The other core of its pair */
struct core *core_beside(const struct core *core);
/* The free core that is cheapest to claim */
struct core *core_pick(const struct device *device);

/* Each of these opens a new file, and leaves the argument alone. NULL comes with errno. */
struct core *core_try_open(const struct core *core, int flags);
struct core *core_claim(const struct core *core);
struct core *claim_neighbour(const struct core *core);
struct core *core_observe(const struct core *core);
void core_close(struct core *core);

char *core_node(const struct core *core);
char *core_path(const struct core *core, const char *attribute);
char *core_attr(const struct core *core, const char *attribute);
bool core_attr_is(const struct core *core, const char *attribute, const char *text);
u64 core_counter(const struct core *core, const char *counter);
bool core_is_busy(const struct core *core);
/* One instance of a register such as "general/lr", from sysfs */
u32 core_csr(const struct core *core, int engine, const char *name, int instance);

u32 *core_map(const struct core *core, u64 offset, size_t size);
/* Where in BAR0 an offset in the core's slot is */
u32 core_offset(const struct core *core, u32 offset);
/* Part of the core's slot of BAR0, past the driver */
u32 *core_backdoor(const struct core *core, u32 offset, size_t size);

#endif
