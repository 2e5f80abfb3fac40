// SPDX-License-Identifier: MIT
/* Loading and releasing firmware. */
#include <stdio.h>

#include "image.h"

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
static struct ntpb_blob part_of(const struct ntpb_firmware *firmware, unsigned int engine,
				unsigned int part)
{
	return engine < NEURON_TPB_ENGINES ? firmware->blobs[engine][part] :
					     (struct ntpb_blob){ 0 };
}

static struct neuron_tpb_blob for_driver(struct ntpb_blob blob)
{
	return (struct neuron_tpb_blob){ .data = (uintptr_t)blob.data, .size = blob.size };
}

/* An engine's images from memory, as the driver takes them */
struct engine_images {
	struct ntpb_images nx, q7;
};

static int prepare_pair(const struct ntpb_core *core, const struct ntpb_firmware *firmware,
			unsigned int engine, unsigned int first, struct ntpb_images *images)
{
	struct neuron_tpb_why why;
	char name[96];
	int err;

	snprintf(name, sizeof(name), "%s: %s: the %s firmware", core->name,
		 ntpb_name(NTPB_NAMES_ENGINE, engine), ntpb_is_q7(first) ? "Q7" : "NX");
	*images = (struct ntpb_images){
		.arch = core->info.arch,
		.first = first,
		.name = name,
		.blobs = { part_of(firmware, engine, first), part_of(firmware, engine, first + 1) },
	};
	err = ntpb_images_prepare(images);
	images->name = NULL;
	if (err) {
		why = *ntpb_error_why();
		why.engine = engine;
		why.part = part_of(firmware, engine, first).size ? first : first + 1;
		ntpb_error_set_why(&why);
	}
	return err;
}

/* @which is NEURON_TPB_LOAD_NX, NEURON_TPB_LOAD_Q7 or both. */
static int prepare_engine(const struct ntpb_core *core, const struct ntpb_firmware *firmware,
			  unsigned int engine, uint32_t which, struct engine_images *images)
{
	int err = 0;

	if (which & NEURON_TPB_LOAD_NX)
		err = prepare_pair(core, firmware, engine, NEURON_TPB_PART_NX_IRAM, &images->nx);
	if (which & NEURON_TPB_LOAD_Q7 && !err)
		err = prepare_pair(core, firmware, engine, NEURON_TPB_PART_Q7_IRAM, &images->q7);
	return err;
}

/* Only a kernel of neuron-tpb-cc is known to be content with an NX that does nothing. */
static bool needs_only_idle_nx(const struct engine_images *images)
{
	return ntpb_images_control(&images->q7) && !images->nx.blobs[IRAM].size &&
	       !images->nx.blobs[DRAM].size;
}

static void add_idle_nx(struct engine_images *images)
{
	memcpy(images->nx.blobs, ntpb_idle_nx, sizeof(ntpb_idle_nx));
}

static void list_images(const struct engine_images *images, struct neuron_tpb_blob *blobs)
{
	for (unsigned int memory = 0; memory < MEMORIES; memory++) {
		blobs[NEURON_TPB_PART_NX_IRAM + memory] = for_driver(images->nx.blobs[memory]);
		blobs[NEURON_TPB_PART_Q7_IRAM + memory] = for_driver(images->q7.blobs[memory]);
	}
}

static void free_images(struct engine_images *images)
{
	ntpb_images_free(&images->nx);
	ntpb_images_free(&images->q7);
}

static int bring_up_from_memory(struct ntpb_core *core, const struct ntpb_firmware *firmware,
				struct neuron_tpb_bring_up *arg)
{
	struct neuron_tpb_blob blobs[NEURON_TPB_ENGINES][NEURON_TPB_PARTS] = { 0 };
	struct engine_images images[NEURON_TPB_ENGINES] = { 0 };
	int err = 0;

	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES && !err; engine++) {
		uint32_t which = NEURON_TPB_LOAD_NX;

		if (arg->engines && !(arg->engines >> engine & 1))
			continue;
		if (engine == NEURON_TPB_ENGINE_POOL && !(arg->hdr.flags & NEURON_TPB_UP_NO_Q7))
			which |= NEURON_TPB_LOAD_Q7;
		err = prepare_engine(core, firmware, engine, which, &images[engine]);
		if (needs_only_idle_nx(&images[engine]))
			add_idle_nx(&images[engine]);
		list_images(&images[engine], blobs[engine]);
		for (unsigned int part = NEURON_TPB_PART_CAM; part < NEURON_TPB_PARTS; part++)
			blobs[engine][part] = for_driver(firmware->blobs[engine][part]);
	}
	arg->blobs = (uintptr_t)blobs;
	if (!err)
		err = ntpb_ioctl(core, NEURON_TPB_BRING_UP, &arg->hdr, sizeof(*arg));
	for (unsigned int engine = 0; engine < NEURON_TPB_ENGINES; engine++)
		free_images(&images[engine]);
	return err;
}

int ntpb_bring_up(struct ntpb_core *core, const struct ntpb_firmware *firmware, uint32_t engines,
		  uint32_t hw_decode, uint32_t flags)
{
	const struct ntpb_firmware *source = firmware ?: &default_firmware;
	struct neuron_tpb_bring_up arg = {
		.hdr.flags = flags,
		.engines = engines,
		.hw_decode = hw_decode,
		.cache_block_size = source->cache_block_size,
	};
	int err = copy_set_name(core, arg.set, source->set);

	if (err)
		return err;
	if (flags & NEURON_TPB_FROM_MEMORY)
		return bring_up_from_memory(core, source, &arg);
	return ntpb_ioctl(core, NEURON_TPB_BRING_UP, &arg.hdr, sizeof(arg));
}

bool ntpb_q7s_lack_nx(struct ntpb_core *core)
{
	struct neuron_tpb_status status;

	return !(core->info.features & NEURON_TPB_FEATURE_Q7_CONTROL) &&
	       !ntpb_status(core, NEURON_TPB_ENGINE_POOL, 0, &status) &&
	       !(status.loaded >> NEURON_TPB_PART_NX_IRAM & 1);
}

static int load_from_memory(struct ntpb_core *core, const struct ntpb_firmware *firmware,
			    struct neuron_tpb_load *arg)
{
	const uint32_t both = NEURON_TPB_LOAD_NX | NEURON_TPB_LOAD_Q7;
	uint32_t which = arg->hdr.flags & both;
	struct engine_images images = { 0 };
	int err = prepare_engine(core, firmware, arg->engine, which ?: both, &images);

	if (!err && which != both && needs_only_idle_nx(&images) && ntpb_q7s_lack_nx(core)) {
		add_idle_nx(&images);
		arg->hdr.flags |= both;
	}
	list_images(&images, arg->blobs);
	if (!err)
		err = ntpb_ioctl(core, NEURON_TPB_LOAD, &arg->hdr, sizeof(*arg));
	free_images(&images);
	return err;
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
	int err = copy_set_name(core, arg.set, source->set);

	if (err)
		return err;
	if (flags & NEURON_TPB_FROM_MEMORY)
		err = load_from_memory(core, source, &arg);
	else
		err = ntpb_ioctl(core, NEURON_TPB_LOAD, &arg.hdr, sizeof(arg));
	return err ?: (int)arg.loaded;
}

int ntpb_cam_load(struct ntpb_core *core, enum neuron_tpb_engine engine,
		  const struct ntpb_firmware *firmware, uint32_t flags)
{
	const struct ntpb_firmware *source = firmware ?: &default_firmware;
	struct neuron_tpb_cam_load arg = { .hdr.flags = flags, .engine = engine };

	if (flags & NEURON_TPB_FROM_MEMORY) {
		arg.cam = for_driver(part_of(source, engine, NEURON_TPB_PART_CAM));
		arg.table = for_driver(part_of(source, engine, NEURON_TPB_PART_TABLE));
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
	int err = ntpb_ioctl(core, NEURON_TPB_RELEASE, &arg.hdr, sizeof(arg));
	struct neuron_tpb_status status;

	if (err != -ENODATA || core->info.features & NEURON_TPB_FEATURE_Q7_CONTROL ||
	    ntpb_status(core, engine, 0, &status) ||
	    !(status.loaded >> NEURON_TPB_PART_Q7_IRAM & 1))
		return err;
	ntpb_fail(ENODATA, "%s: cannot release the engine: pool: %s; %s", core->name,
		  "on sunda the Q7s leave their stall only with the NX, which has no firmware",
		  "load NX firmware too, such as the toolkit's nx.elf");
	ntpb_error_set_why(&arg.hdr.why);
	return err;
}
