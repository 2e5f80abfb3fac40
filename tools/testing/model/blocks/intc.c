// SPDX-License-Identifier: GPL-2.0-only
/* The interrupt controllers: a trigger goes from a TPB's leaf to its die's root, then to MSI-X. */
#include "../base/complaint.h"
#include "intc.h"

#define GROUP_STRIDE   0x40
#define GROUP_TRIGGERS 32
#define GROUPS	       4
#define UNIT_TRIGGERS  (GROUPS * GROUP_TRIGGERS)

#define CAUSE	       0x00
#define CAUSE_SET      0x08
#define MASK	       0x10
#define MASK_CLEAR     0x18
#define CONTROL	       0x28
#define GROUPS_END     0x100
#define CAUSE_COPY     0x3f0
#define MODERATION     0x400
#define TRIGGER_STRIDE 16
#define TRIGGER_VECTOR 0x808
#define TRIGGER_MASK   0x80c

#define CLEAR_ON_READ  0x01u
#define AUTO_MASK      0x02u
#define AUTO_CLEAR     0x04u
#define RESTART_TIMERS 0x10u
#define NO_MESSAGES    0x20u

static const struct reg leaf_regs[] = {
	REGS(CAUSE, GROUPS, GROUP_STRIDE, ALL_BITS, 0),
	WRITE_ONLY_REGS(CAUSE_SET, GROUPS, GROUP_STRIDE, ALL_BITS),
	REGS(MASK, GROUPS, GROUP_STRIDE, ALL_BITS, ALL_BITS),
	WRITE_ONLY_REGS(MASK_CLEAR, GROUPS, GROUP_STRIDE, ALL_BITS),
	REGS(0x20, GROUPS, GROUP_STRIDE, READ_ONLY, 0), /* sources: all pulses */
	REGS(0x24, GROUPS, GROUP_STRIDE, READ_ONLY, 0),
	REGS(CONTROL, GROUPS, GROUP_STRIDE, 0x0fff0fff, 0x10000000),
	REGS(0x2c, GROUPS, GROUP_STRIDE, ALL_BITS, ALL_BITS), /* error mask */
	REGS(0x30, GROUPS, GROUP_STRIDE, READ_ONLY, ALL_BITS), /* abort mask */
	REGS(0x34, GROUPS, GROUP_STRIDE, ALL_BITS, ALL_BITS), /* fatal mask */
	REGS(0x38, GROUPS, GROUP_STRIDE, ALL_BITS, ALL_BITS), /* log mask */
	REGS(0x3c, GROUPS, GROUP_STRIDE, ALL_BITS, 0), /* rising edge */
	REG(0x3e0, 0x7, 0), /* traffic class */
	REGS(CAUSE_COPY, GROUPS, 4, READ_ONLY, 0),
	REGS(MODERATION, UNIT_TRIGGERS, 8, 0xff, 0),
	REGS(MODERATION + 4, UNIT_TRIGGERS, 8, 0x800003ff, 0),
	REGS(TRIGGER_VECTOR, UNIT_TRIGGERS, TRIGGER_STRIDE, 0x1f, 0),
	REGS(TRIGGER_MASK, UNIT_TRIGGERS, TRIGGER_STRIDE, 0x1, 0x1),
	{ 0 },
};

/* A root has only the first group. */
static const struct reg *table_of(const struct intc *intc, uint32_t offset)
{
	static const struct reg nothing[1];
	uint32_t group = 0;

	if (offset >= TRIGGER_VECTOR)
		group = (offset - TRIGGER_VECTOR) / TRIGGER_STRIDE / GROUP_TRIGGERS;
	else if (offset >= MODERATION)
		group = (offset - MODERATION) / 8 / GROUP_TRIGGERS;
	else if (offset >= CAUSE_COPY)
		group = (offset - CAUSE_COPY) / 4;
	else if (offset < GROUPS_END)
		group = offset / GROUP_STRIDE;
	return group && intc->tpb < 0 ? nothing : leaf_regs;
}

static uint32_t *group_regs(struct intc *intc, unsigned int group)
{
	return &AT(intc->reg, group * GROUP_STRIDE);
}

void intc_reset(struct intc *intc, int tpb)
{
	intc->tpb = tpb;
	regs_reset(leaf_regs, intc->reg);
}

static void raise_vector(struct chip *chip, unsigned int vector)
{
	if (!chip->config.vectors || !chip_answers(chip))
		return;
	if (vector >= chip->config.vectors)
		chip_complain(chip, "the root INTC sends vector %u; the function has %u", vector,
			      chip->config.vectors);
	else if (chip->knobs.hold_interrupts)
		chip->held_vectors |= 1u << vector;
	else if (!chip->config.vectors_dead && chip->host->interrupt(chip, vector))
		chip->counters.interrupts++;
}

void intc_send_held(struct chip *chip)
{
	uint32_t held = chip->held_vectors;

	chip->held_vectors = 0;
	for (; held; held &= held - 1)
		raise_vector(chip, __builtin_ctz(held));
}

/* Stores a group's cause and mask; returns a bit for each vector number that this sends. */
static uint32_t change_group(struct intc *intc, unsigned int group, uint32_t cause, uint32_t mask)
{
	uint32_t *reg = group_regs(intc, group);
	uint32_t control = AT(reg, CONTROL);
	uint32_t rising = cause & ~mask & ~(AT(reg, CAUSE) & ~AT(reg, MASK));
	uint32_t vectors = 0;

	if (control & NO_MESSAGES)
		rising = 0;
	AT(reg, CAUSE) = control & AUTO_CLEAR ? cause & ~rising : cause;
	AT(reg, MASK) = control & AUTO_MASK ? mask | rising : mask;
	for (; rising; rising &= rising - 1) {
		unsigned int trigger = group * GROUP_TRIGGERS + __builtin_ctz(rising);

		vectors |= 1u << AT(intc->reg, TRIGGER_VECTOR + trigger * TRIGGER_STRIDE);
	}
	return vectors;
}

static void update(struct chip *chip, struct intc *intc, unsigned int group, uint32_t cause,
		   uint32_t mask)
{
	uint32_t vectors = change_group(intc, group, cause, mask);

	if (vectors && intc->tpb >= 0) {
		struct intc *root = &chip->root[layout_die(intc->tpb)];

		if (chip->knobs.mute_leaves >> intc->tpb & 1)
			return;
		vectors = change_group(root, 0, AT(root->reg, CAUSE) | vectors,
				       AT(root->reg, MASK));
	}
	for (; vectors; vectors &= vectors - 1)
		raise_vector(chip, __builtin_ctz(vectors));
}

void intc_trigger(struct tpb *tpb, unsigned int trigger)
{
	struct intc *intc = &tpb->leaf[trigger / UNIT_TRIGGERS];
	unsigned int group = trigger % UNIT_TRIGGERS / GROUP_TRIGGERS;
	const uint32_t *reg = group_regs(intc, group);

	update(tpb->chip, intc, group, AT(reg, CAUSE) | 1u << trigger % GROUP_TRIGGERS,
	       AT(reg, MASK));
}

/* The trigger whose own view of the mask lies at @offset, or -1. */
static int masked_trigger(uint32_t offset)
{
	if (offset < TRIGGER_MASK || (offset - TRIGGER_MASK) % TRIGGER_STRIDE)
		return -1;
	return (offset - TRIGGER_MASK) / TRIGGER_STRIDE;
}

uint32_t intc_read(struct chip *chip, struct intc *intc, uint32_t offset)
{
	int trigger = masked_trigger(offset);
	uint32_t value;

	if (!regs_readable(chip, table_of(intc, offset), offset))
		return NO_ANSWER;
	if (trigger >= 0)
		return AT(group_regs(intc, trigger / GROUP_TRIGGERS), MASK) >>
			       trigger % GROUP_TRIGGERS &
		       1;
	if (offset >= CAUSE_COPY && offset < MODERATION)
		return AT(group_regs(intc, (offset - CAUSE_COPY) / 4), CAUSE);
	value = AT(intc->reg, offset);
	if (offset < GROUPS_END && offset % GROUP_STRIDE == CAUSE &&
	    (AT(intc->reg, offset + CONTROL) & CLEAR_ON_READ))
		AT(intc->reg, offset) = 0;
	return value;
}

static void write_group(struct chip *chip, struct intc *intc, unsigned int group, uint32_t offset,
			uint32_t value)
{
	uint32_t *reg = group_regs(intc, group);
	uint32_t cause = AT(reg, CAUSE), mask = AT(reg, MASK);

	switch (offset) {
	case CAUSE:
		update(chip, intc, group, cause & value, mask);
		break;
	case CAUSE_SET:
		update(chip, intc, group, cause | value, mask);
		break;
	case MASK:
		update(chip, intc, group, cause, value);
		break;
	case MASK_CLEAR:
		update(chip, intc, group, cause, mask & value);
		break;
	case CONTROL:
		AT(reg, offset) = value & ~RESTART_TIMERS;
		break;
	default:
		AT(reg, offset) = value;
	}
}

void intc_write(struct chip *chip, struct intc *intc, uint32_t offset, uint32_t value)
{
	int trigger = masked_trigger(offset);

	if (!regs_accept(chip, table_of(intc, offset), offset, &value))
		return;
	if (offset < GROUPS_END) {
		write_group(chip, intc, offset / GROUP_STRIDE, offset % GROUP_STRIDE, value);
	} else if (trigger >= 0) {
		unsigned int group = trigger / GROUP_TRIGGERS, bit = trigger % GROUP_TRIGGERS;
		uint32_t others = AT(group_regs(intc, group), MASK) & ~(1u << bit);

		write_group(chip, intc, group, MASK, others | value << bit);
	} else {
		AT(intc->reg, offset) = value;
	}
}
