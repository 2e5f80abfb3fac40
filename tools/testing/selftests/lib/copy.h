/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls for copies, and memory to copy */
#ifndef SELFTESTS_COPY_H
#define SELFTESTS_COPY_H

#include "call.h"

#define PLACE(space, index, offset) \
	((struct neuron_tpb_place){ NEURON_TPB_SPACE_##space, index, offset })
#define AT_USER(pointer)       PLACE(USER, 0, address_of(pointer))
#define AT_HOST(index, offset) PLACE(HOST, index, offset)
#define AT_HBM(index, offset)  PLACE(HBM, index, offset)
#define AT_SBUF(offset)	       PLACE(SBUF, 0, offset)

#define COPY_OP(what, ...) \
	((struct neuron_tpb_copy_op){ .kind = NEURON_TPB_COPY_##what, __VA_ARGS__ })
#define OP_BYTES(target, source, bytes) COPY_OP(BYTES, .to = target, .from = source, .size = bytes)
#define OP_FILL(target, byte, bytes)	COPY_OP(FILL, .to = target, .value = byte, .size = bytes)
#define OP_SEM_ADD(index, amount)	COPY_OP(SEM_ADD, .semaphore = index, .value = amount)
#define OP_SEM_WAIT(index, threshold)	COPY_OP(SEM_WAIT, .semaphore = index, .value = threshold)

/* The two last arguments of copy_ops() and queue_ops() */
#define OP_LIST(...)                                                   \
	((struct neuron_tpb_copy_op[]){ __VA_ARGS__ }),                \
		sizeof((struct neuron_tpb_copy_op[]){ __VA_ARGS__ }) / \
			sizeof(struct neuron_tpb_copy_op)

/* These give the call's outcome... */
int copy_ops(const struct core *core, const struct neuron_tpb_copy_op *ops, u32 count);
int copy_wait(const struct core *core, u64 ticket, u64 timeout_ns);
int free_hbm(const struct core *core, u32 index);
int unregister_host(const struct core *core, u32 index);

#define COPY_NOW(core, ...) copy_ops(core, OP_LIST(__VA_ARGS__))

/* ...and these end the test if it fails. The first gives the ticket. */
u64 queue_ops(const struct core *core, u32 flags, const struct neuron_tpb_copy_op *ops, u32 count);
u32 register_host(const struct core *core, void *memory, size_t size);
/* A buffer that is rounded up to a page and no further */
struct neuron_tpb_hbm alloc_pages_of_hbm(const struct core *core, u64 size);
/* The first gives a dma-buf's descriptor, and the second the buffer as the importer has it. */
int export_hbm(const struct core *core, u32 index);
struct neuron_tpb_hbm import_hbm(const struct core *core, int dmabuf);

#define COPY_LATER(core, ...) queue_ops(core, 0, OP_LIST(__VA_ARGS__))

/* A private mapping whose words all differ, also from another @seed's. Seed 0 gives zeros. */
u8 *patterned_pages(size_t size, u32 seed);
bool has_pattern(const void *memory, size_t size, u32 seed);

#endif
