// SPDX-License-Identifier: GPL-2.0-only
/* Checking a batch of windows as a whole, and programming it. */

#include <linux/bitfield.h>
#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "abi/ioctl.h"
#include "compat.h"
#include "hw/regs.h"

#define ADDRESS_LIMIT BIT_ULL(40)
#define MAX_SIZE_MIB  (ADDRESS_LIMIT / SZ_1M / 2)

/* A processor finds its own memories in the MiB at 0, and its registers in the MiB at this */
#define OWN_REGISTERS 0x04000000

/* An access, as windows tell them apart */
#define ACCESS_MIB   GENMASK(19, 0)
#define ACCESS_BY_Q7 BIT(20)
#define ACCESS_Q7    GENMASK(23, 21)

/* The span of a window that is not in use asks the impossible. */
#define NO_SPAN ((struct tpb_window_span){ U32_MAX, U32_MAX })

static const struct {
	u32 match;
	u32 mask;
	u32 control;
} requesters[] = {
	[NEURON_TPB_FOR_ALL] = {},
	[NEURON_TPB_FOR_NX] = { 0, ACCESS_BY_Q7, TPB_WINDOW_NX_ONLY },
	[NEURON_TPB_FOR_Q7S] = { ACCESS_BY_Q7, ACCESS_BY_Q7, TPB_WINDOW_Q7_ONLY },
	[NEURON_TPB_FOR_ONE_Q7] = { ACCESS_BY_Q7, ACCESS_BY_Q7 | ACCESS_Q7,
				    TPB_WINDOW_Q7_ONLY | TPB_WINDOW_ONE_Q7 },
};

static u64 tpb_window_size(const struct neuron_tpb_window *window)
{
	return (u64)window->size_mib * SZ_1M;
}

static struct tpb_window_span tpb_window_span(const struct neuron_tpb_window *window)
{
	u32 mask = requesters[window->requester].mask | (ACCESS_MIB & ~(window->size_mib - 1));
	u32 match = requesters[window->requester].match | window->at / SZ_1M |
		    FIELD_PREP(ACCESS_Q7, window->q7);

	return (struct tpb_window_span){ .set = match, .clear = mask & ~match };
}

static enum neuron_tpb_reason tpb_window_check_target(const struct tpb_core *core, u64 target,
						      u64 size)
{
	if (!IS_ALIGNED(target, size))
		return NEURON_TPB_WHY_ALIGNMENT;
	if (!tpb_reach_covers(&core->reach, target, size))
		return NEURON_TPB_WHY_REACH;
	return NEURON_TPB_WHY_NONE;
}

static enum neuron_tpb_reason tpb_window_check_fixed(const struct tpb_core *core,
						     const struct neuron_tpb_window *window)
{
	const struct tpb_fixed_window *fixed = &core->arch->fixed_windows[window->index];
	u64 size = (u64)fixed->size_mib * SZ_1M;

	if (window->requester != NEURON_TPB_FOR_ALL)
		return NEURON_TPB_WHY_GENERATION;
	if ((window->at || window->size_mib) &&
	    (window->at != fixed->at || window->size_mib != fixed->size_mib))
		return NEURON_TPB_WHY_WINDOW_FIXED;
	if (tpb_reach_covers(&core->reach, window->target, 1) &&
	    !tpb_reach_covers(&core->reach, round_down(window->target, size), size))
		return NEURON_TPB_WHY_TARGET_SIZE;
	return tpb_window_check_target(core, window->target, size);
}

static enum neuron_tpb_reason tpb_window_check_free(const struct tpb_engine *engine,
						    const struct neuron_tpb_window *window)
{
	u64 size = tpb_window_size(window);
	enum neuron_tpb_reason reason;

	if (window->requester >= NEURON_TPB_FOR_Q7S && !tpb_engine_has_q7s(engine))
		return NEURON_TPB_WHY_NOT_ON_ENGINE;
	if (!is_power_of_2(window->size_mib) || window->size_mib > MAX_SIZE_MIB)
		return NEURON_TPB_WHY_WINDOW_SIZE;
	if (!IS_ALIGNED(window->at, size))
		return NEURON_TPB_WHY_ALIGNMENT;
	if (window->at >= ADDRESS_LIMIT)
		return NEURON_TPB_WHY_RANGE;

	reason = tpb_window_check_target(engine->core, window->target, size);
	/* Aligned to its size, a window can take in these addresses only by starting there. */
	if (!reason && (!window->at || window->at == OWN_REGISTERS))
		return NEURON_TPB_WHY_WINDOW_HIDDEN;
	return reason;
}

/* Checks all that can be told from one window alone. */
static enum neuron_tpb_reason tpb_window_check(const struct tpb_engine *engine,
					       const struct neuron_tpb_window *window)
{
	const struct tpb_core *core = engine->core;

	if (window->index >= core->arch->windows)
		return NEURON_TPB_WHY_INDEX;
	if (window->flags) {
		if (window->flags != NEURON_TPB_WINDOW_CLEAR)
			return NEURON_TPB_WHY_FLAGS;
		if (window->requester || window->q7 || window->size_mib || window->at ||
		    window->target)
			return NEURON_TPB_WHY_RESERVED;
		return NEURON_TPB_WHY_NONE;
	}

	if (window->requester >= ARRAY_SIZE(requesters))
		return NEURON_TPB_WHY_VALUE;
	if (window->q7 && window->requester != NEURON_TPB_FOR_ONE_Q7)
		return NEURON_TPB_WHY_RESERVED;
	if (window->q7 >= NEURON_TPB_Q7S)
		return NEURON_TPB_WHY_INDEX;

	return core->arch->fixed_windows ? tpb_window_check_fixed(core, window) :
					   tpb_window_check_free(engine, window);
}

/* Some access fits both, unless one needs a bit set that the other needs clear. */
static bool tpb_spans_collide(const struct tpb_window_span *a, const struct tpb_window_span *b)
{
	if (a->set & b->clear)
		return false;
	return !(a->clear & b->set);
}

void tpb_windows_forget(struct tpb_windows *windows)
{
	for (int i = 0; i < NEURON_TPB_MAX_WINDOWS; i++)
		windows->spans[i] = NO_SPAN;
}

/* Returns a window that is in the way of @span, or -1. Out of line, a step is two instructions. */
static noinline int tpb_windows_find(const struct tpb_windows *windows, struct tpb_window_span span)
{
#pragma GCC unroll 40
	for (int i = 0; i < NEURON_TPB_MAX_WINDOWS; i++)
		if (tpb_spans_collide(&windows->spans[i], &span))
			return i;
	return -1;
}

/*
 * Notes all of @batch in @windows, or none. No source says which of two windows wins, so they must
 * not overlap for any one requester.
 */
static int tpb_windows_place(struct tpb_windows *windows, const struct neuron_tpb_window *batch,
			     unsigned int count, struct neuron_tpb_why *why)
{
	const struct tpb_windows before = *windows;

	for (unsigned int i = 0; i < count; i++)
		windows->spans[batch[i].index] = NO_SPAN;

	for (unsigned int i = 0; i < count; i++) {
		struct tpb_window_span span;
		int other;

		if (batch[i].flags & NEURON_TPB_WINDOW_CLEAR)
			continue;
		span = tpb_window_span(&batch[i]);
		other = tpb_windows_find(windows, span);
		if (other >= 0) {
			*windows = before;
			why->item = i;
			why->other = other;
			return tpb_refuse(why, NEURON_TPB_WHY_OVERLAP);
		}
		windows->spans[batch[i].index] = span;
	}
	return 0;
}

/* The window is invalid until the last write. */
static void tpb_window_program(const struct tpb_block *file, const struct neuron_tpb_window *window)
{
	const struct tpb_block regs = tpb_block_at(file, window->index * TPB_WINDOW_STRIDE);
	u64 mask = ADDRESS_LIMIT - tpb_window_size(window);

	/* One read instead of six */
	tpb_twice(regs.link) {
		tpb_post(&regs, TPB_WINDOW_MASK_LO, lower_32_bits(mask));
		tpb_post(&regs, TPB_WINDOW_MASK_HI, upper_32_bits(mask));
		tpb_post(&regs, TPB_WINDOW_MATCH_LO, lower_32_bits(window->at));
		tpb_post(&regs, TPB_WINDOW_MATCH_HI, upper_32_bits(window->at));
		tpb_post(&regs, TPB_WINDOW_REPLACE_LO, lower_32_bits(window->target));
		tpb_post(&regs, TPB_WINDOW_REPLACE_HI, upper_32_bits(window->target));
	}
	tpb_write(&regs, TPB_WINDOW_CONTROL,
		  TPB_WINDOW_VALID | requesters[window->requester].control |
			  FIELD_PREP(TPB_WINDOW_Q7_SELECT, window->q7));
}

/*
 * The window is live between the writes of its two words, and the wrong pair of words is another
 * core's SBUF or the management firmware's HBM. The low word of the core's own SBUF is safe with
 * any high word that a target can have: it gives that SBUF, or the core's own share of HBM.
 */
static void tpb_window_point(struct tpb_engine *engine, unsigned int index, u64 target)
{
	u32 reg = engine->core->arch->fixed_windows[index].reg;

	if (tpb_read(&engine->regs, reg + SUNDA_WINDOW_HI) != upper_32_bits(target)) {
		tpb_write(&engine->regs, reg, lower_32_bits(engine->core->soc));
		tpb_write(&engine->regs, reg + SUNDA_WINDOW_HI, upper_32_bits(target));
	}
	tpb_write(&engine->regs, reg, lower_32_bits(target));
}

/* Fixed windows have no valid bit, and address 0 is the management firmware's memory. */
void tpb_windows_park(struct tpb_engine *engine)
{
	const struct tpb_core *core = engine->core;

	for (unsigned int i = 0; core->arch->fixed_windows && i < core->arch->windows; i++)
		tpb_window_point(engine, i, core->soc);
}

static void tpb_windows_write(struct tpb_engine *engine, const struct neuron_tpb_window *batch,
			      unsigned int count)
{
	const struct neuron_tpb_window *window, *end = batch + count;
	const struct tpb_block regs = engine->regs;

	engine->regs_written = true;
	if (engine->core->arch->fixed_windows) {
		for (window = batch; window < end; window++)
			tpb_window_point(engine, window->index,
					 window->flags ? engine->core->soc : window->target);
		return;
	}

	/* All go invalid first, so that windows that trade places never overlap. */
	for (window = batch; window < end; window++)
		tpb_write(&regs, TPB_WINDOW_CONTROL + window->index * TPB_WINDOW_STRIDE, 0);
	for (window = batch; window < end; window++)
		if (!window->flags)
			tpb_window_program(&regs, window);
}

/* Programs all of @batch, or refuses it and writes nothing. */
int tpb_windows_set(struct tpb_engine *engine, const struct neuron_tpb_window *batch,
		    unsigned int count, struct neuron_tpb_why *why)
{
	u64 named = 0;

	for (unsigned int i = 0; i < count; i++) {
		enum neuron_tpb_reason reason = tpb_window_check(engine, &batch[i]);

		if (!reason && named & BIT_ULL(batch[i].index))
			reason = NEURON_TPB_WHY_DUPLICATE;
		if (reason) {
			why->item = i;
			return tpb_refuse(why, reason);
		}
		named |= BIT_ULL(batch[i].index);
	}

	if (!engine->core->arch->fixed_windows) {
		int err = tpb_windows_place(&engine->windows, batch, count, why);

		if (err)
			return err;
	}

	tpb_windows_write(engine, batch, count);
	return 0;
}

int tpb_ioctl_window_set(struct tpb_call *call, void *arg)
{
	struct neuron_tpb_window batch[NEURON_TPB_MAX_WINDOWS] __uninitialized;
	const struct neuron_tpb_window_set *set = arg;
	size_t size = set->count * sizeof(*batch);
	int err;

	if (!size || size > sizeof(batch))
		return tpb_refuse(&call->why, NEURON_TPB_WHY_COUNT);
	if (copy_from_user(batch, u64_to_user_ptr(set->windows), size))
		return -EFAULT;

	err = tpb_call_enter(call);
	if (err)
		return err;
	return tpb_call_leave(call, tpb_windows_set(call->engine, batch, set->count, &call->why));
}

int tpb_ioctl_window_place(struct tpb_call *call, void *arg)
{
	const struct tpb_arch *arch = call->core->arch;
	struct neuron_tpb_window_place *place = arg;
	const struct tpb_fixed_window *fixed;

	if (!arch->fixed_windows)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_GENERATION);
	if (place->index >= arch->windows)
		return tpb_refuse(&call->why, NEURON_TPB_WHY_INDEX);

	fixed = &arch->fixed_windows[array_index_nospec(place->index, arch->windows)];
	place->size_mib = fixed->size_mib;
	place->at = fixed->at;
	return 0;
}
