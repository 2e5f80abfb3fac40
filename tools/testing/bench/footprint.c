// SPDX-License-Identifier: GPL-2.0-only
/* The kernel memory that the module and an idle device take. */
#include "bench.h"

/* Free pages lie in the zones and in the CPU's own lists. */
long free_kib(void)
{
	long pages = 0, number;
	char line[128];
	FILE *file;

	/* Memory that is freed after a grace period, and then the caches */
	sleep(10);
	RUN("sh", "-c",
	    "echo 3 >/proc/sys/vm/drop_caches; for f in /sys/kernel/slab/*/shrink; do echo 1 >$f; done");
	sleep(10);

	file = fopen("/proc/zoneinfo", "re");
	if (!file)
		err(1, "/proc/zoneinfo");
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, " pages free %ld", &number) == 1 ||
		    sscanf(line, " count: %ld", &number) == 1)
			pages += number;
	fclose(file);
	return pages * getpagesize() / KIB;
}

/* In a guest without the driver. The module itself is counted. */
GROUP(footprint)
{
	long before = free_kib();
	struct ntpb_ring *ring;

	RUN("modprobe", "neuron_tpb");
	claim();
	must(ntpb_ring_map(core, 0, &ring));
	unclaim();
	report("idle_kib", before - free_kib());
}
