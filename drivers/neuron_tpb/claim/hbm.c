// SPDX-License-Identifier: GPL-2.0-only
/* Allocating, freeing and wiping. Each core has its own share of HBM, so cores never contend. */

#include <linux/mm.h>

#include "claim/claim.h"
#include "core/scrub.h"

static struct tpb_span tpb_buffer_span(const struct tpb_buffer *buffer)
{
	return (struct tpb_span){ buffer->addr, buffer->addr + buffer->size };
}

void tpb_hbm_init(struct tpb_claim *claim)
{
	const struct tpb_hbm_share *share = &claim->core->hbm;

	tpb_buffers_init(&claim->buffers, share->addr, share->size);
	claim->front.span = (struct tpb_span){ share->addr, share->addr };
}

/* Zeroes what takes a few milliseconds at the start of @span, and cuts @span down to that. */
static int tpb_hbm_zero_step(struct tpb_core *core, struct tpb_span *span, unsigned int sleep_state)
{
	struct tpb_ticket ticket;
	int err;

	span->end = min(span->end, span->start + tpb_copier_step(core, span->start));
	err = tpb_copier_fill(core, span->start, 0, span->end - span->start);
	ticket = tpb_copier_kick(core);
	return err ?: tpb_copier_wait(core, ticket, sleep_state, 0);
}

/* Whether the core may be running code that nothing holds to its reach. Needs no gate. */
static bool tpb_runs_unfenced(const struct tpb_core *core)
{
	return READ_ONCE(core->dirt.exposed) && !READ_ONCE(core->fence.sealed);
}

static bool tpb_any_runs_unfenced(const struct tpb_device *tdev)
{
	for (unsigned int i = tdev->arch->cores; i--;)
		if (tpb_runs_unfenced(tdev->cores[i]))
			return true;
	return false;
}

/* Forgets the zeros that code may have overwritten. */
static void tpb_hbm_review_zeros(struct tpb_claim *claim)
{
	struct tpb_core *core = claim->core;
	bool doubted = atomic_xchg(&core->hbm.doubted, false);

	/* Such code may also spoil what is zeroed from now on. */
	if (tpb_any_runs_unfenced(core->tdev)) {
		atomic_set(&core->hbm.doubted, true);
		doubted = true;
	}

	if (doubted)
		core->hbm.zeros.count = 0;
	else if (claim->front.exposed || core->dirt.exposed)
		tpb_zeros_remove(&core->hbm.zeros, claim->front.span);
}

/*
 * Each step of the front costs hundreds of writes to the fence, so steps grow with it. They are
 * never smaller than a window, so that one can be laid over any part of any buffer.
 */
static u64 tpb_hbm_front_for(const struct tpb_claim *claim, u64 end)
{
	const struct tpb_hbm_share *share = &claim->core->hbm;
	const struct tpb_span *front = &claim->front.span;
	u64 step = max_t(u64, (front->end - front->start) / 2, claim->core->arch->min_window);

	if (end <= front->end)
		return front->end;
	return tpb_reach_round_front(share->firmware.addr, end, rounddown_pow_of_two(step),
				     share->addr + share->size);
}

/* Fills in @request, whose buffer the caller has to list or put. Returns 0, -ENOSPC or -ENOMEM. */
int tpb_hbm_place(struct tpb_claim *claim, struct tpb_hbm_request *request, u64 size, u64 align)
{
	struct tpb_buffer *buffer = tpb_buffers_place(&claim->buffers, size, align);
	const struct tpb_hbm_share *share = &claim->core->hbm;
	struct tpb_span *unfinished = &claim->front.unfinished;

	lockdep_assert_held(&claim->alloc_lock);
	if (IS_ERR(buffer))
		return PTR_ERR(buffer);
	buffer->bar_offset = share->bar_offset + (buffer->addr - share->addr);
	request->buffer = buffer;
	/* A window as large as the alignment fits too. */
	request->front_end = tpb_hbm_front_for(claim, ALIGN(buffer->addr + size, align));

	/* A call that is repeated after a signal keeps its work, or it might never end. */
	if (unfinished->start != buffer->addr || unfinished->end != buffer->addr + size)
		tpb_hbm_review_zeros(claim);
	*unfinished = tpb_buffer_span(buffer);
	return 0;
}

static void tpb_hbm_grow_front(struct tpb_claim *claim, u64 end)
{
	struct tpb_core *core = claim->core;
	u32 changed = tpb_reach_set_front(&claim->reach, core->hbm.firmware, end);

	claim->front.span.end = end;
	tpb_fence_update(core, claim->reach.ranges, changed);
}

/* Takes a step towards zeros in all of @span. Returns like tpb_hbm_prepare(). */
static int tpb_hbm_zero_more(struct tpb_claim *claim, struct tpb_span span)
{
	struct tpb_core *core = claim->core;
	struct tpb_span step = span;
	int err;

	if (!tpb_zeros_find_unknown(&core->hbm.zeros, &step))
		return 0;
	/* A step is short, and one that a signal could cut off might never be finished. */
	err = tpb_hbm_zero_step(core, &step, TASK_KILLABLE);

	/* The wait has left the gate. Entering it again deals with a reset or the claim's end. */
	if (err == -ECANCELED || core->owner != claim || core->state != NEURON_TPB_STATE_CLAIMED)
		return 1;
	if (err || step.end == span.end)
		return err;
	tpb_zeros_add(&core->hbm.zeros, step);
	return 1;
}

/**
 * tpb_hbm_prepare() - take the next step towards a zeroed buffer in the reach
 * @claim: the core's owner, inside the gate
 * @request: from tpb_hbm_place()
 *
 * Return: 0 when the buffer is ready, or a negative errno, or 1 if there is more to do. Then the
 * caller has to enter the gate anew.
 */
int tpb_hbm_prepare(struct tpb_claim *claim, const struct tpb_hbm_request *request)
{
	struct tpb_span growth = { claim->front.span.end, request->front_end };
	struct tpb_zeros *zeros = &claim->core->hbm.zeros;
	int result;

	lockdep_assert_held(&claim->alloc_lock);
	if (growth.start < growth.end) {
		result = tpb_hbm_zero_more(claim, growth);
		if (result)
			return result;
		tpb_zeros_add(zeros, growth);
		tpb_hbm_grow_front(claim, growth.end);
	}

	result = tpb_hbm_zero_more(claim, tpb_buffer_span(request->buffer));
	if (result)
		return result;
	tpb_zeros_remove(zeros, tpb_buffer_span(request->buffer));
	claim->front.unfinished = (struct tpb_span){};
	return 0;
}

void tpb_hbm_unmap(struct tpb_claim *claim, struct tpb_buffer *buffer)
{
	lockdep_assert_held(&claim->core->gate);
	if (buffer->mapped)
		unmap_mapping_range(claim->file->filp->f_mapping, TPB_MMAP_HBM + buffer->bar_offset,
				    buffer->size, true);
	buffer->mapped = false;
}

/* Before a reset makes the core forget that code has run. */
void tpb_hbm_withdraw(struct tpb_claim *claim)
{
	struct tpb_core *core = claim->core;

	claim->front.exposed |= core->dirt.exposed;
	for (unsigned int i = 0; tpb_runs_unfenced(core) && i < core->arch->cores; i++)
		atomic_set(&core->tdev->cores[i]->hbm.doubted, true);
}

/* For a claim that has started. Returns whether there is something to wipe. */
bool tpb_hbm_end(struct tpb_claim *claim)
{
	const struct tpb_front *front = &claim->front;

	if (front->span.start == front->span.end)
		return false;
	if (front->exposed)
		tpb_zeros_remove(&claim->core->hbm.zeros, front->span);
	return true;
}

/* Part of the scrub. Data left here would be open to the next core that has no fence. */
int tpb_hbm_wipe(struct tpb_claim *claim)
{
	struct tpb_core *core = claim->core;

	for (;;) {
		struct tpb_span span = claim->front.span;
		int err;

		if (!tpb_zeros_find_unknown(&core->hbm.zeros, &span))
			return 0;
		err = tpb_scrub_cancelled(core);
		if (!err)
			err = tpb_hbm_zero_step(core, &span, TASK_UNINTERRUPTIBLE);
		if (err)
			return err;
		tpb_zeros_add(&core->hbm.zeros, span);
	}
}
