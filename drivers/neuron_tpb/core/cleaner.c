// SPDX-License-Identifier: GPL-2.0-only
/* Deciding, before each step of a scrub, whether who runs it goes on. */

#include <linux/cgroup.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>

#include "core/cleaner.h"

/* The ration is kept as the time that it takes to earn it. */
#define NS_PER_BYTE (NSEC_PER_SEC / SZ_1M)
#define RATION_NS   ((u64)SZ_128M * NS_PER_BYTE)

static bool tpb_in_cpu_cgroup(void)
{
#ifdef CONFIG_CGROUP_SCHED
	guard(rcu)();
	return task_css(current, cpu_cgrp_id)->parent;
#else
	return false;
#endif
}

/* In the context of the process that claims the core. */
void tpb_cleaner_note_claim(struct tpb_cleaner *cleaner, bool rawio)
{
	WRITE_ONCE(cleaner->rationed, !rawio || tpb_in_cpu_cgroup());
}

static int tpb_cleaner_check_caller(struct tpb_cleaner *cleaner)
{
	/* Each call takes at least one step, however many signals there are. */
	if (!cleaner->steps++)
		return 0;
	if (cleaner->deadline && ktime_get_ns() >= cleaner->deadline)
		return -ETIMEDOUT;
	return signal_pending_state(cleaner->sleep_state, current) ? -ERESTARTSYS : 0;
}

static int tpb_cleaner_check_background(struct tpb_cleaner *cleaner, u32 bytes)
{
	u64 now, full;

	if (READ_ONCE(cleaner->volunteers))
		return -EBUSY;
	if (!READ_ONCE(cleaner->rationed))
		return 0;

	now = ktime_get_ns();
	full = max(cleaner->ration_full_ns, now) + (u64)bytes * NS_PER_BYTE;
	if (full > now + RATION_NS)
		return -EDQUOT;
	cleaner->ration_full_ns = full;
	return 0;
}

/**
 * tpb_cleaner_step() - ask whether the scrub may take its next step
 * @cleaner: who runs it
 * @rationed_bytes: what the step takes from the work item's ration
 *
 * Return: 0. For a caller, -ETIMEDOUT or -ERESTARTSYS. For the work item, -EBUSY if a volunteer
 * will take over, or -EDQUOT if the ration is used up.
 */
int tpb_cleaner_step(struct tpb_cleaner *cleaner, u32 rationed_bytes)
{
	if (!cleaner->sleep_state)
		cleaner->paused = tpb_cleaner_check_background(cleaner, rationed_bytes);
	else
		cleaner->paused = tpb_cleaner_check_caller(cleaner);
	return cleaner->paused;
}
