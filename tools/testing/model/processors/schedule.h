/* SPDX-License-Identifier: GPL-2.0-only */
/* When a TPB's processors run. */
#ifndef MODEL_SCHEDULE_H
#define MODEL_SCHEDULE_H

#include "../base/state.h"

/* Call it after changing anything that a processor may be polling. */
void processors_wake(struct tpb *tpb);
void processors_tick(struct tpb *tpb, uint64_t now_ns);

#endif
