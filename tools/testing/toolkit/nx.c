// SPDX-License-Identifier: GPL-2.0-only
/* On an NX: adds to a word of SBUF by its SoC address, and gives the sum as its exit code. */
#include <neuron-tpb/device.h>

int main(void)
{
	uint64_t address = ntpb_core_address() + 4 * ntpb_engine();
	volatile uint32_t *sbuf = ntpb_sbuf();

	sbuf[ntpb_engine()] = 40;
	ntpb_store32(address, ntpb_load32(address) + ntpb_engine());
	ntpb_barrier();
	return sbuf[ntpb_engine()];
}
