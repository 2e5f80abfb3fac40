// SPDX-License-Identifier: GPL-2.0-only
/* Rationing the readings of a chip's health. */

#include <linux/time64.h>

#include "core/monitor.h"

#define READING_PERIOD_NS NSEC_PER_SEC
/* How long past its time a reading serves while the chip is left alone */
#define READING_GRACE_NS (9 * NSEC_PER_SEC)

#define PUBLIC_POWER_STEP (TPB_FULL_POWER / 100)

void tpb_monitor_init(struct tpb_monitor *monitor, const struct tpb_block *mailbox,
		      const struct tpb_arch *arch)
{
	*monitor = (struct tpb_monitor){ .mailbox = mailbox, .arch = arch };
	spin_lock_init(&monitor->lock);
	tpb_health_clear(&monitor->health);
}

/* Once this has returned with @paused, no reader touches the chip. */
void tpb_monitor_pause(struct tpb_monitor *monitor, enum tpb_monitor_pause why, bool paused)
{
	spin_lock(&monitor->lock);
	__assign_bit(why, &monitor->pauses, paused);
	spin_unlock(&monitor->lock);
}

static void tpb_monitor_renew(struct tpb_monitor *monitor, u64 now_ns)
{
	lockdep_assert_held(&monitor->lock);
	if (now_ns < monitor->renew_ns)
		return;

	if (!monitor->pauses) {
		tpb_health_read(monitor->mailbox, monitor->arch, &monitor->health);
		monitor->renew_ns = now_ns + READING_PERIOD_NS;
	} else if (now_ns >= monitor->renew_ns + READING_GRACE_NS) {
		tpb_health_clear(&monitor->health);
	}
}

/* Before a reset, so that one who looks only now and then finds a reading during it. */
void tpb_monitor_stock_up(struct tpb_monitor *monitor, u64 now_ns)
{
	spin_lock(&monitor->lock);
	if (monitor->renew_ns)
		tpb_monitor_renew(monitor, now_ns);
	spin_unlock(&monitor->lock);
}

static int tpb_monitor_public_power(struct tpb_monitor *monitor, unsigned int die, u64 now_ns)
{
	int power = monitor->health.power[die];

	if (power < 0)
		return power;

	if (now_ns >= monitor->public_renew_ns[die]) {
		monitor->public_power[die] = rounddown(power, PUBLIC_POWER_STEP);
		monitor->public_renew_ns[die] = now_ns + TPB_PUBLIC_PERIOD_NS;
	}
	return monitor->public_power[die];
}

/* Gives the public power unless @exact. */
struct tpb_health tpb_monitor_read(struct tpb_monitor *monitor, bool exact, u64 now_ns)
{
	struct tpb_health health;

	spin_lock(&monitor->lock);
	tpb_monitor_renew(monitor, now_ns);
	health = monitor->health;
	for (unsigned int die = 0; die < TPB_MAX_DIES && !exact; die++)
		health.power[die] = tpb_monitor_public_power(monitor, die, now_ns);
	spin_unlock(&monitor->lock);
	return health;
}
