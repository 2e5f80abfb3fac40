/* SPDX-License-Identifier: GPL-2.0-only */
/* The guest as a whole: all its devices, its kernel's log and its control groups */
#ifndef SELFTESTS_GUEST_H
#define SELFTESTS_GUEST_H

#include "device.h"

#define for_each_device(each, devices) \
	for (struct device **at__ = (devices), *(each); ((each) = *at__); at__++)

/* Ended by NULL. No two may have the same --device text. */
struct device **all_devices(void);
/* Bind the device again after the test, if that leaves it unbound */
void rebind_later(const struct device *device);

/* A descriptor for what the kernel logs from now on */
int log_watch(void);
/* Its next line, or an empty string */
char *log_next(int watch);
/* Whether one of its lines so far has both texts */
bool log_has(int watch, const char *subject, const char *word);

/* How many pins all processes hold on pages */
u64 pinned_pages(void);

/* A new control group's directory */
char *make_cgroup(void);
/* Move this process to such a group, with this memory.max */
char *enter_cgroup(const char *memory_max);
u64 cgroup_number(const char *group, const char *file);

#endif
