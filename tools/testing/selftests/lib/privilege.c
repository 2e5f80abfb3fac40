// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "firmware.h"
#include "privilege.h"
#include "undo.h"

/* Calls that would release a processor are made too early, which spares the core a reset. */
bool privileged_calls_give(const struct core *core, int outcome)
{
	static const struct neuron_tpb_blob no_blobs[ENGINES][PARTS];
	const struct blob word = patterned_blob(4, 1);
	const int lacking = is_sunda(core->chip) ? REFUSAL(EOPNOTSUPP, GENERATION) : 0;
	const struct {
		const char *name;
		int seen;
		int allowed;
	} calls[] = {
		{ "Q7 start",
		  TRY(core, RELEASE, release, .hdr.flags = NEURON_TPB_RELEASE_START_Q7,
		      .engine = POOL),
		  lacking ?: REFUSAL(ENODATA, NO_FIRMWARE) },
		{ "NX images", load_nx(core, PE, word, word) },
		{ "Q7 images", load_q7(core, word, word) },
		{ "CAM", load_cam(core, PE, stock_blob(PE, CAM), stock_blob(PE, TABLE)), lacking },
		{ "bring-up",
		  TRY(core, BRING_UP, bring_up, .hdr.flags = NEURON_TPB_FROM_MEMORY,
		      .blobs = address_of(no_blobs)),
		  REFUSAL(ENOEXEC, BLOB_EMPTY) },
		{ "cache block size",
		  TRY(core, LOAD, load, .hdr.flags = NEURON_TPB_LOAD_NX, .engine = POOL,
		      .cache_block_size = 1024),
		  lacking },
		{ "DRAM", TRY(core, MEM_WRITE, mem, .length = 4, .data = address_of(word.words)) },
		{ "lr", TRY(core, LR_SET, lr_set, .index = 50, .value = 1), lacking },
		{ "start", resume(core, SP), REFUSAL(ENODATA, STALLED) },
		{ "fence", set_fence(core, NEURON_TPB_FENCE_OFF) },
	};
	bool all = true;

	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		/* A generation that lacks a call may say that first. */
		if (calls[i].seen == (outcome ?: calls[i].allowed) ||
		    (lacking && calls[i].allowed == lacking && calls[i].seen == lacking))
			continue;
		fprintf(stderr, "# %s gave %d\n", calls[i].name, calls[i].seen);
		all = false;
	}
	return all;
}

void trust(const struct core *core)
{
	undo_later(format("echo 0 >%s", core_path(core, "trusted")));
	MUST(!write_text(core_path(core, "trusted"), "1"));
}
