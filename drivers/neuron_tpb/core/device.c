// SPDX-License-Identifier: GPL-2.0-only
/* Making a device's cores, and taking them all out of service and back. */

#include <linux/pci.h>
#include <linux/slab.h>

#include "core/core.h"
#include "core/reset.h"

/* A stop lets a reset under way finish, if that is quick, so that the next driver finds none. */
#define STOP_GRACE_MS 300
/* How often a device that does not answer is asked again, while it holds data of a claim */
#define TIDY_JIFFIES HZ

struct workqueue_struct *tpb_workqueue;

bool tpb_device_lost(const struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		if (tpb_link_error(&tdev->cores[i]->link))
			return true;
	return tpb_link_error(&tdev->link);
}

/* Only while the device is stopped. */
void tpb_device_mend_links(struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		WRITE_ONCE(tdev->cores[i]->link.lost, false);
	WRITE_ONCE(tdev->link.lost, false);
}

static void tpb_device_stop_locked(struct tpb_device *tdev, enum neuron_tpb_end cause)
{
	unsigned int cores = tdev->arch->cores;

	WRITE_ONCE(tdev->stopped, true);
	WRITE_ONCE(tdev->reset_deadline, ktime_add_ms(ktime_get(), STOP_GRACE_MS));
	cancel_delayed_work_sync(&tdev->tidy_work);
	for (unsigned int i = 0; i < cores; i++)
		tpb_core_stop(tdev->cores[i], cause);
	cancel_work_sync(&tdev->reset_work);

	/* Engines may run on, so they lose the host's memory before anything else is undone. */
	pci_clear_master(tdev->pdev);
	tdev->needs_reset = true;
	for (unsigned int i = 0; i < cores; i++)
		tpb_core_finish_stop(tdev->cores[i]);
}

static void tpb_device_restart_locked(struct tpb_device *tdev)
{
	tpb_device_mend_links(tdev);
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		tpb_core_restart(tdev->cores[i]);
	WRITE_ONCE(tdev->reset_deadline, KTIME_MAX);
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
		if (tpb_mailbox_answers(tdev))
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

void tpb_device_init_link(struct tpb_device *tdev, struct tpb_link *link, struct tpb_block witness)
{
	*link = (struct tpb_link){
		.device = tdev->number,
		.witness = witness,
		.report = tpb_device_report_lost,
		.data = tdev,
	};
}

static void tpb_device_release(struct kref *ref)
{
	struct tpb_device *tdev = container_of(ref, struct tpb_device, ref);

	pci_dev_put(tdev->pdev);
	kfree(tdev);
}

void tpb_device_put(struct tpb_device *tdev)
{
	kref_put(&tdev->ref, tpb_device_release);
}

/* Drops the binding's references. The device must have been stopped for good, if it was used. */
void tpb_device_destroy(struct tpb_device *tdev)
{
	cancel_work_sync(&tdev->lost_work);
	cancel_work_sync(&tdev->reset_work);
	for (unsigned int i = 0; i < TPB_MAX_CORES && tdev->cores[i]; i++)
		put_device(&tdev->cores[i]->dev);
	tpb_device_put(tdev);
}

/* BAR0 is 4 GiB of mostly holes. Mapped whole, it would cost a KASAN kernel 512 MiB of shadow. */
bool tpb_device_map(const struct tpb_device *tdev, struct tpb_link *link, struct tpb_block *block,
		    u32 offset, u32 size)
{
	*block = (struct tpb_block){ tdev->map(tdev->pdev, offset, size), link, offset };
	return block->base;
}

static bool tpb_device_populate(struct tpb_device *tdev)
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		tdev->cores[i] = tpb_core_create(tdev, i);
		if (!tdev->cores[i])
			return false;
	}
	return tpb_mailbox_init(tdev);
}

/* Touches no register. Returns NULL when memory is short. */
struct tpb_device *tpb_device_create(struct pci_dev *pdev, const struct tpb_arch *arch,
				     tpb_mapper *map, unsigned int number)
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
	tdev->needs_reset = true;
	tdev->reset_deadline = KTIME_MAX;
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
