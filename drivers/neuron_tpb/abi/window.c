// SPDX-License-Identifier: GPL-2.0-only
/* The calls for windows: a batch is checked as a whole before any is programmed. */

#include <linux/nospec.h>

#include "abi/ioctl.h"
#include "compat.h"

#define MAX_SIZE_MIB (TPB_WINDOW_ADDRESS_LIMIT / SZ_1M / 2)

/* A processor finds its own memories in the MiB at 0, and its registers in the MiB at this */
#define OWN_REGISTERS 0x04000000

/* What an engine's windows are checked against */
struct tpb_window_rules {
	const struct tpb_reach *reach;
	const struct tpb_fixed_window *fixed; /* or NULL, if windows can lie anywhere */
	unsigned int windows;
	bool has_q7s;
};

static enum neuron_tpb_reason tpb_window_check_target(const struct tpb_window_rules *rules,
						      u64 target, u64 size)
{
	if (!IS_ALIGNED(target, size))
		return NEURON_TPB_WHY_ALIGNMENT;
	if (!tpb_reach_covers(rules->reach, target, size))
		return NEURON_TPB_WHY_REACH;
	return NEURON_TPB_WHY_NONE;
}

static enum neuron_tpb_reason tpb_window_check_fixed(const struct tpb_window_rules *rules,
						     const struct neuron_tpb_window *window)
{
	const struct tpb_fixed_window *fixed = &rules->fixed[window->index];
	u64 size = (u64)fixed->size_mib * SZ_1M;

	if (window->requester != NEURON_TPB_FOR_ALL)
		return NEURON_TPB_WHY_GENERATION;
	if ((window->at || window->size_mib) &&
	    (window->at != fixed->at || window->size_mib != fixed->size_mib))
		return NEURON_TPB_WHY_WINDOW_FIXED;
	if (tpb_reach_covers(rules->reach, window->target, 1) &&
	    !tpb_reach_covers(rules->reach, round_down(window->target, size), size))
		return NEURON_TPB_WHY_TARGET_SIZE;
	return tpb_window_check_target(rules, window->target, size);
}

static enum neuron_tpb_reason tpb_window_check_free(const struct tpb_window_rules *rules,
						    const struct neuron_tpb_window *window)
{
	u64 size = (u64)window->size_mib * SZ_1M;
	enum neuron_tpb_reason reason;

	if (window->requester >= NEURON_TPB_FOR_Q7S && !rules->has_q7s)
		return NEURON_TPB_WHY_NOT_ON_ENGINE;
	if (!is_power_of_2(window->size_mib) || window->size_mib > MAX_SIZE_MIB)
		return NEURON_TPB_WHY_WINDOW_SIZE;
	if (!IS_ALIGNED(window->at, size))
		return NEURON_TPB_WHY_ALIGNMENT;
	if (window->at >= TPB_WINDOW_ADDRESS_LIMIT)
		return NEURON_TPB_WHY_RANGE;

	reason = tpb_window_check_target(rules, window->target, size);
	/* Aligned to its size, a window can take in these addresses only by starting there. */
	if (!reason && (!window->at || window->at == OWN_REGISTERS))
		return NEURON_TPB_WHY_WINDOW_HIDDEN;
	return reason;
}

/* Checks all that can be told from one window alone. */
static enum neuron_tpb_reason tpb_window_check(const struct tpb_window_rules *rules,
					       const struct neuron_tpb_window *window)
{
	if (window->index >= rules->windows)
		return NEURON_TPB_WHY_INDEX;
	if (window->flags) {
		if (window->flags != NEURON_TPB_WINDOW_CLEAR)
			return NEURON_TPB_WHY_FLAGS;
		if (window->requester || window->q7 || window->size_mib || window->at ||
		    window->target)
			return NEURON_TPB_WHY_RESERVED;
		return NEURON_TPB_WHY_NONE;
	}

	if (window->requester > NEURON_TPB_FOR_ONE_Q7)
		return NEURON_TPB_WHY_VALUE;
	if (window->q7 && window->requester != NEURON_TPB_FOR_ONE_Q7)
		return NEURON_TPB_WHY_RESERVED;
	if (window->q7 >= NEURON_TPB_Q7S)
		return NEURON_TPB_WHY_INDEX;

	return rules->fixed ? tpb_window_check_fixed(rules, window) :
			      tpb_window_check_free(rules, window);
}

static int tpb_windows_check(struct tpb_call *call, const struct neuron_tpb_window *batch,
			     unsigned int count)
{
	const struct tpb_arch *arch = call->core->arch;
	const struct tpb_window_rules rules = { &call->file->claim->reach, arch->fixed_windows,
						arch->windows, tpb_engine_has_q7s(call->engine) };
	u64 named = 0;

	for (const struct neuron_tpb_window *window = batch; window < batch + count; window++) {
		enum neuron_tpb_reason reason = tpb_window_check(&rules, window);

		if (!reason && named & BIT_ULL(window->index))
			reason = NEURON_TPB_WHY_DUPLICATE;
		if (reason) {
			call->why.item = window - batch;
			return tpb_refuse(&call->why, reason);
		}
		named |= BIT_ULL(window->index);
	}
	return 0;
}

/* Programs all of @batch, or refuses it and writes nothing. */
static int tpb_windows_set(struct tpb_call *call, const struct neuron_tpb_window *batch,
			   unsigned int count)
{
	struct neuron_tpb_why *why = &call->why;
	struct tpb_engine *engine = call->engine;
	int err = tpb_windows_check(call, batch, count);

	if (err)
		return err;
	if (!engine->arch->fixed_windows &&
	    !tpb_windows_place(&engine->windows, batch, count, &why->item, &why->other))
		return tpb_refuse(why, NEURON_TPB_WHY_OVERLAP);

	engine->regs_written = true;
	tpb_windows_write(&engine->regs, engine->arch, call->core->soc, batch, count);
	tpb_imports_note_windows(call->file->claim, engine, batch, count);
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
	if (tpb_get_words(batch, u64_to_user_ptr(set->windows), size))
		return -EFAULT;

	err = tpb_call_enter(call);
	if (err)
		return err;
	return tpb_call_leave(call, tpb_windows_set(call, batch, set->count));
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
