/* SPDX-License-Identifier: GPL-2.0-only */
/* What the calls for copies share. */
#ifndef NEURON_TPB_ABI_COPY_H
#define NEURON_TPB_ABI_COPY_H

#include "abi/ioctl.h"
#include "claim/pinning.h"

int tpb_copy_explain(struct tpb_call *call, int err);
int tpb_copy_enter_mapped(struct tpb_call *call, struct tpb_pinning *pinning, int err);

/* copy_op.c */
int tpb_copy_fetch(struct tpb_call *call, struct tpb_job *job,
		   const struct neuron_tpb_copy_op __user *user);
enum neuron_tpb_reason tpb_copy_resolve(struct tpb_claim *claim, struct tpb_job_op *op);

#endif
