/* SPDX-License-Identifier: GPL-2.0-only */
/* The few things that the chip does by itself, for the core that a test has open. */
#ifndef NEURON_TPB_KUNIT_CHIP_H
#define NEURON_TPB_KUNIT_CHIP_H

#include "fixture.h"

/* Queue 4, the first that is never coalesced, in the notification block */
#define QUEUE_BIT	0x10
#define QUEUE_BASE_LO	0x1a0
#define QUEUE_BASE_HI	0x1a4
#define QUEUE_SIZE	0x1a8
#define QUEUE_HEAD	0x1ac
#define QUEUE_TAIL	0x1b0
#define QUEUE_THRESHOLD 0x1b4

/* What the driver reads there to see that the device answers */
#define WITNESS 0xc8

/* A record's first word: a bus master has set this semaphore */
#define SEM_SET_RECORD(index) (0x1b190100 | (index))

u32 chip_write(struct kunit *test, u64 offset, u32 value);
void chip_stall_cores(struct fixture *f, u32 reset_map);
void chip_latch(struct fixture *f, u32 cause, u32 bit);
__le32 *chip_queue_slot(struct fixture *f, u32 offset);
bool chip_notify(struct fixture *f, u32 first, u32 second);

#endif
