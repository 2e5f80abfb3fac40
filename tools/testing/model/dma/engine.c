// SPDX-License-Identifier: GPL-2.0-only
/* The DMA engines' lives, and the registers that belong to a whole engine. */
#include <stdlib.h>

#include "udma.h"
#include "engine.h"

#define STATE		    0x200
#define STATE_WORKING(side) ((side) == M2S ? 0x1111u : 0x11111u)
#define CHANGE_STATE	    0x204
#define TO_NORMAL	    0x1u
#define TO_DISABLED	    0x2u
#define TO_ABORTED	    0x4u
#define BUS_TIMEOUT	    0x3a300
#define SIGNATURE	    0x3a104
#define ERROR_GROUPS	    3

/* Beside those of setup.c */
static const struct reg engine_regs[] = {
	REGS(STATE, SIDES, SIDE_STRIDE, READ_ONLY, 0),
	REGS(CHANGE_STATE, SIDES, SIDE_STRIDE, 0x7, 0),
	REG(0x604, READ_ONLY, 4), /* signature */
	REG(0x20250, READ_ONLY, 0), /* S2M's stream configuration */
	REG(0x380d0, ALL_BITS, ALL_BITS), /* mask of the errors' summary */
	REGS(ERROR_CAUSE(0), ERROR_GROUPS, 0x40, ALL_BITS, 0),
	REGS(ERROR_CAUSE(0) + 0x10, ERROR_GROUPS, 0x40, ALL_BITS, ALL_BITS), /* masks */
	REG(SIGNATURE, READ_ONLY, 0x1c360003),
	REG(BUS_TIMEOUT, ALL_BITS, 10000),
	REGS(DMA_FIS + 0x90, 2, 0x40, ALL_BITS, ALL_BITS), /* masks */
	{ 0 },
};

static struct udma *touch(struct chip *chip, unsigned int id)
{
	struct udma *engine = chip->udma[id];

	if (engine)
		return engine;
	engine = calloc(1, sizeof(*engine));
	if (!engine)
		abort();
	engine->chip = chip;
	engine->id = id;
	regs_reset(engine_regs, engine->reg);
	if (chip->config.arch == SOC_SUNDA)
		AT(engine->reg, SIGNATURE) = 0x02001001;
	for (unsigned int q = 0; q < UDMA_QUEUES; q++) {
		engine->queue[q].engine = engine;
		engine->queue[q].index = q;
		udma_ring_init(&engine->queue[q], M2S);
		udma_ring_init(&engine->queue[q], S2M);
	}
	chip->udma[id] = engine;
	return engine;
}

static void forget(struct chip *chip, unsigned int id)
{
	struct udma *engine = chip->udma[id];

	if (!engine)
		return;
	for (unsigned int q = 0; q < UDMA_QUEUES; q++) {
		udma_drop_writes(&engine->queue[q]);
		free(engine->queue[q].ring[M2S].checksum);
		free(engine->queue[q].ring[S2M].checksum);
	}
	free(engine);
	chip->udma[id] = NULL;
}

static bool has_work(const struct udma *engine)
{
	for (unsigned int q = 0; q < UDMA_QUEUES; q++)
		if (udma_has_work(&engine->queue[q]))
			return true;
	return false;
}

/* NULL unless @offset is a register of a queue. */
static struct udma_queue *queue_at(struct udma *engine, uint32_t offset)
{
	uint32_t index = offset % SIDE_STRIDE / QUEUE_STRIDE - 1;

	return offset < DMA_APP && index < UDMA_QUEUES ? &engine->queue[index] : NULL;
}

uint32_t udma_read(struct chip *chip, unsigned int id, uint32_t offset)
{
	struct udma *engine = touch(chip, id);
	struct udma_queue *queue = queue_at(engine, offset);
	enum udma_side side = offset / SIDE_STRIDE;

	if (chip->knobs.dma_absent)
		return NO_ANSWER;
	if (queue)
		return udma_ring_read(queue, side, offset % QUEUE_STRIDE);
	if (!udma_setup_has(engine, offset) && !regs_readable(chip, engine_regs, offset))
		return NO_ANSWER;
	if (offset % SIDE_STRIDE != STATE)
		return AT(engine->reg, offset);
	engine->abort_seen = engine->aborted;
	return STATE_WORKING(side) * (engine->aborted ? 2 : has_work(engine));
}

/* An engine that was held up does not make up for the time. */
static void resume(struct udma *engine)
{
	engine->free_ns = later(engine->free_ns, chip_now(engine->chip));
	udma_run(engine);
}

static void change_state(struct udma *engine, uint32_t request)
{
	if (request & TO_ABORTED)
		udma_abort(engine);
	else if (request & (TO_DISABLED | TO_NORMAL))
		engine->held = request & TO_DISABLED;
	resume(engine);
}

void udma_write(struct chip *chip, unsigned int id, uint32_t offset, uint32_t value)
{
	struct udma *engine = touch(chip, id);
	struct udma_queue *queue = queue_at(engine, offset);

	if (chip->knobs.dma_absent)
		return;
	AT(engine->written, offset / 32) |= 1u << offset / 4 % 32;
	if (queue) {
		udma_ring_write(queue, offset / SIDE_STRIDE, offset % QUEUE_STRIDE, value);
	} else if (udma_setup_has(engine, offset)) {
		if (has_work(engine))
			host_complain(chip, "the engine is set up again while a queue has work");
		udma_setup_write(engine, offset, value);
	} else if (!regs_accept(chip, engine_regs, offset, &value)) {
		return;
	} else if (offset % SIDE_STRIDE == CHANGE_STATE) {
		change_state(engine, value);
	} else if (offset - ERROR_CAUSE(0) < ERROR_GROUPS * 0x40 && offset % 0x40 == 0) {
		AT(engine->reg, offset) &= value;
	} else {
		AT(engine->reg, offset) = value;
	}
}

void udma_tick(struct chip *chip)
{
	for (unsigned int id = 0; id < chip->layout.dma_engines; id++)
		if (chip->udma[id] && chip->udma[id]->busy)
			udma_run(chip->udma[id]);
}

/* A bit for each TPB whose reset covers an engine. The device's reset covers all. */
static uint32_t reset_with(const struct chip *chip, unsigned int id)
{
	unsigned int host_engine = id % LOCAL_DMA_ENGINES;

	if (chip->knobs.dma_outlives_reset)
		return 0;
	if (udma_is_local(chip, id))
		return 1u << id / LOCAL_DMA_ENGINES;
	if (chip->config.arch == SOC_SUNDA)
		return 1u << host_engine;
	return chip->knobs.dma_shares_reset ? 3u << 2 * host_engine : 0;
}

bool udma_in_reset(const struct chip *chip, unsigned int id)
{
	return chip->management.resetting_device ||
	       (chip->management.resetting_tpbs & reset_with(chip, id));
}

/* A queue that is hung or aborted cannot be stopped first, so that is not asked of it. */
static void check_stopped(const struct udma *engine, unsigned int tpb)
{
	for (unsigned int q = 0; q < UDMA_QUEUES && !engine->aborted; q++) {
		const struct udma_queue *queue = &engine->queue[q];

		if (udma_tpbs_of(queue) == 1u << tpb && udma_has_work(queue) &&
		    ring_is_enabled(&queue->ring[M2S]) && !udma_is_hung(queue) && !queue->lost)
			queue_complain(queue, "TPB %u is reset while this queue has work", tpb);
	}
}

static void reset_engine(struct chip *chip, unsigned int id)
{
	for (unsigned int q = 0; chip->udma[id] && q < UDMA_QUEUES; q++)
		udma_check_still_mapped(&chip->udma[id]->queue[q]);
	forget(chip, id);
}

void udma_reset_tpb(struct tpb *tpb)
{
	struct chip *chip = tpb->chip;

	for (unsigned int id = 0; id < chip->layout.dma_engines; id++) {
		if (chip->udma[id] && !udma_is_local(chip, id))
			check_stopped(chip->udma[id], tpb->index);
		if (reset_with(chip, id) >> tpb->index & 1)
			reset_engine(chip, id);
	}
}

void udma_reset_all(struct chip *chip)
{
	for (unsigned int id = 0; id < chip->layout.dma_engines; id++)
		forget(chip, id);
}

void udma_look_again(struct chip *chip)
{
	for (unsigned int id = 0; id < chip->layout.dma_engines; id++)
		if (chip->udma[id])
			resume(chip->udma[id]);
}

void udma_inject_hang(struct chip *chip)
{
	struct udma *engine = touch(chip, chip->knobs.dma_engine);

	engine->hung_queues = chip->knobs.dma_hang;
	resume(engine);
}

void udma_inject_abort(struct chip *chip)
{
	struct udma *engine = touch(chip, chip->knobs.dma_engine);

	engine->abort_cause = chip->knobs.dma_abort;
	engine->abort_countdown = chip->knobs.dma_abort_after + 1;
}
