// SPDX-License-Identifier: GPL-2.0-only
/* The count is the user's own, which io_uring and iommufd add to as well. */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/pfn.h>
#include <linux/sched/signal.h>
#include <linux/sched/user.h>
#include <linux/user_namespace.h>

#include "events/memlock.h"

/* Returns false, and charges nothing, if that would take the caller past its limit. */
bool tpb_memlock_charge(struct tpb_memlock *charge, size_t bytes)
{
	unsigned long limit = PFN_DOWN(rlimit(RLIMIT_MEMLOCK)), pages = PFN_UP(bytes);
	struct user_struct *user = current_user();
	long locked;

	if (ns_capable_noaudit(&init_user_ns, CAP_IPC_LOCK))
		return true;

	locked = atomic_long_read(&user->locked_vm);
	do {
		if (locked + pages > limit)
			return false;
	} while (!atomic_long_try_cmpxchg(&user->locked_vm, &locked, locked + pages));

	*charge = (struct tpb_memlock){ get_uid(user), pages };
	return true;
}

void tpb_memlock_uncharge(struct tpb_memlock *charge)
{
	if (!charge->user)
		return;
	atomic_long_sub(charge->pages, &charge->user->locked_vm);
	free_uid(charge->user);
}
