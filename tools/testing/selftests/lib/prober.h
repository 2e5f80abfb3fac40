/* SPDX-License-Identifier: GPL-2.0-only */
/* A Q7 that tries addresses through a window of its own, so that only the fence can stop it */
#ifndef SELFTESTS_PROBER_H
#define SELFTESTS_PROBER_H

#include "core.h"

#define DENIED 0xdeadbeef

void start_prober(const struct core *core);
/* Gives the word there, and stores another that is not zero. */
u32 probe(const struct core *core, u64 address);
/* Whether a load and a store there both get through; anything between ends the test */
bool can_reach(const struct core *core, u64 address);
/* Whether the driver says that they would */
bool is_in_fence(const struct core *core, u64 address);

#endif
