// SPDX-License-Identifier: MIT
/* A handle's mappings: each is made once, and lasts until its buffer or the handle goes. */
#include <stdlib.h>
#include <sys/mman.h>

#include "internal.h"

/* With @place, ntpb_copy_to() and ntpb_copy_from() can name the addresses to the driver. */
static int map_once(struct ntpb_core *core, uint64_t offset, uint64_t size,
		    const struct neuron_tpb_place *place, void **mapping)
{
	int protection = offset == NEURON_TPB_MMAP_RING ? PROT_READ : PROT_READ | PROT_WRITE;
	void *addr;
	int err = 0;

	if (*mapping)
		return 0;
	if ((size_t)size != size)
		return -ENOMEM;
	addr = mmap(NULL, size, protection, MAP_SHARED, core->fd, (off_t)offset);
	if (addr == MAP_FAILED)
		return -errno;
	if (place) {
		struct ntpb_range range = { (uintptr_t)addr, size, core, .space = place->space,
					    .index = place->index };

		err = ntpb_ranges_add(&ntpb_chip_mappings, &range);
	}
	if (err)
		munmap(addr, size);
	else
		*mapping = addr;
	return err;
}

static void unmap(void *mapping, size_t size)
{
	if (!mapping)
		return;
	ntpb_ranges_remove(&ntpb_chip_mappings, mapping, NULL);
	munmap(mapping, size);
}

static int check_owner(const struct ntpb_core *core, const char *name)
{
	if (core->info.access & NEURON_TPB_ACCESS_OWNER)
		return 0;
	return ntpb_refuse(EBADF, NEURON_TPB_WHY_NOT_OWNER,
			   "%s: cannot map %s as an observer; claim the core", core->name, name);
}

static int explain(const struct ntpb_core *core, const char *name, int err)
{
	if (err) {
		ntpb_fail(-err, "%s: cannot map %s: ", core->name, name);
		ntpb_explain_errno(-err);
	}
	return err;
}

int ntpb_map(struct ntpb_core *core, unsigned int which, uint64_t offset, uint64_t size,
	     void **addr)
{
	static const struct neuron_tpb_place sbuf = { .space = NEURON_TPB_SPACE_SBUF };
	static const char *const names[] = {
		[MAPPING_RING] = "the ring",
		[MAPPING_EVT_SEM] = "the semaphores",
		[MAPPING_SBUF] = "SBUF",
	};
	struct ntpb_mapping *mapping = &core->mappings[which];
	int err = which == MAPPING_RING ? 0 : check_owner(core, names[which]);

	*addr = NULL;
	if (err)
		return err;

	pthread_mutex_lock(&core->mappings_lock);
	if (!mapping->addr)
		mapping->size = size;
	err = map_once(core, offset, size, which == MAPPING_SBUF ? &sbuf : NULL, &mapping->addr);
	*addr = mapping->addr;
	pthread_mutex_unlock(&core->mappings_lock);
	return explain(core, names[which], err);
}

int ntpb_map_buffer(struct ntpb_core *core, const struct ntpb_buffer *buffer, uint64_t offset,
		    void **addr)
{
	const struct neuron_tpb_place place = { NEURON_TPB_SPACE_HBM, buffer->index, 0 };
	int err = check_owner(core, "the HBM buffer");
	struct ntpb_known_buffer *known;

	if (err)
		return err;

	pthread_mutex_lock(&core->mappings_lock);
	known = ntpb_buffers_add(&core->buffers, buffer);
	err = known ? map_once(core, offset, buffer->size, &place, &known->mapping) : -ENOMEM;
	if (!err)
		*addr = known->mapping;
	pthread_mutex_unlock(&core->mappings_lock);
	return explain(core, "the HBM buffer", err);
}

static void drop_buffer(struct ntpb_known_buffer *known)
{
	unmap(known->mapping, known->buffer.size);
	free(known);
}

void ntpb_forget_buffer(struct ntpb_core *core, unsigned int index)
{
	struct ntpb_known_buffer *known;

	pthread_mutex_lock(&core->mappings_lock);
	known = ntpb_buffers_remove(&core->buffers, index);
	pthread_mutex_unlock(&core->mappings_lock);
	if (known)
		drop_buffer(known);
}

void ntpb_unmap_all(struct ntpb_core *core)
{
	for (size_t i = 0; i < ARRAY_SIZE(core->mappings); i++)
		unmap(core->mappings[i].addr, core->mappings[i].size);
	ntpb_buffers_clear(&core->buffers, drop_buffer);
}

int ntpb_sbuf_map(struct ntpb_core *core, void **memory)
{
	return ntpb_map(core, MAPPING_SBUF, NEURON_TPB_MMAP_SBUF, core->info.sbuf_size, memory);
}
