// SPDX-License-Identifier: MIT
/*
 * Open firmware for an engine's NX. Sunda's Q7s leave their stall only with POOL's NX, which
 * therefore needs something to run.
 *
 * It answers a start and a halt as AWS's firmware does. No source tells how an NX drives its
 * engine, so between the two it executes nothing, and the program's address stays as it is.
 */
#include <neuron-tpb/device.h>

/* Registers, as offsets in words */
#define SUNDA_START	(0x10 / 4)
#define SUNDA_RUN_STATE (0x14 / 4)
#define START		(0x04 / 4)
#define RUN_STATE	(0x08 / 4)
#define HALT		(0x14 / 4)
#define IDENTITY	(0x1220 / 4)
#define Q7_START	(0x3004 / 4)

/* In run_state, any even value but 0 and 2 means stopped. */
#define RUNNING 1
#define HALTED	8

#define IDENTITY_IN_TPB	  0x10000
#define IDENTITY_ON_DIE_0 0x100
#define ADDRESS_ON_DIE_1  (1ULL << 47)
#define POOL		  2

static void await(volatile uint32_t *request)
{
	while (!(*request & 1))
		;
}

/* The state changes first, so that a host that sees its request taken sees the effect too. */
static void answer(volatile uint32_t *request, volatile uint32_t *run_state, uint32_t state)
{
	await(request);
	*run_state = state;
	*request = 0;
	ntpb_barrier();
}

int main(void)
{
	volatile uint32_t *registers;

	if (ntpb_generation() == NTPB_FW_UNKNOWN)
		ntpb_stop();

	registers = ntpb_registers();
	if (ntpb_generation() == NTPB_FW_SUNDA) {
		/* Its halt register is not known. */
		answer(&registers[SUNDA_START], &registers[SUNDA_RUN_STATE], RUNNING);
		ntpb_stop();
	}

	registers[IDENTITY] = IDENTITY_IN_TPB | ntpb_engine() |
			      (ntpb_core_address() & ADDRESS_ON_DIE_1 ? 0 : IDENTITY_ON_DIE_0);
	for (;;) {
		answer(&registers[START], &registers[RUN_STATE], RUNNING);
		if (ntpb_engine() == POOL)
			registers[Q7_START] = 1;
		answer(&registers[HALT], &registers[RUN_STATE], HALTED);
	}
}
