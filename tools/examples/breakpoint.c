// SPDX-License-Identifier: MIT
/*
 * Stop a program at a breakpoint, step it and let it finish. Sunda has no breakpoints, and
 * programs run on the model only.
 */
#include "example.h"

#define ENGINE	     NEURON_TPB_ENGINE_DVE
#define INSTRUCTIONS 6

/* Waits for the stop, and gives the number of the instruction that would run next. */
static unsigned int next_instruction(struct ntpb_core *core)
{
	struct neuron_tpb_status status;

	must(ntpb_status(core, ENGINE, PATIENCE, &status));
	return (status.pc - ntpb_info(core)->sbuf_addr) / NEURON_TPB_INSTRUCTION_SIZE;
}

int main(int argc, char **argv)
{
	struct ntpb_firmware firmware = { .set = "idle" };
	struct ntpb_instruction program[INSTRUCTIONS];
	struct ntpb_core *core = claim(argc, argv);
	uint64_t start = ntpb_info(core)->sbuf_addr;
	void *sbuf;

	must(ntpb_bring_up(core, &firmware, 1 << ENGINE, 0, 0));
	must(ntpb_break_at(core, ENGINE, 0, start + 2 * sizeof(*program)));

	/* The zeros that follow in SBUF end the program. */
	for (int i = 0; i < INSTRUCTIONS; i++)
		ntpb_build_notify(&program[i]);
	must(ntpb_sbuf_map(core, &sbuf));
	must(ntpb_copy_to(sbuf, program, sizeof(program)));

	must(ntpb_start(core, ENGINE, start, 0, NEURON_TPB_START_AT));
	printf("breakpoint: before instruction %u\n", next_instruction(core));

	must(ntpb_start(core, ENGINE, 0, 1, 0));
	printf("step: before instruction %u\n", next_instruction(core));

	must(ntpb_start(core, ENGINE, 0, 0, 0));
	printf("finished: %s\n", next_instruction(core) >= INSTRUCTIONS ? "yes" : "no");
	ntpb_close(core);
	return 0;
}
