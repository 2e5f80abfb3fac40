// SPDX-License-Identifier: GPL-2.0-only
/* The calls that allocate, free and list HBM buffers. */

#include <linux/mm.h>
#include <linux/sched/signal.h>

#include "abi/ioctl.h"

static void tpb_describe_buffer(const struct tpb_buffer *buffer, struct neuron_tpb_hbm *reply)
{
	reply->index = buffer->index;
	reply->size = buffer->size;
	reply->addr = buffer->addr;
	reply->mmap_offset = TPB_MMAP_HBM + buffer->bar_offset;
}

/* Rounds the size in @alloc up, and sets @align. */
static enum neuron_tpb_reason tpb_alloc_round(const struct tpb_core *core,
					      struct neuron_tpb_hbm *alloc, u64 *align)
{
	if (!alloc->size || (!alloc->align && alloc->size > NEURON_TPB_MAX_HBM_BYTES))
		return NEURON_TPB_WHY_COUNT;
	if (alloc->align && !is_power_of_2(alloc->align))
		return NEURON_TPB_WHY_ALIGNMENT;
	if (alloc->size > core->hbm.size || alloc->align > TPB_HEAP_MAX_ALIGN)
		return NEURON_TPB_WHY_HBM_FULL;

	if (alloc->align) {
		alloc->size = PAGE_ALIGN(alloc->size);
		*align = max_t(u64, alloc->align, PAGE_SIZE);
	} else {
		alloc->size = max_t(u64, roundup_pow_of_two(alloc->size), core->arch->min_window);
		*align = alloc->size;
	}
	return NEURON_TPB_WHY_NONE;
}

/* Is called inside the gate, and leaves it: between any two steps, and at the end. */
static int tpb_alloc_finish(struct tpb_call *call, const struct tpb_hbm_request *request,
			    struct neuron_tpb_hbm *reply)
{
	struct tpb_claim *claim = call->file->claim;
	int result;

	while ((result = tpb_hbm_prepare(claim, request)) > 0) {
		result = tpb_call_leave(call, signal_pending(current) ? -ERESTARTSYS : 0);
		cond_resched();
		if (!result)
			result = tpb_call_enter(call);
		if (result)
			return result;
	}

	if (!result) {
		tpb_buffers_list(&claim->buffers, tpb_buffer_get(request->buffer));
		tpb_describe_buffer(request->buffer, reply);
	}
	return tpb_call_leave(call, tpb_copy_result(&call->why, result));
}

static int tpb_alloc(struct tpb_call *call, struct neuron_tpb_hbm *alloc, u64 align)
{
	struct tpb_hbm_request request;
	int err = tpb_call_enter(call);

	if (err)
		return err;
	err = tpb_hbm_place(call->file->claim, &request, alloc->size, align);
	if (err == -ENOSPC)
		tpb_refuse(&call->why, NEURON_TPB_WHY_HBM_FULL);
	if (err)
		return tpb_call_leave(call, err);

	err = tpb_alloc_finish(call, &request, alloc);
	tpb_buffer_put(request.buffer);
	return err;
}

int tpb_ioctl_hbm_alloc(struct tpb_call *call, void *arg)
{
	struct tpb_claim *claim = call->file->claim;
	enum neuron_tpb_reason reason;
	u64 align;
	int err;

	reason = tpb_alloc_round(call->core, arg, &align);
	if (reason)
		return tpb_refuse(&call->why, reason);

	if (mutex_lock_interruptible(&claim->alloc_lock))
		return -ERESTARTSYS;
	err = tpb_alloc(call, arg, align);
	mutex_unlock(&claim->alloc_lock);
	return err;
}

int tpb_ioctl_hbm_free(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_handle *handle = arg;
	struct tpb_claim *claim = call->file->claim;
	struct tpb_buffer *buffer;

	if (tpb_buffers_find(&claim->buffers, handle->index, &buffer) == NEURON_TPB_WHY_INDEX)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	/* The claim's own memory stays in the front, so windows onto it can stay too. */
	tpb_import_drop(claim, buffer);
	tpb_hbm_unmap(claim, buffer);
	tpb_buffers_unlist(&claim->buffers, buffer);
	return 0;
}

static enum neuron_tpb_reason tpb_query_find(struct tpb_claim *owner,
					     const struct neuron_tpb_hbm *query,
					     struct tpb_buffer **buffer)
{
	switch (query->hdr.flags) {
	case 0:
		return tpb_buffers_find(&owner->buffers, query->index, buffer);
	case NEURON_TPB_HBM_NEXT:
		*buffer = tpb_buffers_from(&owner->buffers, query->index);
		while (*buffer && (*buffer)->revoked)
			*buffer = tpb_buffers_from(&owner->buffers, (*buffer)->index + 1);
		break;
	case NEURON_TPB_HBM_AT:
		*buffer = tpb_claim_buffer_at(owner, query->addr);
		break;
	default:
		return NEURON_TPB_WHY_FLAGS;
	}
	return *buffer ? NEURON_TPB_WHY_NONE : NEURON_TPB_WHY_INDEX;
}

int tpb_ioctl_hbm_query(struct tpb_call *call, void *arg)
{
	enum neuron_tpb_reason reason = NEURON_TPB_WHY_INDEX;
	struct tpb_buffer *buffer;

	if (call->core->owner)
		reason = tpb_query_find(call->core->owner, arg, &buffer);
	if (reason)
		return tpb_refuse(&call->why, reason);
	tpb_describe_buffer(buffer, arg);
	return 0;
}
