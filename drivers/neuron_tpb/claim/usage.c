// SPDX-License-Identifier: GPL-2.0-only
/* Other users may know how busy a claim is, but not the time or the size of one operation. */

#include "claim/claim.h"

#define PUBLIC_BYTES_STEP   SZ_1M
#define PUBLIC_RECORDS_STEP 256

struct tpb_usage tpb_usage_exact(const struct tpb_core *core, u64 now_ns)
{
	lockdep_assert_held(&core->gate);
	return (struct tpb_usage){
		.time_ns = now_ns,
		.hbm_used = core->owner ? tpb_buffers_used(&core->owner->buffers) : 0,
		.bytes_copied = core->counters.bytes_copied,
		.records = READ_ONCE(core->counters.records),
		.denies = core->counters.denied_reads + core->counters.denied_writes,
	};
}

/* Rounds only the claim's part, so that the count neither falls at its start nor at its end. */
static u64 tpb_usage_round(u64 count, u64 before, u64 step)
{
	return before + round_down(count - before, step);
}

/* Denies are not rounded: they are faults, and a single one is worth knowing of. */
struct tpb_usage tpb_usage_public(struct tpb_claim *claim, u64 now_ns)
{
	const struct tpb_counters *before = &claim->counters_before;
	struct tpb_usage *usage = &claim->public_usage;

	if (usage->time_ns && now_ns - usage->time_ns < TPB_PUBLIC_PERIOD_NS)
		return *usage;

	*usage = tpb_usage_exact(claim->core, now_ns);
	usage->hbm_used = round_up(usage->hbm_used, PUBLIC_BYTES_STEP);
	usage->bytes_copied = tpb_usage_round(usage->bytes_copied, before->bytes_copied,
					      PUBLIC_BYTES_STEP);
	usage->records = tpb_usage_round(usage->records, before->records, PUBLIC_RECORDS_STEP);
	return *usage;
}
