// SPDX-License-Identifier: GPL-2.0-only
/* The one user of a device's mailbox: it merges the resets that cores wait for. */

#include <linux/pci.h>

#include "core/scrub.h"

/* For a serial number that firmware did not have at binding. udev names links after it. */
static void tpb_reset_learn_serial(struct tpb_device *tdev)
{
	WRITE_ONCE(tdev->serial, tpb_mailbox_read_serial(&tdev->mailbox));
	for (unsigned int i = 0; tdev->serial && i < tdev->arch->cores; i++)
		if (device_is_registered(&tdev->cores[i]->dev))
			kobject_uevent(&tdev->cores[i]->dev.kobj, KOBJ_CHANGE);
}

/* No source says what a reset covers, so the processors and the queues are looked at. */
int tpb_reset_device(struct tpb_device *tdev)
{
	int err = tpb_mailbox_reset(&tdev->mailbox, 0, tdev->leaving);

	for (unsigned int i = 0; i < tdev->arch->cores && !err; i++) {
		struct tpb_core *core = tdev->cores[i];

		if (tpb_queue_enables(&core->notific))
			tpb_queue_stop(&core->notific);
		err = tpb_scrub_check_stalled(core) ?: min(tpb_copier_check_reset(core), 0);
	}
	return err;
}

/* Only now may the device write to the host's memory. */
static int tpb_reset_first(struct tpb_device *tdev)
{
	int err = tpb_reset_device(tdev);

	if (err)
		return err;

	pci_set_master(tdev->pdev);
	tdev->needs_reset = false;
	if (!tdev->serial)
		tpb_reset_learn_serial(tdev);
	return 0;
}

/* Closes the gates of the cores to reset, and returns a bit for each. */
static unsigned long tpb_reset_collect(struct tpb_device *tdev)
{
	unsigned int count = tdev->arch->cores;
	unsigned long cores = 0;

	if (READ_ONCE(tdev->stopped))
		return 0;

	for (unsigned int i = 0; i < count; i++)
		__assign_bit(i, &cores, tpb_core_begin_reset(tdev->cores[i], false));
	if (cores && tdev->needs_reset)
		for (unsigned int i = 0; i < count; i++)
			__assign_bit(i, &cores, tpb_core_begin_reset(tdev->cores[i], true));
	return cores;
}

void tpb_reset_work(struct work_struct *work)
{
	struct tpb_device *tdev = container_of(work, struct tpb_device, reset_work);
	unsigned long cores = tpb_reset_collect(tdev);
	unsigned int i;
	u32 map = 0;
	int err;

	if (!cores)
		return;

	for_each_set_bit(i, &cores, TPB_MAX_CORES)
		map |= tdev->arch->core[i].reset_map;
	tpb_monitor_stock_up(&tdev->monitor, ktime_get_ns());
	tpb_monitor_pause(&tdev->monitor, TPB_PAUSE_RESET, true);
	WRITE_ONCE(tdev->resetting, true);
	err = tdev->needs_reset ? tpb_reset_first(tdev) :
				  tpb_mailbox_reset(&tdev->mailbox, map, false);
	tpb_monitor_pause(&tdev->monitor, TPB_PAUSE_RESET, false);
	for (i = 0; i < tdev->arch->cores; i++)
		WRITE_ONCE(tdev->cores[i]->copier.disturbed, true);
	WRITE_ONCE(tdev->resetting, false);
	if (err == -ECANCELED)
		return;

	if (err == -ETIMEDOUT) {
		tpb_mailbox_log_timeout(&tdev->mailbox, &tdev->pdev->dev);
		err = -EIO;
	}

	for_each_set_bit(i, &cores, TPB_MAX_CORES)
		tpb_core_end_reset(tdev->cores[i], err);
}
