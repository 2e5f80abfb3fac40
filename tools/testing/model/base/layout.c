// SPDX-License-Identifier: GPL-2.0-only
/* The three generations' BAR0 maps, and decoding an offset by them. */
#include <stdio.h>
#include <string.h>

#include "layout.h"

#define GIB	      (1ULL << 30)
#define UNIT_SIZE     0x1000u
#define REMAPPER_SIZE 0x800u
#define SPROT_STRIDE  0x10000u

#define TWO_DIE_CHIP                                                                       \
	.dies = 2, .stacks = 4, .sprots = 5, .bar0_size = 4 * GIB, .bar4_size = 256 * GIB, \
	.first_slot = 0xd0000000, .apb = 0, .misc_ram = 0x06c84000, .root = 0x06c82000,    \
	.notific = { 0x06001000, 0x06181000, 0x06401000, 0x06581000 },                     \
	.leaf = { 0x0c800000, 0x0c900000, 0x0ca00000, 0x0cb00000 }, .remapper = 0x5000,    \
	.engine_base = { 0x2600000, 0x2400000, 0x3000000, 0x2b00000, 0x2800000 },          \
	.firmware_api = 7

const struct generation generations[] = {
	[SOC_SUNDA] = {
		.name = "sunda",
		.arch = SOC_SUNDA,
		.device_id = { 0x7164, 0x7264 },
		.dies = 1,
		.stacks = 2,
		.sprots = 1,
		.bar0_size = GIB,
		.bar4_size = 32 * GIB,
		.first_slot = 0,
		.apb = 0x30000000,
		.misc_ram = 0x30fa0000,
		.root = 0x30f82000,
		.notific = { 0x30535000, 0x30c35000 },
		.leaf = { 0x30530000, 0x30c30000 },
		.remapper = 0x3000,
		.deny_trigger = 131,
		.engine_base = { 0x2600000, 0x2400000, 0x2900000, 0x2b00000, 0x2800000 },
		.firmware_api = 5,
	},
	[SOC_CAYMAN] = {
		.name = "cayman",
		.arch = SOC_CAYMAN,
		.device_id = { 0x7364, 0x7364 },
		.deny_trigger = 136,
		TWO_DIE_CHIP,
	},
	[SOC_MARIANA] = {
		.name = "mariana",
		.arch = SOC_MARIANA,
		.device_id = { 0x7564, 0x7565 },
		.deny_trigger = 132,
		TWO_DIE_CHIP,
	},
};

static struct region *add_region(struct layout *layout, enum block_kind kind, unsigned int owner,
				 uint32_t base, uint32_t size)
{
	struct region *region = &layout->region[layout->regions];

	*region = (struct region){ kind, owner, base, size, size };
	for (uint32_t at = base; at < base + size; at += 1u << PAGE_BITS)
		layout->region_at[at >> PAGE_BITS] = layout->regions;
	layout->regions++;
	return region;
}

static void add_engine(struct layout *layout, enum engine_index engine)
{
	bool sunda = layout->gen.arch == SOC_SUNDA;
	uint32_t base = layout->gen.engine_base[engine];
	uint32_t cam = base + (engine == DVE ? 0x88000 : 0x70000);
	uint32_t dram = sunda ? 0x4000 : 0x10000;
	bool wide_dram = layout->gen.arch == SOC_MARIANA && engine == POOL;

	add_region(layout, BLOCK_IRAM, engine, base + 0x20000, sunda ? 0x10000 : 0x20000);
	add_region(layout, BLOCK_DRAM, engine, base + 0x40000, dram << wide_dram)->loaded = dram;
	add_region(layout, BLOCK_LOCAL_REG, engine, base + LOCAL_REG_OFFSET, 0x10000);
	if (sunda)
		return;
	add_region(layout, BLOCK_FIRMWARE_RAM, engine, base, engine == PE ? 0x20000 : 0x8000);
	if (engine == DVE)
		add_region(layout, BLOCK_FIRMWARE_RAM, engine, base + 0x80000, 0x7400);
	if (engine == SP)
		return;
	add_region(layout, BLOCK_CAM, engine, cam, 0x1000);
	add_region(layout, BLOCK_TABLE, engine, cam + 0x1000, 0x2000);
}

void layout_init(struct layout *layout, enum soc_arch arch)
{
	memset(layout, 0, sizeof(*layout));
	layout->gen = generations[arch];
	layout->tpbs = soc_tpb_count(arch);
	layout->dma_engines = layout->tpbs * LOCAL_DMA_ENGINES + 2 * layout->gen.dies;
	add_region(layout, BLOCK_HOLE, 0, 0, 0);
	add_region(layout, BLOCK_SBUF, 0, 0, SBUF_SIZE);
	add_region(layout, BLOCK_PSUM, 0, SBUF_SIZE, PSUM_SIZE);
	add_region(layout, BLOCK_EVT_SEM, 0, EVT_SEM_BASE, 0x2000);
	for (enum engine_index engine = PE; engine < ENGINES; engine++)
		add_engine(layout, engine);
	for (unsigned int q7 = 0; q7 < SOC_Q7S; q7++) {
		add_region(layout, BLOCK_IRAM, ENGINES + q7, soc_q7_bank(arch, q7, SOC_Q7_IRAM),
			   soc_q7_bank_size(arch, SOC_Q7_IRAM));
		add_region(layout, BLOCK_DRAM, ENGINES + q7, soc_q7_bank(arch, q7, SOC_Q7_DRAM),
			   soc_q7_bank_size(arch, SOC_Q7_DRAM));
	}
}

const struct region *layout_find(const struct layout *layout, enum block_kind kind,
				 unsigned int owner)
{
	for (unsigned int i = 1; i < layout->regions; i++)
		if (layout->region[i].kind == kind && layout->region[i].owner == owner)
			return &layout->region[i];
	return NULL;
}

static struct block decode_tpb_apb(const struct generation *gen, int tpb, uint32_t offset)
{
	uint32_t in_die = offset - layout_die(tpb) * DIE_STRIDE;
	uint32_t notific = in_die - gen->notific[tpb % 4];
	uint32_t leaf = in_die - gen->leaf[tpb % 4];
	uint32_t remapper = leaf - gen->remapper;

	if (notific < UNIT_SIZE)
		return (struct block){ BLOCK_NOTIFIC, tpb, 0, notific };
	if (notific + UNIT_SIZE < UNIT_SIZE)
		return (struct block){ BLOCK_TPB_FILE, tpb, 0, notific + UNIT_SIZE };
	if (leaf < 2 * UNIT_SIZE)
		return (struct block){ BLOCK_LEAF, tpb, leaf / UNIT_SIZE, leaf % UNIT_SIZE };
	if (remapper / SPROT_STRIDE < gen->sprots && remapper % SPROT_STRIDE < REMAPPER_SIZE)
		return (struct block){ BLOCK_REMAPPER, tpb, remapper / SPROT_STRIDE,
				       remapper % SPROT_STRIDE };
	return (struct block){ BLOCK_HOLE, -1, 0, offset };
}

/* @count DMA engines from number @first on have their registers from @part on at @base. */
struct dma_range {
	uint32_t base, stride, count, first, part, size;
};

static const struct dma_range sunda_dma[] = {
	{ 0x30000000, 0x40000, 16, 0, 0, DMA_APP },
	{ 0x30400000, 0x7000, 16, 0, DMA_APP, UNIT_SIZE },
	{ 0x30700000, 0x40000, 16, 16, 0, DMA_APP },
	{ 0x30b00000, 0x7000, 16, 16, DMA_APP, UNIT_SIZE },
	{ 0x30600000, 0x700000, 2, 32, 0, DMA_FIS },
	{ 0 },
};

static const struct dma_range two_die_dma[] = {
	{ 0x82000000, 0x100000, 32, 0, 0, DMA_FIS },
	{ 0x94000000, 0x100000, 32, 32, 0, DMA_FIS },
	{ 0xa2000000, 0x100000, 32, 64, 0, DMA_FIS },
	{ 0xb4000000, 0x100000, 32, 96, 0, DMA_FIS },
	{ 0x8c000000, 0x20000, 32, 0, DMA_FIS, UNIT_SIZE },
	{ 0x9c400000, 0x20000, 32, 32, DMA_FIS, UNIT_SIZE },
	{ 0xac000000, 0x20000, 32, 64, DMA_FIS, UNIT_SIZE },
	{ 0xbc400000, 0x20000, 32, 96, DMA_FIS, UNIT_SIZE },
	{ 0x06800000, 0x100000, 2, 128, 0, DMA_FIS },
	{ 0x46800000, 0x100000, 2, 130, 0, DMA_FIS },
	{ 0 },
};

static struct block decode_dma(const struct dma_range *range, uint32_t offset)
{
	for (; range->count; range++) {
		uint32_t index = (offset - range->base) / range->stride;
		uint32_t within = (offset - range->base) % range->stride;

		if (index < range->count && within < range->size)
			return (struct block){ BLOCK_DMA, -1, range->first + index,
					       range->part + within };
	}
	return (struct block){ BLOCK_HOLE, -1, 0, offset };
}

struct block layout_decode(const struct layout *layout, uint32_t offset)
{
	const struct generation *gen = &layout->gen;
	uint32_t in_slots = offset - gen->first_slot;

	if (in_slots / SLOT_SIZE < layout->tpbs) {
		const struct region *region = layout_region(layout, in_slots % SLOT_SIZE);

		return (struct block){ region->kind, in_slots / SLOT_SIZE, region->owner,
				       in_slots % SLOT_SIZE - region->base };
	}
	for (unsigned int tpb = 0; tpb < layout->tpbs; tpb++) {
		struct block block = decode_tpb_apb(gen, tpb, offset);

		if (block.kind != BLOCK_HOLE)
			return block;
	}
	for (unsigned int die = 0; die < gen->dies; die++)
		if (offset - die * DIE_STRIDE - gen->root < UNIT_SIZE)
			return (struct block){ BLOCK_ROOT, -1, die, offset % UNIT_SIZE };
	if (offset - gen->misc_ram < UNIT_SIZE)
		return (struct block){ BLOCK_MISC_RAM, -1, 0, offset % UNIT_SIZE };
	return decode_dma(gen->arch == SOC_SUNDA ? sunda_dma : two_die_dma, offset);
}

const char *layout_owner_name(unsigned int owner)
{
	static const char *const names[OWNERS] = {
		"PE",	"ACT",	"POOL", "DVE",	"SP",	"Q7 0", "Q7 1",
		"Q7 2", "Q7 3", "Q7 4", "Q7 5", "Q7 6", "Q7 7",
	};

	return names[owner];
}

const char *layout_block_name(enum block_kind kind)
{
	static const char *const names[] = {
		[BLOCK_HOLE] = "hole",		 [BLOCK_SBUF] = "SBUF",
		[BLOCK_PSUM] = "PSUM",		 [BLOCK_IRAM] = "IRAM",
		[BLOCK_DRAM] = "DRAM",		 [BLOCK_CAM] = "CAM",
		[BLOCK_TABLE] = "profile table", [BLOCK_FIRMWARE_RAM] = "internal RAM",
		[BLOCK_LOCAL_REG] = "LOCAL_REG", [BLOCK_EVT_SEM] = "EVT_SEM",
		[BLOCK_TPB_FILE] = "tpb file",	 [BLOCK_NOTIFIC] = "NOTIFIC",
		[BLOCK_LEAF] = "leaf INTC",	 [BLOCK_REMAPPER] = "user remapper",
		[BLOCK_ROOT] = "root INTC",	 [BLOCK_MISC_RAM] = "misc RAM",
		[BLOCK_DMA] = "DMA engine",
	};

	return names[kind];
}

void layout_describe(const struct layout *layout, uint32_t offset, char *text, size_t size)
{
	struct block block = layout_decode(layout, offset);
	const char *name = layout_block_name(block.kind);
	char tpb[16] = "";

	if (block.tpb >= 0)
		snprintf(tpb, sizeof(tpb), "TPB %d ", block.tpb);
	if (block.kind >= BLOCK_IRAM && block.kind <= BLOCK_LOCAL_REG)
		snprintf(text, size, "%s%s %s + 0x%x", tpb, layout_owner_name(block.unit), name,
			 block.offset);
	else if (block.kind >= BLOCK_LEAF && block.kind != BLOCK_MISC_RAM)
		snprintf(text, size, "%s%s %u + 0x%x", tpb, name, block.unit, block.offset);
	else
		snprintf(text, size, "%s%s + 0x%x", tpb, name, block.offset);
}

uint32_t layout_reset_map(const struct layout *layout, unsigned int tpb)
{
	if (layout->gen.arch == SOC_SUNDA)
		return 1u << tpb | 7u << (8 + 3 * tpb);
	return 0x010101u << tpb;
}
