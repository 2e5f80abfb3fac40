// SPDX-License-Identifier: GPL-2.0-only
/* Carries out an access whose target is known. */
#include <string.h>

#include "../blocks/ram.h"
#include "dispatch.h"
#include "fabric.h"

/* NULL unless the place is memory that the guest has as plain RAM. */
static void *find_ram(struct chip *chip, const struct soc_place *place)
{
	switch (place->target) {
	case SOC_SBUF:
	case SOC_PSUM:
		return (char *)chip->tpb[place->unit].slot + place->offset;
	case SOC_HBM:
	case SOC_FIRMWARE_HBM:
		return (char *)chip->hbm[place->unit] + place->offset;
	default:
		return NULL;
	}
}

static bool find_in_bar0(const struct chip *chip, const struct soc_place *place, uint32_t *offset)
{
	const struct layout *layout = &chip->layout;

	switch (place->target) {
	case SOC_EVT_SEM:
	case SOC_ENGINES:
		*offset = layout_slot(layout, place->unit);
		break;
	case SOC_APB:
		*offset = layout->gen.apb + place->unit * DIE_STRIDE;
		break;
	default:
		return false;
	}
	*offset += place->offset & ~3u;
	return true;
}

/* Gives BLOCK_SBUF for HBM, the host and other chips too, since they also take any width. */
enum block_kind fabric_kind(const struct chip *chip, const struct soc_place *place)
{
	uint32_t offset;

	if (place->target == SOC_SBUF && layout_in_sbuf_gap(&chip->layout, place->offset))
		return BLOCK_HOLE;
	if (find_in_bar0(chip, place, &offset))
		return layout_decode(&chip->layout, offset).kind;
	return BLOCK_SBUF;
}

/* The guest may be reading at this moment, and must not see half of a value. */
static void store_in_ram(void *ram, uint32_t value, unsigned int size)
{
	if (size == 4)
		__atomic_store_n((uint32_t *)ram, value, __ATOMIC_RELEASE);
	else if (size == 2)
		__atomic_store_n((uint16_t *)ram, value, __ATOMIC_RELEASE);
	else
		__atomic_store_n((uint8_t *)ram, value, __ATOMIC_RELEASE);
}

uint32_t fabric_read(struct chip *chip, const struct soc_place *place, unsigned int size)
{
	const char *ram = find_ram(chip, place);
	uint32_t offset, value = NO_ANSWER, from_host = 0;

	if (ram)
		value = *(const uint32_t *)(ram - place->offset % 4);
	else if (find_in_bar0(chip, place, &offset))
		value = dispatch_read(chip, offset);
	else if (place->target == SOC_HOST && chip_answers(chip) &&
		 chip->host->dma_read(chip, place->offset, &from_host, size) == DMA_DONE)
		return from_host;
	return part_of_word(value, place->offset, size);
}

static enum dma_result write_host(struct chip *chip, uint64_t address, const void *data,
				  size_t size)
{
	enum dma_result result = DMA_NO_BUS_MASTER;

	if (chip_answers(chip))
		result = chip->host->dma_write(chip, address, data, size);
	if (result != DMA_NO_BUS_MASTER)
		chip->counters.dma_writes++;
	return result;
}

/* A burst, which only memory takes. It must not run past the end of that memory. */
enum dma_result fabric_write_words(struct chip *chip, const struct soc_place *place,
				   const uint32_t *words, size_t count)
{
	uint32_t *ram = find_ram(chip, place);

	if (place->target == SOC_HOST)
		return write_host(chip, place->offset, words, 4 * count);
	if (!ram)
		return DMA_REFUSED;
	while (count--)
		ram[count] = words[count];
	return DMA_DONE;
}

/* A narrow store keeps the rest of a word of memory, and writes zeros to that of a register. */
static void store_in_bar0(struct chip *chip, const struct soc_place *place, uint32_t offset,
			  uint32_t value, unsigned int size)
{
	uint32_t word = 0;

	if (size < 4 && fabric_kind(chip, place) < BLOCK_LOCAL_REG)
		word = dispatch_read(chip, offset);
	memcpy((char *)&word + place->offset % 4, &value, size);
	dispatch_write(chip, offset, word);
}

void fabric_write(struct chip *chip, const struct soc_place *place, uint32_t value,
		  unsigned int size)
{
	void *ram = find_ram(chip, place);
	uint32_t offset;

	if (ram)
		store_in_ram(ram, value, size);
	else if (find_in_bar0(chip, place, &offset))
		store_in_bar0(chip, place, offset, value, size);
	else if (place->target == SOC_HOST)
		write_host(chip, place->offset, &value, size);
}

enum dma_result fabric_read_bytes(struct chip *chip, const struct soc_place *place, void *data,
				  size_t size)
{
	const void *ram = find_ram(chip, place);
	uint32_t offset;

	if (place->target == SOC_HOST)
		return chip_answers(chip) ? chip->host->dma_read(chip, place->offset, data, size) :
					    DMA_NO_BUS_MASTER;
	if (!ram && find_in_bar0(chip, place, &offset))
		ram = &AT(chip->tpb[place->unit].slot, offset % SLOT_SIZE);
	if (!ram)
		return DMA_REFUSED;
	memcpy(data, ram, size);
	return DMA_DONE;
}

/* The embedder stores the first word in one piece, so that word must not straddle two pages. */
static enum dma_result write_host_bytes(struct chip *chip, uint64_t address, const char *data,
					size_t size)
{
	size_t odd = -address % 4;

	if (odd && odd < size) {
		enum dma_result result = write_host(chip, address, data, odd);

		return result == DMA_DONE ?
			       write_host(chip, address + odd, data + odd, size - odd) :
			       result;
	}
	return write_host(chip, address, data, size);
}

static void write_engine_memory(struct chip *chip, const struct soc_place *place, const void *data,
				size_t size)
{
	const struct region *region = layout_region(&chip->layout, place->offset);
	struct tpb *tpb = &chip->tpb[place->unit];

	ram_store(chip, place, data, size);
	if (region->kind == BLOCK_IRAM || region->kind == BLOCK_DRAM)
		chip->wiring->memory_written(tpb, region->kind, region->owner);
}

enum dma_result fabric_write_bytes(struct chip *chip, const struct soc_place *place,
				   const void *data, size_t size)
{
	uint32_t offset;

	if (place->target == SOC_HOST)
		return write_host_bytes(chip, place->offset, data, size);
	if (find_ram(chip, place)) {
		ram_store(chip, place, data, size);
		return DMA_DONE;
	}
	if (!find_in_bar0(chip, place, &offset))
		return DMA_REFUSED;
	if (place->target == SOC_ENGINES)
		write_engine_memory(chip, place, data, size);
	else
		dispatch_write(chip, offset, *(const uint32_t *)data);
	return DMA_DONE;
}
