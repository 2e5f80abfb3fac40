/* SPDX-License-Identifier: GPL-2.0-only */
/* Host memory that is copied to or from an engine's memory within one call. */
#ifndef NEURON_TPB_CORE_PARCEL_H
#define NEURON_TPB_CORE_PARCEL_H

#include <linux/kref.h>
#include <linux/scatterlist.h>

#include "core/core.h"

/* The CPU is done with this much before the engine would be. */
#define TPB_PARCEL_TINY_BYTES 32

/* Whole words, in the caller's pinned pages or else in a kernel buffer */
struct tpb_parcel {
	struct kref ref; /* the copier has one while the parcel is mapped */
	u32 size;
	bool inbound; /* it is read from the chip */
	void *buffer; /* @tiny, or from kvmalloc(), or NULL */
	u8 tiny[TPB_PARCEL_TINY_BYTES];
	struct sg_table table; /* its pages; empty if it is too small for the engine */
	struct device *mapped_for; /* or NULL */
	struct tpb_hold hold; /* its node is in the copier's list of parcels while they are used */
	struct work_struct destroy; /* if the hold had the last reference */
	unsigned int pinned; /* how many of @pages */
	struct page *pages[];
};

/* Outside the gate. The first two return an ERR_PTR() if they fail. */
struct tpb_parcel *tpb_parcel_wrap(void *buffer, u32 size);
struct tpb_parcel *tpb_parcel_from_user(void __user *user, u32 size, bool inbound);
int tpb_parcel_deliver(const struct tpb_parcel *parcel, void __user *user);
u32 tpb_parcel_word(const struct tpb_parcel *parcel, u32 offset);
void tpb_parcel_put(struct tpb_parcel *parcel);

/* Inside the gate, which is not left before tpb_parcels_finish() */
int tpb_parcel_move(struct tpb_core *core, struct tpb_parcel *parcel, u64 addr,
		    enum neuron_tpb_proof path, bool once);
int tpb_parcels_finish(struct tpb_core *core, int err);

#endif
