// SPDX-License-Identifier: GPL-2.0-only
/* The calls that register a user's memory for copies. */

#include <linux/uaccess.h>

#include "abi/copy.h"

/* Gives the memory a number, and leaves the gate. */
static int tpb_register_publish(struct tpb_call *call, struct tpb_host *host, u32 *index)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	int err = -ENOSPC;

	list_del(&host->node);
	*index = copies->next_host;
	if (*index < U32_MAX)
		err = xa_insert(&copies->hosts, *index, host, GFP_KERNEL_ACCOUNT);
	if (err)
		tpb_host_put(host, call->core, &copies->spent);
	else
		copies->next_host++;
	tpb_copies_leave(copies);
	return err;
}

int tpb_ioctl_host_register(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_host_register *range = arg;
	bool writable = !(range->hdr.flags & NEURON_TPB_HOST_READ_ONLY);
	u64 addr = untagged_addr(range->addr);
	struct tpb_pinning pinning;
	int err;

	if (!range->size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if (!tpb_host_range_ok(addr, range->size, writable))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_USER_MEMORY);

	tpb_pinning_begin(&pinning, &call->file->claim->copies.pinner, call->core);
	err = tpb_copy_explain(call, tpb_pinning_add(&pinning, addr, range->size, writable));
	err = tpb_copy_enter_mapped(call, &pinning, err);
	if (err)
		return err;
	return tpb_register_publish(call, list_first_entry(&pinning.mapped, struct tpb_host, node),
				    &range->index);
}

int tpb_ioctl_host_unregister(struct tpb_call *call, void *arg)
{
	struct tpb_copies *copies = &call->file->claim->copies;
	const struct neuron_tpb_handle *handle = arg;
	struct tpb_host *host;
	int err = tpb_call_enter(call);

	if (err)
		return err;
	host = xa_erase(&copies->hosts, handle->index);
	if (host)
		tpb_host_put(host, call->core, &copies->spent);
	tpb_copies_leave(copies);
	return host ? 0 : tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
}
