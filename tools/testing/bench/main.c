// SPDX-License-Identifier: GPL-2.0-only
/* Runs groups of rows in an --icount guest, and prints "KEY FIGURE [READS WRITES]" for each. */
#include <fcntl.h>

#include "bench.h"

#define USAGE "usage: neuron-tpb-bench [-s SEED] [-p KEY-TO-PROFILE] GROUP..."

unsigned int seed = 1;
const char *profiled_key;
int floor_fd;

static const struct {
	const char *name;
	void (*run)(void);
} groups[] = {
	{ "atomics", bench_atomics },	    { "calls", bench_calls },
	{ "claims", bench_claims },	    { "cleaning", bench_cleaning },
	{ "command", bench_command },	    { "crowd", bench_crowd },
	{ "events", bench_events },	    { "loads", bench_loads },
	{ "memory", bench_memory },	    { "polling", bench_polling },
	{ "semaphores", bench_semaphores }, { "status", bench_status },
	{ "windows", bench_windows },
};

static void run_group(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(groups); i++) {
		if (!strcmp(name, groups[i].name)) {
			srandom(seed);
			groups[i].run();
			return;
		}
	}
	errx(2, "there is no group '%s'", name);
}

int main(int argc, char **argv)
{
	static char output[64 * KIB];
	int option;

	while ((option = getopt(argc, argv, "s:p:")) != -1) {
		if (option == 's')
			seed = strtoul(optarg, NULL, 10);
		else if (option == 'p')
			profiled_key = optarg;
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
	/* The kernel is still finishing its boot. */
	sleep(5);
	meter_calibrate();

	while (optind < argc)
		run_group(argv[optind++]);
	return 0;
}
