// SPDX-License-Identifier: GPL-2.0-only
/* Reading and restoring registers from their table. */

#include "hw/csr.h"
#include "hw/regs.h"

/* Returns 0 or -ENODEV. */
int tpb_csr_read(const struct tpb_block *regs, const struct tpb_csr *csr, u32 first, u32 count,
		 u32 *values)
{
	for (u32 i = 0; i < count; i++)
		values[i] = tpb_read(regs, csr->offset + (first + i) * csr->bundle->stride);
	return tpb_link_error(regs->link);
}

/* In the table's order, which takes the windows' valid bits before the rest of them. */
void tpb_csr_restore(const struct tpb_block *regs, const struct tpb_arch *arch, bool pool)
{
	const struct tpb_csr_table *table = arch->csrs;

	for (const struct tpb_csr *csr = table->csrs; csr < table->csrs + table->count; csr++) {
		if (!(csr->flags & TPB_CSR_RESTORED) || (csr->flags & TPB_CSR_POOL_ONLY && !pool))
			continue;
		for (u32 i = 0; i < csr->bundle->count; i++)
			tpb_write(regs, csr->offset + i * csr->bundle->stride, csr->reset);
	}

	/* Of this register only one bit is ours. */
	if (arch->features & NEURON_TPB_FEATURE_CAM)
		tpb_update(regs, TPB_DECODE_CONTROL, TPB_DECODE_DISABLE, 0);
}
