// SPDX-License-Identifier: GPL-2.0-only
/* The calls about a claim as a whole: its reset and its fence. */

#include "abi/ioctl.h"

int tpb_ioctl_reset(struct tpb_call *call, void *arg)
{
	int err = tpb_claim_reset(call->file);

	return err == -EIO ? tpb_refuse(&call->why, NEURON_TPB_WHY_RESET_FAILED) : err;
}

int tpb_ioctl_fence_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_fence_set *set = arg;
	bool off = set->state == NEURON_TPB_FENCE_OFF;
	struct tpb_core *core = call->core;
	int err;

	if (!off && set->state != NEURON_TPB_FENCE_ON)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	err = off ? tpb_call_needs_privilege(call) : 0;
	if (err)
		return err;
	if (!core->fence.installed ||
	    (!off && core->proofs.verdicts[NEURON_TPB_PROOF_FENCE] == NEURON_TPB_REFUTED))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_UNPROVED);

	call->file->claim->fence_off = off;
	tpb_fence_set_closed(core, !off);
	return 0;
}

/* The part of @range that is not in @denied, which can only lie at its start */
static struct neuron_tpb_range tpb_range_passed(struct tpb_range range, struct tpb_range denied)
{
	u64 skip = range.addr == denied.addr ? denied.size : 0;

	if (range.size <= skip)
		return (struct neuron_tpb_range){};
	return (struct neuron_tpb_range){ range.addr + skip, range.size - skip };
}

int tpb_ioctl_fence_get(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_fence_get *get = arg;
	struct tpb_reach reach = {};

	if (call->core->owner)
		reach = tpb_claim_fenced_reach(call->core->owner);
	for (unsigned int i = 0; i < ARRAY_SIZE(get->ranges); i++)
		get->ranges[i] = tpb_range_passed(reach.ranges[i],
						  reach.ranges[TPB_RANGE_FIRMWARE]);
	return 0;
}
