/* SPDX-License-Identifier: GPL-2.0-only */
/* Making sure that nothing passes from one owner to the next. */
#ifndef NEURON_TPB_SCRUB_H
#define NEURON_TPB_SCRUB_H

#include "core/core.h"

bool tpb_scrub_needed(const struct tpb_core *core);
int tpb_scrub_check_stalled(struct tpb_core *core);
int tpb_scrub(struct tpb_core *core);

/* The scrub holds no gate: whoever stops the device changes the state, and waits for it to see. */
static inline int tpb_scrub_cancelled(const struct tpb_core *core)
{
	return READ_ONCE(core->state) == NEURON_TPB_STATE_SCRUBBING ? 0 : -ECANCELED;
}

/* Asked before each step. A device that is being given up is scrubbed to the end. */
static inline int tpb_scrub_step(struct tpb_core *core, u32 rationed_bytes)
{
	if (core->tdev->leaving)
		return 0;
	return tpb_scrub_cancelled(core) ?: tpb_cleaner_step(&core->cleaner, rationed_bytes);
}

#endif
