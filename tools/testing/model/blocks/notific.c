// SPDX-License-Identifier: GPL-2.0-only
/* NOTIFIC's registers, and how the host may set up and read its ten queues. */
#include "../base/complaint.h"
#include "intc.h"
#include "notific.h"
#include "queue.h"
#include "delivery.h"

#define ALL_QUEUES ((1u << QUEUES) - 1)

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

void notific_reset(struct tpb *tpb)
{
	for (unsigned int k = 0; k < QUEUES; k++)
		queue_stop(tpb, k);
	regs_reset(notific_regs, tpb->notific.reg);
	tpb->notific.left_running = false;
}

static void check_new_queue(struct tpb *tpb, unsigned int k)
{
	const uint32_t *reg = tpb->notific.reg;
	uint64_t base = regs_pair(reg, NQ_BASE(k), 4);
	enum soc_target target = soc_locate(tpb->soc.arch, base).target;

	if (!size_is_usable(AT(reg, NQ_SIZE(k))))
		host_complain(tpb->chip, "the size of queue %u is not a power of two from 32 up",
			      k);
	if (base % RECORD_SIZE || (target != SOC_HOST && target != SOC_HBM))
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
	queue_head_moved(tpb, k);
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
			queue_stop(tpb, k);
		else if (offset == NQ_COALESCE && (value & COALESCE_FLUSH))
			delivery_flush(tpb, k);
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
