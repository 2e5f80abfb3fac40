// SPDX-License-Identifier: MIT
/* Copy a tensor to HBM and back: first waiting for each step, then with all steps queued. */
#include "example.h"

#define SIZE 100001
#define GO   0 /* a semaphore */

static char tensor[SIZE], result[SIZE];

static void copy_and_wait(struct ntpb_core *core, unsigned int a, unsigned int b)
{
	must(ntpb_upload(core, a, 0, tensor, SIZE));
	must(ntpb_copy(core, b, 3, a, 0, SIZE));
	must(ntpb_download(core, result, b, 3, SIZE));
	must(ntpb_fill(core, b, 3, 0, SIZE));
}

static void copy_when_told(struct ntpb_core *core, unsigned int b)
{
	struct neuron_tpb_copy_op ops[3];
	uint64_t ticket;

	must(ntpb_host_register(core, result, SIZE, 0));
	ntpb_op_upload(core, &ops[0], b, 0, tensor, SIZE);
	ntpb_op_sem_wait(&ops[1], GO, 1);
	ntpb_op_download(core, &ops[2], result, b, 0, SIZE);
	must(ntpb_copy_batch(core, ops, 3, NEURON_TPB_COPY_QUEUE, &ticket));

	must(ntpb_sem_inc(core, GO, 1)); /* as a kernel would, when its result is ready */
	must(ntpb_copy_wait(core, ticket, PATIENCE));
	must(ntpb_host_unregister(core, result));
}

static void check_result(void)
{
	if (memcmp(tensor, result, SIZE) != 0)
		errx(1, "the tensor came back changed");
	memset(result, 0, SIZE);
}

int main(int argc, char **argv)
{
	struct ntpb_core *core = claim(argc, argv);
	struct ntpb_buffer a, b;

	for (size_t i = 0; i < SIZE; i++)
		tensor[i] = (char)(i % 251);
	must(ntpb_hbm_alloc(core, SIZE, &a));
	must(ntpb_hbm_alloc(core, SIZE + 3, &b));

	copy_and_wait(core, a.index, b.index);
	check_result();
	copy_when_told(core, b.index);
	check_result();
	printf("%d bytes came back twice\n", SIZE);
	ntpb_close(core);
	return 0;
}
