// SPDX-License-Identifier: GPL-2.0-only
/* The calls that allocate and list HBM buffers. */

#include <linux/nospec.h>
#include <linux/sched/signal.h>

#include "abi/ioctl.h"

static int tpb_alloc_place(struct tpb_call *call, void *buffer)
{
	enum neuron_tpb_reason reason = tpb_hbm_place(call->file->claim, buffer);

	return reason ? tpb_refuse(&call->why, reason) : 0;
}

static int tpb_alloc_zero(struct tpb_call *call, const struct tpb_range *buffer)
{
	for (u64 offset = 0; offset < buffer->size; offset += TPB_HBM_STEP) {
		int err = fatal_signal_pending(current) ? -EINTR : tpb_call_enter(call);

		if (err)
			return err;
		err = tpb_hbm_zero_step(call->core, buffer, offset);
		tpb_gate_leave(call->core);
		if (err)
			return err;
	}
	return 0;
}

static void tpb_describe_buffer(const struct tpb_claim *claim, struct neuron_tpb_hbm *reply)
{
	const struct tpb_range *buffer = &claim->buffers[reply->index];

	reply->size = buffer->size;
	reply->addr = buffer->addr;
	reply->mmap_offset = TPB_MMAP_HBM + (buffer->addr - claim->core->hbm.addr);
}

static int tpb_alloc_publish(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_hbm *reply = arg;

	reply->index = tpb_hbm_add(call->file->claim,
				   (struct tpb_range){ reply->addr, reply->size });
	tpb_describe_buffer(call->file->claim, reply);
	return 0;
}

int tpb_ioctl_hbm_alloc(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_hbm *alloc = arg;
	struct tpb_range buffer = {};
	int err;

	if (!alloc->size || alloc->size > NEURON_TPB_MAX_HBM_BYTES)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	buffer.size = max_t(u64, roundup_pow_of_two(alloc->size), call->core->arch->min_window);

	if (mutex_lock_interruptible(&call->file->claim->alloc_lock))
		return -ERESTARTSYS;
	err = tpb_call_gated(call, tpb_alloc_place, &buffer) ?: tpb_alloc_zero(call, &buffer);
	if (!err) {
		alloc->addr = buffer.addr;
		alloc->size = buffer.size;
		err = tpb_call_gated(call, tpb_alloc_publish, alloc);
	}
	mutex_unlock(&call->file->claim->alloc_lock);
	return err;
}

int tpb_ioctl_hbm_query(struct tpb_call *call, void *arg)
{
	const struct tpb_claim *owner = call->core->owner;
	struct neuron_tpb_hbm *query = arg;

	if (!owner || query->index >= owner->buffer_count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	query->index = array_index_nospec(query->index, NEURON_TPB_MAX_HBM_BUFFERS);
	tpb_describe_buffer(owner, query);
	return 0;
}
