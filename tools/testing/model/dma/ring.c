// SPDX-License-Identifier: GPL-2.0-only
/* The registers of one side of a DMA queue: its ring, its pointers and its doorbell. */
#include <stdlib.h>

#include "engine.h"

#define Q_STATUS	0x24
#define Q_RUNNING	0x30000000u /* fetching and executing */
#define Q_HEAD		0x34
#define Q_DOORBELL	0x38
#define Q_TAIL		0x3c
#define Q_CURRENT	0x40
#define Q_COMPLETED	0x4c
#define Q_RECORDS(side) ((side) == M2S ? 0xa0 : 0x54)
#define Q_CONTROL(side) ((side) == M2S ? 0xb0 : 0x64)
#define Q_RESET		0x100u

#define FIRST_POINTER  0x40000000u
#define RING_ALIGNMENT 256
#define MIN_LENGTH     32
#define FREE_SLOTS     16

#define HANGS_UNTIL_ENGINE_RESET 2 /* a value of dma-reset-hangs */

static const struct reg m2s_regs[] = {
	REG(Q_CONFIG, 0x03030000, 0x03000000),
	REG(Q_STATUS, READ_ONLY, 0),
	REGS(Q_BASE, 2, 4, ALL_BITS, 0),
	REGS(Q_LENGTH, 2, Q_DOORBELL - Q_LENGTH, 0xffffff, 0),
	REGS(Q_HEAD, 2, Q_COMPLETED - Q_HEAD, READ_ONLY, 0),
	REGS(Q_TAIL, 2, 4, READ_ONLY, 0), /* and Q_CURRENT */
	REGS(0x44, 2, 4, ALL_BITS, 0), /* completion ring */
	REG(Q_RATE_MASK, 0x7, 0x7),
	REG(Q_RECORDS(M2S), 0xf, 0),
	REG(Q_CONTROL(M2S), Q_RESET, 0),
	{ 0 },
};

static const struct reg s2m_regs[] = {
	REG(Q_CONFIG, 0x03030033, 0x03000033),
	REG(Q_STATUS, READ_ONLY, 0),
	REGS(Q_BASE, 2, 4, ALL_BITS, 0),
	REGS(Q_LENGTH, 2, Q_DOORBELL - Q_LENGTH, 0xffffff, 0),
	REGS(Q_HEAD, 2, Q_COMPLETED - Q_HEAD, READ_ONLY, 0),
	REGS(Q_TAIL, 2, 4, READ_ONLY, 0),
	REGS(0x44, 2, 4, ALL_BITS, 0),
	REG(Q_RECORDS(S2M), 0xf, 0xf),
	REG(Q_CONTROL(S2M), Q_RESET, 0),
	{ 0 },
};

static const struct reg *const side_regs[] = { m2s_regs, s2m_regs };

void udma_ring_init(struct udma_queue *queue, enum udma_side side)
{
	queue->ring[side].reg = &AT(queue->engine->reg,
				    side * SIDE_STRIDE + (queue->index + 1) * QUEUE_STRIDE);
	regs_reset(side_regs[side], queue->ring[side].reg);
}

static uint32_t pointer(const struct udma_ring *ring, uint64_t count)
{
	uint32_t length = AT(ring->reg, Q_LENGTH);

	return length ? ring_id(ring, count) << 30 | count % length : FIRST_POINTER;
}

static uint64_t completed(const struct udma_queue *queue, enum udma_side side)
{
	return side == S2M && queue->posted_count ? queue->posted[0].pair :
						    queue->ring[side].current;
}

static uint32_t status(const struct udma_queue *queue, enum udma_side side)
{
	const struct udma_ring *ring = &queue->ring[side];
	uint32_t waiting = ring->tail - ring->current;
	bool running = (waiting && (ring_goes_on(queue, ring) || udma_is_hung(queue))) ||
		       completed(queue, side) != ring->current;

	return (running ? Q_RUNNING : 0) | waiting;
}

/* Nobody knows what an engine that has aborted may still do. */
static bool has_stopped(const struct udma_queue *queue, enum udma_side side)
{
	return !ring_is_enabled(&queue->ring[M2S]) && !(status(queue, M2S) & Q_RUNNING) &&
	       completed(queue, side) == queue->ring[side].current && !queue->engine->aborted;
}

uint32_t udma_ring_read(struct udma_queue *queue, enum udma_side side, uint32_t offset)
{
	struct udma_ring *ring = &queue->ring[side];

	if (!regs_readable(queue->engine->chip, side_regs[side], offset))
		return NO_ANSWER;
	switch (offset) {
	case Q_STATUS:
		return status(queue, side);
	case Q_HEAD:
	case Q_CURRENT:
		return pointer(ring, ring->current);
	case Q_TAIL:
		return pointer(ring, ring->tail);
	case Q_COMPLETED:
		if (queue->engine->chip->knobs.dma_no_completions)
			return FIRST_POINTER;
		ring->seen_stopped = has_stopped(queue, side);
		return pointer(ring, completed(queue, side));
	default:
		return AT(ring->reg, offset);
	}
}

static void configure(struct udma_queue *queue, struct udma_ring *ring, uint32_t value)
{
	struct chip *chip = queue->engine->chip;
	uint32_t length = AT(ring->reg, Q_LENGTH);

	AT(ring->reg, Q_CONFIG) = value;
	if (!ring_is_enabled(ring))
		return;
	if (ring->moved && !ring->was_reset)
		host_complain(chip, "enabled with a new ring, but without a queue reset");
	if (ring->moved && (AT(ring->reg, Q_BASE) % RING_ALIGNMENT ||
			    length % (RING_ALIGNMENT / 16) || length < MIN_LENGTH))
		host_complain(chip,
			      "a ring needs at least 32 descriptors, and both ends on 256 bytes");
	ring->moved = false;
	ring->was_reset = false;
	ring->seen_stopped = false;
	if (udma_has_work(queue))
		udma_run(queue->engine);
}

/* It only moves the pointers: writes that are on their way still land. */
static void rewind_side(struct udma_queue *queue, enum udma_side side)
{
	struct udma_ring *ring = &queue->ring[side];
	struct chip *chip = queue->engine->chip;

	if (ring_is_enabled(ring))
		host_complain(chip, "the queue is reset while it is enabled");
	else if (completed(queue, side) != ring->tail && !ring->seen_stopped && !queue->lost)
		host_complain(chip, "the queue is reset with pairs left, and was not seen to stop");
	ring->tail = 0;
	ring->current = 0;
	ring->was_reset = true;
	queue->awaits_ring_id = false;
	queue->lost_accesses = chip->lost_accesses;
	if (side == M2S)
		return;
	queue->lost &= chip->knobs.dma_reset_hangs == HANGS_UNTIL_ENGINE_RESET;
	for (unsigned int i = 0; i < queue->posted_count; i++)
		queue->posted[i].pair = 0;
}

static bool rings_overlap(const struct udma_queue *queue)
{
	const uint32_t *m2s = queue->ring[M2S].reg, *s2m = queue->ring[S2M].reg;
	uint64_t distance = regs_pair(s2m, Q_BASE, 4) - regs_pair(m2s, Q_BASE, 4);

	return distance < 16ULL * AT(m2s, Q_LENGTH) || -distance < 16ULL * AT(s2m, Q_LENGTH);
}

/* Of a doorbell that the engine takes all the same. */
static const char *doorbell_mistake(struct udma_queue *queue, enum udma_side side, uint32_t count)
{
	const struct udma_ring *ring = &queue->ring[side];
	struct chip *chip = queue->engine->chip;

	if (queue->engine->abort_seen)
		return "the engine has aborted";
	if (!ring_is_enabled(ring))
		return "this side is disabled";
	if (AT(ring->reg, Q_RECORDS(side)) & 1)
		return "completion records are on";
	if (rings_overlap(queue))
		return "the two sides share a ring";
	if (ring->tail + count - completed(queue, side) + FREE_SLOTS > AT(ring->reg, Q_LENGTH))
		return "fewer than 16 slots stay free";
	if (side == M2S && ring->tail + count > queue->ring[S2M].tail &&
	    !udma_missed_accesses(queue))
		return "M2S is ahead of S2M";
	if (chip->host->dma_probe(chip, 0, 0, false) == DMA_NO_BUS_MASTER)
		return "bus mastering is off";
	return NULL;
}

static void ring_doorbell(struct udma_queue *queue, enum udma_side side, uint32_t count)
{
	struct udma_ring *ring = &queue->ring[side];
	struct chip *chip = queue->engine->chip;
	uint32_t length = AT(ring->reg, Q_LENGTH);
	const char *mistake;

	chip->counters.dma_doorbells++;
	udma_setup_check(queue->engine);
	if (!count || count > length) {
		host_complain(chip, length ? "a doorbell takes 1 to the ring's length" :
					     "this side has no ring");
		return;
	}
	mistake = doorbell_mistake(queue, side, count);
	if (mistake)
		host_complain(chip, "a doorbell, but %s", mistake);
	if (queue->ring[M2S].tail == queue->ring[M2S].current || ring->tail == ring->current)
		queue->start_ns = chip_now(chip) + (chip->knobs.dma_at_doorbell ?
							    0 :
							    chip->knobs.dma_start_us * 1000);
	while (count--)
		udma_remember(queue, side, ring->tail++);
	udma_run(queue->engine);
}

void udma_ring_write(struct udma_queue *queue, enum udma_side side, uint32_t offset, uint32_t value)
{
	struct udma_ring *ring = &queue->ring[side];
	struct chip *chip = queue->engine->chip;

	if (!regs_accept(chip, side_regs[side], offset, &value))
		return;
	if (offset >= Q_BASE && offset <= Q_LENGTH) {
		if (ring_is_enabled(ring))
			host_complain(chip, "the ring is changed while its side is enabled");
		ring->moved = true;
		free(ring->checksum);
		ring->checksum = NULL;
	}
	if (offset == Q_CONFIG)
		configure(queue, ring, value);
	else if (offset == Q_DOORBELL)
		ring_doorbell(queue, side, value);
	else if (offset != Q_CONTROL(side))
		AT(ring->reg, offset) = value;
	else if (value)
		rewind_side(queue, side);
}
