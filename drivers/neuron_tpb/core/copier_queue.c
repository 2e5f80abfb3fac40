// SPDX-License-Identifier: GPL-2.0-only
/* The life of a core's DMA queue: starting it, stopping it, and knowing when it has let go. */

#include <linux/dma-mapping.h>
#include <linux/pci.h>

#include "core/core.h"

void tpb_copier_init(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;

	INIT_LIST_HEAD(&copier->holds);
	INIT_LIST_HEAD(&copier->parcels);
	copier->host = BIT_ULL(core->arch->host_bit);
	copier->dma.kind = core->arch->dma;
}

static int tpb_copier_allocate(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	dma_addr_t bus;

	copier->memory = dma_alloc_coherent(&core->tdev->pdev->dev, sizeof(*copier->memory), &bus,
					    GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
	if (!copier->memory)
		return -ENOMEM;

	copier->memory_addr = bus | copier->host;
	for (unsigned int value = 0; value < ARRAY_SIZE(copier->memory->patterns); value++)
		memset(copier->memory->patterns[value], value, TPB_COPIER_PATTERN_BYTES);
	for (unsigned int i = 0; i < TPB_COPIER_TRIAL_BYTES; i++)
		copier->memory->sent[i] = 0x81 + i;
	return 0;
}

/* Once the proofs have run */
bool tpb_copier_lacks_memory(const struct tpb_core *core)
{
	return core->tdev->dma && !READ_ONCE(core->copier.memory);
}

/* Bus mastering is off, but the next driver must find no queue with rings in freed memory. */
void tpb_copier_leave(struct tpb_core *core)
{
	if (core->copier.memory && tpb_dma_has_rings(&core->copier.dma))
		tpb_dma_stop(&core->copier.dma);
}

/* When the device is unbound. What an engine may still use is leaked, and so are its holds. */
void tpb_copier_free(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;

	if (copier->unstopped)
		dev_err(&core->tdev->pdev->dev,
			"the DMA engine of core %u may still run, so its memory is not freed\n",
			core->index);
	else if (copier->memory)
		dma_free_coherent(&core->tdev->pdev->dev, sizeof(*copier->memory), copier->memory,
				  copier->memory_addr ^ copier->host);
	copier->memory = NULL;
}

/* Resets a queue that is not running. The last @keep pairs that were kicked stay, to be rung. */
void tpb_copier_restart(struct tpb_copier *copier, u32 keep)
{
	u32 unkicked = copier->appended - copier->kicked;

	tpb_dma_start(&copier->dma, TPB_COPIER_ADDR(copier, rings));
	tpb_dma_rewind(&copier->memory->rings, copier->appended - copier->origin, keep + unkicked);
	copier->origin = copier->kicked - keep;
	if (!keep)
		WRITE_ONCE(copier->memory->marker, cpu_to_le32(copier->landed));
}

/* For a copier that is off. Gives -EIO if the engine is not there, or has never let go. */
int tpb_copier_start(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;
	int err = copier->memory ? 0 : tpb_copier_allocate(core);

	if (err)
		return err;

	if (!copier->unstopped && tpb_dma_answers(&copier->dma)) {
		tpb_dma_set_up(&copier->dma);
		tpb_copier_restart(copier, 0);
		if (tpb_dma_has_rings(&copier->dma))
			copier->state = TPB_COPIER_RUNNING;
	}
	return tpb_link_error(&core->link) ?: copier->state == TPB_COPIER_RUNNING ? 0 : -EIO;
}

/* Notes how far the markers have come. A value that no marker under way has is ignored. */
void tpb_copier_collect(struct tpb_copier *copier)
{
	u32 progress;

	if (tpb_copier_idle(copier))
		return;
	progress = le32_to_cpu(READ_ONCE(copier->memory->marker)) - (u32)copier->landed;
	if (!progress || progress > copier->kicked - copier->landed)
		return;

	/* What the engine wrote before the marker is read after it. */
	dma_rmb();
	copier->landed += progress;
	copier->watch.since_ns = 0;
	if (copier->landed == copier->appended)
		copier->untimed_bytes = 0;
}

/* Stops the queue, and fails what it has not finished. Returns whether it has let go. */
static bool tpb_copier_abandon(struct tpb_copier *copier, int err)
{
	bool stopped = !tpb_link_error(copier->dma.regs.link) && tpb_dma_stop(&copier->dma);

	tpb_copier_collect(copier);
	/* One number stands for what is kicked on a failed engine, and the next is sound. */
	copier->loss = (struct tpb_copier_loss){ copier->landed, copier->appended + 1,
						 copier->loss.last, err };
	copier->appended += 2;
	copier->kicked = copier->appended;
	copier->landed = copier->appended;
	copier->wrote_chip = false;
	copier->watch.since_ns = 0;
	return stopped;
}

static void tpb_copier_set_failed(struct tpb_core *core, bool stopped)
{
	core->copier.state = TPB_COPIER_FAILED;
	core->copier.unstopped = !stopped;
	core->dirt.exposed = true;
}

void tpb_copier_fail(struct tpb_core *core, int err)
{
	tpb_copier_set_failed(core, tpb_copier_abandon(&core->copier, err));
}

/* Settles all tickets. The engine can be used again, unless its queue does not stop. */
void tpb_copier_cancel(struct tpb_core *core)
{
	struct tpb_copier *copier = &core->copier;

	tpb_copier_collect(copier);
	if (copier->landed == copier->appended)
		return;

	if (tpb_copier_abandon(copier, -ECANCELED)) {
		tpb_copier_restart(copier, 0);
		return;
	}

	if (!tpb_link_error(&core->link))
		dev_err_ratelimited(&core->dev,
				    "the DMA queue does not stop, and keeps its memory\n");
	tpb_copier_set_failed(core, false);
}

/* Whether the engine may still carry out what a settled ticket stood for */
bool tpb_copier_stuck(const struct tpb_core *core)
{
	return core->copier.state == TPB_COPIER_FAILED && core->copier.unstopped;
}

/* For what only settled tickets have used. Frees it now, or when the engine has let go. */
void tpb_copier_free_hold(struct tpb_core *core, struct tpb_hold *hold)
{
	tpb_core_assert_held(core);
	if (tpb_copier_stuck(core))
		list_add_tail(&hold->node, &core->copier.holds);
	else
		hold->free(hold);
}

static void tpb_copier_let_go(struct tpb_copier *copier)
{
	struct tpb_hold *hold, *next;

	copier->unstopped = false;
	list_for_each_entry_safe(hold, next, &copier->holds, node) {
		list_del(&hold->node);
		hold->free(hold);
	}
}

/*
 * What a reset covers is partly assumed, so an engine that had failed is checked. Returns 1 if it
 * has let go; 0 if it is still aborted, and so does nothing; or an error if it might wake up.
 */
int tpb_copier_check_reset(struct tpb_core *core)
{
	const struct tpb_dma *dma = &core->copier.dma;
	bool stopped;

	if (core->copier.state != TPB_COPIER_FAILED && !core->copier.unstopped)
		return 1;

	stopped = !tpb_dma_has_rings(dma) || tpb_dma_stop(dma);
	if (tpb_link_check(&core->link))
		return -ENODEV;
	if (stopped || tpb_dma_aborted(dma))
		return stopped;

	dev_err_ratelimited(&core->dev, "a reset has not stopped the DMA engine\n");
	return -EIO;
}

/* An engine that is still aborted keeps what it holds, and the CPU takes over. */
int tpb_copier_after_reset(struct tpb_core *core)
{
	int stopped = tpb_copier_check_reset(core);

	if (stopped < 0)
		return stopped;
	if (stopped)
		tpb_copier_let_go(&core->copier);
	else
		core->copier.unstopped = true;
	core->copier.state = TPB_COPIER_OFF;
	return 0;
}

/* The device has been stopped. @cut_off says that it is seen to have no way to host memory. */
void tpb_copier_after_stop(struct tpb_core *core, bool cut_off)
{
	if (cut_off)
		tpb_copier_let_go(&core->copier);
	if (core->copier.state == TPB_COPIER_RUNNING)
		core->copier.state = TPB_COPIER_OFF;
}
