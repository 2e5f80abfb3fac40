// SPDX-License-Identifier: GPL-2.0-only
/* Nothing passes from one owner to the next. */
#include "lib/fixture.h"
#include "lib/health.h"

#define SECRET	 0x5ec7e75e
#define SEARCHED (64 * KIB) /* of each region, by a Q7; the host looks at all of it */

CORE_FIXTURE(scrub, core_claim);
ON_EACH_GENERATION(scrub);

static void fill_registers(const struct core *core, int engine)
{
	const u64 sbuf = core->info.sbuf_addr;

	DO(TRY(core, TENSOR_SET, tensor_set, .engine = engine, .index = 31, .step = { 1, 2, 3, 4 },
	       .count = { 5, 6, 7, 8 }));
	DO(TRY(core, LR_SET, lr_set, .engine = engine, .index = 59, .value = SECRET));
	DO(TRY(core, BREAK_SET, break_set, .engine = engine, .arm = 0xf, .opcode = { 1, 2 },
	       .mask = { 3, 6 }, .count = { 5, 6 }, .addr = { sbuf, sbuf }));
	DO(TRY(core, CONFIG, config, .engine = engine, .nx_interrupts = 5, .timestamp_step = 6,
	       .hdr.flags = NEURON_TPB_CONFIG_NX_INTERRUPTS | NEURON_TPB_CONFIG_TIMESTAMP_STEP));
	if (engine == POOL)
		DO(TRY(core, CONFIG, config, .engine = engine, .q7_interrupts = SECRET,
		       .cam_search = { 9, 9, 9, 9 },
		       .hdr.flags = NEURON_TPB_CONFIG_Q7_INTERRUPTS |
				    NEURON_TPB_CONFIG_CAM_SEARCH));
}

/* All that an owner can change without releasing or mapping anything */
static void fill_by_calls(const struct core *core)
{
	const u32 secret = SECRET, last = core->chip->part_size[NX_DRAM] - 4;
	const char *set = stock_set(core->chip);

	for (int engine = 0; engine < ENGINES; engine++) {
		DO(load_set(core, engine, set, 0));
		if (has_part(core->chip, engine, CAM))
			DO(load_cam_set(core, engine, set, 0));
		DO(TRY(core, MEM_WRITE, mem, .engine = engine, .offset = last, .length = 4,
		       .data = address_of(&secret)));
		DO(SET_WINDOW(core, engine, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
			      .size_mib = 16, .target = core->info.sbuf_addr + 16 * MIB));
		if (!is_sunda(core->chip))
			fill_registers(core, engine);
	}
	for (int index = 0; index < NEURON_TPB_SEMAPHORES; index++) {
		DO(sem_op(core, NEURON_TPB_SEM_SET, index, SECRET));
		DO(sem_op(core, NEURON_TPB_EVENT_SET, index, 1));
	}
}

/* Nor does anything of the last owner show in sysfs, or come first in a new ring. */
static struct core *claim_clean(const struct core *core)
{
	struct core *claim = core_claim(core);
	struct ring *ring = ring_open(claim, 0);

	must_be_clean(claim);
	MUST(core_attr_is(claim, "pool/firmware/q7_dram", "none"));
	DO(sem_op(claim, NEURON_TPB_SEM_SET, 9, 9));
	MUST(ring_next(ring)->type == NEURON_TPB_RECORD_SEM && ring->record.hw.value == 9);
	return claim;
}

TEST_F(scrub, undoes_the_writes_of_an_owner_that_ran_nothing)
{
	u64 resets = model_core_count(self->core, "resets");

	fill_by_calls(self->core);
	ASSERT_TRUE(strstr(leftovers(self->core), "window/"));
	ASSERT_TRUE(strstr(leftovers(self->core), "event[255]"));
	core_close(self->core);
	claim_clean(self->core);
	EXPECT_EQ(resets, model_core_count(self->core, "resets"));
}

CORE_FIXTURE(atomics, core_claim);
ON_MARIANA(atomics);

TEST_F(atomics, keep_nothing_of_an_owner_that_touched_only_them)
{
	struct neuron_tpb_atomic read = { .index = 5 };

	DO(TRY(self->core, ATOMIC, atomic, .hdr.flags = NEURON_TPB_ATOMIC_WRITE, .index = 5,
	       .value = SECRET));
	core_close(self->core);
	DO(CALL(core_claim(self->core), ATOMIC, &read));
	EXPECT_EQ(0, read.value);
}

/* The first @kept bytes of the blob, which may be shorter, and then secrets up to @size */
static struct blob among_secrets(struct blob blob, size_t kept, size_t size)
{
	struct blob whole = { zalloc(size), size };

	memcpy(whole.words, blob.words, blob.size);
	fill32(whole.words + kept / 4, size - kept, SECRET);
	return whole;
}

static void start_spilling(const struct core *core, u64 address)
{
	struct kernel kernel = KERNEL(core, "spill", SECRET, address);
	const u32 *size = core->chip->part_size;

	kernel.iram = among_secrets(kernel.iram, kernel.iram.size, size[Q7_IRAM]);
	kernel.dram = among_secrets(kernel.dram, kernel.dram_used, size[Q7_DRAM]);
	/* The driver skips zeros over memory that it thinks clean, and has not seen the fill. */
	DO(load_q7(core, patterned_blob(size[Q7_IRAM], 1), patterned_blob(size[Q7_DRAM], 2)));
	start_q7s(core, kernel);
}

static noreturn void live_and_get_killed(const struct core *core, struct neuron_tpb_hbm buffer)
{
	ring_open(core, 0);
	fill32(core_map(core, buffer.mmap_offset, buffer.size), buffer.size, SECRET);
	fill_by_calls(core);
	model_act(core, "fill", SECRET);
	start_spilling(core, buffer.addr);
	DO(await_sem(core, 0, SECRET + Q7S));
	raise(SIGKILL);
	abort();
}

TEST_F(scrub, leaves_nothing_of_a_killed_owner_to_the_next_or_its_q7s)
{
	struct neuron_tpb_hbm old = alloc_hbm(self->core, MIB), new;
	struct core *core = self->core;
	pid_t owner = fork();
	u32 *hbm;

	if (!owner)
		live_and_get_killed(core, old);
	core_close(core);
	ASSERT_EQ(128 + SIGKILL, reap(owner));

	core = claim_clean(core);
	new = alloc_hbm(core, MIB);
	ASSERT_EQ(old.addr, new.addr);
	hbm = core_map(core, new.mmap_offset, new.size);
	EXPECT_EQ(new.size, first_nonzero(hbm, new.size));

	/* One planted word shows that the search can find. */
	store32(&hbm[100], SECRET);
	DO(SET_WINDOW(core, POOL, .index = BIG_WINDOW, .at = BIG_WINDOW_AT, .size_mib = 64,
		      .target = core->info.sbuf_addr));
	DO(SET_WINDOW(core, POOL, .index = SMALL_WINDOW, .at = SMALL_WINDOW_AT,
		      .size_mib = new.size / MIB, .target = new.addr));
	START_Q7S(core, "search", ~SECRET, BIG_WINDOW_AT, SMALL_WINDOW_AT, SEARCHED);
	await_q7s(core);
	for (int q7 = 0; q7 < Q7S; q7++) {
		EXPECT_EQ(0, q7_result(core, q7, 0));
		EXPECT_EQ(1, q7_result(core, q7, 1));
		EXPECT_EQ(0, q7_result(core, q7, 2));
	}
}

TEST_HARNESS_MAIN
