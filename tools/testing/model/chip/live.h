/* SPDX-License-Identifier: GPL-2.0-only */
/* Starting a chip in the state that AWS's runtime leaves behind. */
#ifndef MODEL_LIVE_H
#define MODEL_LIVE_H

#include "../base/state.h"

void live_start(struct chip *chip);

#endif
