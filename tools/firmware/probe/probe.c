// SPDX-License-Identifier: MIT
/*
 * Takes, one at a time, each risk that programs from neuron-tpb-cc run on silicon. It writes the
 * stage's number before the risk and the results after it, and leaves the judging to the host.
 */
#include <neuron-tpb/device.h>

#include "probe.h"

/* Tests define this, to make a stage go wrong. */
#ifndef SHOULD_TRY
#define SHOULD_TRY 1
#endif

struct probe_block ntpb_fw_extension = { .mark = PROBE_MARK };

static const struct probe_orders *const orders = &ntpb_fw_extension.orders;

static void try_configid(uint32_t *seen)
{
	asm("rsr %0, 176; rsr %1, 208" : "=a"(seen[0]), "=a"(seen[1]));
}

static void try_prid(uint32_t *seen)
{
	asm("rsr.prid %0" : "=a"(seen[0]));
}

static void try_mul16(uint32_t *seen)
{
	asm("mul16u %0, %1, %2" : "=a"(seen[0]) : "a"(PROBE_LEFT), "a"(PROBE_RIGHT));
	asm("mul16s %0, %1, %2" : "=a"(seen[1]) : "a"(PROBE_LEFT), "a"(PROBE_RIGHT));
}

static void try_nsa(uint32_t *seen)
{
	asm("nsau %0, %1" : "=a"(seen[0]) : "a"(PROBE_RIGHT));
	asm("nsa %0, %1" : "=a"(seen[1]) : "a"(-PROBE_RIGHT));
}

static void try_abs(uint32_t *seen)
{
	asm("abs %0, %1" : "=a"(seen[0]) : "a"(PROBE_LEFT));
	asm("abs %0, %1" : "=a"(seen[1]) : "a"(-PROBE_RIGHT));
}

static void try_registers(uint32_t *seen)
{
	uint64_t core = ntpb_core_address();

	seen[0] = core;
	seen[1] = core >> 32;
}

static void try_sbuf(uint32_t *seen)
{
	uint32_t *word = (uint32_t *)ntpb_sbuf() + orders->number;

	seen[0] = *word;
	*word = ~seen[0];
}

static void try_semaphore(uint32_t *seen)
{
	seen[0] = ntpb_sem_read(orders->number);
	ntpb_sem_add(orders->number, 1);
}

static void try_fence(uint32_t *seen)
{
	seen[0] = ntpb_load32((uint64_t)orders->outside[1] << 32 | orders->outside[0]);
}

/* After an excw, neuron-tpb-cc leaves an l32r as it is, and the model knows that it is meant. */
static void try_l32r(uint32_t *seen)
{
	asm(".literal .Lliteral%=, %1; excw; _l32r %0, .Lliteral%="
	    : "=a"(seen[0])
	    : "i"(PROBE_LITERAL));
}

static void try_ill(uint32_t *seen)
{
	uint32_t address;

	asm volatile("movi %0, 1f; s32i %0, %1, 0; memw; 1: ill"
		     : "=&a"(address)
		     : "a"(seen)
		     : "memory");
}

static void (*const trials[PROBE_STAGES])(uint32_t *seen) = {
	[PROBE_CONFIGID] = try_configid, [PROBE_PRID] = try_prid,
	[PROBE_MUL16] = try_mul16,	 [PROBE_NSA] = try_nsa,
	[PROBE_ABS] = try_abs,		 [PROBE_REGISTERS] = try_registers,
	[PROBE_SBUF] = try_sbuf,	 [PROBE_SEMAPHORE] = try_semaphore,
	[PROBE_FENCE] = try_fence,	 [PROBE_L32R] = try_l32r,
	[PROBE_ILL] = try_ill,
};

/* Whatever the last stage started is over before the next is blamed. */
static void enter(unsigned int stage)
{
	ntpb_barrier();
	ntpb_fw_extension.stage = stage;
	ntpb_barrier();
}

int main(void)
{
	for (unsigned int stage = PROBE_START + 1; stage < PROBE_STAGES; stage++) {
		if (!(orders->stages >> stage & 1))
			continue;
		enter(stage);
		if (SHOULD_TRY)
			trials[stage](ntpb_fw_extension.seen[stage]);
	}
	enter(PROBE_STAGES);
	/* Returning would set a semaphore, which is a risk of its own. */
	ntpb_stop();
}
