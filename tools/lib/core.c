// SPDX-License-Identifier: MIT
/* An open core: its handle, its mappings, and the calls on the core as a whole. */
#include <stdlib.h>
#include <sys/mman.h>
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
	for (size_t i = 0; i < ARRAY_SIZE(core->mappings); i++)
		if (core->mappings[i].addr)
			munmap(core->mappings[i].addr, core->mappings[i].size);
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

	return ntpb_ioctl(core, NEURON_TPB_RESET, &arg.hdr, sizeof(arg));
}

int ntpb_fence_set(struct ntpb_core *core, enum neuron_tpb_fence_state state)
{
	struct neuron_tpb_fence_set arg = { .state = state };

	return ntpb_ioctl(core, NEURON_TPB_FENCE_SET, &arg.hdr, sizeof(arg));
}

static int map_once(struct ntpb_core *core, unsigned int which, uint64_t offset, uint64_t size)
{
	int protection = which == MAPPING_RING ? PROT_READ : PROT_READ | PROT_WRITE;
	void *addr;

	if (core->mappings[which].addr)
		return 0;
	if ((size_t)size != size)
		return -ENOMEM;
	addr = mmap(NULL, size, protection, MAP_SHARED, core->fd, (off_t)offset);
	if (addr == MAP_FAILED)
		return -errno;
	core->mappings[which] = (struct ntpb_mapping){ addr, size };
	return 0;
}

int ntpb_map(struct ntpb_core *core, unsigned int which, uint64_t offset, uint64_t size,
	     void **addr)
{
	static const char *const names[] = {
		[MAPPING_RING] = "the ring",
		[MAPPING_EVT_SEM] = "the semaphores",
		[MAPPING_SBUF] = "SBUF",
		[MAPPING_HBM] = "the HBM buffer",
	};
	const char *name = names[ntpb_saturate(which, MAPPING_HBM)];
	int err;

	*addr = NULL;
	if (which != MAPPING_RING && !(core->info.access & NEURON_TPB_ACCESS_OWNER))
		return ntpb_refuse(EBADF, NEURON_TPB_WHY_NOT_OWNER,
				   "%s: cannot map %s as an observer; claim the core", core->name,
				   name);

	pthread_mutex_lock(&core->mappings_lock);
	err = map_once(core, which, offset, size);
	*addr = core->mappings[which].addr;
	pthread_mutex_unlock(&core->mappings_lock);
	if (err) {
		ntpb_fail(-err, "%s: cannot map %s: ", core->name, name);
		ntpb_explain_errno(-err);
	}
	return err;
}
