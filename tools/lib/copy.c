// SPDX-License-Identifier: MIT
/* Copies and fills by the core's DMA engine. */
#include <stdlib.h>

#include "internal.h"

static struct neuron_tpb_place chip_place(unsigned int buffer, uint64_t offset)
{
	if (buffer == NTPB_SBUF)
		return (struct neuron_tpb_place){ NEURON_TPB_SPACE_SBUF, .offset = offset };
	return (struct neuron_tpb_place){ NEURON_TPB_SPACE_HBM, buffer, offset };
}

struct neuron_tpb_place ntpb_host_place(struct ntpb_core *core, const void *host, size_t size,
					bool written)
{
	struct ntpb_range range;

	if (ntpb_ranges_find(&core->registered, host, size, &range) &&
	    !(written && range.read_only))
		return ntpb_range_place(&range, host);
	return (struct neuron_tpb_place){ NEURON_TPB_SPACE_USER, .offset = (uintptr_t)host };
}

void ntpb_op_upload(struct ntpb_core *core, struct neuron_tpb_copy_op *op, unsigned int buffer,
		    uint64_t offset, const void *host, size_t size)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_BYTES,
		.to = chip_place(buffer, offset),
		.from = ntpb_host_place(core, host, size, false),
		.size = size,
	};
}

void ntpb_op_download(struct ntpb_core *core, struct neuron_tpb_copy_op *op, void *host,
		      unsigned int buffer, uint64_t offset, size_t size)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_BYTES,
		.to = ntpb_host_place(core, host, size, true),
		.from = chip_place(buffer, offset),
		.size = size,
	};
}

void ntpb_op_copy(struct neuron_tpb_copy_op *op, unsigned int to, uint64_t to_offset,
		  unsigned int from, uint64_t from_offset, uint64_t size)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_BYTES,
		.to = chip_place(to, to_offset),
		.from = chip_place(from, from_offset),
		.size = size,
	};
}

void ntpb_op_fill(struct neuron_tpb_copy_op *op, unsigned int buffer, uint64_t offset, uint8_t byte,
		  uint64_t size)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_FILL,
		.value = byte,
		.to = chip_place(buffer, offset),
		.size = size,
	};
}

void ntpb_op_sem_add(struct neuron_tpb_copy_op *op, unsigned int index, uint32_t amount)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_SEM_ADD,
		.semaphore = ntpb_saturate(index, UINT16_MAX),
		.value = amount,
	};
}

void ntpb_op_sem_wait(struct neuron_tpb_copy_op *op, unsigned int index, uint32_t value)
{
	*op = (struct neuron_tpb_copy_op){
		.kind = NEURON_TPB_COPY_SEM_WAIT,
		.semaphore = ntpb_saturate(index, UINT16_MAX),
		.value = value,
	};
}

int ntpb_copy_submit(struct ntpb_core *core, const struct neuron_tpb_copy_op *ops,
		     unsigned int count, uint32_t flags, uint64_t *ticket)
{
	struct neuron_tpb_copy arg = { .hdr.flags = flags, .count = count, .ops = (uintptr_t)ops };
	int err = ntpb_ioctl(core, NEURON_TPB_COPY, &arg.hdr, sizeof(arg));

	if (ticket && !err)
		*ticket = arg.ticket;
	return err;
}

int ntpb_copy_submit_behind(struct ntpb_core *core, const struct neuron_tpb_copy_op *first,
			    const struct neuron_tpb_copy_op *ops, unsigned int count,
			    uint32_t flags, uint64_t *ticket)
{
	struct neuron_tpb_copy_op *all = malloc((count + 1) * sizeof(*all));
	struct neuron_tpb_copy arg = {
		.hdr = { .size = sizeof(arg), .flags = flags },
		.count = count + 1,
		.ops = (uintptr_t)all,
	};
	int err;

	if (!all)
		return ntpb_no_memory(core);
	all[0] = *first;
	memcpy(all + 1, ops, count * sizeof(*ops));
	err = ioctl(core->fd, NEURON_TPB_COPY, &arg) ? errno : 0;
	free(all);
	if (!err) {
		*ticket = arg.ticket;
		return 0;
	}

	arg.count = count;
	arg.ops = (uintptr_t)ops;
	if (arg.hdr.why.item)
		arg.hdr.why.item--;
	return ntpb_explain(core, NEURON_TPB_COPY, &arg.hdr, err);
}

int ntpb_copy_await(struct ntpb_core *core, uint64_t ticket, uint64_t timeout_ns)
{
	struct neuron_tpb_copy_wait arg = {
		.ticket = ticket,
		.timeout_ns = timeout_ns,
		.spin_ns = ntpb_spin_ns(core),
	};

	return ntpb_ioctl(core, NEURON_TPB_COPY_WAIT, &arg.hdr, sizeof(arg));
}

int ntpb_copies_state(struct ntpb_core *core, uint64_t *last)
{
	struct neuron_tpb_copy_wait arg = { .hdr.size = sizeof(arg) };
	int state = ioctl(core->fd, NEURON_TPB_COPY_WAIT, &arg) ? -errno : 0;

	if (last)
		*last = arg.last;
	return state;
}

int ntpb_upload(struct ntpb_core *core, unsigned int buffer, uint64_t offset, const void *host,
		size_t size)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_upload(core, &op, buffer, offset, host, size);
	return ntpb_copy_batch(core, &op, 1, 0, NULL);
}

int ntpb_download(struct ntpb_core *core, void *host, unsigned int buffer, uint64_t offset,
		  size_t size)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_download(core, &op, host, buffer, offset, size);
	return ntpb_copy_batch(core, &op, 1, 0, NULL);
}

int ntpb_copy(struct ntpb_core *core, unsigned int to, uint64_t to_offset, unsigned int from,
	      uint64_t from_offset, uint64_t size)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_copy(&op, to, to_offset, from, from_offset, size);
	return ntpb_copy_batch(core, &op, 1, 0, NULL);
}

int ntpb_fill(struct ntpb_core *core, unsigned int buffer, uint64_t offset, uint8_t byte,
	      uint64_t size)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_fill(&op, buffer, offset, byte, size);
	return ntpb_copy_batch(core, &op, 1, 0, NULL);
}

int ntpb_upload_async(struct ntpb_core *core, unsigned int buffer, uint64_t offset,
		      const void *host, size_t size, uint32_t flags, uint64_t *ticket)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_upload(core, &op, buffer, offset, host, size);
	return ntpb_copy_batch(core, &op, 1, flags | NEURON_TPB_COPY_QUEUE, ticket);
}

int ntpb_download_async(struct ntpb_core *core, void *host, unsigned int buffer, uint64_t offset,
			size_t size, uint32_t flags, uint64_t *ticket)
{
	struct neuron_tpb_copy_op op;

	ntpb_op_download(core, &op, host, buffer, offset, size);
	return ntpb_copy_batch(core, &op, 1, flags | NEURON_TPB_COPY_QUEUE, ticket);
}
