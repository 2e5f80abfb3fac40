// SPDX-License-Identifier: MIT
/*
 * SP waits until all Q7s have posted a semaphore, and then tells the host. This is how Sunda,
 * which has no Q7 state to read, shows that they are ready. Programs run on the model only.
 */
#include "example.h"

#define READY	0 /* the semaphore that the firmware set "rendezvous" posts */
#define PROGRAM 0x20000 /* Sunda takes no start address; this is where the model's SP looks */

static void start_sp(struct ntpb_core *core)
{
	const struct neuron_tpb_info *info = ntpb_info(core);
	struct ntpb_instruction program[2];
	void *sbuf;

	must(ntpb_build_wait(&program[0], READY, NEURON_TPB_Q7S, 1));
	ntpb_build_notify(&program[1]);
	must(ntpb_sbuf_map(core, &sbuf));
	must(ntpb_copy_to((char *)sbuf + PROGRAM, program, sizeof(program)));

	if (info->features & NEURON_TPB_FEATURE_RUN_CONTROL)
		must(ntpb_start(core, NEURON_TPB_ENGINE_SP, info->sbuf_addr + PROGRAM, 0,
				NEURON_TPB_START_AT));
	else
		must(ntpb_start(core, NEURON_TPB_ENGINE_SP, 0, 0, 0));
}

int main(int argc, char **argv)
{
	struct ntpb_firmware firmware = { .set = "rendezvous" };
	struct ntpb_core *core = claim(argc, argv);
	struct neuron_tpb_record record;
	struct ntpb_ring *ring;
	uint32_t left;

	must(ntpb_ring_map(core, 0, &ring));
	must(ntpb_bring_up(core, &firmware, 1 << NEURON_TPB_ENGINE_SP, 0, 0));
	start_sp(core);
	must(ntpb_bring_up(core, &firmware, 1 << NEURON_TPB_ENGINE_POOL, 0, 0));

	do {
		must(ntpb_ring_read(ring, &record, 1, PATIENCE));
	} while (record.type != NEURON_TPB_RECORD_NOTIFY);
	must(ntpb_sem_get(core, READY, &left));
	printf("%s saw the Q7s ready, and left the semaphore at %u\n",
	       ntpb_name(NTPB_NAMES_ENGINE, record.engine), left);
	ntpb_close(core);
	return 0;
}
