// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "guest.h"
#include "undo.h"

#define CGROUPS "/sys/fs/cgroup"

struct device **all_devices(void)
{
	char *lines = read_text(DEVICE_LIST);
	struct device **devices = zalloc(strlen(lines) * sizeof(*devices));

	for (size_t count = 0; lines; count++) {
		const char *line = strsep(&lines, "\n");

		devices[count] = device_find(strrchr(line, ' ') + 1);
		MUST(strstr(line, devices[count]->pci_name));
	}
	return devices;
}

void rebind_later(const struct device *device)
{
	undo_later(format("cd " DRIVER_DIR " && { [ -e %1$s ] || echo %1$s >bind; }",
			  device->pci_name));
}

int log_watch(void)
{
	int watch = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);

	MUST(watch >= 0 && !lseek(watch, 0, SEEK_END));
	return watch;
}

/* The kernel has things of its own to say about a busy host, at any time. */
char *log_next(int watch)
{
	char *line = zalloc(8192);
	ssize_t length;

	do {
		length = read(watch, line, 8191);
		MUST(length > 0 || errno == EAGAIN);
		line[length > 0 ? length : 0] = '\0';
	} while (strstr(line, ";hrtimer: ") || strstr(line, ";clocksource: ") ||
		 strstr(line, ";random: ") || strstr(line, ";tsc: ") ||
		 strstr(line, ";sched_clock: ") || strstr(line, "TSC"));
	return line;
}

static u64 number_after(const char *text, const char *name)
{
	MUST(strstr(text, name));
	return strtoull(strstr(text, name) + strlen(name), NULL, 10);
}

/* Each CPU keeps a part of these counts to itself until it is asked. */
u64 pinned_pages(void)
{
	const char *counts;

	MUST(!write_text("/proc/sys/vm/stat_refresh", "1"));
	counts = read_text("/proc/vmstat");
	return number_after(counts, "nr_foll_pin_acquired") -
	       number_after(counts, "nr_foll_pin_released");
}

char *make_cgroup(void)
{
	char *group = format(CGROUPS "/test%d", getpid());

	MUST(!mkdir(group, 0755));
	undo_later(format("rmdir %s", group));
	return group;
}

char *enter_cgroup(const char *memory_max)
{
	char *group = make_cgroup();

	MUST(!write_text(CGROUPS "/cgroup.subtree_control", "+memory"));
	MUST(!write_text(format("%s/memory.max", group), memory_max));
	MUST(!write_text(format("%s/cgroup.procs", group), "0"));
	return group;
}

u64 cgroup_number(const char *group, const char *file)
{
	return strtoull(read_text(format("%s/%s", group, file)), NULL, 10);
}

bool log_has(int watch, const char *subject, const char *word)
{
	for (const char *line; *(line = log_next(watch));)
		if (strstr(line, subject) && strstr(line, word))
			return true;
	return false;
}
