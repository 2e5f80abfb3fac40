/* SPDX-License-Identifier: GPL-2.0-only */
/* Resets, which only the chip's management firmware can perform. */
#ifndef NEURON_TPB_RESET_H
#define NEURON_TPB_RESET_H

#include <linux/types.h>

struct tpb_device;
struct work_struct;

void tpb_reset_work(struct work_struct *work);
int tpb_reset_device(struct tpb_device *tdev);

bool tpb_mailbox_init(struct tpb_device *tdev);
bool tpb_mailbox_answers(const struct tpb_device *tdev);
int tpb_mailbox_await_answer(struct tpb_device *tdev);
void tpb_mailbox_read_serial(struct tpb_device *tdev);

#endif
