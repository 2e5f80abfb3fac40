/* SPDX-License-Identifier: GPL-2.0-only */
/* The mailbox of the chip's management firmware. */
#ifndef NEURON_TPB_HW_MAILBOX_H
#define NEURON_TPB_HW_MAILBOX_H

#include <linux/ktime.h>

#include "hw/io.h"

/* The mailbox. It has one user at a time, whom others may cut short */
struct tpb_mailbox {
	struct tpb_block regs;
	struct tpb_link link; /* the way to them */
	/* Asked with the link's data on all ones: 0 if the device is there, -ENODEV or -EAGAIN */
	int (*presence)(void *data);
	unsigned int limit_s; /* when to give a reset up */
	bool in_reset; /* a reset was asked for and not seen to finish */
	bool closed; /* no more requests are made; they fail with -ECANCELED */
	ktime_t deadline; /* when all waits end with -ECANCELED */
};

struct tpb_block tpb_mailbox_witness(const struct tpb_mailbox *mailbox);
u64 tpb_mailbox_read_serial(const struct tpb_mailbox *mailbox);
bool tpb_mailbox_answers(const struct tpb_mailbox *mailbox);
int tpb_mailbox_await_answer(struct tpb_mailbox *mailbox);
int tpb_mailbox_reset(struct tpb_mailbox *mailbox, u32 map, bool hurry);
void tpb_mailbox_log_timeout(const struct tpb_mailbox *mailbox, struct device *dev);

#endif
