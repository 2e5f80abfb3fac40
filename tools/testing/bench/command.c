// SPDX-License-Identifier: GPL-2.0-only
/* What a script pays: the command from spawn to exit, and registers through /sys. */
#include <fcntl.h>
#include <glob.h>

#include "bench.h"

#define RECORDS 1000000
#define BURST	1000
/* Time enough for the command to print a burst, so that nothing is dropped */
#define PERIOD_NS (20 * NTPB_MILLISECOND)

#define TEXT(number)   QUOTED(number)
#define QUOTED(number) #number

static struct ntpb_ring *ring;
static glob_t registers;

static void floor_start(unsigned int n)
{
	METER_RUN("true");
}

static void semaphore(unsigned int n)
{
	METER_RUN("neuron-tpb", "sem", "inc", "7");
}

static void list(unsigned int n)
{
	METER_RUN("neuron-tpb", "list", "--json");
}

static void claim_briefly(unsigned int n)
{
	METER_RUN("neuron-tpb", "claim", NODE, "--", "true");
}

static void measure_events(void)
{
	uint64_t lost = counter("dropped") + counter("overflows"), cost;
	struct mmio mmio = model_mmio();

	if (!row_begin("cli_events"))
		return;
	model_start_bursts(ring, BURST, RECORDS / BURST, PERIOD_NS);
	meter_start();
	RUN("neuron-tpb", "events", "--json", "--count", TEXT(RECORDS));
	cost = meter_stop();
	if (counter("dropped") + counter("overflows") != lost)
		errx(1, "the command could not keep up with the records");
	row_end("cli_events", cost, model_mmio_since(mmio), RECORDS);
}

static void dump_registers(unsigned int n)
{
	char text[4 * KIB];

	meter_start();
	for (size_t i = 0; i < registers.gl_pathc; i++) {
		int fd = open(registers.gl_pathv[i], O_RDONLY);

		if (fd < 0 || read(fd, text, sizeof(text)) <= 0 || close(fd))
			err(1, "%s", registers.gl_pathv[i]);
	}
	meter_stop();
}

GROUP(command)
{
	claim();
	if (glob("/sys/class/neuron_tpb/" NODE "/*/csr/*/*", 0, NULL, &registers))
		errx(1, "there are no registers in /sys");
	measure("sysfs_dump", dump_registers, 1, 1);
	globfree(&registers);

	pass_claim_on(true);
	measure("floor_cli_start", floor_start, 2, 1);
	measure("cli_start", semaphore, 2, 1);
	measure("cli_list", list, 2, 1);
	must(ntpb_ring_map(core, 0, &ring));
	measure_events();
	pass_claim_on(false);
	unclaim();

	measure("cli_claim", claim_briefly, 1, 1);
}
