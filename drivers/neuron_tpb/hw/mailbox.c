// SPDX-License-Identifier: GPL-2.0-only
/* Asking the chip's management firmware for resets, which only it can perform. */

#include <linux/delay.h>
#include <linux/device.h>

#include "hw/mailbox.h"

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

/* A register that never holds all ones while the device answers */
struct tpb_block tpb_mailbox_witness(const struct tpb_mailbox *mailbox)
{
	return tpb_block_at(&mailbox->regs, MAILBOX_STATUS);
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

/* Returns 0 while firmware gives none. */
u64 tpb_mailbox_read_serial(const struct tpb_mailbox *mailbox)
{
	u32 high = tpb_peek(&mailbox->regs, MAILBOX_SERIAL_HI);
	u32 low = tpb_peek(&mailbox->regs, MAILBOX_SERIAL_LO);

	return tpb_word_valid(high) && tpb_word_valid(low) ? (u64)high << 32 | low : 0;
}

bool tpb_mailbox_answers(const struct tpb_mailbox *mailbox)
{
	return tpb_word_present(tpb_peek(&mailbox->regs, MAILBOX_RESET_REQUEST));
}

static int tpb_mailbox_wait(struct tpb_mailbox *mailbox, u32 reg, bool (*met)(u32 word),
			    ktime_t deadline)
{
	unsigned long pause_us = FIRST_PAUSE_US;
	ktime_t last_seen = ktime_get();

	for (;;) {
		ktime_t now = ktime_get();
		u32 word = tpb_peek(&mailbox->regs, reg);
		int presence;

		if (met(word))
			return 0;
		presence = tpb_word_present(word) ? 0 : mailbox->presence(mailbox->link.data);
		if (!presence)
			last_seen = now;
		else if (presence == -ENODEV || ktime_ms_delta(now, last_seen) > ABSENCE_MS)
			return tpb_link_lose(&mailbox->link);
		if (ktime_after(now, READ_ONCE(mailbox->deadline)))
			return -ECANCELED;
		if (ktime_after(now, deadline))
			return -ETIMEDOUT;

		usleep_range_state(pause_us, pause_us + pause_us / 4, TASK_IDLE);
		/* A device that is absent is given up soon, so look for it often. */
		if (tpb_word_present(word))
			pause_us = min_t(unsigned long, pause_us + pause_us / 2, LAST_PAUSE_US);
	}
}

static ktime_t tpb_in_ms(unsigned int ms)
{
	return ktime_add_ms(ktime_get(), ms);
}

/* Returns 0, -ENODEV or -ECANCELED. */
int tpb_mailbox_await_answer(struct tpb_mailbox *mailbox)
{
	int err = tpb_mailbox_wait(mailbox, MAILBOX_RESET_REQUEST, tpb_word_present,
				   tpb_in_ms(ABSENCE_MS));

	return err == -ETIMEDOUT ? tpb_link_lose(&mailbox->link) : err;
}

/*
 * Waits for the request word to clear. Returns -EAGAIN if it shows a request for too long, which
 * firmware has then lost. Silent firmware is waited for until @limit: it would miss a request,
 * and that would later read as done.
 */
static int tpb_mailbox_await_done(struct tpb_mailbox *mailbox, unsigned int repeat_ms,
				  ktime_t limit)
{
	do {
		int err = tpb_mailbox_wait(mailbox, MAILBOX_RESET_REQUEST, tpb_request_done,
					   tpb_in_ms(repeat_ms));

		if (err != -ETIMEDOUT)
			return err;
		if (tpb_word_valid(tpb_peek(&mailbox->regs, MAILBOX_RESET_REQUEST)))
			return ktime_before(ktime_get(), limit) ? -EAGAIN : -ETIMEDOUT;
	} while (ktime_before(ktime_get(), limit));
	return -ETIMEDOUT;
}

static int tpb_mailbox_request(struct tpb_mailbox *mailbox, u32 map)
{
	if (READ_ONCE(mailbox->closed))
		return -ECANCELED;

	if (map)
		tpb_write(&mailbox->regs, MAILBOX_RESET_MAP, map);
	tpb_write(&mailbox->regs, MAILBOX_RESET_REQUEST,
		  map ? MAILBOX_RESET_CORES : MAILBOX_RESET_DEVICE);
	if (tpb_link_error(&mailbox->link))
		return -ENODEV;

	/* If this write is dropped, the request stays and is repeated like any that was lost. */
	mailbox->in_reset = true;
	tpb_post(&mailbox->regs, MAILBOX_DOORBELL, 1);
	usleep_range_state(FIRST_LOOK_US, FIRST_LOOK_US + FIRST_PAUSE_US, TASK_IDLE);
	return 0;
}

/* Resets the cores in @map, or the whole device if that is 0. With @hurry, repeats sooner. */
int tpb_mailbox_reset(struct tpb_mailbox *mailbox, u32 map, bool hurry)
{
	unsigned int repeat_ms = map || hurry ? CORES_REPEAT_MS : DEVICE_REPEAT_MS;
	ktime_t limit = tpb_in_ms(mailbox->limit_s * MSEC_PER_SEC);
	/* Firmware may be starting, or be busy with a request of the driver before us. */
	int err = tpb_mailbox_await_answer(mailbox) ?:
			  tpb_mailbox_await_done(mailbox, repeat_ms, limit);

	if (err && err != -EAGAIN)
		return err;

	do {
		err = tpb_mailbox_request(mailbox, map);
		if (!err)
			err = tpb_mailbox_await_done(mailbox, repeat_ms, limit);
	} while (err == -EAGAIN);

	if (!err)
		err = tpb_mailbox_wait(mailbox, MAILBOX_STATUS, tpb_status_done,
				       tpb_in_ms(STATUS_WAIT_MS));
	if (!err)
		mailbox->in_reset = false;
	return err;
}

void tpb_mailbox_log_timeout(const struct tpb_mailbox *mailbox, struct device *dev)
{
	dev_err_ratelimited(dev, "firmware did not finish a reset: request %#x, status %#x\n",
			    tpb_peek(&mailbox->regs, MAILBOX_RESET_REQUEST),
			    tpb_peek(&mailbox->regs, MAILBOX_STATUS));
}
