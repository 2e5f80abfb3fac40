// SPDX-License-Identifier: GPL-2.0-only
/* Runs groups of rows in an --icount guest, and prints "KEY FIGURE [READS WRITES]" for each. */
#include <fcntl.h>
#include <fnmatch.h>

#include "bench.h"

#define USAGE "usage: neuron-tpb-bench [-s SEED] [-p] GROUP[:KEY|KEY...]..."

unsigned int seed = 1;
bool profiling;
int floor_fd;

static char *wanted_keys;

bool wanted(const char *key)
{
	return !fnmatch(wanted_keys, key, FNM_EXTMATCH);
}

static void run_group(char *request)
{
	const char *name = strsep(&request, ":");
	const struct group *group = first_group;

	while (group < groups_end && strcmp(name, group->name))
		group++;
	if (group == groups_end) {
		/* Its rows then fail as not measured, and the others still run. */
		warnx("there is no group '%s'", name);
		return;
	}
	if (asprintf(&wanted_keys, "@(%s)", request ?: "*") < 0)
		err(1, "%s", name);
	model_pace_dma(false);
	srandom(seed);
	group->run();
	free(wanted_keys);
}

int main(int argc, char **argv)
{
	static char output[64 * KIB];
	int option;

	while ((option = getopt(argc, argv, "s:p")) != -1) {
		if (option == 's')
			seed = strtoul(optarg, NULL, 10);
		else if (option == 'p')
			profiling = true;
		else
			errx(2, USAGE);
	}
	if (optind == argc)
		errx(2, USAGE);

	/* Output would wake the process that relays it, in the middle of the next row. */
	setvbuf(stdout, output, _IOFBF, sizeof(output));
	RUN("insmod", "/lib/modules/tpb_floor.ko");
	floor_fd = open("/dev/tpb_floor", O_RDWR | O_CLOEXEC);
	if (floor_fd < 0)
		err(1, "/dev/tpb_floor");
	model_open();
	model_switch("count-memory", true);
	/* Otherwise khugepaged takes the CPU for milliseconds, in the middle of some row. */
	RUN("sh", "-c",
	    "echo 4000000000 >/sys/kernel/mm/transparent_hugepage/khugepaged/scan_sleep_millisecs");
	/* The kernel is still finishing its boot. */
	sleep(5);
	meter_calibrate();

	while (optind < argc)
		run_group(argv[optind++]);
	return 0;
}
