// SPDX-License-Identifier: GPL-2.0-only
#include "model.h"
#include "prober.h"
#include "program.h"

#define MARK	0x600d600d
#define FOREIGN 0x0bad0bad

void start_prober(const struct core *core)
{
	START_Q7S(core, "probe", 0, FOREIGN);
}

u32 probe(const struct core *core, u64 address)
{
	u32 done = get_sem(core, 1);

	q7_set_argument(core, 0, 0, address);
	DO(sem_op(core, NEURON_TPB_SEM_INC, 0, 1));
	DO(await_sem(core, 1, done + 1));
	return q7_result(core, 0, 0);
}

bool can_reach(const struct core *core, u64 address)
{
	u32 original = model_peek(core->device, address), loaded, left;

	model_poke(core->device, address, MARK);
	loaded = probe(core, address);
	left = model_peek(core->device, address);
	model_poke(core->device, address, original);
	if (loaded == MARK && left == FOREIGN)
		return true;
	if (loaded != DENIED || left != MARK)
		fail("the Q7 read %#x from %#llx and left %#x", loaded, address, left);
	return false;
}

bool is_in_fence(const struct core *core, u64 address)
{
	struct neuron_tpb_fence_get fence = {};

	DO(CALL(core, FENCE_GET, &fence));
	for (size_t i = 0; i < ARRAY_SIZE(fence.ranges); i++)
		if (address - fence.ranges[i].addr < fence.ranges[i].size)
			return true;
	return false;
}
