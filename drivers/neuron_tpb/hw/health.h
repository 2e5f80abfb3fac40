/* SPDX-License-Identifier: GPL-2.0-only */
/* What the management firmware publishes about the chip's health. */
#ifndef NEURON_TPB_HW_HEALTH_H
#define NEURON_TPB_HW_HEALTH_H

#include "hw/arch.h"
#include "hw/io.h"

#define TPB_MAX_DIES   2
#define TPB_MAX_STACKS 4

#define TPB_FULL_POWER 10000

enum tpb_hbm_repair {
	TPB_REPAIR_NONE,
	TPB_REPAIR_PENDING,
	TPB_REPAIR_FAILED,
};

struct tpb_ecc {
	int corrected;
	int uncorrected;
};

/* A member is -ENODATA if the chip lacks it, or if firmware gave no valid value. */
struct tpb_health {
	struct tpb_ecc sram;
	struct tpb_ecc hbm[TPB_MAX_STACKS];
	int power[TPB_MAX_DIES]; /* above idle, from 0 to TPB_FULL_POWER */
	int hbm_repair; /* enum tpb_hbm_repair */
};

void tpb_health_clear(struct tpb_health *health);
void tpb_health_read(const struct tpb_block *mailbox, const struct tpb_arch *arch,
		     struct tpb_health *health);

#endif
