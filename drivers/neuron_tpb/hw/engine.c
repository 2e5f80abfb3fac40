// SPDX-License-Identifier: GPL-2.0-only
/* Setting an engine up, and releasing its processors. */

#include "hw/engine.h"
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

/* @sbuf is the SoC address of the SBUF at the start of @slot. */
void tpb_engine_init(struct tpb_engine *engine, const struct tpb_arch *arch,
		     enum neuron_tpb_engine id, const struct tpb_block *slot, u64 sbuf)
{
	const struct tpb_engine_layout *layout = &arch->engine[id];

	*engine = (struct tpb_engine){
		.regs = tpb_block_at(slot, layout->block + LOCAL_REG),
		.slot = *slot,
		.arch = arch,
		.addr = sbuf + arch->control_gap + layout->block,
		.id = id,
		.has_parts = TPB_NX_PARTS | (layout->cam ? TPB_CAM_PARTS : 0) |
			     (id == NEURON_TPB_ENGINE_POOL ? TPB_Q7_PARTS : 0),
	};
}

/* Drops what has been set up. What it has made dirty stays noted, for the scrub. */
void tpb_engine_forget(struct tpb_engine *engine)
{
	engine->loaded = 0;
	engine->run = NEURON_TPB_RUN_STALLED;
	engine->q7_released = 0;
	engine->start = (struct tpb_start_request){};
	engine->halt = (struct tpb_halt_request){};
	engine->breakpoints = 0;
	engine->break_once = false;
	engine->windows = (struct tpb_windows){};
}

/* Where a memory is in the slot */
u32 tpb_part_offset(const struct tpb_engine *engine, enum neuron_tpb_part part, unsigned int q7)
{
	const struct tpb_arch *arch = engine->arch;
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

/* Notes that these memories may hold anything, up to their ends. */
void tpb_engine_assume_dirty(struct tpb_engine *engine, unsigned long parts)
{
	const u32 *sizes = engine->arch->part_size;
	unsigned int part;

	for_each_set_bit(part, &parts, NEURON_TPB_PARTS)
		engine->parts[part].dirty = max(engine->parts[part].dirty, sizes[part]);
}

void tpb_engine_set_decoder(struct tpb_engine *engine, bool hardware)
{
	engine->regs_written = true;
	/* The register has bits that no source describes. */
	tpb_update(&engine->regs, TPB_DECODE_CONTROL, TPB_DECODE_DISABLE,
		   hardware ? 0 : TPB_DECODE_DISABLE);
}

void tpb_engine_write_address(struct tpb_engine *engine)
{
	tpb_engine_write(engine, engine->arch->nx.base_lo, lower_32_bits(engine->addr));
	tpb_engine_write(engine, engine->arch->nx.base_hi, upper_32_bits(engine->addr));
}

/* A @size of 0 stands for the default. */
void tpb_engine_set_cache_block_size(struct tpb_engine *engine, u32 size)
{
	if (tpb_engine_has(engine, NEURON_TPB_FEATURE_REGISTERS))
		tpb_engine_write(engine, TPB_LR_CACHE_BLOCK_SIZE, size ?: DEFAULT_CACHE_BLOCK_SIZE);
}

/* Returns the DRAM parts in which a processor that was just released had no sentinel. */
static u32 tpb_engine_answer_sentinels(struct tpb_engine *engine, enum neuron_tpb_part dram,
				       unsigned long processors)
{
	const struct tpb_block *slot = &engine->slot;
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
 * tpb_engine_release() - let processors leave their stall, and answer their boot sentinels
 * @engine: the engine
 * @nx: release its NX, which is loaded and stalled
 * @q7s: then these Q7s, which are loaded and stalled
 *
 * Return: a bit for each DRAM part in which one of them had no sentinel.
 */
u32 tpb_engine_release(struct tpb_engine *engine, bool nx, u32 q7s)
{
	u32 missing;

	if (nx) {
		/* Out of reset the hardware decodes, which is wrong without tables. */
		if (tpb_engine_has(engine, NEURON_TPB_FEATURE_CAM) &&
		    !(engine->loaded & TPB_CAM_PARTS))
			tpb_engine_set_decoder(engine, false);
		tpb_write(&engine->regs, engine->arch->nx.stall, 0);
		engine->run = NEURON_TPB_RUN_IDLE;
	}

	if (tpb_engine_has(engine, NEURON_TPB_FEATURE_Q7_CONTROL)) {
		engine->q7_released |= q7s;
		if (q7s)
			tpb_write(&engine->regs, TPB_Q7_RUN_STALL,
				  TPB_ALL_Q7S & ~engine->q7_released);
	} else if (tpb_engine_has_q7s(engine)) {
		/* They have no stall register of their own, and have left with the NX. */
		q7s = TPB_ALL_Q7S;
		engine->q7_released = q7s;
	}

	missing = tpb_engine_answer_sentinels(engine, NEURON_TPB_PART_NX_DRAM, nx);
	return missing | tpb_engine_answer_sentinels(engine, NEURON_TPB_PART_Q7_DRAM, q7s);
}
