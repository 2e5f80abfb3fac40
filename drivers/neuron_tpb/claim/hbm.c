// SPDX-License-Identifier: GPL-2.0-only
/* Allocating HBM. Each core has its own share, so cores never contend for it. */

#include <linux/nospec.h>
#include <linux/pci.h>
#include <linux/sched/signal.h>

#include "abi/ioctl.h"
#include "core/scrub.h"

/* The management firmware keeps the start of each stack */
#define FIRMWARE_HBM SZ_16M
/* How much is zeroed in one stay inside the gate */
#define ZERO_STEP SZ_2M

void tpb_hbm_init(struct tpb_core *core)
{
	const struct tpb_arch *arch = core->arch;
	u64 share = arch->hbm_stack_size / arch->cores_per_stack;
	u64 start = core->index % arch->cores_per_stack * share;
	u64 first = max_t(u64, start, FIRMWARE_HBM);

	core->hbm.addr = arch->core[core->index].hbm_stack + first;
	core->hbm.size = start + share - first;
	core->hbm.bar_offset = core->index / arch->cores_per_stack * arch->hbm_bar_stride + first;
}

/* Where the CPU finds a SoC address of the core's share */
phys_addr_t tpb_hbm_phys(const struct tpb_core *core, u64 addr)
{
	return pci_resource_start(core->tdev->pdev, TPB_HBM_BAR) + core->hbm.bar_offset +
	       (addr - core->hbm.addr);
}

/* Zeroes the step of @buffer at @offset. BAR4 is too large to keep mapped. */
static int tpb_hbm_zero_step(struct tpb_core *core, const struct tpb_range *buffer, u64 offset)
{
	size_t size = min_t(u64, buffer->size, ZERO_STEP);
	void __iomem *memory = ioremap_wc(tpb_hbm_phys(core, buffer->addr + offset), size);

	if (!memory)
		return -ENOMEM;

	tpb_twice(&core->link) {
		tpb_zero_io(memory, size);
		/* Out of the write-combining buffers, and then past the read, into the chip. */
		mb();
		readl(memory + size - sizeof(u32));
	}
	iounmap(memory);
	return tpb_link_error(&core->link);
}

/* Part of the scrub. Data left here would be open to the next core that has no fence. */
int tpb_hbm_take_back(struct tpb_core *core)
{
	struct tpb_hbm *hbm = &core->hbm;

	for (; hbm->count; hbm->count--) {
		const struct tpb_range *buffer = &hbm->buffers[hbm->count - 1];

		for (; hbm->wiped < buffer->size; hbm->wiped += ZERO_STEP) {
			int err = tpb_scrub_step(core, 0);

			if (!err)
				err = tpb_hbm_zero_step(core, buffer, hbm->wiped);
			if (err)
				return err;
		}
		hbm->wiped = 0;
	}

	tpb_reach_init(core);
	WRITE_ONCE(hbm->abandoned, false);
	return 0;
}

/* Finds a place for a buffer whose size is set, and makes sure that it can be published. */
static int tpb_hbm_place(struct tpb_call *call, void *arg)
{
	const struct tpb_hbm *hbm = &call->core->hbm;
	struct tpb_reach trial = call->core->reach;
	struct tpb_range *buffer = arg;
	u32 emptied;

	buffer->addr = tpb_reach_find_gap(&trial, hbm->addr, buffer->size);
	if (buffer->addr + buffer->size > hbm->addr + hbm->size)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_HBM_FULL);
	if (hbm->count == ARRAY_SIZE(hbm->buffers) || tpb_reach_add(&trial, *buffer, &emptied) < 0)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_HBM_BUFFERS);
	return 0;
}

static int tpb_hbm_zero(struct tpb_call *call, const struct tpb_range *buffer)
{
	for (u64 offset = 0; offset < buffer->size; offset += ZERO_STEP) {
		int err = fatal_signal_pending(current) ? -EINTR : tpb_call_enter(call);

		if (err)
			return err;
		err = tpb_hbm_zero_step(call->core, buffer, offset);
		tpb_gate_leave(call->core);
		if (err)
			return err;
	}
	return 0;
}

static void tpb_hbm_describe(const struct tpb_hbm *hbm, struct neuron_tpb_hbm *reply)
{
	const struct tpb_range *buffer = &hbm->buffers[reply->index];

	reply->size = buffer->size;
	reply->addr = buffer->addr;
	reply->mmap_offset = TPB_MMAP_HBM + (buffer->addr - hbm->addr);
}

static int tpb_hbm_publish(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_hbm *reply = arg;
	struct tpb_range buffer = { reply->addr, reply->size };
	struct tpb_core *core = call->core;
	u32 emptied;

	/* The merged entry goes in before its halves go out, so no running Q7 is denied. */
	tpb_fence_sync(core, BIT(tpb_reach_add(&core->reach, buffer, &emptied)));
	tpb_fence_sync(core, emptied);

	reply->index = core->hbm.count++;
	core->hbm.buffers[reply->index] = buffer;
	tpb_hbm_describe(&core->hbm, reply);
	return 0;
}

int tpb_ioctl_hbm_alloc(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_hbm *alloc = arg;
	struct tpb_range buffer = {};
	int err;

	if (!alloc->size || alloc->size > NEURON_TPB_MAX_HBM_BYTES)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	buffer.size = max_t(u64, roundup_pow_of_two(alloc->size), call->core->arch->min_window);

	if (mutex_lock_interruptible(&call->file->hbm_lock))
		return -ERESTARTSYS;
	err = tpb_call_gated(call, tpb_hbm_place, &buffer) ?: tpb_hbm_zero(call, &buffer);
	if (!err) {
		alloc->addr = buffer.addr;
		alloc->size = buffer.size;
		err = tpb_call_gated(call, tpb_hbm_publish, alloc);
	}
	mutex_unlock(&call->file->hbm_lock);
	return err;
}

int tpb_ioctl_hbm_query(struct tpb_call *call, void *arg)
{
	const struct tpb_hbm *hbm = &call->core->hbm;
	struct neuron_tpb_hbm *query = arg;

	if (hbm->abandoned || query->index >= hbm->count)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);
	query->index = array_index_nospec(query->index, NEURON_TPB_MAX_HBM_BUFFERS);
	tpb_hbm_describe(hbm, query);
	return 0;
}
