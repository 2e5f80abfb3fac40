// SPDX-License-Identifier: GPL-2.0-only
/* Making a device's cores, and taking them all out of service and back. */

#include <linux/pci.h>
#include <linux/slab.h>

#include "core/core.h"

/* A stop lets a reset under way finish, if that is quick, so that the next driver finds none. */
#define STOP_GRACE_MS 300
/* How often a device that does not answer is asked again, while it holds data of a claim */
#define TIDY_JIFFIES HZ

#define ROUTES_BELOW_NOTIFIC 0x1000

bool tpb_device_lost(const struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		if (tpb_link_error(&tdev->cores[i]->link))
			return true;
	return tpb_link_error(&tdev->mailbox.link);
}

/* Only while the device is stopped. */
void tpb_device_mend_links(struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		WRITE_ONCE(tdev->cores[i]->link.lost, false);
	WRITE_ONCE(tdev->mailbox.link.lost, false);
}

static void tpb_device_stop_locked(struct tpb_device *tdev, enum neuron_tpb_end cause)
{
	unsigned int cores = tdev->arch->cores;

	lockdep_assert_held(&tdev->stop_lock);
	tpb_monitor_pause(&tdev->monitor, TPB_PAUSE_STOP, true);
	WRITE_ONCE(tdev->stopped, true);
	WRITE_ONCE(tdev->mailbox.closed, true);
	WRITE_ONCE(tdev->mailbox.deadline, ktime_add_ms(ktime_get(), STOP_GRACE_MS));
	cancel_delayed_work_sync(&tdev->tidy_work);
	for (unsigned int i = 0; i < cores; i++)
		tpb_core_stop(tdev->cores[i], cause);
	cancel_work_sync(&tdev->reset_work);
	/* A scrub's copies would fail without bus mastering. */
	for (unsigned int i = 0; i < cores; i++)
		cancel_work_sync(&tdev->cores[i]->scrub_work);

	/* Engines may run on, so they lose the host's memory before anything else is undone. */
	pci_clear_master(tdev->pdev);
	tdev->was_tame = !tdev->needs_reset && !tpb_device_lost(tdev);
	tdev->needs_reset = true;
	for (unsigned int i = 0; i < cores; i++)
		tpb_core_finish_stop(tdev->cores[i]);
}

static void tpb_device_restart_locked(struct tpb_device *tdev)
{
	lockdep_assert_held(&tdev->stop_lock);
	tpb_device_mend_links(tdev);
	tpb_monitor_pause(&tdev->monitor, TPB_PAUSE_STOP, false);
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		tpb_core_restart(tdev->cores[i]);
	WRITE_ONCE(tdev->mailbox.deadline, KTIME_MAX);
	WRITE_ONCE(tdev->mailbox.closed, false);
	/* Last, since a reset of the whole device must find no core offline. */
	WRITE_ONCE(tdev->stopped, false);
	queue_work(tpb_workqueue, &tdev->reset_work);
	queue_delayed_work(tpb_workqueue, &tdev->tidy_work, 0);
}

static void tpb_device_tidy_work(struct work_struct *work)
{
	struct tpb_device *tdev = container_of(work, struct tpb_device, tidy_work.work);

	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		struct tpb_core *core = tdev->cores[i];

		guard(mutex)(&core->gate);
		if (core->state != NEURON_TPB_STATE_UNKNOWN || !tpb_core_has_remains(core))
			continue;
		if (tpb_mailbox_answers(&tdev->mailbox))
			tpb_core_request_reset(core);
		else
			queue_delayed_work(tpb_workqueue, &tdev->tidy_work, TIDY_JIFFIES);
	}
}

/**
 * tpb_device_stop() - end all claims, and leave the chip alone from now on
 * @tdev: the device
 * @cause: what readers are told; %NEURON_TPB_END_REMOVED is final
 *
 * Waits for calls that are inside a gate and for the driver's own work, but never for a user.
 */
void tpb_device_stop(struct tpb_device *tdev, enum neuron_tpb_end cause)
{
	guard(mutex)(&tdev->stop_lock);
	tpb_device_stop_locked(tdev, cause);
}

/* Nothing is known of the chip's state, so the next reset is of all of it. */
void tpb_device_restart(struct tpb_device *tdev)
{
	guard(mutex)(&tdev->stop_lock);
	if (!tdev->stopped)
		return;

	/* Restoring the configuration space may have turned bus mastering on. */
	pci_clear_master(tdev->pdev);
	tpb_device_restart_locked(tdev);
}

static void tpb_device_lost_work(struct work_struct *work)
{
	struct tpb_device *tdev = container_of(work, struct tpb_device, lost_work);

	guard(mutex)(&tdev->stop_lock);
	if (tdev->stopped || !tpb_device_lost(tdev))
		return;

	dev_err_ratelimited(&tdev->pdev->dev,
			    "the device does not answer; its claims have ended\n");
	tpb_device_stop_locked(tdev, NEURON_TPB_END_ERROR);
	tpb_device_restart_locked(tdev);
}

static void tpb_device_report_lost(void *data)
{
	struct tpb_device *tdev = data;

	queue_work(tpb_workqueue, &tdev->lost_work);
}

static void tpb_device_init_link(struct tpb_device *tdev, struct tpb_link *link,
				 struct tpb_block witness)
{
	*link = (struct tpb_link){
		.device = tdev->number,
		.witness = witness,
		.report = tpb_device_report_lost,
		.data = tdev,
	};
}

static void tpb_device_free(struct kref *ref)
{
	struct tpb_device *tdev = container_of(ref, struct tpb_device, ref);

	pci_dev_put(tdev->pdev);
	kfree(tdev);
}

/* Drops the binding's references. The device must have been stopped for good, if it was used. */
void tpb_device_destroy(struct tpb_device *tdev)
{
	cancel_work_sync(&tdev->lost_work);
	cancel_work_sync(&tdev->reset_work);
	for (unsigned int i = 0; i < TPB_MAX_CORES && tdev->cores[i]; i++) {
		tpb_copier_free(tdev->cores[i]);
		put_device(&tdev->cores[i]->dev);
	}
	kref_put(&tdev->ref, tpb_device_free);
}

/* BAR0 is 4 GiB of mostly holes. Mapped whole, it would cost a KASAN kernel 512 MiB of shadow. */
static bool tpb_device_map(const struct tpb_device *tdev, struct tpb_link *link,
			   struct tpb_block *block, u32 offset, u32 size)
{
	*block = (struct tpb_block){ tdev->map(tdev->pdev, offset, size), link, offset };
	return block->base;
}

static bool tpb_core_map(struct tpb_core *core, struct tpb_device *tdev)
{
	const struct tpb_core_layout *layout = &tdev->arch->core[core->index];
	u32 last_guard = tdev->arch->guard_offset + (tdev->arch->guards - 1) * TPB_GUARD_STRIDE;

	if (!tpb_device_map(tdev, &core->link, &core->slot, layout->slot, TPB_SLOT_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->routes,
			    layout->notific - ROUTES_BELOW_NOTIFIC,
			    ROUTES_BELOW_NOTIFIC + TPB_BLOCK_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->intc.leaf, layout->leaf,
			    last_guard + TPB_BLOCK_SIZE) ||
	    !tpb_device_map(tdev, &core->link, &core->intc.root, layout->root, TPB_BLOCK_SIZE))
		return false;

	if (!tpb_device_map(tdev, &core->link, &core->copier.dma.regs, layout->dma, TPB_DMA_SIZE) ||
	    (layout->dma_leaf && !tpb_device_map(tdev, &core->link, &core->copier.dma.leaf,
						 layout->dma_leaf, TPB_BLOCK_SIZE)))
		return false;

	core->intc.root_lock = &tdev->root_lock;
	core->intc.bit = core->index;
	core->intc.arch = tdev->arch;
	core->evt_sem = tpb_block_at(&core->slot, TPB_EVT_SEM);
	core->notific = tpb_block_at(&core->routes, ROUTES_BELOW_NOTIFIC);
	tpb_device_init_link(tdev, &core->link, tpb_queue_witness(&core->notific));
	return true;
}

static void tpb_core_free(struct device *dev)
{
	struct tpb_core *core = container_of(dev, struct tpb_core, dev);

	if (core->former)
		core->tdev->ops->put(core->former);
	kref_put(&core->tdev->ref, tpb_device_free);
	kfree(core);
}

/* A reset leaves configuration space alone, but a passing fault may not. */
static int tpb_device_presence(void *data)
{
	struct tpb_device *tdev = data;

	if (pci_device_is_present(tdev->pdev))
		return 0;
	return pci_channel_offline(tdev->pdev) ? -ENODEV : -EAGAIN;
}

static bool tpb_device_populate(struct tpb_device *tdev)
{
	struct tpb_mailbox *mailbox = &tdev->mailbox;

	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		struct tpb_core *core = kzalloc(sizeof(*core), GFP_KERNEL);

		if (!core)
			return false;
		kref_get(&tdev->ref);
		core->tdev = tdev;
		core->index = i;
		device_initialize(&core->dev);
		core->dev.release = tpb_core_free;
		tdev->cores[i] = core;
		if (!tpb_core_map(core, tdev))
			return false;
		tpb_core_init(core);
	}

	if (!tpb_device_map(tdev, &mailbox->link, &mailbox->regs, tdev->arch->mailbox,
			    TPB_BLOCK_SIZE))
		return false;
	tpb_device_init_link(tdev, &mailbox->link, tpb_mailbox_witness(mailbox));
	return true;
}

/* Touches no register. Returns NULL when memory is short. */
struct tpb_device *tpb_device_create(struct pci_dev *pdev, const struct tpb_arch *arch,
				     const struct tpb_claim_ops *ops, tpb_mapper *map,
				     unsigned int number)
{
	struct tpb_device *tdev = kzalloc(sizeof(*tdev), GFP_KERNEL);

	if (!tdev)
		return NULL;

	kref_init(&tdev->ref);
	tdev->pdev = pci_dev_get(pdev);
	tdev->arch = arch;
	tdev->number = number;
	tdev->features = arch->features;
	tdev->map = map;
	tdev->ops = ops;
	tdev->mailbox.presence = tpb_device_presence;
	tdev->mailbox.limit_s = arch->reset_limit_s;
	tdev->needs_reset = true;
	tdev->mailbox.deadline = KTIME_MAX;
	tpb_monitor_init(&tdev->monitor, &tdev->mailbox.regs, arch);
	mutex_init(&tdev->root_lock);
	mutex_init(&tdev->stop_lock);
	INIT_WORK(&tdev->reset_work, tpb_reset_work);
	INIT_WORK(&tdev->lost_work, tpb_device_lost_work);
	INIT_DELAYED_WORK(&tdev->tidy_work, tpb_device_tidy_work);

	if (tpb_device_populate(tdev))
		return tdev;
	tpb_device_destroy(tdev);
	return NULL;
}
