// SPDX-License-Identifier: GPL-2.0-only
/* The one user of a device's mailbox: it merges the resets that cores wait for. */

#include <linux/delay.h>
#include <linux/pci.h>

#include "core.h"
#include "reset.h"
#include "scrub.h"

#define MAILBOX_SERIAL_LO     0x038
#define MAILBOX_SERIAL_HI     0x03c
#define MAILBOX_RESET_MAP     0x1d8
#define MAILBOX_RESET_REQUEST 0x1ec
#define MAILBOX_DOORBELL      0x800
#define MAILBOX_STATUS	      0x808

#define MAILBOX_RESET_DEVICE 1
#define MAILBOX_RESET_CORES  2
#define MAILBOX_STATUS_BUSY  BIT(3)

/* Firmware loses requests now and then. These are the intervals at which AWS repeats them. */
#define DEVICE_REPEAT_MS 30000
#define CORES_REPEAT_MS	 10000
#define STATUS_WAIT_MS	 1000
/* A stop lets a reset under way finish, if that is quick, so that the next driver finds none. */
#define STOP_GRACE_MS  300
#define FIRST_PAUSE_US 1000
#define LAST_PAUSE_US  100000

void tpb_mailbox_read_serial(struct tpb_device *tdev)
{
	u32 high = tpb_read(&tdev->mailbox, MAILBOX_SERIAL_HI);
	u32 low = tpb_read(&tdev->mailbox, MAILBOX_SERIAL_LO);

	if (high != TPB_NO_ANSWER && low != TPB_NO_ANSWER && (high & low) != U32_MAX)
		WRITE_ONCE(tdev->serial, (u64)high << 32 | low);
}

/* Sleeps until the bits in @mask are clear, which they are not while firmware is not ready. */
static int tpb_mailbox_wait(struct tpb_device *tdev, u32 reg, u32 mask, unsigned int timeout_ms)
{
	ktime_t deadline = ktime_add_ms(ktime_get(), timeout_ms);
	unsigned long pause_us = FIRST_PAUSE_US;

	for (;;) {
		ktime_t now = ktime_get();
		u32 value = tpb_read(&tdev->mailbox, reg);

		if (value == U32_MAX)
			return -ENODEV;
		if (!(value & mask))
			return 0;
		if (ktime_after(now, deadline))
			return READ_ONCE(tdev->stopped) ? -ECANCELED : -ETIMEDOUT;
		if (READ_ONCE(tdev->stopped))
			deadline = min(deadline, ktime_add_ms(now, STOP_GRACE_MS));

		usleep_range_state(pause_us, pause_us + pause_us / 4, TASK_IDLE);
		pause_us = min_t(unsigned long, pause_us + pause_us / 2, LAST_PAUSE_US);
	}
}

/* Resets the cores in @map, or the whole device if that is 0. */
static int tpb_mailbox_reset(struct tpb_device *tdev, u32 map)
{
	ktime_t limit = ktime_add(ktime_get(), ktime_set(tdev->arch->reset_limit_s, 0));
	unsigned int repeat_ms = map ? CORES_REPEAT_MS : DEVICE_REPEAT_MS;
	const struct tpb_block *mailbox = &tdev->mailbox;
	bool starting;
	int err;

	/*
	 * Firmware may be starting, or be busy with a request of the driver before us. One that it
	 * missed while it started would later read as done, so that wait is never cut short.
	 */
	do {
		err = tpb_mailbox_wait(tdev, MAILBOX_RESET_REQUEST, U32_MAX, repeat_ms);
		starting = err == -ETIMEDOUT &&
			   tpb_read(mailbox, MAILBOX_RESET_REQUEST) == TPB_NO_ANSWER;
	} while (starting && ktime_before(ktime_get(), limit));
	if (starting) {
		dev_err(&tdev->pdev->dev, "firmware did not finish starting\n");
		return -EIO;
	}
	if (err && err != -ETIMEDOUT)
		return err;

	do {
		if (READ_ONCE(tdev->stopped))
			return -ECANCELED;
		if (map)
			tpb_write(mailbox, MAILBOX_RESET_MAP, map);
		tpb_write(mailbox, MAILBOX_RESET_REQUEST,
			  map ? MAILBOX_RESET_CORES : MAILBOX_RESET_DEVICE);
		tpb_write(mailbox, MAILBOX_DOORBELL, 1);
		err = tpb_mailbox_wait(tdev, MAILBOX_RESET_REQUEST, U32_MAX, repeat_ms);
	} while (err == -ETIMEDOUT && ktime_before(ktime_get(), limit));

	return err ?: tpb_mailbox_wait(tdev, MAILBOX_STATUS, MAILBOX_STATUS_BUSY, STATUS_WAIT_MS);
}

/* Firmware was not ready to tell it at binding. udev names links after it. */
static void tpb_reset_learn_serial(struct tpb_device *tdev)
{
	tpb_mailbox_read_serial(tdev);
	for (unsigned int i = 0; tdev->serial && i < tdev->arch->cores; i++)
		if (device_is_registered(&tdev->cores[i]->dev))
			kobject_uevent(&tdev->cores[i]->dev.kobj, KOBJ_CHANGE);
}

/* No source says what a reset covers, so nothing gets at the host's memory on trust. */
static int tpb_reset_device(struct tpb_device *tdev)
{
	int err;

	tdev->in_reset = true;
	err = tpb_mailbox_reset(tdev, 0);
	if (err)
		return err;
	tdev->in_reset = false;

	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		err = tpb_scrub_check_stalled(tdev->cores[i]);
		if (err)
			return err;
		if (tpb_queue_enables(tdev->cores[i]))
			tpb_queue_stop(tdev->cores[i]);
	}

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
	err = tdev->needs_reset ? tpb_reset_device(tdev) : tpb_mailbox_reset(tdev, map);
	if (err == -ECANCELED)
		return;

	if (err == -ENODEV) {
		tpb_device_report_lost(tdev);
	} else if (err == -ETIMEDOUT) {
		dev_err(&tdev->pdev->dev, "firmware did not finish a reset\n");
		err = -EIO;
	}

	for_each_set_bit(i, &cores, TPB_MAX_CORES)
		tpb_core_end_reset(tdev->cores[i], err);
}
