// SPDX-License-Identifier: GPL-2.0-only
/* Writing an engine's memories, and releasing its processors. */

#include "abi/blob.h"
#include "abi/refusal.h"
#include "core/core.h"
#include "hw/regs.h"

/* From the engine's block */
#define NX_IRAM	  0x20000
#define NX_DRAM	  0x40000
#define LOCAL_REG 0x60000
/* From its CAM */
#define PROFILE_TABLE 0x1000

/* What the reset value of iram_block_size_mask stands for; the register itself resets to 0 */
#define DEFAULT_CACHE_BLOCK_SIZE 8192

const char *const tpb_engine_names[NEURON_TPB_ENGINES] = { "pe", "act", "pool", "dve", "sp" };

const char *const tpb_part_names[NEURON_TPB_PARTS] = {
	"nx_iram", "nx_dram", "q7_iram", "q7_dram", "cam", "table",
};

void tpb_engine_init(struct tpb_core *core, enum neuron_tpb_engine id)
{
	const struct tpb_engine_layout *layout = &core->arch->engine[id];
	struct tpb_engine *engine = &core->engines[id];

	engine->core = core;
	engine->id = id;
	engine->regs = tpb_block_at(&core->slot, layout->block + LOCAL_REG);
	tpb_windows_forget(&engine->windows);
	engine->has_parts = TPB_NX_PARTS;
	if (id == NEURON_TPB_ENGINE_POOL)
		engine->has_parts |= TPB_Q7_PARTS;
	if (layout->cam)
		engine->has_parts |= TPB_CAM_PARTS;
}

/* Drops what the owner has set up. What it has made dirty stays noted, for the scrub. */
void tpb_engine_forget(struct tpb_engine *engine)
{
	engine->loaded = 0;
	engine->run = NEURON_TPB_RUN_STALLED;
	engine->q7_released = 0;
	engine->start = (struct tpb_start_request){};
	engine->halt = (struct tpb_halt_request){};
	engine->breakpoints = 0;
	engine->break_once = false;
	tpb_windows_forget(&engine->windows);
}

u64 tpb_engine_addr(const struct tpb_engine *engine)
{
	return tpb_core_control_addr(engine->core, engine->core->arch->engine[engine->id].block);
}

/* Where a memory is in the core's slot */
u32 tpb_part_offset(const struct tpb_engine *engine, enum neuron_tpb_part part, unsigned int q7)
{
	const struct tpb_arch *arch = engine->core->arch;
	const struct tpb_engine_layout *layout = &arch->engine[engine->id];

	switch (part) {
	case NEURON_TPB_PART_NX_IRAM:
		return layout->block + NX_IRAM;
	case NEURON_TPB_PART_NX_DRAM:
		return layout->block + NX_DRAM;
	case NEURON_TPB_PART_Q7_IRAM:
		return arch->q7_iram + q7 * arch->q7_stride;
	case NEURON_TPB_PART_Q7_DRAM:
		return arch->q7_dram + q7 * arch->q7_stride;
	case NEURON_TPB_PART_CAM:
		return layout->cam;
	default:
		return layout->cam + PROFILE_TABLE;
	}
}

/* The NX goes first, so a released Q7 closes all memories; a released NX leaves the Q7s' open. */
int tpb_engine_check_stalled(const struct tpb_engine *engine, u32 parts, struct neuron_tpb_why *why)
{
	if (engine->run == NEURON_TPB_RUN_STALLED || parts == TPB_Q7_PARTS)
		if (!engine->q7_released)
			return 0;

	why->engine = engine->id;
	return tpb_refuse(why, NEURON_TPB_WHY_RELEASED);
}

/* Whether firmware may have written to the engine's memories: its own, or another engine's */
static bool tpb_engine_open_to_firmware(const struct tpb_engine *engine)
{
	const struct tpb_core *core = engine->core;

	if (core->fence.sealed && !tpb_reach_covers(&core->reach, tpb_engine_addr(engine), 1))
		return tpb_engine_released(engine);

	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++)
		if (tpb_engine_released(&core->engines[i]))
			return true;
	return false;
}

/* Makes one memory hold @blob and then zeros, without writing the zeros that it holds already. */
static void tpb_part_write(struct tpb_engine *engine, const struct tpb_source *source,
			   enum neuron_tpb_part part, unsigned int q7)
{
	const struct tpb_blob *blob = &source->blobs[part];
	const struct tpb_block *slot = &engine->core->slot;
	u32 offset = tpb_part_offset(engine, part, q7);
	u32 dirty = tpb_engine_open_to_firmware(engine) ? engine->core->arch->part_size[part] :
							  engine->parts[part].dirty;
	u32 both = min(blob->used, dirty);

	tpb_twice(slot->link) {
		tpb_post_block(slot, offset, blob->data, both);
		tpb_post_nonzero(slot, offset + both, blob->data + both, blob->used - both);
		tpb_post_zeros(slot, offset + both, dirty - both);
	}
}

static void tpb_engine_note_loaded(struct tpb_engine *engine, const struct tpb_source *source)
{
	unsigned long parts = source->parts;
	unsigned int i;

	for_each_set_bit(i, &parts, NEURON_TPB_PARTS) {
		struct tpb_part *part = &engine->parts[i];

		part->dirty = source->blobs[i].used;
		part->size = source->blobs[i].size;
		part->crc = source->blobs[i].crc;
		strscpy(part->set, source->set ?: "", sizeof(part->set));
	}
	engine->loaded |= source->parts;
}

static void tpb_engine_set_decoder(struct tpb_engine *engine, bool hardware)
{
	engine->regs_written = true;
	/* The register has bits that no source describes. */
	tpb_update(&engine->regs, TPB_DECODE_CONTROL, TPB_DECODE_DISABLE,
		   hardware ? 0 : TPB_DECODE_DISABLE);
}

static void tpb_engine_write_address(struct tpb_engine *engine)
{
	const struct tpb_nx_regs *nx = &engine->core->arch->nx;
	u64 addr = tpb_engine_addr(engine);

	tpb_engine_write(engine, nx->base_lo, lower_32_bits(addr));
	tpb_engine_write(engine, nx->base_hi, upper_32_bits(addr));
}

/* Firmware reads the cache block size and its engine's address as it boots, and dies on zeros. */
static void tpb_engine_load_nx(struct tpb_engine *engine, const struct tpb_source *source,
			       u32 cache_block_size)
{
	if (tpb_core_has(engine->core, NEURON_TPB_FEATURE_REGISTERS))
		tpb_engine_write(engine, TPB_LR_CACHE_BLOCK_SIZE,
				 cache_block_size ?: DEFAULT_CACHE_BLOCK_SIZE);
	tpb_part_write(engine, source, NEURON_TPB_PART_NX_IRAM, 0);
	tpb_part_write(engine, source, NEURON_TPB_PART_NX_DRAM, 0);
	tpb_engine_write_address(engine);
}

/**
 * tpb_engine_load() - write all that @source holds, in the order that AWS's runtime uses
 * @engine: one that tpb_engine_check_stalled() has passed
 * @source: checked blobs, in whole pairs
 * @cache_block_size: for NX firmware, or 0 for the default
 * @hw_decode: for a CAM: let the hardware decoder feed the engine
 */
void tpb_engine_load(struct tpb_engine *engine, const struct tpb_source *source,
		     u32 cache_block_size, bool hw_decode)
{
	if (source->parts & TPB_NX_PARTS)
		tpb_engine_load_nx(engine, source, cache_block_size);

	if (source->parts & TPB_Q7_PARTS) {
		/* It is the only way for a Q7 to tell which core it is in. */
		if (!((engine->loaded | source->parts) & TPB_NX_PARTS))
			tpb_engine_write_address(engine);
		tpb_queue_route_q7s(engine->core);
		for (unsigned int q7 = 0; q7 < NEURON_TPB_Q7S; q7++) {
			tpb_part_write(engine, source, NEURON_TPB_PART_Q7_DRAM, q7);
			tpb_part_write(engine, source, NEURON_TPB_PART_Q7_IRAM, q7);
			cond_resched();
		}
	}

	if (source->parts & TPB_CAM_PARTS) {
		tpb_part_write(engine, source, NEURON_TPB_PART_CAM, 0);
		tpb_part_write(engine, source, NEURON_TPB_PART_TABLE, 0);
		tpb_engine_set_decoder(engine, hw_decode);
	}
	tpb_engine_note_loaded(engine, source);
}

/* Returns the DRAM parts in which a processor that was just released had no sentinel. */
static u32 tpb_engine_claim_sentinels(struct tpb_engine *engine, enum neuron_tpb_part dram,
				      unsigned long processors)
{
	const struct tpb_block *slot = &engine->core->slot;
	u32 missing = 0;
	unsigned int i;

	if (!(engine->loaded & BIT(dram)))
		return 0;

	for_each_set_bit(i, &processors, NEURON_TPB_Q7S) {
		u32 offset = tpb_part_offset(engine, dram, i);

		if (tpb_read(slot, offset) == NEURON_TPB_SENTINEL_BOOT)
			tpb_write(slot, offset, NEURON_TPB_SENTINEL_CLAIMED);
		else
			missing = BIT(dram);
	}
	return missing;
}

/**
 * tpb_engine_release() - let processors leave their stall, and claim their boot sentinels
 * @engine: the engine
 * @nx: release its NX, which is loaded and stalled
 * @q7s: then these Q7s, which are loaded and stalled
 * @need_sentinel: fail if one of them has none
 * @why: for that failure
 *
 * Return: 0 or -EIO; the processors are released in any case.
 */
int tpb_engine_release(struct tpb_engine *engine, bool nx, u32 q7s, bool need_sentinel,
		       struct neuron_tpb_why *why)
{
	struct tpb_core *core = engine->core;
	u32 missing;

	core->exposed = true;
	if (nx) {
		/* Out of reset the hardware decodes, which is wrong without tables. */
		if (tpb_core_has(core, NEURON_TPB_FEATURE_CAM) && !(engine->loaded & TPB_CAM_PARTS))
			tpb_engine_set_decoder(engine, false);
		tpb_write(&engine->regs, core->arch->nx.stall, 0);
		engine->run = NEURON_TPB_RUN_IDLE;
	}

	if (tpb_core_has(core, NEURON_TPB_FEATURE_Q7_CONTROL)) {
		engine->q7_released |= q7s;
		if (q7s)
			tpb_write(&engine->regs, TPB_Q7_RUN_STALL,
				  TPB_ALL_Q7S & ~engine->q7_released);
	} else if (tpb_engine_has_q7s(engine)) {
		/* They have no stall register of their own, and have left with the NX. */
		q7s = TPB_ALL_Q7S;
		engine->q7_released = q7s;
	}

	missing = tpb_engine_claim_sentinels(engine, NEURON_TPB_PART_NX_DRAM, nx);
	missing |= tpb_engine_claim_sentinels(engine, NEURON_TPB_PART_Q7_DRAM, q7s);
	if (!missing || !need_sentinel)
		return 0;

	why->engine = engine->id;
	why->part = __ffs(missing);
	return tpb_refuse(why, NEURON_TPB_WHY_SENTINEL_LOST);
}
