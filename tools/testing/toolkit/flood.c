// SPDX-License-Identifier: GPL-2.0-only
/* Prints 1000 lines of 10 bytes, more than the ring holds. Without "run" it is impatient. */
#include <stdio.h>

#include <neuron-tpb/device.h>

int main(int argc, char **argv)
{
	volatile struct ntpb_fw_control *control = (void *)(NTPB_FW_DRAM + NTPB_FW_CONTROL_OFFSET);

	if (!argc)
		control->patience = 1;
	for (int i = 0; i < 1000; i++)
		printf("line %4d\n", i);
}
