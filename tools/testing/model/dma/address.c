// SPDX-License-Identifier: GPL-2.0-only
/* What a DMA engine may read and write. */
#include <inttypes.h>

#include "engine.h"

/* Bits of dma-refused-paths and dma-lost-paths */
#define FROM_SBUF	   0x001
#define TO_SBUF		   0x002
#define FROM_ENGINE_MEMORY 0x004
#define TO_DRAM		   0x008
#define TO_IRAM		   0x010
#define TO_TABLES	   0x020
#define TO_EVT_SEM	   0x040
#define TO_HBM		   0x080
#define TO_HOST		   0x100

/* The local engines that reach the host; Mariana's election uses one more. */
static const uint16_t
	reach_the_host[] = { [SOC_SUNDA] = 0xffff, [SOC_CAYMAN] = 0xf0f0, [SOC_MARIANA] = 0xf1f0 };

/* A bit for each TPB that a queue may serve. Two share a host engine, except on Sunda. */
uint32_t udma_tpbs_of(const struct udma_queue *queue)
{
	const struct udma *engine = queue->engine;
	unsigned int host_engine = engine->id % LOCAL_DMA_ENGINES;

	if (udma_is_local(engine->chip, engine->id))
		return 1u << engine->id / LOCAL_DMA_ENGINES;
	if (engine->chip->config.arch == SOC_SUNDA)
		return 1u << host_engine;
	return (queue->index < 2 ? 1u << queue->index : 3) << 2 * host_engine;
}

static bool in_tpb(const struct soc_place *place)
{
	return place->target == SOC_SBUF || place->target == SOC_ENGINES ||
	       place->target == SOC_EVT_SEM;
}

static const char *engine_memory_refusal(const struct chip *chip, const struct soc_place *place,
					 uint32_t size)
{
	const struct region *region = layout_region(&chip->layout, place->offset);

	if (region->kind == BLOCK_HOLE)
		return "nothing is there";
	if (region->kind >= BLOCK_LOCAL_REG)
		return "registers are there";
	if (place->offset + size > region->base + region->size)
		return "the range leaves its region";
	return (place->offset | size) % 4 ? "an engine's memory takes whole words only" : NULL;
}

/* Why the bus answers with an error, or NULL. */
static const char *refusal(const struct chip *chip, uint64_t address, uint32_t size,
			   enum soc_access access, const struct soc_place *place)
{
	struct soc_place last = soc_locate(chip->config.arch, address + size - 1);
	uint32_t usable = soc_sbuf_usable(chip->config.arch);

	if (last.target != place->target || last.unit != place->unit)
		return "the range leaves its region";
	if (in_tpb(place) && chip->tpb[place->unit].in_reset)
		return "that TPB is being reset";
	switch (place->target) {
	case SOC_HOST:
	case SOC_HBM:
		return NULL;
	case SOC_SBUF:
		if (usable == SOC_SBUF_PITCH || place->offset % SOC_SBUF_PITCH + size <= usable)
			return NULL;
		return "SBUF's padding is there";
	case SOC_SBUF_PADDING:
		return "SBUF's padding is there";
	case SOC_ENGINES:
		return engine_memory_refusal(chip, place, size);
	case SOC_EVT_SEM:
		if (layout_region(&chip->layout, place->offset)->kind != BLOCK_EVT_SEM)
			return "nothing is there";
		return access == SOC_WRITE && size == 4 && address % 4 == 0 ?
			       NULL :
			       "EVT_SEM takes only a write of one word";
	case SOC_PSUM:
		return "only the engines reach PSUM";
	case SOC_FIRMWARE_HBM:
		return "that HBM is the management firmware's";
	case SOC_APB:
		return "registers are there";
	default:
		return "nothing is there";
	}
}

/* What is wrong with an access that the bus carries out, or NULL. */
static const char *mistake(const struct udma_queue *queue, enum soc_access access,
			   const struct soc_place *place)
{
	const struct udma *engine = queue->engine;
	const struct chip *chip = engine->chip;
	const struct region *region;

	if (place->target == SOC_HOST && udma_is_local(chip, engine->id) &&
	    !(reach_the_host[chip->config.arch] >> engine->id % LOCAL_DMA_ENGINES & 1))
		return "this engine is not known to reach the host";
	if (place->target != SOC_SBUF && place->target != SOC_ENGINES)
		return NULL;
	if (!(udma_tpbs_of(queue) >> place->unit & 1))
		return "that is another TPB's memory";
	region = layout_region(&chip->layout, place->offset);
	if (access == SOC_WRITE &&
	    closed_to_writes(&chip->tpb[place->unit], region->kind, region->owner))
		return "written after the release";
	return NULL;
}

static unsigned int path_to(const struct chip *chip, const struct soc_place *place)
{
	enum block_kind kind;

	switch (place->target) {
	case SOC_SBUF:
		return TO_SBUF;
	case SOC_ENGINES:
		kind = layout_region(&chip->layout, place->offset)->kind;
		return kind == BLOCK_DRAM ? TO_DRAM : kind == BLOCK_IRAM ? TO_IRAM : TO_TABLES;
	case SOC_EVT_SEM:
		return TO_EVT_SEM;
	case SOC_HBM:
		return TO_HBM;
	default:
		return TO_HOST;
	}
}

static unsigned int path(const struct chip *chip, const struct soc_place *place,
			 enum soc_access access)
{
	if (access == SOC_WRITE)
		return path_to(chip, place);
	if (place->target == SOC_SBUF)
		return FROM_SBUF;
	return place->target == SOC_ENGINES ? FROM_ENGINE_MEMORY : 0;
}

bool udma_path_is_lost(const struct chip *chip, const struct soc_place *place,
		       enum soc_access access)
{
	return chip->knobs.dma_lost_paths & path(chip, place, access);
}

/* False if the bus refuses the access. */
bool udma_locate(struct udma_queue *queue, uint64_t address, uint32_t size, enum soc_access access,
		 struct soc_place *place)
{
	const struct chip *chip = queue->engine->chip;
	const char *refused, *wrong;

	*place = soc_locate(chip->config.arch, address);
	refused = refusal(chip, address, size, access, place);
	wrong = refused ? refused : mistake(queue, access, place);
	if (address >> 48)
		wrong = "bits 63:48 are set";
	if (wrong)
		queue_complain(queue, "%s of %u bytes at 0x%" PRIx64 ": %s",
			       access == SOC_WRITE ? "write" : "read", size, address, wrong);
	if (place->target == SOC_SBUF)
		place->offset &= ~chip->knobs.dma_sbuf_ignores;
	return !refused && !(chip->knobs.dma_refused_paths & path(chip, place, access));
}
