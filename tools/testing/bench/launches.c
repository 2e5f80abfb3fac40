// SPDX-License-Identifier: GPL-2.0-only
/* Launches, what kernels print, and a program from the command's start to its exit. */
#include "bench.h"

#define MODULE	"/usr/share/kernels/module.elf"
#define PROGRAM "/usr/share/kernels/lines.elf"
#define SAMPLES 64
#define LAP	1024
#define LINES	1000

static struct ntpb_module *module;
static struct ntpb_buffer buffers[2];
static unsigned int lines;

static void finish(void)
{
	must(ntpb_launch_wait(module, 0, NEURON_TPB_FOREVER));
}

static void launch(unsigned int n)
{
	const struct ntpb_argument arguments[] = { NTPB_BUFFER(buffers[n % 2].index),
						   NTPB_BUFFER(buffers[!(n % 2)].index),
						   NTPB_INT(draw(MIB)),
						   NTPB_FLOAT(draw(MIB) / 3.0) };

	METER(ntpb_launch(module, "four", 0, arguments, ARRAY_SIZE(arguments), 0, NULL));
}

static void launch_and_wait(unsigned int n)
{
	METER(ntpb_launch(module, "empty", 0, NULL, 0, 0, NULL) ?:
		      ntpb_launch_wait(module, 0, NEURON_TPB_FOREVER));
}

static void upload(unsigned int n)
{
	static char page[4 * KIB] __attribute__((aligned(4 * KIB)));

	memset(page, n, sizeof(page));
	METER(ntpb_upload(core, buffers[0].index, draw(MIB / sizeof(page)) * sizeof(page), page,
			  sizeof(page)));
}

static void count_line(void *context, unsigned int q7, const char *line, size_t length)
{
	lines++;
}

static void print(unsigned int n)
{
	lines = 0;
	METER(NTPB_LAUNCH(module, "lines", NTPB_INT(LINES)) ?:
		      ntpb_launch_wait(module, 0, NEURON_TPB_FOREVER));
	if (lines != NEURON_TPB_Q7S * (LINES + 1))
		errx(1, "%u lines arrived", lines);
}

static void load(unsigned int n)
{
	must(ntpb_reset(core));
	METER(ntpb_module_load(core, MODULE, &module));
}

static void run_program(unsigned int n)
{
	await_ready();
	meter_start();
	RUN("neuron-tpb", "claim", NODE, "--", "neuron-tpb", "run", PROGRAM, "1");
	meter_stop();
}

GROUP(launches)
{
	claim();
	for (size_t i = 0; i < ARRAY_SIZE(buffers); i++)
		must(ntpb_hbm_alloc(core, MIB, &buffers[i]));
	measure_step("module_load", load);
	/* The first lap of the queue has page faults. */
	for (unsigned int i = 0; i < LAP; i++)
		must(ntpb_launch(module, "empty", 0, NULL, 0, 0, NULL));
	finish();
	/* That long wait has started the notifications, which stay on for a while. */
	sleep(3);
	measure("launch", launch, SAMPLES, 1);
	finish();
	measure("launch_wait", launch_and_wait, SAMPLES, 1);
	measure("upload_4k_module", upload, SAMPLES, 1);
	must(ntpb_module_on_output(module, count_line, NULL));
	measure_once("printf_line", print, NEURON_TPB_Q7S * LINES);
	unclaim();

	measure("cli_run", run_program, 1, 1);
	await_ready();
}
