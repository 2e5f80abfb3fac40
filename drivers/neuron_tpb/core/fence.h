/* SPDX-License-Identifier: GPL-2.0-only */
/* The fence: a core's user remappers, the guards, programmed from its reach. */
#ifndef NEURON_TPB_FENCE_H
#define NEURON_TPB_FENCE_H

#include "hw/arch.h"

struct tpb_core;

/**
 * struct tpb_guard - what is known of one guard's denies
 * @seen_reads: its counter of denied reads, as last read
 * @seen_writes: and of denied writes
 * @total_reads: reads denied during the claim
 * @total_writes: writes likewise
 * @echo: its cause was set again while the counters were read, perhaps by a deny that they include
 */
struct tpb_guard {
	u64 seen_reads;
	u64 seen_writes;
	u64 total_reads;
	u64 total_writes;
	bool echo;
};

/**
 * struct tpb_fence - the fence; under the core's gate, or its scrub's
 * @installed: the guards hold the reach list, and their denies are watched
 * @switched_off: the owner has asked that other addresses pass too
 * @narrow: it leaves out what follows SBUF in the reach
 * @sealed: it has been closed ever since it was installed
 * @entries: a bit for each entry of the guards that may be valid
 * @guards: their denies
 */
struct tpb_fence {
	bool installed;
	bool switched_off;
	bool narrow;
	bool sealed;
	u32 entries;
	struct tpb_guard guards[TPB_MAX_GUARDS];
};

bool tpb_fence_shows_signature(const struct tpb_core *core);
enum neuron_tpb_fence_state tpb_fence_state(const struct tpb_core *core);
void tpb_fence_install(struct tpb_core *core, bool closed);
void tpb_fence_sync(struct tpb_core *core, unsigned long entries);
void tpb_fence_remove(struct tpb_core *core);
void tpb_fence_wipe(struct tpb_core *core);
void tpb_fence_forget_claim(struct tpb_fence *fence);
bool tpb_fence_report_denies(struct tpb_core *core);

#endif
