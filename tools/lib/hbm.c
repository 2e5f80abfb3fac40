// SPDX-License-Identifier: MIT
/* Buffers in HBM: the core's own, and those that other cores share with it. */
#include "internal.h"

static int hbm_call(struct ntpb_core *core, unsigned long request, struct neuron_tpb_hbm *arg,
		    struct ntpb_buffer *buffer)
{
	int err = ntpb_ioctl(core, request, &arg->hdr, sizeof(*arg));

	if (!err)
		*buffer = (struct ntpb_buffer){ arg->index, arg->addr, arg->size };
	return err;
}

/* A buffer that is missing from the table is only asked for again. */
static struct ntpb_known_buffer *remember(struct ntpb_core *core, const struct ntpb_buffer *buffer)
{
	struct ntpb_known_buffer *known;

	pthread_mutex_lock(&core->mappings_lock);
	known = ntpb_buffers_add(&core->buffers, buffer);
	pthread_mutex_unlock(&core->mappings_lock);
	return known;
}

int ntpb_buffer_find(struct ntpb_core *core, unsigned int index, struct ntpb_known_buffer **known)
{
	struct ntpb_buffer buffer;
	int err;

	pthread_mutex_lock(&core->mappings_lock);
	*known = ntpb_buffers_find(&core->buffers, index);
	pthread_mutex_unlock(&core->mappings_lock);
	if (*known)
		return 0;

	err = ntpb_hbm_query(core, index, &buffer);
	if (err)
		return err;
	*known = remember(core, &buffer);
	return *known ? 0 : ntpb_fail(ENOMEM, "%s: out of memory", core->name);
}

int ntpb_hbm_alloc_aligned(struct ntpb_core *core, uint64_t size, uint64_t align,
			   struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .size = size, .align = align };
	int err = hbm_call(core, NEURON_TPB_HBM_ALLOC, &arg, buffer);

	if (!err)
		remember(core, buffer);
	return err;
}

int ntpb_hbm_alloc(struct ntpb_core *core, uint64_t size, struct ntpb_buffer *buffer)
{
	return ntpb_hbm_alloc_aligned(core, size, 0, buffer);
}

int ntpb_buffer_free(struct ntpb_core *core, unsigned int index)
{
	struct neuron_tpb_handle arg = { .index = index };
	int err = ntpb_ioctl(core, NEURON_TPB_HBM_FREE, &arg.hdr, sizeof(arg));

	/* Another process of the claim may have freed it. */
	if (!err || err == -EINVAL)
		ntpb_forget_buffer(core, index);
	return err;
}

int ntpb_hbm_query(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .index = index };

	return hbm_call(core, NEURON_TPB_HBM_QUERY, &arg, buffer);
}

static int search(struct ntpb_core *core, struct neuron_tpb_hbm *arg, struct ntpb_buffer *buffer)
{
	int err = hbm_call(core, NEURON_TPB_HBM_QUERY, arg, buffer);

	if (err)
		return arg->hdr.why.reason == NEURON_TPB_WHY_INDEX ? 0 : err;
	return 1;
}

int ntpb_hbm_next(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .hdr.flags = NEURON_TPB_HBM_NEXT, .index = index };

	return search(core, &arg, buffer);
}

int ntpb_hbm_at(struct ntpb_core *core, uint64_t addr, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .hdr.flags = NEURON_TPB_HBM_AT, .addr = addr };

	return search(core, &arg, buffer);
}

int ntpb_hbm_map(struct ntpb_core *core, unsigned int index, void **memory)
{
	struct neuron_tpb_hbm arg = { .index = index };
	struct ntpb_buffer buffer;

	*memory = NULL;
	return hbm_call(core, NEURON_TPB_HBM_QUERY, &arg, &buffer) ?:
		       ntpb_map_buffer(core, &buffer, arg.mmap_offset, memory);
}

int ntpb_hbm_export(struct ntpb_core *core, unsigned int index)
{
	struct neuron_tpb_hbm_share arg = { .index = index };

	return ntpb_ioctl(core, NEURON_TPB_HBM_EXPORT, &arg.hdr, sizeof(arg)) ?: arg.fd;
}

int ntpb_hbm_import(struct ntpb_core *core, int fd, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm_share arg = { .fd = fd };
	int err = ntpb_ioctl(core, NEURON_TPB_HBM_IMPORT, &arg.hdr, sizeof(arg));

	if (err)
		return err;
	*buffer = (struct ntpb_buffer){ arg.index, arg.addr, arg.size };
	remember(core, buffer);
	return 0;
}
