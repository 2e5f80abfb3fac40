// SPDX-License-Identifier: MIT
/* Buffers in the core's share of HBM. */
#include "internal.h"

static int hbm_call(struct ntpb_core *core, unsigned long request, struct neuron_tpb_hbm *arg,
		    struct ntpb_buffer *buffer)
{
	int err = ntpb_ioctl(core, request, &arg->hdr, sizeof(*arg));

	if (!err)
		*buffer = (struct ntpb_buffer){ arg->index, arg->addr, arg->size };
	return err;
}

int ntpb_hbm_alloc(struct ntpb_core *core, uint64_t size, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .size = size };

	return hbm_call(core, NEURON_TPB_HBM_ALLOC, &arg, buffer);
}

int ntpb_hbm_query(struct ntpb_core *core, unsigned int index, struct ntpb_buffer *buffer)
{
	struct neuron_tpb_hbm arg = { .index = index };

	return hbm_call(core, NEURON_TPB_HBM_QUERY, &arg, buffer);
}

int ntpb_hbm_map(struct ntpb_core *core, unsigned int index, void **memory)
{
	struct neuron_tpb_hbm arg = { .index = index };
	int err;

	*memory = NULL;
	if (index >= NEURON_TPB_MAX_HBM_BUFFERS)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_INDEX,
				   "%s: cannot map HBM buffer %u: the index must be below %d",
				   core->name, index, NEURON_TPB_MAX_HBM_BUFFERS);
	err = ntpb_ioctl(core, NEURON_TPB_HBM_QUERY, &arg.hdr, sizeof(arg));
	return err ?: ntpb_map(core, MAPPING_HBM + index, arg.mmap_offset, arg.size, memory);
}
