// SPDX-License-Identifier: MIT
/*
 * usage: all_reduce CORES MODULE [WORDS]
 * Each of some cores of a chip has a vector, and ends with the sum of them all. They exchange data
 * and signals through one shared buffer. MODULE is built from kernels/all_reduce.c.
 */
#include <stdlib.h>
#include <unistd.h>

#include "example.h"

#define SIGNALS 4096 /* bytes at the start of the shared buffer */

static struct ntpb_core *cores[NTPB_MAX_CORES];
static struct ntpb_module *modules[NTPB_MAX_CORES];
static struct ntpb_buffer data[NTPB_MAX_CORES], shared[NTPB_MAX_CORES];

static void all_reduce(int count, size_t size)
{
	int fd;

	must(ntpb_hbm_alloc(cores[0], SIGNALS + (count + 1) * size, &shared[0]));
	fd = must(ntpb_hbm_export(cores[0], shared[0].index));
	for (int i = 1; i < count; i++)
		must(ntpb_hbm_import(cores[i], fd, &shared[i]));
	close(fd);

	for (int i = 0; i < count; i++)
		must(NTPB_LAUNCH(modules[i], "all_reduce", NTPB_PART(data[i].index, 0, size),
				 NTPB_PART(shared[i].index, SIGNALS, 0),
				 NTPB_PART(shared[i].index, 0, SIGNALS), NTPB_INT(i),
				 NTPB_INT(count)));
	for (int i = 0; i < count; i++)
		must(ntpb_launch_wait(modules[i], 0, 10 * PATIENCE));
}

int main(int argc, char **argv)
{
	int count = argc > 2 ? atoi(argv[1]) : 0, words = argc > 3 ? atoi(argv[3]) : 5000;
	size_t size = words * sizeof(uint32_t);
	uint32_t *vector = words > 0 ? calloc(2, size) : NULL, *sum;

	if (count < 1 || !vector)
		errx(2, "usage: all_reduce CORES MODULE [WORDS]");
	sum = vector + words;
	must(ntpb_claim(count, 0, 0, cores));
	for (int i = 0; i < count; i++) {
		for (int n = 0; n < words; n++) {
			vector[n] = rand();
			sum[n] += vector[n];
		}
		modules[i] = load(cores[i], argv[2]);
		must(ntpb_hbm_alloc(cores[i], size, &data[i]));
		must(ntpb_upload(cores[i], data[i].index, 0, vector, size));
	}

	all_reduce(count, size);

	for (int i = count - 1; i >= 0; i--) {
		must(ntpb_download(cores[i], vector, data[i].index, 0, size));
		if (memcmp(vector, sum, size) != 0)
			errx(1, "the sum on %s differs from the host's", ntpb_core_name(cores[i]));
		ntpb_close(cores[i]);
	}
	printf("%d cores have the host's sum of %d words\n", count, words);
	free(vector);
	return 0;
}
