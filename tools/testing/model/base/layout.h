/* SPDX-License-Identifier: GPL-2.0-only */
/* Where things are in BAR0, for each generation. */
#ifndef MODEL_LAYOUT_H
#define MODEL_LAYOUT_H

#include "../../../soc/soc.h"

#define MAX_TPBS   8
#define MAX_DIES   2
#define MAX_STACKS 4
#define MAX_SPROTS 5

/* DMA engines are numbered as by AWS: each TPB's local ones, then the host engines. */
#define LOCAL_DMA_ENGINES 16u
#define MAX_DMA_ENGINES	  132
/* A DMA engine's three register files count as one block: UDMA at 0, then these. */
#define DMA_APP	 0x40000u
#define DMA_FIS	 0x41000u
#define DMA_SIZE 0x42000u

#define SLOT_SIZE	  0x4000000u
#define SBUF_SIZE	  0x2000000u
#define PSUM_SIZE	  0x400000u
#define FIRMWARE_HBM_SIZE 0x1000000u
#define EVT_SEM_BASE	  0x2700000u
#define LOCAL_REG_OFFSET  0x60000u /* from an engine's block base */
#define DIE_STRIDE	  0x40000000u

enum engine_index {
	PE,
	ACT,
	POOL,
	DVE,
	SP,
	ENGINES
};

/* Who owns a memory: an engine's NX, or Q7 c as ENGINES + c. */
#define OWNERS (ENGINES + SOC_Q7S)

enum block_kind {
	BLOCK_HOLE,
	BLOCK_SBUF,
	BLOCK_PSUM,
	BLOCK_IRAM,
	BLOCK_DRAM,
	BLOCK_CAM,
	BLOCK_TABLE,
	BLOCK_FIRMWARE_RAM, /* instruction caches and DVE's tables: only firmware fills them */
	BLOCK_LOCAL_REG, /* the first that is not a memory */
	BLOCK_EVT_SEM,
	BLOCK_TPB_FILE,
	BLOCK_NOTIFIC,
	BLOCK_LEAF,
	BLOCK_REMAPPER,
	BLOCK_ROOT,
	BLOCK_MISC_RAM,
	BLOCK_DMA,
};

/* A part of a TPB's slot. */
struct region {
	enum block_kind kind;
	unsigned int owner;
	uint32_t base, size;
	uint32_t loaded; /* how much of it a load must have written */
};

struct generation {
	const char *name;
	enum soc_arch arch;
	uint16_t device_id[2];
	unsigned int dies, stacks, sprots;
	uint64_t bar0_size, bar4_size;
	uint32_t first_slot, apb, misc_ram, root;
	uint32_t notific[4], leaf[4]; /* of die 0 */
	uint32_t remapper; /* of sprot 0, from the leaf */
	unsigned int deny_trigger; /* of sprot 0 */
	uint32_t engine_base[ENGINES];
	uint32_t firmware_api;
};

#define MAX_REGIONS 64
#define PAGE_BITS   12

struct layout {
	struct generation gen;
	unsigned int tpbs, regions, dma_engines;
	struct region region[MAX_REGIONS]; /* the first stands for holes */
	uint8_t region_at[SLOT_SIZE >> PAGE_BITS];
};

/* What a BAR0 offset belongs to. */
struct block {
	enum block_kind kind;
	int tpb; /* -1 if none */
	unsigned int unit; /* owner, leaf unit, sprot, die or DMA engine */
	uint32_t offset; /* in the block */
};

extern const struct generation generations[SOC_MARIANA + 1];

void layout_init(struct layout *layout, enum soc_arch arch);
struct block layout_decode(const struct layout *layout, uint32_t offset);
void layout_describe(const struct layout *layout, uint32_t offset, char *text, size_t size);
const struct region *layout_find(const struct layout *layout, enum block_kind kind,
				 unsigned int owner);
const char *layout_owner_name(unsigned int owner);
const char *layout_block_name(enum block_kind kind);
uint32_t layout_reset_map(const struct layout *layout, unsigned int tpb);

static inline unsigned int layout_die(unsigned int tpb)
{
	return tpb / 4;
}

static inline uint32_t layout_slot(const struct layout *layout, unsigned int tpb)
{
	return layout->gen.first_slot + tpb * SLOT_SIZE;
}

static inline const struct region *layout_region(const struct layout *layout, uint32_t slot_offset)
{
	const struct region *region = &layout->region[layout->region_at[slot_offset >> PAGE_BITS]];

	return slot_offset - region->base < region->size ? region : &layout->region[0];
}

static inline bool layout_in_sbuf_gap(const struct layout *layout, uint32_t sbuf_offset)
{
	return sbuf_offset % SOC_SBUF_PITCH >= soc_sbuf_usable(layout->gen.arch);
}

/* Only Sunda's root lies at a guessed address; the others' is documented. */
static inline bool layout_is_assumed(const struct layout *layout, const struct block *block)
{
	return block->kind == BLOCK_LEAF || block->kind == BLOCK_REMAPPER ||
	       (block->kind == BLOCK_ROOT && layout->gen.arch == SOC_SUNDA);
}

#endif
