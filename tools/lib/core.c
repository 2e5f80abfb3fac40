// SPDX-License-Identifier: MIT
/* An open core: its handle, and the calls on the core as a whole. */
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

const char *ntpb_version(void)
{
	return VERSION;
}

void ntpb_close(struct ntpb_core *core)
{
	if (!core)
		return;
	ntpb_module_free(core->module);
	ntpb_unregister_all(core);
	ntpb_unmap_all(core);
	close(core->fd);
	pthread_mutex_destroy(&core->mappings_lock);
	free(core);
}

int ntpb_fd(const struct ntpb_core *core)
{
	return core->fd;
}

const char *ntpb_core_name(const struct ntpb_core *core)
{
	return core->name;
}

const struct neuron_tpb_info *ntpb_info(const struct ntpb_core *core)
{
	return &core->info;
}

int ntpb_call(struct ntpb_core *core, unsigned long request, struct neuron_tpb_hdr *hdr)
{
	hdr->why = (struct neuron_tpb_why){ 0 };
	return ntpb_ioctl(core, request, hdr, hdr->size);
}

int ntpb_reset(struct ntpb_core *core)
{
	struct neuron_tpb_reset arg = { 0 };

	ntpb_module_note_reset(core);
	return ntpb_ioctl(core, NEURON_TPB_RESET, &arg.hdr, sizeof(arg));
}

int ntpb_fence_set(struct ntpb_core *core, enum neuron_tpb_fence_state state)
{
	struct neuron_tpb_fence_set arg = { .state = state };

	return ntpb_ioctl(core, NEURON_TPB_FENCE_SET, &arg.hdr, sizeof(arg));
}

int ntpb_fence_get(struct ntpb_core *core, struct neuron_tpb_range ranges[NEURON_TPB_FENCE_ENTRIES])
{
	struct neuron_tpb_fence_get arg = { 0 };
	int err = ntpb_ioctl(core, NEURON_TPB_FENCE_GET, &arg.hdr, sizeof(arg));

	if (!err)
		memcpy(ranges, arg.ranges, sizeof(arg.ranges));
	return err;
}

void ntpb_set_spin(struct ntpb_core *core, uint64_t spin_ns)
{
	__atomic_store_n(&core->spin_ns, spin_ns, __ATOMIC_RELAXED);
}
