// SPDX-License-Identifier: GPL-2.0-only
/* Hands an access to the block that it belongs to, whoever makes it. */
#include "../base/complaint.h"
#include "../blocks/evtsem.h"
#include "../blocks/intc.h"
#include "../blocks/localreg.h"
#include "../blocks/management.h"
#include "../blocks/notific.h"
#include "../blocks/remapper.h"
#include "../blocks/tpbfile.h"
#include "../dma/udma.h"
#include "dispatch.h"

static bool is_impostor(const struct chip *chip, const struct block *block)
{
	return chip->config.assumed != ASSUMED_PRESENT && layout_is_assumed(&chip->layout, block);
}

static bool in_reset(struct chip *chip, const struct block *block)
{
	bool inside_tpb = block->tpb >= 0 && block->kind < BLOCK_LEAF;
	bool resetting = chip->management.resetting_device && block->kind != BLOCK_MISC_RAM;

	if (inside_tpb)
		resetting = chip->tpb[block->tpb].in_reset;
	else if (block->kind == BLOCK_DMA)
		resetting = udma_in_reset(chip, block->unit);
	if (resetting)
		host_complain(chip, "the block is being reset");
	return resetting;
}

static uint32_t read_impostor(struct chip *chip, const struct block *block)
{
	if (chip->config.assumed == ASSUMED_ABSENT)
		return NO_ANSWER;
	if (block->kind == BLOCK_REMAPPER)
		return remapper_read(chip, &chip->decoy_remapper, block->offset);
	return intc_read(chip, &chip->decoy_intc, block->offset);
}

uint32_t dispatch_read_block(struct chip *chip, const struct block *block, uint32_t offset)
{
	struct tpb *tpb = block->tpb < 0 ? NULL : &chip->tpb[block->tpb];

	if (in_reset(chip, block))
		return NO_ANSWER;
	if (is_impostor(chip, block))
		return read_impostor(chip, block);

	switch (block->kind) {
	case BLOCK_HOLE:
		host_complain(chip, "nothing is here");
		return chip->knobs.lenient ? AT(chip->unmodelled, offset) : NO_ANSWER;
	case BLOCK_LOCAL_REG:
		return localreg_read(tpb, block->unit, block->offset);
	case BLOCK_EVT_SEM:
		return evtsem_read(tpb, block->offset);
	case BLOCK_TPB_FILE:
		return tpbfile_read(tpb, block->offset);
	case BLOCK_NOTIFIC:
		return notific_read(tpb, block->offset);
	case BLOCK_LEAF:
		return intc_read(chip, &tpb->leaf[block->unit], block->offset);
	case BLOCK_REMAPPER:
		return remapper_read(chip, &tpb->remapper[block->unit], block->offset);
	case BLOCK_ROOT:
		return intc_read(chip, &chip->root[block->unit], block->offset);
	case BLOCK_MISC_RAM:
		return management_read(chip, block->offset);
	case BLOCK_DMA:
		return udma_read(chip, block->unit, block->offset);
	default:
		return AT(tpb->slot, offset % SLOT_SIZE);
	}
}

void dispatch_write_block(struct chip *chip, const struct block *block, uint32_t offset,
			  uint32_t value)
{
	struct tpb *tpb = block->tpb < 0 ? NULL : &chip->tpb[block->tpb];

	if (in_reset(chip, block))
		return;
	if (is_impostor(chip, block)) {
		host_complain(chip, "the block at this assumed address has not been proved");
		return;
	}

	switch (block->kind) {
	case BLOCK_HOLE:
		host_complain(chip, "nothing is here");
		if (chip->knobs.lenient)
			AT(chip->unmodelled, offset) = value;
		break;
	case BLOCK_LOCAL_REG:
		localreg_write(tpb, block->unit, block->offset, value);
		break;
	case BLOCK_EVT_SEM:
		evtsem_write(tpb, block->offset, value);
		break;
	case BLOCK_TPB_FILE:
		tpbfile_write(tpb, block->offset, value);
		break;
	case BLOCK_NOTIFIC:
		notific_write(tpb, block->offset, value);
		break;
	case BLOCK_LEAF:
		intc_write(chip, &tpb->leaf[block->unit], block->offset, value);
		break;
	case BLOCK_REMAPPER:
		remapper_write(chip, &tpb->remapper[block->unit], block->offset, value);
		break;
	case BLOCK_ROOT:
		intc_write(chip, &chip->root[block->unit], block->offset, value);
		break;
	case BLOCK_MISC_RAM:
		management_write(chip, block->offset, value);
		break;
	case BLOCK_DMA:
		udma_write(chip, block->unit, block->offset, value);
		break;
	default:
		if (closed_to_writes(tpb, block->kind, block->unit))
			host_complain(chip, "written after the release");
		AT(tpb->slot, offset % SLOT_SIZE) = value;
		if (block->kind == BLOCK_IRAM || block->kind == BLOCK_DRAM)
			chip->wiring->memory_written(tpb, block->kind, block->unit);
	}
}

uint32_t dispatch_read(struct chip *chip, uint32_t offset)
{
	struct block block = layout_decode(&chip->layout, offset);

	return dispatch_read_block(chip, &block, offset);
}

void dispatch_write(struct chip *chip, uint32_t offset, uint32_t value)
{
	struct block block = layout_decode(&chip->layout, offset);

	dispatch_write_block(chip, &block, offset, value);
}
