/* SPDX-License-Identifier: GPL-2.0-only */
/* Lending a buffer to another core of the chip, and taking it back. */
#ifndef NEURON_TPB_SHARE_H
#define NEURON_TPB_SHARE_H

#include "claim/buffer.h"

/**
 * DOC: Loans
 *
 * An export and an import are each a *loan*: a reference to the buffer, listed in the claim that
 * allocated it. So the lender can free the buffer while others use it. But its share goes to the
 * core's next claim, so no loan outlasts the lender. The first thing that its wipe does is to pass
 * each borrower's gate, take the buffer out of that claim's mappings, windows and fence, and wait
 * for the copies that its engine has been given. If the engine hangs in one of those, the wipe ends
 * the borrower's claim too, and waits for the reset.
 *
 * No register can be touched during a reset, while the borrower's code may still run. So a borrower
 * shuts its imports out before its reset or its close, and that needs no help from the wipe.
 */

struct tpb_claim;
struct tpb_engine;

/* Under the lock of all loans */
struct tpb_loan {
	struct list_head node; /* in the lender's list */
	struct tpb_buffer *lent; /* referenced, or NULL once the loan has ended */
	struct tpb_claim *lender; /* valid while @lent is */
	struct tpb_claim *borrower; /* likewise; NULL for an export */
};

/* A claim's part in sharing */
struct tpb_sharing {
	struct list_head loans; /* of its buffers; under the lock of all loans */
	bool closed; /* it has ended, and lends no more; likewise */
	struct list_head imports; /* those in its reach; under its gate */
};

void tpb_sharing_init(struct tpb_claim *claim);
void tpb_sharing_withdraw(struct tpb_claim *claim);
void tpb_sharing_close(struct tpb_claim *claim);
int tpb_sharing_revoke(struct tpb_claim *claim);
void tpb_sharing_destroy(struct tpb_claim *claim);

enum neuron_tpb_reason tpb_export_begin(struct tpb_loan *export, struct tpb_claim *claim,
					struct tpb_buffer *buffer);
void tpb_loan_end(struct tpb_loan *loan);

struct tpb_buffer *tpb_import(struct tpb_claim *claim, const struct tpb_loan *export,
			      enum neuron_tpb_reason *reason);
void tpb_import_drop(struct tpb_claim *claim, struct tpb_buffer *buffer);
struct tpb_buffer *tpb_import_at(const struct tpb_claim *claim, u64 addr);
u64 tpb_imports_size(const struct tpb_claim *claim);
void tpb_imports_note_windows(struct tpb_claim *claim, const struct tpb_engine *engine,
			      const struct neuron_tpb_window *batch, unsigned int count);

#endif
