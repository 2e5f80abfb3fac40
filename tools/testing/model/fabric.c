// SPDX-License-Identifier: GPL-2.0-only
/* Carries out an access whose target the reach model has found. */
#include "blocks.h"

/* NULL unless the place is plain memory on the chip. */
uint32_t *fabric_memory(struct chip *chip, const struct reach_place *place)
{
	switch (place->target) {
	case REACH_Q7_IRAM:
	case REACH_Q7_DRAM:
	case REACH_SBUF:
	case REACH_PSUM:
		return &AT(chip->tpb[place->unit].slot, place->offset);
	case REACH_HBM:
	case REACH_FIRMWARE_HBM:
		return &AT(chip->hbm[place->unit], place->offset);
	default:
		return NULL;
	}
}

static bool find_in_bar0(const struct chip *chip, const struct reach_place *place, uint32_t *offset)
{
	const struct layout *layout = &chip->layout;

	switch (place->target) {
	case REACH_REGISTERS:
		*offset = layout_slot(layout, place->unit) + layout->gen.engine_base[POOL] +
			  LOCAL_REG_OFFSET;
		break;
	case REACH_EVT_SEM:
	case REACH_ENGINES:
		*offset = layout_slot(layout, place->unit);
		break;
	case REACH_APB:
		*offset = layout->gen.apb + place->unit * DIE_STRIDE;
		break;
	default:
		return false;
	}
	*offset += place->offset & ~3u;
	return true;
}

uint32_t fabric_read(struct chip *chip, const struct reach_place *place)
{
	const uint32_t *memory = fabric_memory(chip, place);
	uint32_t offset, value;

	if (memory)
		return *memory;
	if (find_in_bar0(chip, place, &offset))
		return bar0_read(chip, offset);
	if (place->target == REACH_HOST && chip_answers(chip) &&
	    chip->host->dma_read(chip, place->offset, &value, sizeof(value)) == DMA_DONE)
		return value;
	return NO_ANSWER;
}

static enum dma_result write_host(struct chip *chip, uint64_t address, const uint32_t *words,
				  size_t count)
{
	enum dma_result result = DMA_NO_BUS_MASTER;

	if (chip_answers(chip))
		result = chip->host->dma_write(chip, address, words, count);
	if (result != DMA_NO_BUS_MASTER)
		chip->counters.dma_writes++;
	return result;
}

/* A burst, which only memory takes. It must not run past the end of that memory. */
enum dma_result fabric_write_words(struct chip *chip, const struct reach_place *place,
				   const uint32_t *words, size_t count)
{
	uint32_t *memory = fabric_memory(chip, place);

	if (place->target == REACH_HOST)
		return write_host(chip, place->offset, words, count);
	if (!memory)
		return DMA_REFUSED;
	while (count--)
		memory[count] = words[count];
	return DMA_DONE;
}

void fabric_write(struct chip *chip, const struct reach_place *place, uint32_t value)
{
	uint32_t offset;

	if (find_in_bar0(chip, place, &offset))
		bar0_write(chip, offset, value);
	else
		fabric_write_words(chip, place, &value, 1);
}
