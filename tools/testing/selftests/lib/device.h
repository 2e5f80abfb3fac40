/* SPDX-License-Identifier: GPL-2.0-only */
/* The guest's devices, seen from outside a claim */
#ifndef SELFTESTS_DEVICE_H
#define SELFTESTS_DEVICE_H

#include "chip.h"

#define DEVICE_LIST "/etc/vm-devices"
#define CLASS_DIR   "/sys/class/neuron_tpb"
#define DRIVER_DIR  "/sys/bus/pci/drivers/neuron_tpb"

struct device {
	const struct chip *chip;
	char pci_name[16];
	char qmp_id[32];
	int number; /* in the names of its nodes */
};

/* The first device that the guest was given with exactly this --device text */
struct device *device_find(const char *text);
char *device_path(const struct device *device, const char *file);
void device_unbind(const struct device *device);
void device_bind(const struct device *device);
/* Wait until none of its cores is being reset or scrubbed */
void device_settle(const struct device *device);
bool device_is_bus_master(const struct device *device);
/* Map a BAR past the driver, to see what it wrote or to leave something for it to find */
u32 *device_map_bar(const struct device *device, int bar, u64 offset, size_t size);

#endif
