// SPDX-License-Identifier: GPL-2.0-only
/* Finding a SoC address in the BARs, for the CPU. */

#include <linux/pci.h>
#include <linux/slab.h>

#include "core/direct.h"
#include "hw/memory.h"

#define BOUNCE_BYTES SZ_16K

static phys_addr_t tpb_direct_hbm_phys(const struct tpb_core *core, u64 addr)
{
	const struct tpb_arch *arch = core->arch;
	unsigned int stack = 0;
	u64 offset;

	while ((offset = addr - arch->core[stack * arch->cores_per_stack].hbm_stack) >=
		       arch->hbm_stack_size &&
	       stack < tpb_arch_stacks(arch) - 1)
		stack++;
	return pci_resource_start(core->tdev->pdev, TPB_HBM_BAR) + stack * arch->hbm_bar_stride +
	       offset;
}

/* BAR4 is too large to keep mapped, so a part of HBM is mapped until tpb_direct_close(). */
static bool tpb_direct_open(struct tpb_core *core, struct tpb_memory *memory, u64 addr, size_t size,
			    bool write)
{
	u64 offset = addr - core->soc;
	u32 skipped = addr % sizeof(u32);

	tpb_core_assert_held(core);
	*memory = (struct tpb_memory){ .size = size, .link = &core->link };
	if (offset >= TPB_SBUF_SIZE)
		offset -= core->arch->control_gap;
	if (offset < TPB_SLOT_SIZE) {
		if (write)
			trace_tpb_write_block(core->link.device, core->slot.offset + offset, size);
		else
			trace_tpb_read_block(core->link.device, core->slot.offset + offset, size);
		memory->at = core->slot.base + offset;
		return true;
	}

	memory->combining = true;
	memory->at = ioremap_wc(tpb_direct_hbm_phys(core, addr - skipped),
				ALIGN(skipped + size, sizeof(u32)));
	if (!memory->at)
		return false;
	memory->at += skipped;
	return true;
}

static int tpb_direct_close(const struct tpb_memory *memory)
{
	if (memory->combining)
		iounmap(memory->at - (__force unsigned long)memory->at % sizeof(u32));
	return tpb_link_error(memory->link);
}

int tpb_direct_read(struct tpb_core *core, void *to, u64 from, size_t size)
{
	struct tpb_memory memory;

	if (!tpb_direct_open(core, &memory, from, size, false))
		return -ENOMEM;
	tpb_memory_read(&memory, to);
	return tpb_direct_close(&memory);
}

int tpb_direct_write(struct tpb_core *core, u64 to, const void *from, size_t size)
{
	struct tpb_memory memory;

	if (!tpb_direct_open(core, &memory, to, size, true))
		return -ENOMEM;
	tpb_memory_write(&memory, from);
	return tpb_direct_close(&memory);
}

int tpb_direct_write_once(struct tpb_core *core, u64 to, const void *from, size_t size)
{
	struct tpb_memory memory;

	if (!tpb_direct_open(core, &memory, to, size, true))
		return -ENOMEM;
	tpb_memory_write_once(&memory, from);
	return tpb_direct_close(&memory);
}

int tpb_direct_fill(struct tpb_core *core, u64 to, u8 value, size_t size)
{
	struct tpb_memory memory;

	if (!tpb_direct_open(core, &memory, to, size, true))
		return -ENOMEM;
	tpb_memory_fill(&memory, value);
	return tpb_direct_close(&memory);
}

int tpb_direct_copy(struct tpb_core *core, u64 to, u64 from, size_t size)
{
	void *bounce __free(kfree) = kmalloc(min_t(size_t, size, BOUNCE_BYTES), GFP_KERNEL);
	int err = bounce ? 0 : -ENOMEM;

	for (size_t done = 0; done < size && !err; done += BOUNCE_BYTES) {
		size_t bytes = min_t(size_t, size - done, BOUNCE_BYTES);

		err = tpb_direct_read(core, bounce, from + done, bytes) ?:
			      tpb_direct_write(core, to + done, bounce, bytes);
	}
	return err;
}
