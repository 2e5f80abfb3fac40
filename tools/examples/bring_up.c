// SPDX-License-Identifier: MIT
/*
 * Bring up POOL and hear its Q7s through the ring. In the firmware set "demo" each Q7 writes to
 * SBUF and posts its own semaphore, and then one of them tries to access another core.
 */
#include "example.h"

static void start_pool(struct ntpb_core *core)
{
	struct ntpb_firmware firmware = { .set = "demo" };
	/* Sunda's window 8 has this place and size, so one description serves all generations. */
	struct neuron_tpb_window sbuf = {
		.index = 8,
		.at = 0x80000000,
		.size_mib = 64,
		.target = ntpb_info(core)->sbuf_addr,
	};

	must(ntpb_load(core, NEURON_TPB_ENGINE_POOL, &firmware, 0));
	if (ntpb_info(core)->features & NEURON_TPB_FEATURE_CAM)
		must(ntpb_cam_load(core, NEURON_TPB_ENGINE_POOL, &firmware, 0));
	must(ntpb_window_set(core, NEURON_TPB_ENGINE_POOL, &sbuf, 1));
	must(ntpb_release(core, NEURON_TPB_ENGINE_POOL, 0, 0));
}

int main(int argc, char **argv)
{
	struct ntpb_core *core = claim(argc, argv);
	int denies = ntpb_info(core)->fence == NEURON_TPB_FENCE_ON;
	int posts = NEURON_TPB_Q7S;
	struct neuron_tpb_record record;
	struct ntpb_ring *ring;

	/* The ring comes first: it gets only what happens after it exists. */
	must(ntpb_ring_map(core, 0, &ring));
	start_pool(core);

	while (posts > 0 || denies > 0) {
		must(ntpb_ring_read(ring, &record, 1, PATIENCE));
		if (record.type == NEURON_TPB_RECORD_SEM) {
			printf("semaphore %u is %u\n", record.index, record.hw.value);
			posts--;
		} else if (record.type == NEURON_TPB_RECORD_DENY) {
			printf("denied: %llu reads, %llu writes\n", record.deny.reads,
			       record.deny.writes);
			denies--;
		}
	}
	ntpb_close(core);
	return 0;
}
