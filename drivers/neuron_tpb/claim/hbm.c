// SPDX-License-Identifier: GPL-2.0-only
/* A claim's buffers. Each core has its own share of HBM, so cores never contend for it. */

#include <linux/pci.h>

#include "claim/claim.h"
#include "core/scrub.h"

/* Where the CPU finds a SoC address of the core's share */
phys_addr_t tpb_hbm_phys(const struct tpb_core *core, u64 addr)
{
	return pci_resource_start(core->tdev->pdev, TPB_HBM_BAR) + core->hbm.bar_offset +
	       (addr - core->hbm.addr);
}

/* Zeroes the TPB_HBM_STEP bytes of @buffer from @offset, or all of a smaller buffer. */
int tpb_hbm_zero_step(struct tpb_core *core, const struct tpb_range *buffer, u64 offset)
{
	tpb_core_assert_held(core);
	return tpb_zero_hbm(&core->link, tpb_hbm_phys(core, buffer->addr + offset),
			    min_t(u64, buffer->size, TPB_HBM_STEP));
}

/* Part of the scrub. Data left here would be open to the next core that has no fence. */
int tpb_hbm_wipe(struct tpb_claim *claim)
{
	for (; claim->buffer_count; claim->buffer_count--) {
		const struct tpb_range *buffer = &claim->buffers[claim->buffer_count - 1];

		for (; claim->wiped < buffer->size; claim->wiped += TPB_HBM_STEP) {
			int err = tpb_scrub_step(claim->core, 0);

			if (!err)
				err = tpb_hbm_zero_step(claim->core, buffer, claim->wiped);
			if (err)
				return err;
		}
		claim->wiped = 0;
	}
	return 0;
}

/* Finds a place for a buffer whose size is set, and makes sure that tpb_hbm_add() will work. */
enum neuron_tpb_reason tpb_hbm_place(const struct tpb_claim *claim, struct tpb_range *buffer)
{
	const struct tpb_core *core = claim->core;
	struct tpb_reach trial = claim->reach;
	u32 emptied;

	lockdep_assert_held(&claim->alloc_lock);
	buffer->addr = tpb_reach_find_gap(&trial, core->hbm.addr, buffer->size);
	if (buffer->addr + buffer->size > core->hbm.addr + core->hbm.size)
		return NEURON_TPB_WHY_HBM_FULL;
	if (claim->buffer_count == ARRAY_SIZE(claim->buffers) ||
	    tpb_reach_add(&trial, *buffer, &emptied) < 0)
		return NEURON_TPB_WHY_HBM_BUFFERS;
	return NEURON_TPB_WHY_NONE;
}

/* Gives the claim a buffer that has been placed and zeroed, and returns its index. */
unsigned int tpb_hbm_add(struct tpb_claim *claim, struct tpb_range buffer)
{
	struct tpb_core *core = claim->core;
	u32 emptied;
	int entry = tpb_reach_add(&claim->reach, buffer, &emptied);

	lockdep_assert_held(&claim->alloc_lock);
	lockdep_assert_held(&core->gate);
	/* The merged entry goes in before its halves go out, so no running Q7 is denied. */
	if (core->fence.installed) {
		tpb_fence_write_entry(core, entry, claim->reach.ranges[entry]);
		for (; emptied; emptied &= emptied - 1)
			tpb_fence_write_entry(core, __ffs(emptied), (struct tpb_range){});
	}

	claim->buffers[claim->buffer_count] = buffer;
	return claim->buffer_count++;
}
