/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies that are in flight when something happens, and what must hold afterwards */
#ifndef SELFTESTS_TRAFFIC_H
#define SELFTESTS_TRAFFIC_H

#include "copy.h"

/* A rate at which the DMA engine lags behind the driver, and a scrub still ends soon */
#define SLOW_MB_PER_S 200

/* Bind the device anew with no DMA engines, until undo_all(), and claim the core. */
struct core *claim_without_dma(const struct core *core);

/* Whether this thread's pins count against an RLIMIT_MEMLOCK that they do not reach */
void pay_for_pins(bool pay);

/*
 * Queue eight seconds of copies at that rate, each way, on registered and on plain memory, and wait
 * until they have begun. They write HBM_SECRET to the buffer. Gives the last call's ticket.
 */
u64 start_traffic(const struct core *core, const struct neuron_tpb_hbm *buffer);

/* End the test if the CPU would make the core's copies. */
void must_have_dma(const struct core *core);
/* End the test unless, soon, no process has a pin on a page. */
void must_hold_no_pins(void);
/* The same for this user's charge, which takes a claim to find out */
void must_owe_nothing(const struct core *core);
/* End the test unless a new buffer holds zeros, and data goes there and back by DMA. */
void must_copy(const struct core *core);
/* The same, even if the CPU does it */
void must_copy_somehow(const struct core *core);

#endif
