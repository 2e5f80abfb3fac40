// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <sys/mman.h>

#include "health.h"
#include "model.h"
#include "program.h"

#define SPARE_SEMAPHORE 250

/* Sunda's windows cannot be off, so the driver points them at SBUF. */
u32 clean_value(const struct core *core, const char *name, u32 reset)
{
	if (!strstr(name, "_window/"))
		return reset;
	return core->info.sbuf_addr >> (strstr(name, "/hi") ? 32 : 0);
}

static void list_register(FILE *list, const struct core *core, u32 csr)
{
	struct neuron_tpb_csr_describe about = { .csr = csr };
	const char *name;
	u32 *values;

	DO(CALL(core, CSR_DESCRIBE, &about));
	if (about.properties & NEURON_TPB_CSR_SIDE_EFFECT)
		return;
	name = format("%s/%s", about.bundle, about.name);
	values = zalloc(about.count * sizeof(*values));
	for (int engine = 0; engine < ENGINES; engine++) {
		DO(TRY(core, CSR_READ, csr_read, .engine = engine, .csr = csr, .count = about.count,
		       .values = address_of(values)));
		for (u32 i = 0; i < about.count; i++)
			if (values[i] != clean_value(core, name, about.reset))
				fprintf(list, " %s/%s[%u]=%#x", engine_names[engine], name, i,
					values[i]);
	}
}

static void list_semaphores(FILE *list, const struct core *core, int code, const char *name)
{
	struct neuron_tpb_sem_op reads[NEURON_TPB_SEMAPHORES];

	for (size_t i = 0; i < ARRAY_SIZE(reads); i++)
		reads[i] = (struct neuron_tpb_sem_op){ code, i };
	DO(sem_batch(core, reads, ARRAY_SIZE(reads)));
	for (size_t i = 0; i < ARRAY_SIZE(reads); i++)
		if (reads[i].value)
			fprintf(list, " %s[%zu]=%#x", name, i, reads[i].value);
}

char *leftovers(const struct core *core)
{
	size_t size;
	char *text;
	FILE *list = open_memstream(&text, &size);

	for (u32 csr = 0; csr < core->info.csrs; csr++)
		list_register(list, core, csr);
	list_semaphores(list, core, NEURON_TPB_SEM_GET, "semaphore");
	list_semaphores(list, core, NEURON_TPB_EVENT_GET, "event");
	MUST(!fclose(list));
	return text;
}

void must_be_clean(const struct core *core)
{
	const char *left = leftovers(core);

	if (*left)
		fail("%s has%s", core->name, left);
	for (int engine = 0; engine < ENGINES; engine++) {
		struct neuron_tpb_status status = get_status(core, engine);

		MUST(status.run == NEURON_TPB_RUN_STALLED && !status.loaded);
	}
	MUST(!core->info.hbm_buffers && core->info.fence == NEURON_TPB_FENCE_ON);
	must_be_wiped(core);
}

static void fill_mapping(const struct core *core, u64 offset, size_t size)
{
	u32 *words = core_map(core, offset, size);

	fill32(words, size, HBM_SECRET);
	MUST(!munmap(words, size));
}

void leave_secret_in_hbm(const struct core *core)
{
	struct neuron_tpb_hbm buffer = alloc_hbm(core, MIB);

	MUST(buffer.addr == core->info.hbm_addr);
	fill_mapping(core, buffer.mmap_offset, MIB);
}

void leave_secrets(const struct core *core)
{
	leave_secret_in_hbm(core);
	for (u64 offset = 0; offset < SBUF_SIZE; offset += 256 * KIB)
		fill_mapping(core, NEURON_TPB_MMAP_SBUF + offset, 4096);
	DO(bring_up_set(core, BIT(SP), stock_set(core->chip), 0));
}

void must_be_wiped(const struct core *core)
{
	MUST(model_peek(core->device, core->info.hbm_addr) != HBM_SECRET);
	MUST(model_peek(core->device, core->info.hbm_addr + MIB - 4) != HBM_SECRET);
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
	START_Q7S(core, "post", OWN_SEMAPHORE, UINT64_MAX, period_ns);
}
