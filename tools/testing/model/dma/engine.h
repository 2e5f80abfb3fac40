/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One DMA engine. Each of its queues has a ring on both sides: M2S reads the source, and S2M writes
 * the destination. A pair is one descriptor from each ring.
 */
#ifndef MODEL_UDMA_ENGINE_H
#define MODEL_UDMA_ENGINE_H

#include "../base/complaint.h"

#define UDMA_QUEUES  16
#define UDMA_POSTED  16
#define UDMA_MASTERS 6
#define SIDE_STRIDE  0x20000u
#define QUEUE_STRIDE 0x1000u

/* Registers of a queue's side */
#define Q_CONFIG     0x20
#define Q_ENABLED    0x30000u
#define Q_BASE	     0x28
#define Q_LENGTH     0x30
#define Q_RATE_MASK  0x74
#define Q_IGNORE_DMB 0x4u

/* Registers of a side's interrupt group */
#define ERROR_CAUSE(side)    (0x3a000 + 0x40 * (side))
#define ERROR_NO_ABORT(side) (ERROR_CAUSE(side) + 0x30)

enum udma_side {
	M2S,
	S2M,
	SIDES
};

struct udma_ring {
	uint32_t *reg;
	uint64_t tail, current; /* descriptors since the queue's reset */
	uint32_t *checksum; /* of each slot at its doorbell; 0 if it had no valid descriptor */
	bool moved, was_reset; /* since the side was last enabled */
	bool seen_stopped; /* the host has read the completion head since nothing was in flight */
};

/* What a pair of descriptors asks for. */
struct udma_pair {
	uint64_t from, to;
	uint32_t size;
	bool dmb, barrier, strongly_ordered;
};

/* Data that has been read, and has not landed yet. */
struct udma_write {
	struct soc_place to;
	void *data; /* NULL for zeros */
	uint32_t size;
	uint64_t pair, due_ns;
	bool dmb;
};

struct udma_queue {
	struct udma *engine;
	unsigned int index;
	struct udma_ring ring[SIDES];
	uint64_t start_ns; /* no pair starts earlier */
	uint64_t barrier_ns; /* no write lands earlier */
	uint64_t last_due_ns, last_host_due_ns; /* of all writes so far, and of those to the host */
	struct udma_write posted[UDMA_POSTED]; /* oldest first */
	unsigned int posted_count;
	uint64_t lost_accesses; /* the chip's count at the queue's reset */
	bool unordered; /* the device was written, and no barrier has followed */
	bool lost; /* to the other TPB's reset, on Sunda */
	bool awaits_ring_id;
};

struct udma {
	struct chip *chip;
	unsigned int id;
	struct udma_queue queue[UDMA_QUEUES];
	uint64_t free_ns; /* when the last pair has had its time at the engine's rate */
	uint64_t pair_ns; /* that time */
	/* A source that held only zeros in this run, so that a fill need not read it again */
	uint64_t zeros_address, zeros_size;
	bool busy, set_up, held, aborted, abort_seen;
	uint16_t hung_queues, queues_of_master[UDMA_MASTERS];
	unsigned int next_queue, abort_cause;
	uint64_t abort_countdown; /* in pairs; 0 if no abort was asked for */
	uint32_t written[DMA_SIZE / 4 / 32];
	uint32_t reg[DMA_SIZE / 4];
};

static inline bool udma_is_local(const struct chip *chip, unsigned int id)
{
	return id < chip->layout.tpbs * LOCAL_DMA_ENGINES;
}

static inline bool udma_has_work(const struct udma_queue *queue)
{
	return queue->posted_count || queue->ring[M2S].tail > queue->ring[M2S].current;
}

static inline bool udma_is_hung(const struct udma_queue *queue)
{
	return queue->engine->hung_queues >> queue->index & 1;
}

/* Then the host may have rung a doorbell or stopped the queue, and the chip missed it. */
static inline bool udma_missed_accesses(const struct udma_queue *queue)
{
	return queue->lost_accesses != queue->engine->chip->lost_accesses;
}

static inline bool ring_is_enabled(const struct udma_ring *ring)
{
	return (AT(ring->reg, Q_CONFIG) & Q_ENABLED) == Q_ENABLED;
}

/* Whether a side begins the descriptors that it was given. */
static inline bool ring_goes_on(const struct udma_queue *queue, const struct udma_ring *ring)
{
	return ring_is_enabled(ring) || queue->engine->chip->knobs.dma_ignores_disable;
}

/* The ring id of descriptor number @count. */
static inline uint32_t ring_id(const struct udma_ring *ring, uint64_t count)
{
	return (1 + count / AT(ring->reg, Q_LENGTH)) % 4;
}

static inline uint64_t later(uint64_t a_ns, uint64_t b_ns)
{
	return a_ns > b_ns ? a_ns : b_ns;
}

static inline uint64_t earlier(uint64_t a_ns, uint64_t b_ns)
{
	return a_ns < b_ns ? a_ns : b_ns;
}

#define queue_complain(queue, format, ...)                                      \
	chip_complain((queue)->engine->chip, "DMA engine %u queue %u: " format, \
		      (queue)->engine->id, (queue)->index, ##__VA_ARGS__)

/* setup.c: the registers that must be written before the first copy */
bool udma_setup_has(const struct udma *engine, uint32_t offset);
void udma_setup_write(struct udma *engine, uint32_t offset, uint32_t value);
void udma_setup_check(struct udma *engine);

/* ring.c: the registers of a queue's side */
void udma_ring_init(struct udma_queue *queue, enum udma_side side);
uint32_t udma_ring_read(struct udma_queue *queue, enum udma_side side, uint32_t offset);
void udma_ring_write(struct udma_queue *queue, enum udma_side side, uint32_t offset,
		     uint32_t value);

/* schedule.c: when pairs begin */
void udma_run(struct udma *engine);

/* pair.c: a pair's read and its write */
bool udma_execute_pair(struct udma_queue *queue);
uint64_t udma_land_until(struct udma_queue *queue, uint64_t now_ns);
void udma_drop_writes(struct udma_queue *queue);

/* descriptor.c: what the rings hold */
void udma_remember(struct udma_queue *queue, enum udma_side side, uint64_t count);
bool udma_fetch_pair(struct udma_queue *queue, struct udma_pair *pair);
void udma_check_still_mapped(struct udma_queue *queue);

/* error.c: aborts, and the accesses that can cause them */
void udma_abort(struct udma *engine);
bool udma_fail(struct udma *engine, enum udma_side side, unsigned int cause);
bool udma_read_bytes(struct udma_queue *queue, const struct soc_place *place, void *data,
		     uint32_t size);
bool udma_write_bytes(struct udma_queue *queue, const struct soc_place *place, const void *data,
		      uint32_t size);

/* address.c: what an engine may read and write */
bool udma_path_is_lost(const struct chip *chip, const struct soc_place *place,
		       enum soc_access access);
uint32_t udma_tpbs_of(const struct udma_queue *queue);
bool udma_locate(struct udma_queue *queue, uint64_t address, uint32_t size, enum soc_access access,
		 struct soc_place *place);

#endif
