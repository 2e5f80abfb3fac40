// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <glob.h>
#include <linux/pci_regs.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core.h"

static const struct chip *chip_of(const char *text)
{
	static const struct chip *const chips[] = { &sunda_chip, &cayman_chip, &mariana_chip };

	for (size_t i = 0; i < ARRAY_SIZE(chips); i++)
		if (!strncmp(text, chips[i]->name, strlen(chips[i]->name)))
			return chips[i];
	fail("'%s' names no generation", text);
}

/* Probing may be asynchronous, so wait for the last core's node. */
static int number_of(const struct device *device)
{
	const char *pattern = format("neuron_tpb/tpb*c%u", device->chip->cores - 1);
	glob_t found;

	pattern = device_path(device, pattern);
	MUST(EVENTUALLY(!glob(pattern, 0, NULL, &found)));
	return atoi(strrchr(found.gl_pathv[0], '/') + strlen("/tpb"));
}

struct device *device_find(const char *text)
{
	struct device *device = zalloc(sizeof(*device));
	FILE *list = fopen(DEVICE_LIST, "re");
	char listed[256];

	MUST(list);
	do {
		if (fscanf(list, "%15s %31s %255s", device->pci_name, device->qmp_id, listed) != 3)
			fail("this test needs a guest with --device %s", text);
	} while (strcmp(listed, text));
	fclose(list);
	device->chip = chip_of(text);
	device->number = number_of(device);
	return device;
}

char *device_path(const struct device *device, const char *file)
{
	return format("/sys/bus/pci/devices/%s/%s", device->pci_name, file);
}

void device_unbind(const struct device *device)
{
	MUST(!write_text(DRIVER_DIR "/unbind", device->pci_name));
}

void device_bind(const struct device *device)
{
	MUST(!write_text(DRIVER_DIR "/bind", device->pci_name));
	MUST(number_of(device) == device->number);
}

void device_settle(const struct device *device)
{
	for (u32 number = 0; number < device->chip->cores; number++) {
		const struct core *core = core_at(device, number);

		MUST(EVENTUALLY(!core_is_busy(core)));
	}
}

bool device_is_bus_master(const struct device *device)
{
	int fd = open(device_path(device, "config"), O_RDONLY);
	u8 command;

	MUST(pread(fd, &command, 1, PCI_COMMAND) == 1);
	close(fd);
	return command & PCI_COMMAND_MASTER;
}

u32 *device_map_bar(const struct device *device, int bar, u64 offset, size_t size)
{
	int fd = open(device_path(device, format("resource%d", bar)), O_RDWR);
	void *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

	MUST(words != MAP_FAILED);
	close(fd);
	return words;
}
