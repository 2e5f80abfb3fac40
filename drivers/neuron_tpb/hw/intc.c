// SPDX-License-Identifier: GPL-2.0-only
/* The path from a trigger through the leaf and the root to an MSI-X vector. */

#include <linux/cleanup.h>

#include "hw/intc.h"

/* A leaf has two units of four groups; a root is one group. */
#define UNIT_SIZE      0x1000
#define UNIT_TRIGGERS  128
#define GROUP_SIZE     0x40
#define GROUP_TRIGGERS 32
#define LEAF_TRIGGERS  (2 * UNIT_TRIGGERS)

/* In a group */
#define INTC_CAUSE	0x00 /* writing 0 clears a bit */
#define INTC_CAUSE_SET	0x08
#define INTC_MASK	0x10
#define INTC_MASK_CLEAR 0x18 /* writing 0 unmasks a bit */
#define INTC_CONTROL	0x28
#define INTC_ABORT_MASK 0x30
#define INTC_POSEDGE	0x3c
/* In a unit */
#define INTC_VECTOR(trigger) (0x808 + 16 * (trigger))

#define INTC_CONTROL_AUTO_CLEAR BIT(2)
/* The revision field alone would also match 0xdeadbeef. */
#define INTC_CONTROL_SIGNATURE_MASK 0xf0000001
#define INTC_CONTROL_SIGNATURE	    0x10000000

#define TRIGGERS_PER_GUARD 6

static u32 tpb_trigger_unit(unsigned int trigger)
{
	return trigger / UNIT_TRIGGERS * UNIT_SIZE;
}

static u32 tpb_trigger_group(unsigned int trigger)
{
	return tpb_trigger_unit(trigger) + trigger % UNIT_TRIGGERS / GROUP_TRIGGERS * GROUP_SIZE;
}

static u32 tpb_trigger_bit(unsigned int trigger)
{
	return 1U << trigger % GROUP_TRIGGERS;
}

static unsigned int tpb_deny_trigger(const struct tpb_intc *intc, unsigned int guard)
{
	return intc->arch->deny_trigger + guard * TRIGGERS_PER_GUARD;
}

static bool tpb_group_shows_signature(const struct tpb_block *regs, u32 group)
{
	return (tpb_read(regs, group + INTC_CONTROL) & INTC_CONTROL_SIGNATURE_MASK) ==
		       INTC_CONTROL_SIGNATURE &&
	       tpb_read(regs, group + INTC_ABORT_MASK) == U32_MAX;
}

bool tpb_intc_leaf_shows_signature(const struct tpb_intc *intc)
{
	return tpb_group_shows_signature(&intc->leaf, tpb_trigger_group(TPB_TRIGGER_QUEUE_FULL)) &&
	       tpb_group_shows_signature(&intc->leaf, UNIT_SIZE);
}

bool tpb_intc_root_shows_signature(const struct tpb_intc *intc)
{
	return tpb_group_shows_signature(&intc->root, 0);
}

/* A block that does not answer has no causes, whatever bits it seems to show. */
static u32 tpb_group_causes(const struct tpb_block *regs, u32 group)
{
	u32 causes = tpb_read(regs, group + INTC_CAUSE);

	return causes == TPB_NO_ANSWER || causes == U32_MAX ? 0 : causes;
}

bool tpb_intc_latched(const struct tpb_intc *intc, unsigned int trigger)
{
	return tpb_group_causes(&intc->leaf, tpb_trigger_group(trigger)) & tpb_trigger_bit(trigger);
}

bool tpb_intc_root_latched(const struct tpb_intc *intc)
{
	return tpb_group_causes(&intc->root, 0) & tpb_trigger_bit(intc->bit);
}

/* Returns a bit for each guard whose deny is latched, and reads each cause word only once. */
u32 tpb_intc_denies(const struct tpb_intc *intc)
{
	u32 group = U32_MAX, causes = 0, guards = 0;

	for (unsigned int guard = 0; guard < intc->arch->guards; guard++) {
		unsigned int trigger = tpb_deny_trigger(intc, guard);

		if (group != tpb_trigger_group(trigger)) {
			group = tpb_trigger_group(trigger);
			causes = tpb_group_causes(&intc->leaf, group);
		}
		if (causes & tpb_trigger_bit(trigger))
			guards |= BIT(guard);
	}
	return guards;
}

void tpb_intc_raise(const struct tpb_intc *intc, unsigned int trigger)
{
	tpb_twice(intc->leaf.link)
		tpb_post(&intc->leaf, tpb_trigger_group(trigger) + INTC_CAUSE_SET,
			 tpb_trigger_bit(trigger));
}

/*
 * A trigger sends nothing while its cause is set, so not clearing it is how it is silenced. This
 * is one bare write, for the interrupt handler.
 */
void tpb_intc_clear(const struct tpb_intc *intc, unsigned int trigger)
{
	tpb_post(&intc->leaf, tpb_trigger_group(trigger) + INTC_CAUSE, ~tpb_trigger_bit(trigger));
}

void tpb_intc_clear_denies(const struct tpb_intc *intc, unsigned long guards)
{
	unsigned int guard;

	tpb_twice(intc->leaf.link)
		for_each_set_bit(guard, &guards, TPB_MAX_GUARDS)
			tpb_intc_clear(intc, tpb_deny_trigger(intc, guard));
}

static void tpb_leaf_write_groups(const struct tpb_intc *intc, u32 reg, u32 value)
{
	tpb_twice(intc->leaf.link)
		for (unsigned int trigger = 0; trigger < LEAF_TRIGGERS; trigger += GROUP_TRIGGERS)
			tpb_post(&intc->leaf, tpb_trigger_group(trigger) + reg, value);
}

/* So that the next driver can repeat the proof */
void tpb_intc_clear_all(const struct tpb_intc *intc)
{
	tpb_leaf_write_groups(intc, INTC_CAUSE, 0);
}

static void tpb_intc_route(const struct tpb_block *regs, unsigned int trigger, u32 vector)
{
	u32 group = tpb_trigger_group(trigger), bit = tpb_trigger_bit(trigger);

	tpb_write(regs, tpb_trigger_unit(trigger) + INTC_VECTOR(trigger % UNIT_TRIGGERS), vector);
	tpb_update(regs, group + INTC_POSEDGE, bit, bit);
	tpb_twice(regs->link)
		tpb_post(regs, group + INTC_MASK_CLEAR, ~bit);
}

static void tpb_intc_clear_root(const struct tpb_intc *intc)
{
	lockdep_assert_held(intc->root_lock);
	tpb_twice(intc->leaf.link)
		tpb_post(&intc->root, INTC_CAUSE, ~tpb_trigger_bit(intc->bit));
}

static void tpb_intc_clear_threshold(const struct tpb_intc *intc)
{
	tpb_twice(intc->leaf.link)
		tpb_intc_clear(intc, TPB_TRIGGER_THRESHOLD);
}

/*
 * Sends the queue's trigger to @vector, and with @denies the guards' too.
 * A deny that is already latched interrupts at once.
 */
void tpb_intc_arm(const struct tpb_intc *intc, u32 vector, bool denies)
{
	scoped_guard(mutex, intc->root_lock) {
		tpb_update(&intc->root, INTC_CONTROL, 0, INTC_CONTROL_AUTO_CLEAR);
		tpb_intc_clear_root(intc);
		tpb_intc_route(&intc->root, intc->bit, vector);
	}

	tpb_intc_clear_threshold(intc);
	tpb_intc_route(&intc->leaf, TPB_TRIGGER_THRESHOLD, intc->bit);
	for (unsigned int guard = 0; denies && guard < intc->arch->guards; guard++)
		tpb_intc_route(&intc->leaf, tpb_deny_trigger(intc, guard), intc->bit);
}

/* Masks and clears the leaf's bit in the root, where what it sends next stays latched. */
void tpb_intc_hold_at_root(const struct tpb_intc *intc)
{
	u32 bit = tpb_trigger_bit(intc->bit);

	guard(mutex)(intc->root_lock);
	tpb_update(&intc->root, INTC_MASK, bit, bit);
	tpb_intc_clear_root(intc);
}

void tpb_intc_disarm(const struct tpb_intc *intc)
{
	tpb_leaf_write_groups(intc, INTC_MASK, U32_MAX);
	tpb_intc_clear_threshold(intc);
	tpb_intc_hold_at_root(intc);
}
