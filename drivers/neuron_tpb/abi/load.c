// SPDX-License-Identifier: GPL-2.0-only
/* The calls that load and release engines: fetch and check outside the gate, then write. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include "abi/blob.h"
#include "abi/ioctl.h"
#include "hw/regs.h"

#define ALL_ENGINES GENMASK(NEURON_TPB_ENGINES - 1, 0)

/* The order of AWS's runtime */
static const enum neuron_tpb_engine bring_up_order[NEURON_TPB_ENGINES] = {
	NEURON_TPB_ENGINE_POOL, NEURON_TPB_ENGINE_ACT, NEURON_TPB_ENGINE_DVE,
	NEURON_TPB_ENGINE_PE,	NEURON_TPB_ENGINE_SP,
};

/* Sets @source up for the named set, or else checks that the caller may bring its own blobs. */
static int tpb_choose_source(struct tpb_call *call, struct tpb_source *source, u32 flags,
			     const char *set)
{
	if (flags & NEURON_TPB_FROM_MEMORY)
		return set[0] ? tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED) :
				tpb_call_needs_privilege(call);
	if (memchr_inv(source->user, 0, sizeof(source->user)))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	source->dev = &call->core->dev;
	return tpb_source_name(source, set, &call->why);
}

static int tpb_check_cache_block_size(struct tpb_call *call, u32 size)
{
	if (!size)
		return 0;
	if (!is_power_of_2(size) || size < SZ_1K || size > SZ_16K)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_VALUE);
	return tpb_call_needs(call, NEURON_TPB_FEATURE_REGISTERS) ?: tpb_call_needs_privilege(call);
}

/* Once the NX is released, only the Q7s' memories can be loaded. Once a Q7 is, none can. */
static int tpb_check_stalled(const struct tpb_engine *engine, u32 parts, struct neuron_tpb_why *why)
{
	if (!engine->q7_released &&
	    (engine->run == NEURON_TPB_RUN_STALLED || parts == TPB_Q7_PARTS))
		return 0;

	why->engine = engine->id;
	return tpb_refuse(why, NEURON_TPB_WHY_RELEASED);
}

/* The owner tells a module which addresses to use, so only the fence holds it to the reach. */
static int tpb_check_confined(struct tpb_call *call, const struct tpb_source *source)
{
	if (tpb_claim_fence_state(call->core) == NEURON_TPB_FENCE_ON ||
	    tpb_file_privileged(call->file) || !tpb_source_is_module(source))
		return 0;
	return tpb_refuse(&call->why, NEURON_TPB_WHY_UNFENCED);
}

static int tpb_check_load(struct tpb_call *call, const struct tpb_engine *engine,
			  const struct tpb_source *source)
{
	return tpb_check_stalled(engine, source->parts, &call->why) ?:
		       tpb_check_confined(call, source);
}

/* Whether firmware may have written to the engine's memories: its own, or another engine's */
static bool tpb_open_to_firmware(const struct tpb_core *core, const struct tpb_engine *engine)
{
	if (core->fence.sealed && !tpb_reach_covers(&core->owner->reach, engine->addr, 1))
		return tpb_engine_released(engine);

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		if (tpb_engine_released(&core->engines[i]))
			return true;
	return false;
}

/* Firmware reads the cache block size and its engine's address as it boots, and dies on zeros. */
static int tpb_load_nx(struct tpb_core *core, struct tpb_engine *engine,
		       const struct tpb_blob *blobs, u32 cache_block_size)
{
	int err;

	tpb_engine_set_cache_block_size(engine, cache_block_size);
	err = tpb_load_pair(core, engine, blobs, NEURON_TPB_PART_NX_IRAM, NEURON_TPB_PART_NX_DRAM);
	if (!err)
		tpb_engine_write_address(engine);
	return err;
}

static int tpb_load_q7s(struct tpb_core *core, struct tpb_engine *engine,
			const struct tpb_blob *blobs)
{
	/* That address is the only way for a Q7 to tell which core it is in. */
	if (!(engine->loaded & TPB_NX_PARTS))
		tpb_engine_write_address(engine);
	tpb_watch_route_q7s(core);
	return tpb_load_pair(core, engine, blobs, NEURON_TPB_PART_Q7_DRAM, NEURON_TPB_PART_Q7_IRAM);
}

static int tpb_load_decoder(struct tpb_core *core, struct tpb_engine *engine,
			    const struct tpb_blob *blobs, bool hw_decode)
{
	int err = tpb_load_pair(core, engine, blobs, NEURON_TPB_PART_CAM, NEURON_TPB_PART_TABLE);

	if (!err)
		tpb_engine_set_decoder(engine, hw_decode);
	return err;
}

/* Writes all that @source holds, in AWS's order, once tpb_check_load() has passed. */
static int tpb_load_engine(struct tpb_call *call, struct tpb_engine *engine,
			   const struct tpb_source *source, u32 cache_block_size, bool hw_decode)
{
	struct tpb_core *core = call->core;
	int err = tpb_copier_error(&core->copier);

	if (tpb_open_to_firmware(core, engine))
		tpb_engine_assume_dirty(engine, source->parts);
	if (!err && source->parts & TPB_NX_PARTS)
		err = tpb_load_nx(core, engine, source->blobs, cache_block_size);
	if (!err && source->parts & TPB_Q7_PARTS)
		err = tpb_load_q7s(core, engine, source->blobs);
	if (!err && source->parts & TPB_CAM_PARTS)
		err = tpb_load_decoder(core, engine, source->blobs, hw_decode);
	if (err)
		call->why.engine = engine->id;
	return tpb_copy_result(&call->why, err);
}

static int tpb_load_one(struct tpb_call *call, const struct tpb_source *source,
			u32 cache_block_size, bool hw_decode)
{
	int err = tpb_call_enter(call);

	if (err)
		return err;
	err = tpb_check_load(call, call->engine, source);
	if (!err)
		err = tpb_load_engine(call, call->engine, source, cache_block_size, hw_decode);
	return tpb_call_leave(call, err);
}

/* Fetches the pairs that @flags name or, if they name none, those that the source has. */
static int tpb_fetch_firmware(struct tpb_call *call, struct tpb_source *source, u32 flags)
{
	u32 parts = (flags & NEURON_TPB_LOAD_NX ? TPB_NX_PARTS : 0) |
		    (flags & NEURON_TPB_LOAD_Q7 ? TPB_Q7_PARTS : 0);
	const struct tpb_engine *engine = call->engine;
	struct neuron_tpb_why *why = &call->why;
	int err;

	if (!tpb_engine_has_q7s(engine) &&
	    (parts & TPB_Q7_PARTS || source->user[NEURON_TPB_PART_Q7_IRAM].size ||
	     source->user[NEURON_TPB_PART_Q7_DRAM].size))
		return tpb_refuse(why, NEURON_TPB_WHY_NOT_ON_ENGINE);
	if (parts || !tpb_engine_has_q7s(engine))
		return tpb_source_fetch(source, engine, parts ?: TPB_NX_PARTS, why);

	err = tpb_source_fetch_optional(source, engine, TPB_NX_PARTS, why) ?:
		      tpb_source_fetch_optional(source, engine, TPB_Q7_PARTS, why);
	if (err || source->parts)
		return err;

	why->part = NEURON_TPB_PART_NX_IRAM;
	return tpb_refuse(why,
			  source->set ? NEURON_TPB_WHY_BLOB_MISSING : NEURON_TPB_WHY_BLOB_EMPTY);
}

int tpb_ioctl_load(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_load *load = arg;
	struct tpb_source source = {};
	int err;

	memcpy(source.user, load->blobs, sizeof(load->blobs));
	err = tpb_check_cache_block_size(call, load->cache_block_size);
	if (!err)
		err = tpb_choose_source(call, &source, load->hdr.flags, load->set);
	if (!err)
		err = tpb_fetch_firmware(call, &source, load->hdr.flags);
	if (!err)
		err = tpb_load_one(call, &source, load->cache_block_size, false);

	load->loaded = source.parts;
	tpb_source_put(&source);
	return err;
}

int tpb_ioctl_cam_load(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_cam_load *load = arg;
	struct tpb_source source = {
		.user[NEURON_TPB_PART_CAM] = load->cam,
		.user[NEURON_TPB_PART_TABLE] = load->table,
	};
	int err;

	if (!(call->engine->has_parts & TPB_CAM_PARTS))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_ON_ENGINE);

	err = tpb_choose_source(call, &source, load->hdr.flags, load->set);
	if (!err)
		err = tpb_source_fetch(&source, call->engine, TPB_CAM_PARTS, &call->why);
	if (!err)
		err = tpb_load_one(call, &source, 0, load->hdr.flags & NEURON_TPB_CAM_HW_DECODE);

	tpb_source_put(&source);
	return err;
}

static int tpb_check_release(struct tpb_call *call, const struct neuron_tpb_release *release)
{
	bool nx_only = release->hdr.flags & NEURON_TPB_RELEASE_NX_ONLY;
	bool start = release->hdr.flags & NEURON_TPB_RELEASE_START_Q7;
	const struct tpb_engine *engine = call->engine;
	struct neuron_tpb_why *why = &call->why;
	u32 enough = nx_only ? TPB_NX_PARTS : TPB_NX_PARTS | TPB_Q7_PARTS;
	u32 mask = release->q7_mask;

	if (mask & ~TPB_ALL_Q7S)
		return tpb_refuse(why, NEURON_TPB_WHY_INDEX);
	if (nx_only && (mask || start))
		return tpb_refuse(why, NEURON_TPB_WHY_FLAGS);
	if ((mask || start) && !tpb_engine_has_q7s(engine))
		return tpb_refuse(why, NEURON_TPB_WHY_NOT_ON_ENGINE);

	if (!tpb_core_has(call->core, NEURON_TPB_FEATURE_Q7_CONTROL)) {
		if (start || (mask && mask != TPB_ALL_Q7S) ||
		    (nx_only && tpb_engine_has_q7s(engine)))
			return tpb_refuse(why, NEURON_TPB_WHY_GENERATION);
		/* The Q7s leave with the NX, so it cannot stay behind. */
		enough = TPB_NX_PARTS;
	}

	if ((mask || start) && !(engine->loaded & TPB_Q7_PARTS))
		why->part = NEURON_TPB_PART_Q7_IRAM;
	else if (!(engine->loaded & enough))
		why->part = NEURON_TPB_PART_NX_IRAM;
	else
		return start ? tpb_call_needs_privilege(call) : 0;
	return tpb_refuse(why, NEURON_TPB_WHY_NO_FIRMWARE);
}

int tpb_ioctl_release(struct tpb_call *call, void *arg)
{
	const struct neuron_tpb_release *release = arg;
	bool start = release->hdr.flags & NEURON_TPB_RELEASE_START_Q7;
	struct tpb_engine *engine = call->engine;
	bool nx = engine->loaded & TPB_NX_PARTS && engine->run == NEURON_TPB_RUN_STALLED;
	int err = tpb_check_release(call, release);
	u32 q7s = 0;

	if (err)
		return err;

	if (engine->loaded & TPB_Q7_PARTS && !(release->hdr.flags & NEURON_TPB_RELEASE_NX_ONLY))
		q7s = (release->q7_mask ?: TPB_ALL_Q7S) & ~engine->q7_released;
	if (!nx && !q7s && !start)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RELEASED);

	call->core->dirt.exposed = true;
	tpb_engine_release(engine, nx, q7s);
	if (start)
		tpb_write_once(&engine->regs, TPB_Q7_START_CTRL, TPB_START);
	return 0;
}

static int tpb_check_bring_up(struct tpb_call *call, const struct neuron_tpb_bring_up *up)
{
	unsigned long hw_decode = up->hw_decode;
	unsigned int id;

	if (up->engines & ~ALL_ENGINES || up->hw_decode & ~up->engines)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_ENGINE);
	if (up->blobs && !(up->hdr.flags & NEURON_TPB_FROM_MEMORY))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_RESERVED);
	if (hw_decode && up->hdr.flags & NEURON_TPB_UP_NO_CAM)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_FLAGS);

	for_each_set_bit(id, &hw_decode, NEURON_TPB_ENGINES) {
		if (call->core->engines[id].has_parts & TPB_CAM_PARTS)
			continue;
		call->why.engine = id;
		return tpb_call_needs(call, NEURON_TPB_FEATURE_CAM) ?:
			       tpb_refuse(&call->why, NEURON_TPB_WHY_NOT_ON_ENGINE);
	}
	return tpb_check_cache_block_size(call, up->cache_block_size);
}

static int tpb_check_sentinel(struct tpb_call *call, const struct tpb_source *source,
			      enum neuron_tpb_engine id, enum neuron_tpb_part dram)
{
	if (!(source->parts & BIT(dram)) ||
	    tpb_parcel_word(source->blobs[dram].parcel, 0) == NEURON_TPB_SENTINEL_BOOT)
		return 0;

	call->why.engine = id;
	call->why.part = dram;
	return tpb_refuse(&call->why, NEURON_TPB_WHY_NO_SENTINEL);
}

static int tpb_bring_up_fetch(struct tpb_call *call, const struct neuron_tpb_bring_up *up,
			      enum neuron_tpb_engine id, struct tpb_source *source)
{
	const struct neuron_tpb_blob __user *blobs = u64_to_user_ptr(up->blobs);
	const struct tpb_engine *engine = &call->core->engines[id];
	u32 parts = engine->has_parts, flags = up->hdr.flags;
	int err = tpb_choose_source(call, source, flags, up->set);

	if (err)
		return err;
	if (!source->set && copy_from_user(source->user, blobs + (size_t)id * NEURON_TPB_PARTS,
					   sizeof(source->user)))
		return -EFAULT;

	if (flags & NEURON_TPB_UP_NO_Q7)
		parts &= ~TPB_Q7_PARTS;
	if (flags & NEURON_TPB_UP_NO_CAM)
		parts &= ~TPB_CAM_PARTS;
	err = tpb_source_fetch(source, engine, parts, &call->why);
	if (err || flags & NEURON_TPB_UP_NO_SENTINEL)
		return err;

	return tpb_check_sentinel(call, source, id, NEURON_TPB_PART_NX_DRAM) ?:
		       tpb_check_sentinel(call, source, id, NEURON_TPB_PART_Q7_DRAM);
}

/* @sources is in the order of bring-up; those of engines that are left out are empty. */
static int tpb_bring_up_write(struct tpb_call *call, const struct neuron_tpb_bring_up *up,
			      const struct tpb_source *sources)
{
	bool need_sentinel = !(up->hdr.flags & NEURON_TPB_UP_NO_SENTINEL);
	struct tpb_engine *engines = call->core->engines;
	int err = tpb_call_enter(call);

	if (err)
		return err;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++)
		if (sources[i].parts)
			err = tpb_check_load(call, &engines[bring_up_order[i]], &sources[i]);

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++) {
		struct tpb_engine *engine = &engines[bring_up_order[i]];
		u32 missing;

		if (!sources[i].parts)
			continue;
		err = tpb_load_engine(call, engine, &sources[i], up->cache_block_size,
				      up->hw_decode & BIT(engine->id));
		if (err)
			break;
		call->core->dirt.exposed = true;
		missing = tpb_engine_release(engine, true,
					     sources[i].parts & TPB_Q7_PARTS ? TPB_ALL_Q7S : 0);
		if (missing && need_sentinel) {
			call->why.engine = engine->id;
			call->why.part = __ffs(missing);
			err = tpb_refuse(&call->why, NEURON_TPB_WHY_SENTINEL_LOST);
		}
	}

	return tpb_call_leave(call, err);
}

int tpb_ioctl_bring_up(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_bring_up *up = arg;
	struct tpb_source *sources;
	int err;

	if (!up->engines)
		up->engines = ALL_ENGINES;
	err = tpb_check_bring_up(call, up);
	if (err)
		return err;

	sources = kcalloc(NEURON_TPB_ENGINES, sizeof(*sources), GFP_KERNEL);
	if (!sources)
		return -ENOMEM;

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES && !err; i++)
		if (up->engines & BIT(bring_up_order[i]))
			err = tpb_bring_up_fetch(call, up, bring_up_order[i], &sources[i]);
	if (!err)
		err = tpb_bring_up_write(call, up, sources);

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		tpb_source_put(&sources[i]);
	kfree(sources);
	return err;
}
