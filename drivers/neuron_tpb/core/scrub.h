/* SPDX-License-Identifier: GPL-2.0-only */
/* Making sure that nothing passes from one owner to the next. */
#ifndef NEURON_TPB_SCRUB_H
#define NEURON_TPB_SCRUB_H

#include "core/core.h"

bool tpb_scrub_needed(const struct tpb_core *core);
int tpb_scrub_check_stalled(struct tpb_core *core);
int tpb_scrub(struct tpb_core *core);

/*
 * Asked before each step. The scrub holds no gate: whoever stops the device changes the state, and
 * waits for it to see. A device that is being given up is scrubbed to the end.
 */
static inline int tpb_scrub_cancelled(const struct tpb_core *core)
{
	if (core->tdev->leaving || READ_ONCE(core->state) == NEURON_TPB_STATE_SCRUBBING)
		return 0;
	return -ECANCELED;
}

#endif
