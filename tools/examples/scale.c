// SPDX-License-Identifier: MIT
/* From allocation to result: has the kernel in scale.elf multiply ten numbers, on any free core. */
#include <err.h>
#include <neuron-tpb.h>
#include <stdio.h>

static void must(int result)
{
	if (result < 0)
		errx(1, "%s", ntpb_error());
}

int main(void)
{
	float data[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10 };
	struct ntpb_module *module;
	struct ntpb_buffer buffer;
	struct ntpb_core *core;

	must(ntpb_open("any", 0, &core));
	must(ntpb_module_load(core, "scale.elf", &module));
	must(ntpb_hbm_alloc(core, sizeof(data), &buffer));

	must(ntpb_upload(core, buffer.index, 0, data, sizeof(data)));
	must(NTPB_LAUNCH(module, "scale", NTPB_BUFFER(buffer.index), NTPB_INT(10),
			 NTPB_FLOAT(1.5)));
	must(ntpb_download(core, data, buffer.index, 0, sizeof(data)));

	for (int i = 0; i < 10; i++)
		printf("%g%c", data[i], i < 9 ? ' ' : '\n');
	ntpb_close(core);
	return 0;
}
