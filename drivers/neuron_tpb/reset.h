/* SPDX-License-Identifier: GPL-2.0-only */
/* Resets, which only the chip's management firmware can perform. */
#ifndef NEURON_TPB_RESET_H
#define NEURON_TPB_RESET_H

struct tpb_device;
struct work_struct;

void tpb_reset_work(struct work_struct *work);
void tpb_mailbox_read_serial(struct tpb_device *tdev);

#endif
