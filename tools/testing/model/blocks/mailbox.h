/* SPDX-License-Identifier: GPL-2.0-only */
/* Messages to the management firmware. */
#ifndef MODEL_MAILBOX_H
#define MODEL_MAILBOX_H

#include "../base/state.h"

void mailbox_serve(struct chip *chip);

#endif
