// SPDX-License-Identifier: MIT
/* A handle's mappings: each is made once, and lasts until the handle is closed. */
#include <sys/mman.h>

#include "internal.h"

/* So that ntpb_copy_to() and ntpb_copy_from() can name its addresses to the driver */
static int remember(struct ntpb_core *core, unsigned int which, void *addr, size_t size)
{
	struct ntpb_range range = { (uintptr_t)addr, size, core, .space = NEURON_TPB_SPACE_SBUF };

	if (which < MAPPING_SBUF)
		return 0;
	if (which >= MAPPING_HBM) {
		range.space = NEURON_TPB_SPACE_HBM;
		range.index = which - MAPPING_HBM;
	}
	return ntpb_ranges_add(&ntpb_chip_mappings, &range);
}

static void unmap(const struct ntpb_mapping *mapping)
{
	ntpb_ranges_remove(&ntpb_chip_mappings, mapping->addr, NULL);
	munmap(mapping->addr, mapping->size);
}

static int map_once(struct ntpb_core *core, unsigned int which, uint64_t offset, uint64_t size)
{
	int protection = which == MAPPING_RING ? PROT_READ : PROT_READ | PROT_WRITE;
	void *addr;
	int err;

	if (core->mappings[which].addr)
		return 0;
	if ((size_t)size != size)
		return -ENOMEM;
	addr = mmap(NULL, size, protection, MAP_SHARED, core->fd, (off_t)offset);
	if (addr == MAP_FAILED)
		return -errno;
	err = remember(core, which, addr, size);
	if (err)
		munmap(addr, size);
	else
		core->mappings[which] = (struct ntpb_mapping){ addr, size };
	return err;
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

void ntpb_unmap_all(struct ntpb_core *core)
{
	for (size_t i = 0; i < ARRAY_SIZE(core->mappings); i++)
		if (core->mappings[i].addr)
			unmap(&core->mappings[i]);
}

int ntpb_sbuf_map(struct ntpb_core *core, void **memory)
{
	return ntpb_map(core, MAPPING_SBUF, NEURON_TPB_MMAP_SBUF, core->info.sbuf_size, memory);
}
