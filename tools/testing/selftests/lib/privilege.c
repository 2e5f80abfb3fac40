// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "firmware.h"
#include "privilege.h"
#include "undo.h"

struct core *ready_for_privileged_calls(struct core *core)
{
	DO(load_set(core, POOL, "default", NEURON_TPB_LOAD_Q7));
	return core;
}

static bool gave(const char *call, int seen, int expected)
{
	if (seen != expected)
		fprintf(stderr, "# %s: outcome %d, not %d\n", call, seen, expected);
	return seen == expected;
}

bool privileged_calls_give(const struct core *core, int outcome)
{
	static const struct neuron_tpb_blob no_blobs[ENGINES][PARTS];
	const int since_cayman = is_sunda(core->chip) ? REFUSAL(EOPNOTSUPP, GENERATION) : outcome;
	const struct blob word = spinning_iram();
	bool all = true;

	all &= gave("NX images", load_nx(core, PE, word, word), outcome);
	all &= gave("Q7 images", load_q7(core, word, word), outcome);
	all &= gave("CAM", load_cam(core, PE, stock_blob(PE, CAM), stock_blob(PE, TABLE)),
		    since_cayman);
	all &= gave("bring-up",
		    TRY(core, BRING_UP, bring_up, .hdr.flags = NEURON_TPB_FROM_MEMORY,
			.blobs = address_of(no_blobs)),
		    outcome ?: REFUSAL(ENOEXEC, BLOB_EMPTY));
	all &= gave("cache block size",
		    TRY(core, LOAD, load, .hdr.flags = NEURON_TPB_LOAD_NX, .engine = POOL,
			.cache_block_size = 1024),
		    since_cayman);
	all &= gave("DRAM", TRY(core, MEM_WRITE, mem, .length = 4, .data = address_of(word.words)),
		    outcome);
	all &= gave("lr", TRY(core, LR_SET, lr_set, .index = 50, .value = 1), since_cayman);
	all &= gave("start", resume(core, SP), outcome ?: REFUSAL(ENODATA, STALLED));
	all &= gave("fence", set_fence(core, NEURON_TPB_FENCE_OFF), outcome);
	all &= gave("Q7 start",
		    TRY(core, RELEASE, release, .hdr.flags = NEURON_TPB_RELEASE_START_Q7,
			.engine = POOL),
		    since_cayman);
	return all;
}

void trust(const struct core *core)
{
	undo_later(format("echo 0 >%s", core_path(core, "trusted")));
	MUST(!write_text(core_path(core, "trusted"), "1"));
}
