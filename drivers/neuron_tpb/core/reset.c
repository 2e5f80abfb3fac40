// SPDX-License-Identifier: GPL-2.0-only
/* The one user of a device's mailbox: it merges the resets that cores wait for. */

#include <linux/delay.h>
#include <linux/pci.h>

#include "core/core.h"
#include "core/reset.h"
#include "core/scrub.h"

#define MAILBOX_SERIAL_LO     0x038
#define MAILBOX_SERIAL_HI     0x03c
#define MAILBOX_RESET_MAP     0x1d8
#define MAILBOX_RESET_REQUEST 0x1ec
#define MAILBOX_DOORBELL      0x800
#define MAILBOX_STATUS	      0x808

#define MAILBOX_RESET_DEVICE 1
#define MAILBOX_RESET_CORES  2
#define MAILBOX_STATUS_BUSY  BIT(3)

/* As patient as AWS's driver. It does not look at once, and repeats requests, which get lost. */
#define FIRST_LOOK_US	 100000
#define DEVICE_REPEAT_MS 30000
#define CORES_REPEAT_MS	 10000
#define STATUS_WAIT_MS	 151000
/* All ones for this long, when no reset of ours explains it, is a lost device. */
#define ABSENCE_MS 2000

#define FIRST_PAUSE_US 1000
#define LAST_PAUSE_US  100000

bool tpb_mailbox_init(struct tpb_device *tdev)
{
	if (!tpb_device_map(tdev, &tdev->link, &tdev->mailbox, tdev->arch->mailbox, TPB_BLOCK_SIZE))
		return false;
	tpb_device_init_link(tdev, &tdev->link, tpb_block_at(&tdev->mailbox, MAILBOX_STATUS));
	return true;
}

static bool tpb_word_present(u32 word)
{
	return word != U32_MAX;
}

/* While firmware starts or resets the chip, its words read as either of these. */
static bool tpb_word_valid(u32 word)
{
	return word != U32_MAX && word != TPB_NO_ANSWER;
}

static bool tpb_request_done(u32 request)
{
	return !request;
}

/* Neither invalid word passes, since both have the bit set. */
static bool tpb_status_done(u32 status)
{
	return !(status & MAILBOX_STATUS_BUSY);
}

void tpb_mailbox_read_serial(struct tpb_device *tdev)
{
	u32 high = tpb_peek(&tdev->mailbox, MAILBOX_SERIAL_HI);
	u32 low = tpb_peek(&tdev->mailbox, MAILBOX_SERIAL_LO);

	if (tpb_word_valid(high) && tpb_word_valid(low))
		WRITE_ONCE(tdev->serial, (u64)high << 32 | low);
}

bool tpb_mailbox_answers(const struct tpb_device *tdev)
{
	return tpb_word_present(tpb_peek(&tdev->mailbox, MAILBOX_RESET_REQUEST));
}

static int tpb_mailbox_wait(struct tpb_device *tdev, u32 reg, bool (*met)(u32 word),
			    ktime_t deadline)
{
	unsigned long pause_us = FIRST_PAUSE_US;

	for (;;) {
		ktime_t now = ktime_get();
		u32 word = tpb_peek(&tdev->mailbox, reg);

		if (met(word))
			return 0;
		if (!tpb_word_present(word) && !pci_device_is_present(tdev->pdev))
			return tpb_link_lose(&tdev->link);
		if (ktime_after(now, READ_ONCE(tdev->reset_deadline)))
			return -ECANCELED;
		if (ktime_after(now, deadline))
			return -ETIMEDOUT;

		usleep_range_state(pause_us, pause_us + pause_us / 4, TASK_IDLE);
		/* An absence gets little time, so it gets many looks. */
		if (tpb_word_present(word))
			pause_us = min_t(unsigned long, pause_us + pause_us / 2, LAST_PAUSE_US);
	}
}

static ktime_t tpb_in_ms(unsigned int ms)
{
	return ktime_add_ms(ktime_get(), ms);
}

/* Returns 0, -ENODEV or -ECANCELED. */
int tpb_mailbox_await_answer(struct tpb_device *tdev)
{
	int err = tpb_mailbox_wait(tdev, MAILBOX_RESET_REQUEST, tpb_word_present,
				   tpb_in_ms(ABSENCE_MS));

	return err == -ETIMEDOUT ? tpb_link_lose(&tdev->link) : err;
}

/*
 * Waits for the request word to clear. Returns -EAGAIN if it shows a request for too long, which
 * firmware has then lost. Silent firmware is waited for until @limit: it would miss a request,
 * and that would later read as done.
 */
static int tpb_mailbox_await_done(struct tpb_device *tdev, unsigned int repeat_ms, ktime_t limit)
{
	do {
		int err = tpb_mailbox_wait(tdev, MAILBOX_RESET_REQUEST, tpb_request_done,
					   tpb_in_ms(repeat_ms));

		if (err != -ETIMEDOUT)
			return err;
		if (tpb_word_valid(tpb_peek(&tdev->mailbox, MAILBOX_RESET_REQUEST)))
			return ktime_before(ktime_get(), limit) ? -EAGAIN : -ETIMEDOUT;
	} while (ktime_before(ktime_get(), limit));
	return -ETIMEDOUT;
}

static int tpb_mailbox_request(struct tpb_device *tdev, u32 map)
{
	const struct tpb_block *mailbox = &tdev->mailbox;

	if (READ_ONCE(tdev->stopped) && !tdev->leaving)
		return -ECANCELED;

	if (map)
		tpb_write(mailbox, MAILBOX_RESET_MAP, map);
	tpb_write(mailbox, MAILBOX_RESET_REQUEST, map ? MAILBOX_RESET_CORES : MAILBOX_RESET_DEVICE);
	if (tpb_link_error(&tdev->link))
		return -ENODEV;

	/* If this write is dropped, the request stays and is repeated like any that was lost. */
	tdev->in_reset = true;
	tpb_post(mailbox, MAILBOX_DOORBELL, 1);
	usleep_range_state(FIRST_LOOK_US, FIRST_LOOK_US + FIRST_PAUSE_US, TASK_IDLE);
	return 0;
}

/* Resets the cores in @map, or the whole device if that is 0. */
static int tpb_mailbox_reset(struct tpb_device *tdev, u32 map)
{
	unsigned int repeat_ms = map || tdev->leaving ? CORES_REPEAT_MS : DEVICE_REPEAT_MS;
	ktime_t limit = tpb_in_ms(tdev->arch->reset_limit_s * MSEC_PER_SEC);
	/* Firmware may be starting, or be busy with a request of the driver before us. */
	int err = tpb_mailbox_await_answer(tdev) ?: tpb_mailbox_await_done(tdev, repeat_ms, limit);

	if (err && err != -EAGAIN)
		return err;

	do {
		err = tpb_mailbox_request(tdev, map);
		if (!err)
			err = tpb_mailbox_await_done(tdev, repeat_ms, limit);
	} while (err == -EAGAIN);

	if (!err)
		err = tpb_mailbox_wait(tdev, MAILBOX_STATUS, tpb_status_done,
				       tpb_in_ms(STATUS_WAIT_MS));
	if (!err)
		tdev->in_reset = false;
	return err;
}

/* Firmware was not ready to tell it at binding. udev names links after it. */
static void tpb_reset_learn_serial(struct tpb_device *tdev)
{
	tpb_mailbox_read_serial(tdev);
	for (unsigned int i = 0; tdev->serial && i < tdev->arch->cores; i++)
		if (device_is_registered(&tdev->cores[i]->dev))
			kobject_uevent(&tdev->cores[i]->dev.kobj, KOBJ_CHANGE);
}

/* No source says what a reset covers, so the processors and the queues are looked at. */
int tpb_reset_device(struct tpb_device *tdev)
{
	int err = tpb_mailbox_reset(tdev, 0);

	for (unsigned int i = 0; i < tdev->arch->cores && !err; i++) {
		struct tpb_core *core = tdev->cores[i];

		if (tpb_queue_enables(core))
			tpb_queue_stop(core);
		err = tpb_scrub_check_stalled(core);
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
	err = tdev->needs_reset ? tpb_reset_first(tdev) : tpb_mailbox_reset(tdev, map);
	if (err == -ECANCELED)
		return;

	if (err == -ETIMEDOUT) {
		dev_err_ratelimited(&tdev->pdev->dev,
				    "firmware did not finish a reset: request %#x, status %#x\n",
				    tpb_peek(&tdev->mailbox, MAILBOX_RESET_REQUEST),
				    tpb_peek(&tdev->mailbox, MAILBOX_STATUS));
		err = -EIO;
	}

	for_each_set_bit(i, &cores, TPB_MAX_CORES)
		tpb_core_end_reset(tdev->cores[i], err);
}
