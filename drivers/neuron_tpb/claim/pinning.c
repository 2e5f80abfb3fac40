// SPDX-License-Identifier: GPL-2.0-only
/* Pinning and mapping any amount of memory in steps, between which a call can yield. */

#include <linux/pci.h>

#include "claim/pinning.h"
#include "core/core.h"

/* So many chunks are mapped in well under a millisecond. */
#define STEP_CHUNKS 8

void tpb_pinning_begin(struct tpb_pinning *pinning, struct tpb_pinner *pinner,
		       struct tpb_core *core)
{
	*pinning = (struct tpb_pinning){ .pinner = pinner, .core = core, .start = ktime_get_ns() };
	INIT_LIST_HEAD(&pinning->node);
	INIT_LIST_HEAD(&pinning->pinned);
	INIT_LIST_HEAD(&pinning->mapped);
}

/* Returns 0, or an error of tpb_host_pin(). */
int tpb_pinning_add(struct tpb_pinning *pinning, u64 addr, u64 size, bool writable)
{
	struct tpb_host *host;

	if (!list_empty(&pinning->pinned) && tpb_pinner_must_yield(pinning->pinner))
		return -ERESTARTSYS;

	host = tpb_host_pin(pinning->pinner, addr, size,
			    TPB_HOST_LASTING | (writable ? TPB_HOST_WRITABLE : 0));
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

/*
 * Undoes all, for a call that fails with @err. After a signal the call starts over, so it gets
 * twice the time that it has lost before it yields again. A periodic signal cannot starve it then.
 */
void tpb_pinning_abandon(struct tpb_pinning *pinning, int err)
{
	u64 now;

	mutex_lock(&pinning->core->gate);
	tpb_pinning_unmap(pinning);
	mutex_unlock(&pinning->core->gate);
	tpb_hosts_unpin(&pinning->pinned);

	now = ktime_get_ns();
	if (err == -ERESTARTSYS && now >= READ_ONCE(pinning->pinner->deaf_until))
		WRITE_ONCE(pinning->pinner->deaf_until, now + 2 * (now - pinning->start));
}
