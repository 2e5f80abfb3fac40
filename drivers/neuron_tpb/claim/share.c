// SPDX-License-Identifier: GPL-2.0-only
/* Loans of buffers, and the paths by which a borrower gets at one. */

#include <linux/delay.h>
#include <linux/slab.h>

#include "claim/claim.h"
#include "core/scrub.h"

#define RESET_POLL_MS 10

/*
 * Protects each struct tpb_loan, and each claim's list of them. Either side of a loan, or a dma-buf
 * alone, can outlive the device, so the lock is in neither.
 */
static DEFINE_MUTEX(tpb_loans_lock);

/* Another core's buffer, as its borrower has it. Under the borrower's gate */
struct tpb_import {
	struct tpb_buffer buffer;
	struct tpb_loan loan;
	struct list_head node; /* in the borrower's imports, until it is freed or revoked */
	unsigned long ranges; /* a bit for each range of the reach that it takes */
	u64 windows[NEURON_TPB_ENGINES]; /* a bit for each window that the host has aimed at it */
};

static enum neuron_tpb_reason tpb_loan_begin(struct tpb_loan *loan, const struct tpb_loan *source,
					     struct tpb_claim *borrower)
{
	guard(mutex)(&tpb_loans_lock);
	if (!source->lent || source->lender->sharing.closed)
		return NEURON_TPB_WHY_REVOKED;
	if (borrower && borrower->core->tdev != source->lender->core->tdev)
		return NEURON_TPB_WHY_OTHER_CHIP;
	if (borrower == source->lender || (borrower && tpb_import_at(borrower, source->lent->addr)))
		return NEURON_TPB_WHY_IN_REACH;

	loan->lent = tpb_buffer_get(source->lent);
	loan->lender = source->lender;
	loan->borrower = borrower;
	list_add(&loan->node, &loan->lender->sharing.loans);
	return NEURON_TPB_WHY_NONE;
}

static void tpb_loan_end_locked(struct tpb_loan *loan)
{
	lockdep_assert_held(&tpb_loans_lock);
	if (!loan->lent)
		return;
	list_del(&loan->node);
	tpb_buffer_put(loan->lent);
	loan->lent = NULL;
}

/* Also for a loan of zeros, and one that its lender has ended. */
void tpb_loan_end(struct tpb_loan *loan)
{
	guard(mutex)(&tpb_loans_lock);
	tpb_loan_end_locked(loan);
}

static void tpb_import_destroy(struct tpb_buffer *buffer)
{
	struct tpb_import *import = container_of(buffer, struct tpb_import, buffer);

	tpb_loan_end(&import->loan);
	kfree(import);
}

/* Returns NULL for a buffer of the claim's own. */
static struct tpb_import *to_import(struct tpb_buffer *buffer)
{
	if (buffer->destroy != tpb_import_destroy)
		return NULL;
	return container_of(buffer, struct tpb_import, buffer);
}

/* Makes @export a loan of @buffer. An import is lent on behalf of its lender. */
enum neuron_tpb_reason tpb_export_begin(struct tpb_loan *export, struct tpb_claim *claim,
					struct tpb_buffer *buffer)
{
	const struct tpb_loan own = { .lent = buffer, .lender = claim };
	const struct tpb_import *import = to_import(buffer);

	lockdep_assert_held(&claim->core->gate);
	return tpb_loan_begin(export, import ? &import->loan : &own, NULL);
}

/**
 * tpb_import() - bring an exported buffer into a claim's reach
 * @claim: the core's owner, inside the gate
 * @export: the loan behind a dma-buf
 * @reason: output: why that is refused, or none if memory is short
 *
 * Return: the buffer, which has its number, or NULL.
 */
struct tpb_buffer *tpb_import(struct tpb_claim *claim, const struct tpb_loan *export,
			      enum neuron_tpb_reason *reason)
{
	struct tpb_import *import = kzalloc(sizeof(*import), GFP_KERNEL_ACCOUNT);
	const struct tpb_buffer *lent;

	lockdep_assert_held(&claim->core->gate);
	*reason = import ? tpb_loan_begin(&import->loan, export, claim) : NEURON_TPB_WHY_NONE;
	if (!import || *reason) {
		kfree(import);
		return NULL;
	}

	/* The lender cannot end the loan without passing this gate. */
	lent = import->loan.lent;
	import->buffer = (struct tpb_buffer){
		.ref = KREF_INIT(1),
		.addr = lent->addr,
		.size = lent->size,
		.bar_offset = lent->bar_offset,
		.destroy = tpb_import_destroy,
	};
	import->ranges = tpb_reach_add_import(&claim->reach, lent->addr, lent->size);
	if (!import->ranges) {
		*reason = NEURON_TPB_WHY_HBM_BUFFERS;
		tpb_buffer_put(&import->buffer);
		return NULL;
	}

	tpb_fence_update(claim->core, claim->reach.ranges, import->ranges);
	list_add(&import->node, &claim->sharing.imports);
	tpb_buffers_list(&claim->buffers, &import->buffer);
	return &import->buffer;
}

static bool tpb_import_holds(const struct tpb_import *import, u64 addr)
{
	return addr - import->buffer.addr < import->buffer.size;
}

/* Returns the import that holds this SoC address, or NULL. */
struct tpb_buffer *tpb_import_at(const struct tpb_claim *claim, u64 addr)
{
	struct tpb_import *import;

	list_for_each_entry(import, &claim->sharing.imports, node)
		if (tpb_import_holds(import, addr))
			return &import->buffer;
	return NULL;
}

u64 tpb_imports_size(const struct tpb_claim *claim)
{
	const struct tpb_import *import;
	u64 size = 0;

	list_for_each_entry(import, &claim->sharing.imports, node)
		size += import->buffer.size;
	return size;
}

/* For windows that have been programmed. Each lies wholly inside one import, or outside all. */
void tpb_imports_note_windows(struct tpb_claim *claim, const struct tpb_engine *engine,
			      const struct neuron_tpb_window *batch, unsigned int count)
{
	struct tpb_import *import;

	list_for_each_entry(import, &claim->sharing.imports, node) {
		u64 *windows = &import->windows[engine->id];

		for (unsigned int i = 0; i < count; i++) {
			*windows &= ~BIT_ULL(batch[i].index);
			if (!batch[i].flags && tpb_import_holds(import, batch[i].target))
				*windows |= BIT_ULL(batch[i].index);
		}
	}
}

static void tpb_clear_windows(struct tpb_core *core, struct tpb_engine *engine, u64 windows)
{
	for (; windows; windows &= windows - 1) {
		const struct neuron_tpb_window clear = {
			.index = __ffs64(windows),
			.flags = NEURON_TPB_WINDOW_CLEAR,
		};

		tpb_windows_forget(&engine->windows, clear.index);
		tpb_windows_write(&engine->regs, core->arch, core->soc, &clear, 1);
	}
}

/* Takes the import from the core's processors. The windows matter where there is no fence. */
static void tpb_import_shut_out(struct tpb_core *core, struct tpb_import *import)
{
	static const struct tpb_range none[TPB_REACH_RANGES];

	tpb_fence_update(core, none, import->ranges);
	for (unsigned int i = 0; i < NEURON_TPB_ENGINES; i++) {
		tpb_clear_windows(core, &core->engines[i], import->windows[i]);
		import->windows[i] = 0;
	}
	/* The read waits for the posted writes. */
	tpb_link_check(&core->link);
}

/* If @buffer is an import, takes it out of the reach of @claim, which is the core's owner. */
void tpb_import_drop(struct tpb_claim *claim, struct tpb_buffer *buffer)
{
	struct tpb_import *import = to_import(buffer);
	unsigned int i;

	lockdep_assert_held(&claim->core->gate);
	if (!import || list_empty(&import->node))
		return;

	/* In any other state, tpb_sharing_withdraw() has done it. */
	if (claim->core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_import_shut_out(claim->core, import);
	for_each_set_bit(i, &import->ranges, TPB_REACH_RANGES)
		claim->reach.ranges[i] = (struct tpb_range){};
	list_del_init(&import->node);
}

void tpb_sharing_init(struct tpb_claim *claim)
{
	INIT_LIST_HEAD(&claim->sharing.loans);
	INIT_LIST_HEAD(&claim->sharing.imports);
}

/* Before a reset or the claim's end. The imports stay in the list, for the fence after a reset. */
void tpb_sharing_withdraw(struct tpb_claim *claim)
{
	struct tpb_import *import;

	list_for_each_entry(import, &claim->sharing.imports, node)
		tpb_import_shut_out(claim->core, import);
}

void tpb_sharing_close(struct tpb_claim *claim)
{
	guard(mutex)(&tpb_loans_lock);
	claim->sharing.closed = true;
}

static struct tpb_buffer *tpb_loan_import(struct tpb_loan *loan)
{
	return &container_of(loan, struct tpb_import, loan)->buffer;
}

/* Only its number and copies refer to an import. Failed ones do until the engine has let go. */
static bool tpb_loan_has_copies(struct tpb_loan *loan)
{
	const struct tpb_buffer *import = tpb_loan_import(loan);

	return kref_read(&import->ref) > import->listed;
}

/* Whether @core has an import from @lender; unless @test is NULL, one that passes it */
static bool tpb_lends_to(struct tpb_claim *lender, const struct tpb_core *core,
			 bool (*test)(struct tpb_loan *loan))
{
	struct tpb_loan *loan;

	guard(mutex)(&tpb_loans_lock);
	list_for_each_entry(loan, &lender->sharing.loans, node)
		if (loan->borrower && loan->borrower->core == core && (!test || test(loan)))
			return true;
	return false;
}

/* A claim that has ended has shut its imports out itself. */
static void tpb_revoke_from_owner(struct tpb_claim *lender, struct tpb_claim *owner)
{
	struct tpb_loan *loan;

	guard(mutex)(&tpb_loans_lock);
	list_for_each_entry(loan, &lender->sharing.loans, node) {
		struct tpb_buffer *buffer;

		if (loan->borrower != owner)
			continue;
		buffer = tpb_loan_import(loan);
		tpb_import_drop(owner, buffer);
		tpb_hbm_unmap(owner, buffer);
		tpb_buffers_revoke(&owner->buffers, buffer);
	}
}

/* Returns -EAGAIN while the reset of an engine that would not stop is under way. */
static int tpb_revoke_from_core(struct tpb_claim *lender, struct tpb_core *core)
{
	guard(mutex)(&core->gate);
	if (core->owner)
		tpb_revoke_from_owner(lender, core->owner);

	/* A scrub begins only once the engine has let go of a claim's copies. */
	if (core->state == NEURON_TPB_STATE_SCRUBBING ||
	    !tpb_lends_to(lender, core, tpb_loan_has_copies))
		return tpb_link_error(&core->link);

	/* In any other state they have been canceled. */
	if (core->state == NEURON_TPB_STATE_CLAIMED)
		tpb_copier_finish(core);
	if (!tpb_copier_stuck(core))
		return tpb_link_error(&core->link);

	/* Only a reset stops the engine, and the lender's next claim cannot wait for one. */
	if (core->state == NEURON_TPB_STATE_CLAIMED) {
		core->tdev->ops->end(core->owner, NEURON_TPB_END_RESET, -ENODEV);
		tpb_core_request_reset(core);
	}
	return core->state == NEURON_TPB_STATE_RESETTING ? -EAGAIN : -EIO;
}

/* Part of the wipe of a claim that has ended. On success no other core can get at its buffers. */
int tpb_sharing_revoke(struct tpb_claim *claim)
{
	const struct tpb_device *tdev = claim->core->tdev;

	for (unsigned int i = 0; i < tdev->arch->cores; i++) {
		while (tpb_lends_to(claim, tdev->cores[i], NULL)) {
			int err = tpb_revoke_from_core(claim, tdev->cores[i]);

			if (!err)
				break;
			if (err == -EAGAIN)
				err = tpb_scrub_cancelled(claim->core);
			if (err)
				return err;
			msleep(RESET_POLL_MS);
		}
	}
	tpb_sharing_destroy(claim);
	return 0;
}

/* Ends the claim's loans. Unless they have been revoked, the device must be gone. */
void tpb_sharing_destroy(struct tpb_claim *claim)
{
	struct tpb_loan *loan, *next;

	guard(mutex)(&tpb_loans_lock);
	list_for_each_entry_safe(loan, next, &claim->sharing.loans, node)
		tpb_loan_end_locked(loan);
}
