// SPDX-License-Identifier: GPL-2.0-only
/* Pinning and mapping any amount of memory in steps, between which a call can yield. */

#include <linux/pci.h>

#include "claim/pinning.h"
#include "core/core.h"

/* So many chunks are mapped in well under a millisecond. */
#define STEP_CHUNKS 8

/*
 * After a signal a call starts over. So a thread ignores signals for twice as long with each call
 * that it has lost, until one of that size gets through. No timer or series of stops can starve it
 * then. A loss has that number in its low bits, and the size in the rest.
 */
#define LOSS_COUNT GENMASK(5, 0)

static void tpb_pinning_lose(const struct tpb_pinning *pinning)
{
	unsigned long loss = max_t(u64, pinning->size, pinning->loss) & ~LOSS_COUNT;

	/* Only a wait for a reset ends sooner, and a longer deafness would not help it. */
	if (ktime_get_ns() < pinning->deaf_until)
		return;
	loss |= (pinning->loss & LOSS_COUNT) + 1;
	/* Without memory, the next call is only as deaf as this one. */
	xa_store(&pinning->pinner->losses, current->pid, xa_mk_value(loss),
		 GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
}

static void tpb_pinning_finish(struct tpb_pinning *pinning)
{
	list_del(&pinning->node);
	if (pinning->loss && pinning->size >= (pinning->loss & ~LOSS_COUNT))
		xa_erase(&pinning->pinner->losses, current->pid);
}

void tpb_pinning_begin(struct tpb_pinning *pinning, struct tpb_pinner *pinner,
		       struct tpb_core *core)
{
	*pinning = (struct tpb_pinning){ .pinner = pinner, .core = core };
	pinning->loss = xa_to_value(xa_load(&pinner->losses, current->pid));
	if (pinning->loss)
		pinning->deaf_until = ktime_get_ns() +
				      (NSEC_PER_MSEC << ((pinning->loss & LOSS_COUNT) - 1));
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
	tpb_pinning_finish(pinning);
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
	mutex_unlock(&pinning->core->gate);
	tpb_hosts_unpin(&pinning->pinned);
	if (err == -ERESTARTSYS)
		tpb_pinning_lose(pinning);
}
