/* SPDX-License-Identifier: GPL-2.0-only */
/* A chip's health, for any number of readers. */
#ifndef NEURON_TPB_MONITOR_H
#define NEURON_TPB_MONITOR_H

#include <linux/spinlock.h>

#include "hw/health.h"

/**
 * DOC: Watching
 *
 * Anyone may read a chip's health, so readers share one reading, which the first of them to find
 * it a second old renews. Nothing is read until somebody asks, and nothing during a reset or a
 * stop: the last reading then serves for a while. A reader never waits for the chip's firmware, and
 * holds up a reset for nine register reads at most.
 *
 * Power, like a claim's counters, follows the owners' work. Those who may not know that work get a
 * *public* figure, which is rounded and is renewed only after ``TPB_PUBLIC_PERIOD_NS``, however
 * many ask.
 */

#define TPB_PUBLIC_PERIOD_NS (10 * NSEC_PER_SEC)

/* Why the chip is to be left alone */
enum tpb_monitor_pause {
	TPB_PAUSE_RESET,
	TPB_PAUSE_STOP,
};

struct tpb_monitor {
	const struct tpb_block *mailbox;
	const struct tpb_arch *arch;
	spinlock_t lock; /* protects the rest, and is held while the chip is read */
	unsigned long pauses; /* a bit for each enum tpb_monitor_pause */
	struct tpb_health health; /* the last reading */
	u64 renew_ns; /* when that is due to be renewed; 0 before the first */
	int public_power[TPB_MAX_DIES];
	u64 public_renew_ns[TPB_MAX_DIES];
};

void tpb_monitor_init(struct tpb_monitor *monitor, const struct tpb_block *mailbox,
		      const struct tpb_arch *arch);
void tpb_monitor_pause(struct tpb_monitor *monitor, enum tpb_monitor_pause why, bool paused);
void tpb_monitor_stock_up(struct tpb_monitor *monitor, u64 now_ns);
struct tpb_health tpb_monitor_read(struct tpb_monitor *monitor, bool exact, u64 now_ns);

#endif
