// SPDX-License-Identifier: MIT
/* Where this processor is. The host gives the generation; a register gives the rest. */
#include "chip.h"

#define SUNDA_REGISTERS	  0x00100000
#define SUNDA_ENGINE_BASE (0x28 / 4)
#define REGISTERS	  0x04000000
#define LR(i)		  ((0x1000 + 0x20 * (i)) / 4)

#define CORE_SIZE 0x4000000

struct chip __ntpb_chip;

/* By the MiB of the core's address space that the engine starts in */
static unsigned int engine_at(uint32_t offset)
{
	switch (offset >> 20) {
	case 0x26:
		return ENGINE_PE;
	case 0x24:
		return ENGINE_ACT;
	case 0x2b:
		return ENGINE_DVE;
	case 0x28:
		return ENGINE_SP;
	default:
		return ENGINE_POOL;
	}
}

bool __ntpb_find_chip(void)
{
	volatile uint32_t *registers;
	uint32_t low, high;

	if (__ntpb_chip.registers)
		return true;

	switch (__ntpb_control.generation) {
	case NTPB_FW_SUNDA:
		registers = (uint32_t *)SUNDA_REGISTERS;
		low = registers[SUNDA_ENGINE_BASE];
		high = registers[SUNDA_ENGINE_BASE + 1];
		break;
	case NTPB_FW_CAYMAN:
	case NTPB_FW_MARIANA:
		registers = (uint32_t *)REGISTERS;
		low = registers[LR(1)];
		high = registers[LR(2)] - (CONTROL_DISTANCE >> 32);
		break;
	default:
		return false;
	}
	if (!low)
		return false;

	__ntpb_chip.core = (uint64_t)high << 32 | (low & -CORE_SIZE);
	__ntpb_chip.engine = engine_at(low % CORE_SIZE);
	__ntpb_chip.registers = registers;
	return true;
}

void __ntpb_need_chip(struct call caller)
{
	if (!__ntpb_find_chip())
		__ntpb_fail(NTPB_FW_CAUSE_NO_CHIP, caller, 0);
}

unsigned int __ntpb_processor(void)
{
	return __ntpb_control.role == NTPB_FW_ROLE_Q7 ? ntpb_q7() : NTPB_FW_NX(__ntpb_chip.engine);
}

unsigned int ntpb_generation(void)
{
	return __ntpb_control.generation;
}

unsigned int ntpb_engine(void)
{
	__ntpb_need_chip(CALLER);
	return __ntpb_chip.engine;
}

volatile uint32_t *ntpb_registers(void)
{
	__ntpb_need_chip(CALLER);
	return __ntpb_chip.registers;
}

uint64_t ntpb_core_address(void)
{
	__ntpb_need_chip(CALLER);
	return __ntpb_chip.core;
}

size_t ntpb_sbuf_partition_size(void)
{
	static const size_t sizes[] = { 0x30000, 0x38000, 0x40000 };

	__ntpb_need_chip(CALLER);
	return sizes[__ntpb_control.generation - NTPB_FW_SUNDA];
}
