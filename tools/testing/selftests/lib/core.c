// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "call.h"

struct core *core_at(const struct device *device, int number)
{
	struct core *core = zalloc(sizeof(*core));

	core->device = device;
	core->chip = device->chip;
	core->number = number;
	core->name = format("tpb%dc%d", device->number, number);
	core->fd = -1;
	return core;
}

struct core *core_beside(const struct core *core)
{
	return core_at(core->device, core->number ^ 1);
}

/* Start from the last core: its addresses show a wrong stride or die, which core 0's would not. */
struct core *core_pick(const struct device *device)
{
	struct core *best = NULL;

	for (int number = device->chip->cores - 1; number >= 0; number--) {
		struct core *core = core_at(device, number);
		const char *state = core_attr(core, "state");

		if (!strcmp(state, "ready"))
			return core;
		if (!best && strcmp(state, "claimed"))
			best = core;
	}
	MUST(best);
	return best;
}

struct core *core_try_open(const struct core *core, int flags)
{
	struct core *opened = core_at(core->device, core->number);

	opened->fd = open(core_node(core), flags);
	if (opened->fd < 0)
		return NULL;
	opened->info = get_info(opened);
	return opened;
}

static struct core *core_open(const struct core *core, int flags)
{
	struct core *opened = core_try_open(core, flags);

	if (!opened)
		fail("cannot open %s: %m", core->name);
	return opened;
}

struct core *core_claim(const struct core *core)
{
	return core_open(core, O_RDWR);
}

struct core *claim_neighbour(const struct core *core)
{
	return core_claim(core_beside(core));
}

struct core *core_observe(const struct core *core)
{
	return core_open(core, O_RDONLY);
}

void core_close(struct core *core)
{
	MUST(!close(core->fd));
	core->fd = -1;
}

char *core_node(const struct core *core)
{
	return format("/dev/%s", core->name);
}

char *core_path(const struct core *core, const char *attribute)
{
	return format(CLASS_DIR "/%s/%s", core->name, attribute);
}

char *core_attr(const struct core *core, const char *attribute)
{
	return read_text(core_path(core, attribute));
}

bool core_attr_is(const struct core *core, const char *attribute, const char *text)
{
	return !strcmp(core_attr(core, attribute), text);
}

u64 core_counter(const struct core *core, const char *counter)
{
	return strtoull(core_attr(core, format("counters/%s", counter)), NULL, 10);
}

bool core_is_busy(const struct core *core)
{
	const char *state = core_attr(core, "state");

	return !strcmp(state, "resetting") || !strcmp(state, "scrubbing");
}

u32 core_csr(const struct core *core, int engine, const char *name, int instance)
{
	const char *lines = core_attr(core, format("%s/csr/%s", engine_names[engine], name));
	size_t start = instance * strlen("0x00000000\n");

	MUST(start < strlen(lines));
	return strtoul(lines + start, NULL, 16);
}

u32 *core_map(const struct core *core, u64 offset, size_t size)
{
	void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, core->fd, offset);

	MUST(words != MAP_FAILED);
	return words;
}

u32 core_offset(const struct core *core, u32 offset)
{
	return core->chip->first_slot + core->number * SLOT_SIZE + offset;
}

u32 *core_backdoor(const struct core *core, u32 offset, size_t size)
{
	return device_map_bar(core->device, 0, core_offset(core, offset), size);
}
