// SPDX-License-Identifier: GPL-2.0-only
/* Programming the guards, and reporting what they deny. Their addresses are assumed. */

#include <linux/bitfield.h>

#include "abi/ioctl.h"
#include "hw/intc.h"

#define GUARD_PASS_ON_MISS  0x000
#define GUARD_ENTRY_WORD(n) (0x130 + 4 * (n)) /* writing word 5 commits the entry */
#define GUARD_READS_DENIED  0x208
#define GUARD_WRITES_DENIED 0x218
#define GUARD_SPARE_ZEROS   0x7f0
#define GUARD_SPARE_ONES    0x7fc

#define GUARD_ALL_PASS 0x11
#define GUARD_COUNTER  GENMASK_ULL(47, 0)

/* Word 1 */
#define ENTRY_VALID	  BIT(31)
#define ENTRY_WRITES_PASS BIT(30)
#define ENTRY_READS_PASS  BIT(29)
#define ENTRY_ANY_MASTER  BIT(28)
#define ENTRY_ALLOW	  (ENTRY_VALID | ENTRY_WRITES_PASS | ENTRY_READS_PASS | ENTRY_ANY_MASTER)
/* Word 5 */
#define ENTRY_INDEX GENMASK(31, 24)

static struct tpb_block tpb_guard_regs(const struct tpb_core *core, unsigned int guard)
{
	return tpb_block_at(&core->leaf, core->arch->guard_offset + guard * TPB_GUARD_STRIDE);
}

/* Only reads, and stops at the first word that is not as after a reset. */
bool tpb_fence_shows_signature(const struct tpb_core *core)
{
	for (unsigned int guard = 0; guard < core->arch->guards; guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		if (tpb_read(&regs, GUARD_PASS_ON_MISS) != GUARD_ALL_PASS ||
		    tpb_read(&regs, GUARD_SPARE_ZEROS) != 0 ||
		    tpb_read(&regs, GUARD_SPARE_ONES) != U32_MAX)
			return false;
	}
	return true;
}

enum neuron_tpb_fence_state tpb_fence_state(const struct tpb_core *core)
{
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		return NEURON_TPB_FENCE_UNAVAILABLE;
	if (READ_ONCE(core->fence.switched_off) ||
	    READ_ONCE(core->proofs[NEURON_TPB_PROOF_FENCE]) == NEURON_TPB_REFUTED)
		return NEURON_TPB_FENCE_OFF;
	return NEURON_TPB_FENCE_ON;
}

static void tpb_guard_stage(const struct tpb_block *regs, struct tpb_range range)
{
	u64 ignored = range.size ? range.size - 1 : 0;

	tpb_post(regs, GUARD_ENTRY_WORD(0), lower_32_bits(range.addr));
	tpb_post(regs, GUARD_ENTRY_WORD(1),
		 range.size ? ENTRY_ALLOW | upper_32_bits(range.addr) : 0);
	tpb_post(regs, GUARD_ENTRY_WORD(2), lower_32_bits(ignored));
	tpb_post(regs, GUARD_ENTRY_WORD(3), upper_32_bits(ignored));
	tpb_post(regs, GUARD_ENTRY_WORD(4), 0);
}

/* No source says which guard the Q7s sit behind, so all get the same entries. */
static void tpb_fence_write_entry(struct tpb_core *core, unsigned int index, struct tpb_range range)
{
	core->fence.entries |= BIT(index);
	for (unsigned int guard = 0; guard < core->arch->guards && !tpb_link_error(&core->link);
	     guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		/* Entries cannot be read back, and not even the first commit may lack a word. */
		tpb_guard_stage(&regs, range);
		tpb_link_check(&core->link);
		tpb_twice(&core->link) {
			tpb_guard_stage(&regs, range);
			tpb_post(&regs, GUARD_ENTRY_WORD(5), FIELD_PREP(ENTRY_INDEX, index));
		}
	}

	if (!range.size && !tpb_link_error(&core->link))
		core->fence.entries &= ~BIT(index);
}

static void tpb_fence_set_closed(struct tpb_core *core, bool closed)
{
	for (unsigned int guard = 0; guard < core->arch->guards; guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		tpb_insist(&regs, GUARD_PASS_ON_MISS, closed ? 0 : GUARD_ALL_PASS);
	}
}

/* Copies these entries of the reach list into the guards. */
void tpb_fence_sync(struct tpb_core *core, unsigned long entries)
{
	unsigned int i;

	if (!core->fence.installed)
		return;
	for_each_set_bit(i, &entries, TPB_REACH_RANGES) {
		struct tpb_range range = core->reach.ranges[i];

		if (i == TPB_REACH_SBUF && core->fence.narrow)
			range.size = TPB_SBUF_SIZE;
		tpb_fence_write_entry(core, i, range);
	}
}

/* The halves are not latched together: after a carry between the reads, the low one is stale. */
static u64 tpb_guard_counter(const struct tpb_block *regs, u32 reg)
{
	u32 before = tpb_read(regs, reg + 4);
	u32 low = tpb_read(regs, reg);
	u32 high = tpb_read(regs, reg + 4);

	if (high != before)
		low = tpb_read(regs, reg);
	return (u64)high << 32 | low;
}

/* Does nothing unless the guards have proved themselves. */
void tpb_fence_install(struct tpb_core *core, bool closed)
{
	if (!tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		return;

	core->fence.installed = true;
	core->fence.sealed = closed;
	tpb_intc_clear_denies(core, GENMASK(core->arch->guards - 1, 0));
	for (unsigned int i = 0; i < core->arch->guards; i++) {
		const struct tpb_block regs = tpb_guard_regs(core, i);
		struct tpb_guard *guard = &core->fence.guards[i];

		guard->seen_reads = tpb_guard_counter(&regs, GUARD_READS_DENIED);
		guard->seen_writes = tpb_guard_counter(&regs, GUARD_WRITES_DENIED);
		guard->echo = false;
	}
	tpb_fence_sync(core, GENMASK(core->reach.count - 1, 0));
	tpb_fence_set_closed(core, closed);
}

/* Leaves the guards as a reset of the device does; that of a core does not reach them. */
void tpb_fence_remove(struct tpb_core *core)
{
	unsigned long entries = core->fence.entries;
	unsigned int i;

	if (core->fence.installed)
		tpb_fence_set_closed(core, false);
	for_each_set_bit(i, &entries, TPB_REACH_RANGES)
		tpb_fence_write_entry(core, i, (struct tpb_range){});
	if (!tpb_link_error(&core->link))
		core->fence.installed = false;
	core->fence.sealed = false;
}

/* Like tpb_fence_remove(), without trusting that the guards hold only what we wrote. */
void tpb_fence_wipe(struct tpb_core *core)
{
	if (tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		core->fence.entries = GENMASK(TPB_REACH_RANGES - 1, 0);
	tpb_fence_remove(core);
}

void tpb_fence_forget_claim(struct tpb_fence *fence)
{
	WRITE_ONCE(fence->switched_off, false);
	for (unsigned int i = 0; i < TPB_MAX_GUARDS; i++) {
		fence->guards[i].total_reads = 0;
		fence->guards[i].total_writes = 0;
	}
}

static void tpb_guard_report(struct tpb_core *core, unsigned int index)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_DENY, index);
	const struct tpb_block regs = tpb_guard_regs(core, index);
	struct tpb_guard *guard = &core->fence.guards[index];
	u64 reads = tpb_guard_counter(&regs, GUARD_READS_DENIED);
	u64 writes = tpb_guard_counter(&regs, GUARD_WRITES_DENIED);
	bool echo = guard->echo;

	if (tpb_link_error(&core->link))
		return;

	record.deny.reads = (reads - guard->seen_reads) & GUARD_COUNTER;
	record.deny.writes = (writes - guard->seen_writes) & GUARD_COUNTER;
	guard->seen_reads = reads;
	guard->seen_writes = writes;
	guard->echo = false;

	/* A cause without a count comes from the chip's own firewall, unless it is an echo. */
	if (record.deny.reads || record.deny.writes)
		guard->echo = tpb_intc_denies(core) & BIT(index);
	else if (echo)
		return;

	guard->total_reads += record.deny.reads;
	guard->total_writes += record.deny.writes;
	record.deny.total_reads = guard->total_reads;
	record.deny.total_writes = guard->total_writes;
	core->counters.denied_reads += record.deny.reads;
	core->counters.denied_writes += record.deny.writes;
	tpb_events_post(core, &record);
}

/* Posts a record for each guard that has denied something. Returns whether there was one. */
bool tpb_fence_report_denies(struct tpb_core *core)
{
	unsigned long guards = core->fence.installed ? tpb_intc_denies(core) : 0;
	unsigned int i;

	/* The cause goes first, so that a deny after the counters are read sets it again. */
	if (guards)
		tpb_intc_clear_denies(core, guards);
	for_each_set_bit(i, &guards, TPB_MAX_GUARDS)
		tpb_guard_report(core, i);
	return guards;
}

int tpb_ioctl_fence_set(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_fence_set *set = arg;
	bool off = set->state == NEURON_TPB_FENCE_OFF;
	struct tpb_core *core = call->core;
	int err;

	if (!off && set->state != NEURON_TPB_FENCE_ON)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	err = off ? tpb_call_needs_privilege(call) : 0;
	if (err)
		return err;
	if (!core->fence.installed ||
	    (!off && core->proofs[NEURON_TPB_PROOF_FENCE] == NEURON_TPB_REFUTED))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_UNPROVED);

	WRITE_ONCE(core->fence.switched_off, off);
	if (off)
		core->fence.sealed = false;
	tpb_fence_set_closed(core, !off);
	return 0;
}

int tpb_ioctl_fence_get(struct tpb_call *call, void *arg)
{
	const struct tpb_core *core = call->core;
	struct neuron_tpb_fence_get *get = arg;

	memset(get->ranges, 0, sizeof(get->ranges));
	if (core->state != NEURON_TPB_STATE_CLAIMED)
		return 0;
	memcpy(get->ranges, core->reach.ranges, sizeof(get->ranges));
	if (core->fence.narrow)
		get->ranges[TPB_REACH_SBUF].size = TPB_SBUF_SIZE;
	return 0;
}
