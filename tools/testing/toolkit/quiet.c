// SPDX-License-Identifier: GPL-2.0-only
/* Leaves a word in its DRAM, and has no other effect. */
#include <neuron-tpb/device.h>

int main(void)
{
	*(volatile uint32_t *)(NTPB_FW_DRAM + 4) = 0x51370000 + ntpb_q7();
	ntpb_stop();
}
