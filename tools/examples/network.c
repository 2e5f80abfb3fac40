// SPDX-License-Identifier: MIT
/*
 * usage: network CORE MODULE [SAMPLES]
 * A two-layer int8 network with a ReLU. Each input is copied while the one before is computed.
 * MODULE is built from kernels/network.c.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "example.h"

#define INPUTS	256
#define HIDDEN	64
#define OUTPUTS 10
#define SHIFT	10

struct sample {
	int8_t input[INPUTS], output[OUTPUTS];
};

static int8_t weights1[HIDDEN * INPUTS], weights2[OUTPUTS * HIDDEN];

/* Gives the index of a new buffer, which holds the data if there is any. */
static unsigned int new_buffer(struct ntpb_core *core, const void *data, size_t size)
{
	struct ntpb_buffer buffer;

	must(ntpb_hbm_alloc_aligned(core, size, 4096, &buffer));
	if (data)
		must(ntpb_upload(core, buffer.index, 0, data, size));
	return buffer.index;
}

static void infer(struct ntpb_core *core, struct ntpb_module *module, struct sample *samples,
		  int count)
{
	unsigned int w1 = new_buffer(core, weights1, sizeof(weights1));
	unsigned int w2 = new_buffer(core, weights2, sizeof(weights2));
	unsigned int in[2] = { new_buffer(core, samples[0].input, INPUTS),
			       new_buffer(core, NULL, INPUTS) };
	unsigned int hidden = new_buffer(core, NULL, HIDDEN), out = new_buffer(core, NULL, OUTPUTS);

	must(ntpb_host_register(core, samples, count * sizeof(*samples), 0));
	for (int n = 0; n < count; n++) {
		must(NTPB_LAUNCH(module, "layer", NTPB_BUFFER(hidden), NTPB_BUFFER(w1),
				 NTPB_BUFFER(in[n % 2]), NTPB_INT(HIDDEN), NTPB_INT(INPUTS),
				 NTPB_INT(SHIFT), NTPB_INT(0)));
		must(NTPB_LAUNCH(module, "layer", NTPB_BUFFER(out), NTPB_BUFFER(w2),
				 NTPB_BUFFER(hidden), NTPB_INT(OUTPUTS), NTPB_INT(HIDDEN),
				 NTPB_INT(SHIFT), NTPB_INT(INT8_MIN)));
		/* The last download has waited for the launches that read this buffer. */
		if (n + 1 < count)
			must(ntpb_upload_async(core, in[(n + 1) % 2], 0, samples[n + 1].input,
					       INPUTS, NTPB_OVERLAP, NULL));
		must(ntpb_download_async(core, samples[n].output, out, 0, OUTPUTS, 0, NULL));
	}
	must(ntpb_copy_wait(core, 0, NEURON_TPB_FOREVER));
	must(ntpb_host_unregister(core, samples));
}

static void host_layer(int8_t *out, const int8_t *weights, const int8_t *in, int rows, int columns,
		       int least)
{
	for (int r = 0; r < rows; r++) {
		int32_t sum = 0;

		for (int c = 0; c < columns; c++)
			sum += weights[r * columns + c] * in[c];
		out[r] = (int8_t)MIN(MAX(sum >> SHIFT, least), INT8_MAX);
	}
}

static void randomize(int8_t *values, size_t count)
{
	while (count--)
		*values++ = (int8_t)(rand() % 256 - 128);
}

int main(int argc, char **argv)
{
	int count = argc > 3 ? atoi(argv[3]) : 8;
	struct sample *samples = count > 0 ? calloc(count, sizeof(*samples)) : NULL;
	struct ntpb_core *core;

	if (argc < 3 || !samples)
		errx(2, "usage: network CORE MODULE [SAMPLES]");
	randomize(weights1, sizeof(weights1));
	randomize(weights2, sizeof(weights2));
	for (int n = 0; n < count; n++)
		randomize(samples[n].input, INPUTS);

	core = claim(2, argv);
	infer(core, load(core, argv[2]), samples, count);
	ntpb_close(core);

	for (int n = 0; n < count; n++) {
		int8_t hidden[HIDDEN], output[OUTPUTS];

		host_layer(hidden, weights1, samples[n].input, HIDDEN, INPUTS, 0);
		host_layer(output, weights2, hidden, OUTPUTS, HIDDEN, INT8_MIN);
		if (memcmp(output, samples[n].output, OUTPUTS) != 0)
			errx(1, "the output for sample %d differs from the host's", n);
	}
	printf("%d outputs equal the host's\n", count);
	free(samples);
	return 0;
}
