// SPDX-License-Identifier: MIT
/* Loading and releasing firmware. */
#include "internal.h"

static const struct ntpb_firmware default_firmware;

static int copy_set_name(const struct ntpb_core *core, char *field, const char *set)
{
	size_t length = set ? strlen(set) : 0;

	if (length >= NEURON_TPB_SET_NAME_SIZE)
		return ntpb_refuse(EINVAL, NEURON_TPB_WHY_SET_NAME,
				   "%s: the name of a firmware set has at most %d characters",
				   core->name, NEURON_TPB_SET_NAME_SIZE - 1);
	if (length)
		memcpy(field, set, length + 1);
	return 0;
}

/* A bad engine gets an empty blob here, and its refusal from the driver. */
static struct neuron_tpb_blob blob(const struct ntpb_firmware *firmware, unsigned int engine,
				   unsigned int part)
{
	if (engine >= NEURON_TPB_ENGINES)
		return (struct neuron_tpb_blob){ 0 };
	return (struct neuron_tpb_blob){
		.data = (uintptr_t)firmware->blobs[engine][part].data,
		.size = firmware->blobs[engine][part].size,
	};
}

int ntpb_bring_up(struct ntpb_core *core, const struct ntpb_firmware *firmware, uint32_t engines,
		  uint32_t hw_decode, uint32_t flags)
{
	const struct ntpb_firmware *source = firmware ?: &default_firmware;
	struct neuron_tpb_blob blobs[NEURON_TPB_ENGINES][NEURON_TPB_PARTS];
	struct neuron_tpb_bring_up arg = {
		.hdr.flags = flags,
		.engines = engines,
		.hw_decode = hw_decode,
		.cache_block_size = source->cache_block_size,
	};

	if (flags & NEURON_TPB_FROM_MEMORY) {
		for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
			for (unsigned int part = 0; part < NEURON_TPB_PARTS; part++)
				blobs[engine][part] = blob(source, engine, part);
		arg.blobs = (uintptr_t)blobs;
	}
	return copy_set_name(core, arg.set, source->set) ?:
		       ntpb_ioctl(core, NEURON_TPB_BRING_UP, &arg.hdr, sizeof(arg));
}

int ntpb_load(struct ntpb_core *core, enum neuron_tpb_engine engine,
	      const struct ntpb_firmware *firmware, uint32_t flags)
{
	const struct ntpb_firmware *source = firmware ?: &default_firmware;
	struct neuron_tpb_load arg = {
		.hdr.flags = flags,
		.engine = engine,
		.cache_block_size = source->cache_block_size,
	};
	int err;

	if (flags & NEURON_TPB_FROM_MEMORY)
		for (unsigned int part = 0; part < ARRAY_SIZE(arg.blobs); part++)
			arg.blobs[part] = blob(source, engine, part);
	err = copy_set_name(core, arg.set, source->set);
	if (!err)
		err = ntpb_ioctl(core, NEURON_TPB_LOAD, &arg.hdr, sizeof(arg));
	return err ?: (int)arg.loaded;
}

int ntpb_cam_load(struct ntpb_core *core, enum neuron_tpb_engine engine,
		  const struct ntpb_firmware *firmware, uint32_t flags)
{
	const struct ntpb_firmware *source = firmware ?: &default_firmware;
	struct neuron_tpb_cam_load arg = { .hdr.flags = flags, .engine = engine };

	if (flags & NEURON_TPB_FROM_MEMORY) {
		arg.cam = blob(source, engine, NEURON_TPB_PART_CAM);
		arg.table = blob(source, engine, NEURON_TPB_PART_TABLE);
	}
	return copy_set_name(core, arg.set, source->set) ?:
		       ntpb_ioctl(core, NEURON_TPB_CAM_LOAD, &arg.hdr, sizeof(arg));
}

int ntpb_release(struct ntpb_core *core, enum neuron_tpb_engine engine, uint32_t q7_mask,
		 uint32_t flags)
{
	struct neuron_tpb_release arg = { .hdr.flags = flags,
					  .engine = engine,
					  .q7_mask = q7_mask };

	return ntpb_ioctl(core, NEURON_TPB_RELEASE, &arg.hdr, sizeof(arg));
}
