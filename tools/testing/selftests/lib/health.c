// SPDX-License-Identifier: GPL-2.0-only
#include "health.h"
#include "model.h"
#include "program.h"

#define SPARE_SEMAPHORE 250

static u32 *extend(struct snapshot *snapshot, size_t count)
{
	snapshot->count += count;
	MUST(snapshot->count <= ARRAY_SIZE(snapshot->words));
	return &snapshot->words[snapshot->count - count];
}

void take_snapshot(const struct core *core, struct snapshot *snapshot)
{
	struct neuron_tpb_sem_op reads[2 * NEURON_TPB_SEMAPHORES];

	snapshot->count = 0;
	for (u32 csr = 0; csr < core->info.csrs; csr++) {
		struct neuron_tpb_csr_describe about = { .csr = csr };

		DO(CALL(core, CSR_DESCRIBE, &about));
		if (about.properties & NEURON_TPB_CSR_SIDE_EFFECT)
			continue;
		for (int engine = 0; engine < ENGINES; engine++)
			DO(TRY(core, CSR_READ, csr_read, .engine = engine, .csr = csr,
			       .count = about.count,
			       .values = address_of(extend(snapshot, about.count))));
	}

	for (size_t i = 0; i < ARRAY_SIZE(reads); i++)
		reads[i] = (struct neuron_tpb_sem_op){ i % 2 ? NEURON_TPB_EVENT_GET :
							       NEURON_TPB_SEM_GET,
						       i / 2 };
	DO(sem_batch(core, reads, ARRAY_SIZE(reads)));
	for (size_t i = 0; i < ARRAY_SIZE(reads); i++)
		*extend(snapshot, 1) = reads[i].value;
}

void must_be_clean(const struct core *core, const struct snapshot *fresh)
{
	struct snapshot seen;

	take_snapshot(core, &seen);
	for (size_t i = 0; i < seen.count; i++)
		if (seen.words[i] != fresh->words[i])
			fail("word %zu of the snapshot of %s is %#x, not %#x", i, core->name,
			     seen.words[i], fresh->words[i]);

	for (int engine = 0; engine < ENGINES; engine++) {
		struct neuron_tpb_status status = get_status(core, engine);

		MUST(status.run == NEURON_TPB_RUN_STALLED && !status.loaded);
	}
	MUST(!core->info.hbm_buffers && core->info.fence == NEURON_TPB_FENCE_ON);
	model_set(core->device, "tpb", core->number);
	MUST(!model_get(core->device, "nonzero-words"));
}

void must_notify(struct ring *ring)
{
	u32 value = now_ns() | 1;
	const struct neuron_tpb_record *record;

	DO(sem_op(ring->core, NEURON_TPB_SEM_SET, SPARE_SEMAPHORE, value));
	do {
		record = ring_find(ring, NEURON_TPB_RECORD_SEM);
	} while (record->index != SPARE_SEMAPHORE || record->hw.value != value);
}

void must_work(const struct core *core)
{
	struct core *claim = core_claim(core);
	struct ring *ring = ring_open(claim, 0);

	MUST(claim->info.fence == NEURON_TPB_FENCE_ON);
	MUST(get_status(claim, POOL).run == NEURON_TPB_RUN_STALLED && !get_sem(claim, 0));
	must_notify(ring);
	ring_unmap(ring);
	core_close(claim);
}

void start_ticking(const struct core *core, u64 period_ns)
{
	const struct standin_q7_op ops[] = {
		{ Q7_POST, .a = Q7_PRID, .y = 1 },
		{ Q7_DELAY, .x = period_ns },
		{ Q7_JUMP_EQ },
	};

	START_Q7S(core, ops);
}
