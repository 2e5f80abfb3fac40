// SPDX-License-Identifier: GPL-2.0-only
/* NOTIFIC: ten rings of 16-byte records, with their full policies and thresholds. */
#include <string.h>

#include "chip.h"
#include "notific.h"

#define RECORD_SIZE	   ((uint32_t)sizeof(struct record))
#define RECORD_PHASE	   0x80000000u
#define RECORD_LOST_AFTER  0x40000000u
#define RECORD_LOST_BEFORE 0x20000000u

#define ALL_QUEUES		 ((1u << QUEUES) - 1)
#define BUFFER_DEPTH		 16
#define COALESCE_BYPASS		 0x100u
#define COALESCE_FLUSH		 0x200u
#define COALESCE_QUEUES(control) ((control) >> 10 & 0xf)

static const struct reg notific_regs[] = {
	REGS(NQ_HEAD(0), QUEUES, NQ_STRIDE, ALL_BITS, 0),
	REGS(NQ_TAIL(0), QUEUES, NQ_STRIDE, READ_ONLY, 0),
	REGS(NQ_BASE(0), QUEUES, NQ_STRIDE, ALL_BITS, 0),
	REGS(NQ_BASE(0) + 4, QUEUES, NQ_STRIDE, ALL_BITS, 0),
	REGS(NQ_SIZE(0), QUEUES, NQ_STRIDE, ALL_BITS, 0),
	REGS(NQ_THRESHOLD(0), QUEUES, NQ_STRIDE, ALL_BITS, 0),
	REGS(NQ_TIMESTAMP, 2, 4, READ_ONLY, 0),
	REG(NQ_SW_BACKPRESSURE, ALL_QUEUES, 0),
	REGS(NQ_HW_BACKPRESSURE, 2, 4, ALL_BITS, 0),
	REG(NQ_ENABLE, ALL_QUEUES, 0),
	REG(NQ_OVERWRITE, ALL_QUEUES, 0),
	REG(NQ_UART_MODE, 0x1, 0),
	REG(NQ_AXI_ID, 0xffff, 1),
	REGS(NQ_BUFFER_ENABLE, 2, 4, ALL_BITS, 0),
	REGS(NQ_ERROR_ADDRESS, 3, 4, READ_ONLY, 0), /* and the stall count */
	REG(0x4c, 0x1, 0), /* clears the stall count */
	REGS(0x50, 23, 4, READ_ONLY, 0), /* debug view */
	REG(NQ_STATS, READ_ONLY, 0),
	REG(NQ_COALESCE_TIMER, ALL_BITS, 0x1000),
	REG(NQ_COALESCE, 0x7fff, 0x3c00),
	REG(0xbc, 0x7, 0), /* wob_ctrl */
	REG(NQ_THRESHOLD_ENABLE, ALL_QUEUES, 0),
	REGS(NQ_FULL, 2, 4, READ_ONLY, 0),
	REG(0xcc, 0xffffff, 0x400), /* timestamp_inc */
	REG(0xf0, ALL_BITS, 0),
	REG(0xf4, ALL_BITS, ALL_BITS),
	{ 0 },
};

static bool has(const struct notific *notific, uint32_t offset, unsigned int queue)
{
	return AT(notific->reg, offset) >> queue & 1;
}

static bool size_is_usable(uint32_t size)
{
	return size >= 2 * RECORD_SIZE && !(size & (size - 1));
}

static bool is_running(const struct notific *notific, unsigned int k)
{
	return has(notific, NQ_ENABLE, k) && size_is_usable(AT(notific->reg, NQ_SIZE(k)));
}

static uint32_t bytes_from(const struct notific *notific, unsigned int k, uint32_t head)
{
	return (AT(notific->reg, NQ_TAIL(k)) - head) & (AT(notific->reg, NQ_SIZE(k)) - 1);
}

static uint32_t bytes_used(const struct notific *notific, unsigned int k)
{
	return bytes_from(notific, k, AT(notific->reg, NQ_HEAD(k)));
}

static bool is_full(const struct notific *notific, unsigned int k)
{
	return is_running(notific, k) &&
	       bytes_used(notific, k) == AT(notific->reg, NQ_SIZE(k)) - RECORD_SIZE;
}

static uint64_t timestamp_ps(struct chip *chip)
{
	return chip_now(chip) * 1000;
}

static void test_threshold(struct tpb *tpb, unsigned int k)
{
	struct notific *notific = &tpb->notific;
	uint32_t used = bytes_used(notific, k);

	if (!has(notific, NQ_THRESHOLD_ENABLE, k) || has(notific, NQ_THRESHOLD_PASSED, k) ||
	    !used || used < AT(notific->reg, NQ_THRESHOLD(k)))
		return;
	AT(notific->reg, NQ_THRESHOLD_PASSED) |= 1u << k;
	intc_trigger(tpb, TRIGGER_THRESHOLD);
}

/* The coalescer's cycles are taken as nanoseconds. */
static uint64_t landing_delay_ns(const struct tpb *tpb, unsigned int k)
{
	uint32_t coalesce = AT(tpb->notific.reg, NQ_COALESCE);
	uint64_t delay_ns = tpb->chip->knobs.dma_delay_us * 1000;

	if (!(coalesce & (COALESCE_BYPASS | COALESCE_FLUSH)) &&
	    (COALESCE_QUEUES(coalesce) >> k & 1))
		delay_ns += AT(tpb->notific.reg, NQ_COALESCE_TIMER);
	return delay_ns;
}

static void append(struct tpb *tpb, unsigned int k, struct record record)
{
	struct notific *notific = &tpb->notific;
	struct queue *queue = &notific->queue[k];
	uint32_t *tail = &AT(notific->reg, NQ_TAIL(k));
	uint64_t address = regs_pair(notific->reg, NQ_BASE(k), 4) + *tail;

	if (!queue->second_lap)
		record.word[0] |= RECORD_PHASE;
	if (queue->overflowed)
		record.word[0] |= RECORD_LOST_BEFORE;
	queue->overflowed = false;
	*tail = (*tail + RECORD_SIZE) % AT(notific->reg, NQ_SIZE(k));
	if (!*tail)
		queue->second_lap = !queue->second_lap;
	ringdma_post(tpb, k, address, &record, landing_delay_ns(tpb, k));
	test_threshold(tpb, k);
}

/* The model's own cores can be stalled; a store by the host cannot. */
static void hold(struct tpb *tpb, unsigned int buffer, unsigned int k, const struct record *record)
{
	struct notific *notific = &tpb->notific;
	struct queue *queue = &notific->queue[k];
	bool stalls = (regs_pair(notific->reg, NQ_HW_BACKPRESSURE, 4) >> buffer & 1) &&
		      !tpb->chip->access.active;

	if (queue->backlog_count >= (stalls ? BACKLOG_SLOTS : BUFFER_DEPTH)) {
		queue->backlog[queue->backlog_count - 1].word[0] |= RECORD_LOST_AFTER;
		intc_trigger(tpb, TRIGGER_DROPPED);
		return;
	}
	queue->backlog[queue->backlog_count++] = *record;
	if (stalls && queue->backlog_count >= BUFFER_DEPTH) {
		notific->stalling |= 1u << k;
		intc_trigger(tpb, TRIGGER_STALLED);
	}
}

void notific_send(struct tpb *tpb, unsigned int buffer, unsigned int k, uint32_t word0,
		  uint32_t word1)
{
	struct notific *notific = &tpb->notific;
	struct record record = { { word0, word1 } };
	uint64_t timestamp;

	if (!(regs_pair(notific->reg, NQ_BUFFER_ENABLE, 4) >> buffer & 1))
		return;
	if (!is_running(notific, k)) {
		intc_trigger(tpb, TRIGGER_QUEUE_DISABLED);
		return;
	}
	timestamp = timestamp_ps(tpb->chip);
	record.word[2] = timestamp;
	record.word[3] = timestamp >> 32;
	AT(notific->reg, NQ_STATS)++;

	if (!is_full(notific, k) ||
	    (has(notific, NQ_OVERWRITE, k) && !has(notific, NQ_SW_BACKPRESSURE, k))) {
		append(tpb, k, record);
		return;
	}
	intc_trigger(tpb, TRIGGER_RING_FULL);
	if (has(notific, NQ_SW_BACKPRESSURE, k))
		hold(tpb, buffer, k, &record);
	else
		notific->queue[k].overflowed = true;
}

static void end_stall(struct tpb *tpb, unsigned int k)
{
	if (!(tpb->notific.stalling & 1u << k))
		return;
	tpb->notific.stalling &= ~(1u << k);
	cores_wake(tpb);
}

static void drain_backlog(struct tpb *tpb, unsigned int k)
{
	struct queue *queue = &tpb->notific.queue[k];
	unsigned int n = 0;

	while (n < queue->backlog_count && !is_full(&tpb->notific, k))
		append(tpb, k, queue->backlog[n++]);
	queue->backlog_count -= n;
	memmove(queue->backlog, &queue->backlog[n], queue->backlog_count * RECORD_SIZE);
	if (queue->backlog_count < BUFFER_DEPTH)
		end_stall(tpb, k);
}

static void stop_queue(struct tpb *tpb, unsigned int k)
{
	struct queue *queue = &tpb->notific.queue[k];

	ringdma_flush(tpb, k);
	queue->second_lap = false;
	queue->overflowed = false;
	queue->garbled = false;
	queue->backlog_count = 0;
	AT(tpb->notific.reg, NQ_TAIL(k)) = 0;
	end_stall(tpb, k);
}

void notific_reset(struct tpb *tpb)
{
	for (unsigned int k = 0; k < QUEUES; k++)
		stop_queue(tpb, k);
	regs_reset(notific_regs, tpb->notific.reg);
	tpb->notific.left_running = false;
}

static void check_new_queue(struct tpb *tpb, unsigned int k)
{
	const uint32_t *reg = tpb->notific.reg;
	uint64_t base = regs_pair(reg, NQ_BASE(k), 4);
	enum reach_target target = reach_locate(tpb->reach.arch, base).target;

	if (!size_is_usable(AT(reg, NQ_SIZE(k))))
		host_complain(tpb->chip, "the size of queue %u is not a power of two from 32 up",
			      k);
	if (base % RECORD_SIZE || (target != REACH_HOST && target != REACH_HBM))
		host_complain(tpb->chip, "the base of queue %u is no ring in host memory or HBM",
			      k);
	if (AT(reg, NQ_HEAD(k)))
		host_complain(tpb->chip, "queue %u starts with a head that is not 0", k);
	for (unsigned int other = 0; other < QUEUES; other++) {
		uint64_t other_base = regs_pair(reg, NQ_BASE(other), 4);

		if (other != k && has(&tpb->notific, NQ_ENABLE, other) &&
		    (other_base - base < AT(reg, NQ_SIZE(k)) ||
		     base - other_base < AT(reg, NQ_SIZE(other)))) {
			host_complain(tpb->chip, "queue %u overlaps queue %u", k, other);
			intc_trigger(tpb, TRIGGER_OVERLAP);
		}
	}
}

static void head_written(struct tpb *tpb, unsigned int k, uint32_t old)
{
	struct notific *notific = &tpb->notific;
	uint32_t head = AT(notific->reg, NQ_HEAD(k));

	AT(notific->reg, NQ_THRESHOLD_PASSED) &= ~(1u << k);
	if (!is_running(notific, k))
		return;
	if (head % RECORD_SIZE || head >= AT(notific->reg, NQ_SIZE(k)))
		host_complain(tpb->chip, "the head of queue %u is not at a record of its ring", k);
	else if (bytes_used(notific, k) > bytes_from(notific, k, old) &&
		 !has(notific, NQ_OVERWRITE, k) && !notific->queue[k].garbled)
		host_complain(tpb->chip, "the head of queue %u passes its tail", k);
	drain_backlog(tpb, k);
	test_threshold(tpb, k);
}

static unsigned int queue_at(uint32_t offset)
{
	return (offset - NQ_BASE(0)) / NQ_STRIDE;
}

static void queue_register_written(struct tpb *tpb, uint32_t offset, uint32_t old)
{
	unsigned int k = queue_at(offset);

	/* AWS's driver zeroes base and size without disabling the queue. */
	if (offset <= NQ_SIZE(k) && has(&tpb->notific, NQ_ENABLE, k) &&
	    AT(tpb->notific.reg, offset))
		host_complain(tpb->chip, "the ring of queue %u is moved while it is enabled", k);
	if (offset == NQ_HEAD(k))
		head_written(tpb, k, old);
}

void notific_write(struct tpb *tpb, uint32_t offset, uint32_t value)
{
	uint32_t *reg = tpb->notific.reg;
	uint32_t old;

	if (!regs_accept(tpb->chip, notific_regs, offset, &value))
		return;
	old = AT(reg, offset);
	AT(reg, offset) = value;
	if (offset >= NQ_BASE(0)) {
		queue_register_written(tpb, offset, old);
		return;
	}
	if (offset == NQ_UART_MODE && value)
		host_complain(tpb->chip, "UART mode must stay off");
	if (AT(reg, NQ_ENABLE) & AT(reg, NQ_SW_BACKPRESSURE) & AT(reg, NQ_OVERWRITE))
		host_complain(tpb->chip, "a queue has both back-pressure and overwrite");
	for (unsigned int k = 0; k < QUEUES; k++) {
		bool toggled = offset == NQ_ENABLE && ((old ^ value) >> k & 1);

		if (toggled && has(&tpb->notific, NQ_ENABLE, k))
			check_new_queue(tpb, k);
		else if (toggled)
			stop_queue(tpb, k);
		else if (offset == NQ_COALESCE && (value & COALESCE_FLUSH))
			ringdma_flush(tpb, k);
	}
}

uint32_t notific_read(struct tpb *tpb, uint32_t offset)
{
	struct notific *notific = &tpb->notific;
	struct chip *chip = tpb->chip;
	uint32_t value;

	if (!regs_readable(chip, notific_regs, offset))
		return NO_ANSWER;
	value = AT(notific->reg, offset);
	if (offset <= NQ_TIMESTAMP + 4)
		return timestamp_ps(chip) >> offset * 8;
	if (offset == NQ_STATS)
		AT(notific->reg, offset) = 0;
	if (offset == NQ_FULL)
		for (unsigned int k = 0; k < QUEUES; k++)
			value |= is_full(notific, k) << k;
	if (chip->knobs.garbage_tail && offset >= NQ_BASE(0) &&
	    offset == NQ_TAIL(queue_at(offset))) {
		notific->queue[queue_at(offset)].garbled = true;
		return chip_random(chip);
	}
	return value;
}
