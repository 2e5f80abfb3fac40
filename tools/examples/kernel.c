// SPDX-License-Identifier: MIT
/*
 * usage: kernel CORE FILE [ARGUMENT...]
 * Run an ELF file from neuron-tpb-cc on Q7 0, copy its output, and tell how it ended.
 */
#include <stdlib.h>

#include "example.h"

static struct ntpb_blob read_file(const char *path)
{
	FILE *file = fopen(path, "rb");
	char *data = malloc(NTPB_MAX_ELF_SIZE);
	size_t size = file && data ? fread(data, 1, NTPB_MAX_ELF_SIZE, file) : 0;

	if (!file || !data || ferror(file))
		err(1, "%s", path);
	fclose(file);
	return (struct ntpb_blob){ data, size };
}

static struct ntpb_q7_status run(struct ntpb_core *core, struct ntpb_blob elf, char **argv)
{
	struct ntpb_firmware firmware = { 0 };
	struct ntpb_q7_status status;
	uint32_t seen = 0;

	firmware.blobs[NEURON_TPB_ENGINE_POOL][NEURON_TPB_PART_Q7_IRAM] = elf;
	must(ntpb_q7_start(core, &firmware, 1 << 0, argv, NEURON_TPB_FROM_MEMORY));
	for (;;) {
		char text[4096];
		int count = must(ntpb_q7_read(core, 0, text, sizeof(text), &status));

		fwrite(text, 1, count, stdout);
		if (!count && status.state > NTPB_Q7_RUNNING)
			return status;
		if (!count)
			must(ntpb_q7_wait(core, &seen, PATIENCE));
	}
}

int main(int argc, char **argv)
{
	struct ntpb_q7_status status;
	struct ntpb_core *core;

	if (argc < 3)
		errx(2, "name a core and an ELF file");
	core = claim(2, argv);
	status = run(core, read_file(argv[2]), argv + 2);
	if (status.dropped)
		warnx("%u bytes of output were lost", status.dropped);
	if (status.state == NTPB_Q7_EXITED)
		printf("exit code %d\n", status.exit_code);
	else
		printf("fault: %s\n", ntpb_q7_cause(status.cause));
	ntpb_close(core);
	return 0;
}
