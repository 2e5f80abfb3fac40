// SPDX-License-Identifier: GPL-2.0-only
/* Treating a core's guards as one, and reporting what they deny. */

#include "core/core.h"

static struct tpb_block tpb_guard_regs(const struct tpb_core *core, unsigned int guard)
{
	return tpb_block_at(&core->intc.leaf, core->arch->guard_offset + guard * TPB_GUARD_STRIDE);
}

/* Returns whether @test holds for each guard, and stops at the first for which it does not. */
bool tpb_fence_all(const struct tpb_core *core, bool (*test)(const struct tpb_block *regs))
{
	for (unsigned int guard = 0; guard < core->arch->guards; guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		if (!test(&regs))
			return false;
	}
	return true;
}

/* What every claim of the core may touch. On Sunda, a window needs the whole slot around SBUF. */
void tpb_fence_own_ranges(const struct tpb_core *core, struct tpb_range ranges[TPB_OWN_RANGES])
{
	ranges[TPB_RANGE_SBUF] = (struct tpb_range){ core->soc, TPB_SLOT_SIZE };
	ranges[TPB_RANGE_EVT_SEM] = (struct tpb_range){ tpb_core_evt_sem_addr(core), SZ_1M };
}

/* No source says which guard the Q7s sit behind, so all get the same entries. */
static void tpb_fence_write_entry(struct tpb_core *core, unsigned int index, struct tpb_range range)
{
	tpb_core_assert_held(core);
	core->fence.entries |= BIT(index);
	for (unsigned int guard = 0; guard < core->arch->guards; guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		tpb_guard_write_entry(&regs, index, range, index != TPB_RANGE_FIRMWARE);
	}

	if (!range.size && !tpb_link_error(&core->link))
		core->fence.entries &= ~BIT(index);
}

/* Writes the @ranges that have a bit in @changed, lowest first, if the fence is installed. */
void tpb_fence_update(struct tpb_core *core, const struct tpb_range *ranges, unsigned long changed)
{
	unsigned int i;

	if (!core->fence.installed)
		return;
	for_each_set_bit(i, &changed, NEURON_TPB_FENCE_ENTRIES)
		tpb_fence_write_entry(core, i, ranges[i]);
}

void tpb_fence_set_closed(struct tpb_core *core, bool closed)
{
	tpb_core_assert_held(core);
	core->fence.sealed &= closed;
	for (unsigned int guard = 0; guard < core->arch->guards; guard++) {
		const struct tpb_block regs = tpb_guard_regs(core, guard);

		tpb_guard_set_closed(&regs, closed);
	}
}

/* For guards that are proved. Gives them their entries; the caller then closes them or not. */
void tpb_fence_install(struct tpb_core *core, const struct tpb_range *ranges, unsigned int count)
{
	core->fence.installed = true;
	core->fence.sealed = true;
	core->fence.echoes = 0;
	tpb_intc_clear_denies(&core->intc, GENMASK(core->arch->guards - 1, 0));
	for (unsigned int i = 0; i < core->arch->guards; i++) {
		const struct tpb_block regs = tpb_guard_regs(core, i);

		core->fence.seen[i] = tpb_guard_read_denies(&regs);
	}
	for (unsigned int i = 0; i < count; i++)
		if (ranges[i].size)
			tpb_fence_write_entry(core, i, ranges[i]);
}

/* Puts the guards back to their reset values, which a reset of one core does not do. */
void tpb_fence_remove(struct tpb_core *core)
{
	unsigned long entries = core->fence.entries;
	unsigned int i;

	if (core->fence.installed)
		tpb_fence_set_closed(core, false);
	for_each_set_bit(i, &entries, NEURON_TPB_FENCE_ENTRIES)
		tpb_fence_write_entry(core, i, (struct tpb_range){});
	if (!tpb_link_error(&core->link))
		core->fence.installed = false;
}

/* Like tpb_fence_remove(), without trusting that the guards hold only what we wrote. */
void tpb_fence_wipe(struct tpb_core *core)
{
	if (tpb_core_proved(core, NEURON_TPB_PROOF_REMAPPER))
		core->fence.entries = GENMASK(NEURON_TPB_FENCE_ENTRIES - 1, 0);
	tpb_fence_remove(core);
}

static void tpb_fence_report_guard(struct tpb_core *core, unsigned int index)
{
	struct neuron_tpb_record record = TPB_RECORD(NEURON_TPB_RECORD_DENY, index);
	const struct tpb_block regs = tpb_guard_regs(core, index);
	struct tpb_denies now = tpb_guard_read_denies(&regs);
	struct tpb_fence *fence = &core->fence;
	bool echo;

	if (tpb_link_error(&core->link))
		return;

	record.deny.reads = (now.reads - fence->seen[index].reads) & TPB_GUARD_COUNTER;
	record.deny.writes = (now.writes - fence->seen[index].writes) & TPB_GUARD_COUNTER;
	fence->seen[index] = now;
	echo = fence->echoes & BIT(index);
	fence->echoes &= ~BIT(index);

	/* A cause without a count comes from the chip's own firewall, unless it is an echo. */
	if (record.deny.reads || record.deny.writes)
		fence->echoes |= tpb_intc_denies(&core->intc) & BIT(index);
	else if (echo)
		return;

	core->counters.denied_reads += record.deny.reads;
	core->counters.denied_writes += record.deny.writes;
	core->tdev->ops->denied(core->owner, &record);
	tpb_events_post(&core->events, &record);
}

/* Posts a record for each guard that has denied something. Returns whether there was one. */
bool tpb_fence_report_denies(struct tpb_core *core)
{
	unsigned long guards = core->fence.installed ? tpb_intc_denies(&core->intc) : 0;
	unsigned int i;

	/* The cause goes first, so that a deny after the counters are read sets it again. */
	if (guards)
		tpb_intc_clear_denies(&core->intc, guards);
	for_each_set_bit(i, &guards, TPB_MAX_GUARDS)
		tpb_fence_report_guard(core, i);
	return guards;
}
