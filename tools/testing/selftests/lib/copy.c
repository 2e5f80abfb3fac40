// SPDX-License-Identifier: GPL-2.0-only
#include <sys/mman.h>

#include "copy.h"

int copy_ops(const struct core *core, const struct neuron_tpb_copy_op *ops, u32 count)
{
	return TRY(core, COPY, copy, .count = count, .ops = address_of(ops));
}

int copy_wait(const struct core *core, u64 ticket, u64 timeout_ns)
{
	return TRY(core, COPY_WAIT, copy_wait, .ticket = ticket, .timeout_ns = timeout_ns);
}

int free_hbm(const struct core *core, u32 index)
{
	return TRY(core, HBM_FREE, handle, .index = index);
}

int unregister_host(const struct core *core, u32 index)
{
	return TRY(core, HOST_UNREGISTER, handle, .index = index);
}

u64 queue_ops(const struct core *core, u32 flags, const struct neuron_tpb_copy_op *ops, u32 count)
{
	struct neuron_tpb_copy arg = { .hdr.flags = NEURON_TPB_COPY_QUEUE | flags,
				       .count = count,
				       .ops = address_of(ops) };

	DO(CALL(core, COPY, &arg));
	return arg.ticket;
}

u32 register_host(const struct core *core, void *memory, size_t size)
{
	struct neuron_tpb_host_register arg = { .addr = address_of(memory), .size = size };

	DO(CALL(core, HOST_REGISTER, &arg));
	return arg.index;
}

struct neuron_tpb_hbm alloc_pages_of_hbm(const struct core *core, u64 size)
{
	struct neuron_tpb_hbm arg = { .size = size, .align = 4 * KIB };

	DO(CALL(core, HBM_ALLOC, &arg));
	return arg;
}

int export_hbm(const struct core *core, u32 index)
{
	struct neuron_tpb_hbm_share arg = { .index = index };

	DO(CALL(core, HBM_EXPORT, &arg));
	return arg.fd;
}

struct neuron_tpb_hbm import_hbm(const struct core *core, int dmabuf)
{
	struct neuron_tpb_hbm_share arg = { .fd = dmabuf };

	DO(CALL(core, HBM_IMPORT, &arg));
	return (struct neuron_tpb_hbm){ .index = arg.index,
					.size = arg.size,
					.addr = arg.addr,
					.mmap_offset = arg.mmap_offset };
}

static u32 pattern_word(size_t index, u32 seed)
{
	return seed ? (index + 1) * 0x9e3779b1 + seed : 0;
}

u8 *patterned_pages(size_t size, u32 seed)
{
	u32 *words = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	MUST(words != MAP_FAILED);
	for (size_t i = 0; seed && i < size / 4; i++)
		words[i] = pattern_word(i, seed);
	return (u8 *)words;
}

bool has_pattern(const void *memory, size_t size, u32 seed)
{
	const u32 *words = memory;

	for (size_t i = 0; i < size / 4; i++)
		if (words[i] != pattern_word(i, seed))
			return false;
	return true;
}
