// SPDX-License-Identifier: GPL-2.0-only
/* Pinning and mapping any amount of memory in steps, between which a call can yield. */

#include <linux/pci.h>

#include "claim/pinning.h"
#include "core/core.h"

/* So many chunks are mapped in well under a millisecond. */
#define STEP_CHUNKS 8

/*
 * After a signal a call starts over. So each time the next ignores signals for twice as long, until
 * one of that size gets through. No timer or series of stops can starve it then.
 */
static void tpb_pinner_lose_call(struct tpb_pinner *pinner, const struct tpb_pinning *pinning)
{
	if (ktime_get_ns() < pinning->deaf_until)
		return;
	WRITE_ONCE(pinner->deaf_ns, 2 * pinner->deaf_ns ?: NSEC_PER_MSEC);
	pinner->lost_size = max(pinner->lost_size, pinning->size);
}

static void tpb_pinner_finish_call(struct tpb_pinner *pinner, const struct tpb_pinning *pinning)
{
	if (pinning->size < pinner->lost_size)
		return;
	WRITE_ONCE(pinner->deaf_ns, 0);
	pinner->lost_size = 0;
}

void tpb_pinning_begin(struct tpb_pinning *pinning, struct tpb_pinner *pinner,
		       struct tpb_core *core)
{
	*pinning = (struct tpb_pinning){ .pinner = pinner, .core = core };
	pinning->deaf_until = ktime_get_ns() + READ_ONCE(pinner->deaf_ns);
	INIT_LIST_HEAD(&pinning->node);
	INIT_LIST_HEAD(&pinning->pinned);
	INIT_LIST_HEAD(&pinning->mapped);
}

/* Returns 0, or an error of tpb_host_pin(). */
int tpb_pinning_add(struct tpb_pinning *pinning, u64 addr, u64 size, bool writable)
{
	struct tpb_host *host;

	if (!list_empty(&pinning->pinned) && tpb_host_must_yield(pinning->deaf_until))
		return -ERESTARTSYS;

	pinning->size += size;
	host = tpb_host_pin(pinning->pinner, addr, size,
			    TPB_HOST_LASTING | (writable ? TPB_HOST_WRITABLE : 0),
			    pinning->deaf_until);
	if (IS_ERR(host))
		return PTR_ERR(host);
	list_add_tail(&host->node, &pinning->pinned);
	return 0;
}

/* Returns 1 if there is more to do, -ENOMEM, or 0. Then the caller takes over @pinning->mapped. */
int tpb_pinning_map_step(struct tpb_pinning *pinning)
{
	list_move(&pinning->node, &pinning->pinner->pinnings);
	for (int chunks = 0; !list_empty(&pinning->pinned); chunks++) {
		struct tpb_host *host = list_first_entry(&pinning->pinned, struct tpb_host, node);
		int more;

		if (chunks == STEP_CHUNKS)
			return 1;
		more = tpb_host_map_chunk(host, &pinning->core->tdev->pdev->dev);
		if (more < 0)
			return more;
		if (!more)
			list_move_tail(&host->node, &pinning->mapped);
	}
	list_del(&pinning->node);
	tpb_pinner_finish_call(pinning->pinner, pinning);
	return 0;
}

static void tpb_pinning_unmap(struct tpb_pinning *pinning)
{
	struct tpb_host *host;

	list_del_init(&pinning->node);
	list_splice_init(&pinning->mapped, &pinning->pinned);
	list_for_each_entry(host, &pinning->pinned, node)
		tpb_host_unmap(host);
}

/* At the claim's end, since the device may be unbound before the callers come back to the gate */
void tpb_pinnings_unmap(struct tpb_pinner *pinner)
{
	struct tpb_pinning *pinning, *next;

	list_for_each_entry_safe(pinning, next, &pinner->pinnings, node)
		tpb_pinning_unmap(pinning);
}

/* Undoes all, for a call that fails with @err. */
void tpb_pinning_abandon(struct tpb_pinning *pinning, int err)
{
	mutex_lock(&pinning->core->gate);
	tpb_pinning_unmap(pinning);
	if (err == -ERESTARTSYS)
		tpb_pinner_lose_call(pinning->pinner, pinning);
	mutex_unlock(&pinning->core->gate);
	tpb_hosts_unpin(&pinning->pinned);
}
