// SPDX-License-Identifier: GPL-2.0-only
/* Giving a device up: nothing of a claim stays for the next driver. */

#include <linux/pci.h>

#include "core/core.h"

/* How often to begin again after the device has briefly stopped answering, or a copy has failed */
#define ATTEMPTS 3

static bool tpb_leave_any_core(const struct tpb_device *tdev, bool (*test)(const struct tpb_core *))
{
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		if (test(tdev->cores[i]))
			return true;
	return false;
}

/* The scrub needs bus mastering, which a chip gets only if nothing unknown can run on it. */
static bool tpb_leave_needs_reset(const struct tpb_core *core)
{
	const struct tpb_device *tdev = core->tdev;

	return core->dirt.exposed ||
	       ((tdev->mailbox.in_reset || !tdev->was_tame) && tpb_core_has_remains(core));
}

static bool tpb_leave_copy_failed(const struct tpb_core *core)
{
	return tpb_copier_error(&core->copier) == -EIO;
}

static int tpb_leave_reset(struct tpb_device *tdev)
{
	int err = tpb_reset_device(tdev);

	for (unsigned int i = 0; i < tdev->arch->cores && !err; i++)
		err = tpb_copier_after_reset(tdev->cores[i]);
	return err;
}

/* The leaf, the guards and the DMA queue need restoring, unless an unfinished reset covers them. */
static bool tpb_leave_has_work(const struct tpb_core *core)
{
	return tpb_core_has_remains(core) ||
	       (!core->tdev->mailbox.in_reset &&
		(core->copier.memory || tpb_core_proved(core, NEURON_TPB_PROOF_LEAF)));
}

/* The cores are cleaned side by side. */
static void tpb_leave_scrub(struct tpb_device *tdev)
{
	pci_set_master(tdev->pdev);
	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		struct tpb_core *core = tdev->cores[i];

		if (!tpb_core_has_remains(core))
			continue;
		core->dirt.after_reset |= core->dirt.exposed;
		queue_work(tpb_workqueue, &core->scrub_work);
	}
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		flush_work(&tdev->cores[i]->scrub_work);

	pci_clear_master(tdev->pdev);
	tdev->was_tame = !tpb_device_lost(tdev);
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		tpb_core_stop_copier(tdev->cores[i]);
}

/* The next driver expects the guards and the leaf as after a reset. Running code stays fenced. */
static void tpb_leave_restore(struct tpb_core *core)
{
	tpb_copier_leave(core);
	if (core->dirt.exposed || !tpb_core_proved(core, NEURON_TPB_PROOF_LEAF))
		return;
	tpb_fence_remove(core);
	tpb_intc_clear_all(&core->intc);
}

static void tpb_leave_try(struct tpb_device *tdev)
{
	int err = tpb_mailbox_await_answer(&tdev->mailbox);

	tpb_device_mend_links(tdev);
	if (!err && tpb_leave_any_core(tdev, tpb_leave_needs_reset))
		err = tpb_leave_reset(tdev);
	if (err)
		return;

	if (tpb_leave_any_core(tdev, tpb_core_has_remains))
		tpb_leave_scrub(tdev);
	for (unsigned int i = 0; i < tdev->arch->cores; i++)
		tpb_leave_restore(tdev->cores[i]);
}

/**
 * tpb_device_leave() - stop a device for good, and reset, scrub and wipe what claims have used
 * @tdev: the device
 * @deadline: when to stop waiting for a reset, even if a claim would still wait; or %KTIME_MAX
 *
 * Writes nothing to a device that has had no claim.
 */
void tpb_device_leave(struct tpb_device *tdev, ktime_t deadline)
{
	tpb_device_stop(tdev, NEURON_TPB_END_REMOVED);

	guard(mutex)(&tdev->stop_lock);
	if (!tpb_leave_any_core(tdev, tpb_leave_has_work))
		return;

	tdev->leaving = true;
	WRITE_ONCE(tdev->mailbox.closed, false);
	WRITE_ONCE(tdev->mailbox.deadline, deadline);
	for (unsigned int attempt = 0; attempt < ATTEMPTS && !pci_channel_offline(tdev->pdev);
	     attempt++) {
		tpb_leave_try(tdev);
		if (!tpb_device_lost(tdev) && !tpb_leave_any_core(tdev, tpb_leave_copy_failed))
			break;
	}
	WRITE_ONCE(tdev->mailbox.closed, true);
	tdev->leaving = false;

	if (tpb_leave_any_core(tdev, tpb_core_has_remains))
		dev_err(&tdev->pdev->dev,
			"cannot wipe the device; it still holds data of its claims\n");
}
