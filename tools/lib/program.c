// SPDX-License-Identifier: MIT
/* Building, running and stopping programs. */
#include <endian.h>

#include "internal.h"

enum {
	OPCODE_SEMAPHORE = 0xa0,
	OPCODE_NOTIFY = 0xa6,
	WAIT_AT_LEAST = 0x05,
	UPDATE_DECREMENT = 0x14,
	BREAK_SLOTS = 2,
};

struct sync_instruction {
	uint8_t opcode;
	uint8_t words;
	uint8_t zeros[30];
	uint8_t wait_mode;
	uint8_t wait_index;
	uint8_t update_mode;
	uint8_t update_index;
	uint32_t threshold;
	uint32_t amount;
	uint8_t padding[20];
};

_Static_assert(sizeof(struct sync_instruction) == NEURON_TPB_INSTRUCTION_SIZE, "no hidden padding");

static void emit(struct ntpb_instruction *instruction, struct sync_instruction *fields)
{
	fields->words = sizeof(*fields) / sizeof(uint32_t);
	memcpy(instruction, fields, sizeof(*fields));
}

int ntpb_build_wait(struct ntpb_instruction *instruction, unsigned int semaphore,
		    uint32_t threshold, uint32_t amount)
{
	struct sync_instruction fields = {
		.opcode = OPCODE_SEMAPHORE,
		.wait_mode = WAIT_AT_LEAST,
		.wait_index = semaphore,
		.update_mode = UPDATE_DECREMENT,
		.update_index = semaphore,
		.threshold = htole32(threshold),
		.amount = htole32(amount),
	};

	if (semaphore >= NEURON_TPB_SEMAPHORES) {
		ntpb_refuse_index(semaphore);
		return -EINVAL;
	}
	emit(instruction, &fields);
	return 0;
}

void ntpb_build_notify(struct ntpb_instruction *instruction)
{
	struct sync_instruction fields = { .opcode = OPCODE_NOTIFY };

	emit(instruction, &fields);
}

int ntpb_start(struct ntpb_core *core, enum neuron_tpb_engine engine, uint64_t addr, uint32_t steps,
	       uint32_t flags)
{
	struct neuron_tpb_start arg = {
		.hdr.flags = flags,
		.engine = engine,
		.steps = steps,
		.addr = addr,
	};

	return ntpb_ioctl(core, NEURON_TPB_START, &arg.hdr, sizeof(arg));
}

int ntpb_halt(struct ntpb_core *core, enum neuron_tpb_engine engine)
{
	struct neuron_tpb_halt arg = { .engine = engine };

	return ntpb_ioctl(core, NEURON_TPB_HALT, &arg.hdr, sizeof(arg));
}

static int refuse_slot(const struct ntpb_core *core, unsigned int slot)
{
	return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
			   "%s: cannot set breakpoint %u: the slots are 0 and 1", core->name, slot);
}

int ntpb_break_at(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int slot,
		  uint64_t addr)
{
	struct neuron_tpb_break_set arg = { .engine = engine };

	if (slot >= BREAK_SLOTS)
		return refuse_slot(core, slot);
	arg.arm = NEURON_TPB_BREAK_ADDR0 << slot;
	arg.addr[slot] = addr;
	return ntpb_ioctl(core, NEURON_TPB_BREAK_SET, &arg.hdr, sizeof(arg));
}

int ntpb_break_on_opcode(struct ntpb_core *core, enum neuron_tpb_engine engine, unsigned int slot,
			 uint8_t opcode, uint8_t mask, uint32_t count)
{
	struct neuron_tpb_break_set arg = { .engine = engine };

	if (slot >= BREAK_SLOTS)
		return refuse_slot(core, slot);
	arg.arm = NEURON_TPB_BREAK_COUNT0 << slot;
	arg.opcode[slot] = opcode;
	arg.mask[slot] = mask;
	arg.count[slot] = count;
	return ntpb_ioctl(core, NEURON_TPB_BREAK_SET, &arg.hdr, sizeof(arg));
}

int ntpb_break_clear(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t which)
{
	struct neuron_tpb_break_set arg = { .engine = engine, .disarm = which };

	return ntpb_ioctl(core, NEURON_TPB_BREAK_SET, &arg.hdr, sizeof(arg));
}
