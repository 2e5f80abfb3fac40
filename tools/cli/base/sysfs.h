/* SPDX-License-Identifier: GPL-2.0-only */
/* Small files in /sys and /proc. A container may have none, and that is no error. */
#ifndef CLI_SYSFS_H
#define CLI_SYSFS_H

#include <stdbool.h>
#include <stddef.h>

#define DRIVER	   "neuron_tpb"
#define CORE_CLASS "/sys/class/" DRIVER

/* As much as fits, with a NUL; false if there is nothing */
bool read_start(const char *path, char *text, size_t size);

/* The first line of a file, or the last part of a link's target; NULL if that cannot be read */
char *read_attribute(const char *directory, const char *name);
char *read_link_name(const char *directory, const char *name);
char *core_attribute(const char *core, const char *name);
/* One of the core's counters; negative without /sys */
long long core_counter(const char *core, const char *name);

#endif
