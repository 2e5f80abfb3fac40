// SPDX-License-Identifier: MIT
/*
 * Put a tensor into HBM, and let each Q7 move one slice of it to SBUF. The firmware set "slices"
 * copies from its address FROM to its address TO, and then adds 1 to semaphore 0.
 */
#include "example.h"

#define FROM	    0x84000000
#define TO	    0x80000000
#define SLICE_WORDS 2048
#define WORDS	    (NEURON_TPB_Q7S * SLICE_WORDS)
#define WINDOW_MIB  64 /* with the indices below, what Sunda has at FROM and TO */

static void move_slices(struct ntpb_core *core, const struct ntpb_buffer *buffer)
{
	struct ntpb_firmware firmware = { .set = "slices" };
	struct neuron_tpb_window windows[] = {
		{ .index = 8,
		  .at = TO,
		  .size_mib = WINDOW_MIB,
		  .target = ntpb_info(core)->sbuf_addr },
		{ .index = 9, .at = FROM, .size_mib = WINDOW_MIB, .target = buffer->addr },
	};
	struct neuron_tpb_record record;
	struct ntpb_ring *ring;

	must(ntpb_ring_map(core, 0, &ring));
	must(ntpb_window_set(core, NEURON_TPB_ENGINE_POOL, windows, 2));
	must(ntpb_bring_up(core, &firmware, 1 << NEURON_TPB_ENGINE_POOL, 0, 0));
	do {
		must(ntpb_ring_read(ring, &record, 1, PATIENCE));
		if (record.type != NEURON_TPB_RECORD_SEM)
			errx(1, "unexpected record: %s", ntpb_name(NTPB_NAMES_RECORD, record.type));
	} while (record.hw.value < NEURON_TPB_Q7S);
}

int main(int argc, char **argv)
{
	static uint32_t tensor[WORDS], result[WORDS];
	struct ntpb_core *core = claim(argc, argv);
	struct ntpb_buffer buffer;
	void *hbm, *sbuf;

	for (uint32_t i = 0; i < WORDS; i++)
		tensor[i] = (i + 1) * 2654435761U;
	must(ntpb_hbm_alloc(core, WINDOW_MIB << 20, &buffer));
	must(ntpb_hbm_map(core, buffer.index, &hbm));
	must(ntpb_copy_to(hbm, tensor, sizeof(tensor)));

	move_slices(core, &buffer);

	must(ntpb_sbuf_map(core, &sbuf));
	must(ntpb_copy_from(result, sbuf, sizeof(result)));
	if (memcmp(tensor, result, sizeof(tensor)) != 0)
		errx(1, "SBUF differs from the tensor");
	printf("%zu bytes went from HBM to SBUF\n", sizeof(tensor));
	ntpb_close(core);
	return 0;
}
