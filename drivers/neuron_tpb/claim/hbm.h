/* SPDX-License-Identifier: GPL-2.0-only */
/* A claim's part of HBM: the front of its core's share, and what is zeroed when. */
#ifndef NEURON_TPB_HBM_H
#define NEURON_TPB_HBM_H

#include "claim/buffer.h"
#include "core/core.h"

/* A buffer's offset for mmap() is this plus its offset in BAR4 */
#define TPB_MMAP_HBM BIT_ULL(32)

/* Under the core's gate; once the claim has ended, the scrub's */
struct tpb_front {
	struct tpb_span span; /* the part of the share that is in the reach */
	bool exposed; /* code has run before a reset, and may have written anywhere in it */
	struct tpb_span unfinished; /* the buffer of the last allocation, if that has failed */
};

/* An allocation, from its placing to its number */
struct tpb_hbm_request {
	struct tpb_buffer *buffer;
	u64 front_end; /* how far the front has to go */
};

void tpb_hbm_init(struct tpb_claim *claim);
int tpb_hbm_place(struct tpb_claim *claim, struct tpb_hbm_request *request, u64 size, u64 align);
int tpb_hbm_prepare(struct tpb_claim *claim, const struct tpb_hbm_request *request);
void tpb_hbm_unmap(struct tpb_claim *claim, struct tpb_buffer *buffer);
void tpb_hbm_withdraw(struct tpb_claim *claim);
bool tpb_hbm_end(struct tpb_claim *claim);
int tpb_hbm_wipe(struct tpb_claim *claim);

#endif
