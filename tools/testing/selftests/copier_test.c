// SPDX-License-Identifier: GPL-2.0-only
/* The driver's own copies: by DMA where that has proved itself, and by the CPU where it has not */
#include "lib/fixture.h"
#include "lib/health.h"
#include "lib/traffic.h"

#define PARAMETER "/sys/module/neuron_tpb/parameters/dma"
#define FAILED	  REFUSAL(EIO, COPY_FAILED)
#define IMAGE	  (12 * KIB + 4)

/* The model's numbers for the paths */
enum {
	FROM_SBUF = 1,
	TO_SBUF = 2,
	FROM_ENGINES = 4,
	TO_DRAM = 8,
	TO_IRAM = 16,
	TO_TABLES = 32,
	TO_EVT_SEM = 64,
	TO_HBM = 128,
	TO_HOST = 256,
	ASSUMED_WRITES = TO_SBUF | TO_DRAM | TO_IRAM | TO_TABLES | TO_EVT_SEM,
};

/* The value of a fault that has none */
#define SWITCH 0

/* The driver forgets its verdicts, and does so again after the test. */
static void bind_afresh(const struct device *device)
{
	device_unbind(device);
	device_bind(device);
}

static struct core *forget_verdicts_later(struct core *core)
{
	undo_later(format("cd " DRIVER_DIR " && echo %1$s >unbind; echo %1$s >bind",
			  core->device->pci_name));
	return core;
}

/* @expected has + for confirmed, - for refuted and ? for untested. Sunda has no tables. */
static void must_have_verdicts(const struct core *core, const char *expected, const char *reason)
{
	static const char *const names[] = { "dma",	 "dma_sbuf",   "dma_dram",
					     "dma_iram", "dma_tables", "dma_semaphore" };
	static const char *const verdicts[] = { "untested", "confirmed", "refuted" };
	struct neuron_tpb_info info = get_info(core);
	const char *shown = core_attr(core, "dma_reason");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		u8 verdict = info.proofs[NEURON_TPB_PROOF_DMA + i];
		bool absent = is_sunda(core->chip) && !strcmp(names[i], "dma_tables");

		if ("?+-"[verdict] != (absent ? '?' : expected[i]))
			fail("%s is %s, against %s", names[i], verdicts[verdict], expected);
		MUST(core_attr_is(core, format("proof/%s", names[i]), verdicts[verdict]));
	}
	if (*reason ? !strstr(shown, reason) : *shown)
		fail("dma_reason is '%s'", shown);
}

static int write_dram(const struct core *core, struct blob blob)
{
	return TRY(core, MEM_WRITE, mem, .engine = SP, .length = blob.size,
		   .data = address_of(blob.words));
}

static bool dram_reads_as(const struct core *core, struct blob blob)
{
	void *back = zalloc(blob.size);

	DO(TRY(core, MEM_READ, mem, .engine = SP, .length = blob.size, .data = address_of(back)));
	return !memcmp(back, blob.words, blob.size);
}

/* Each kind of copy that the driver makes for itself, checked past the driver */
static void must_copy_rightly(const struct core *core)
{
	struct blob iram = patterned_blob(IMAGE, 1), dram = patterned_blob(IMAGE, 2);
	struct blob cam = patterned_blob(KIB, 3), words = patterned_blob(IMAGE, 4);
	u64 last = core->info.hbm_addr + MIB - 4;

	must_be_wiped(core);
	DO(load_nx(core, ACT, iram, dram));
	MUST(part_holds(core, ACT, NX_IRAM, iram) && part_holds(core, ACT, NX_DRAM, dram));
	if (has_part(core->chip, ACT, CAM)) {
		DO(load_cam(core, ACT, cam, cam));
		MUST(part_holds(core, ACT, CAM, cam) && part_holds(core, ACT, TABLE, cam));
	}
	DO(write_dram(core, words));
	MUST(part_holds(core, SP, NX_DRAM, words) && dram_reads_as(core, words));
	alloc_hbm(core, MIB);
	MUST(!model_peek(core->device, last));
	model_poke(core->device, last, HBM_SECRET);
}

/* The CPU does the work while the fault lasts, and the engine from the next claim after it. */
static void must_fall_back(struct core *core, const char *fault, u64 value, const char *verdicts,
			   const char *reason)
{
	const struct device *device = core->device;
	int log = log_watch();

	if (value == SWITCH)
		model_switch(device, fault, true);
	else
		model_fault(device, fault, value);
	bind_afresh(device);
	core = core_claim(core);
	must_have_verdicts(core, verdicts, reason);
	MUST(log_has(log, core->name, reason));
	must_copy_rightly(core);
	core_close(core);
	device_settle(device);
	must_be_wiped(core);

	if (value == SWITCH)
		model_switch(device, fault, false);
	else
		model_set(device, fault, 0);
	must_have_verdicts(core_claim(core), "++++++", "");
}

CORE_FIXTURE(proof, forget_verdicts_later);
ON_EACH_GENERATION(proof);

TEST_F(proof, finds_no_engine)
{
	must_fall_back(self->core, "dma-absent", SWITCH, "-?????", "does not copy");
}

TEST_F(proof, finds_a_dead_engine)
{
	must_fall_back(self->core, "dma-dead", SWITCH, "-?????", "does not copy");
}

TEST_F(proof, finds_silent_semaphores)
{
	must_fall_back(self->core, "dma-silent-semaphores", SWITCH, "+++++-", "semaphore");
}

TEST_F(proof, finds_the_host_refused)
{
	must_fall_back(self->core, "dma-refused-paths", TO_HOST, "-?????", "does not copy");
}

TEST_F(proof, finds_writes_to_hbm_lost)
{
	must_fall_back(self->core, "dma-lost-paths", TO_HBM, "-?????", "does not copy");
}

TEST_F(proof, finds_all_assumed_paths_refused)
{
	must_fall_back(self->core, "dma-refused-paths", ASSUMED_WRITES, "+-----", "SBUF");
}

TEST_F(proof, finds_all_assumed_writes_lost)
{
	must_fall_back(self->core, "dma-lost-paths", ASSUMED_WRITES, "+-----", "SBUF");
}

TEST_F(proof, finds_all_assumed_reads_lost)
{
	must_fall_back(self->core, "dma-lost-paths", FROM_SBUF | FROM_ENGINES, "+----+", "SBUF");
}

TEST_F(proof, finds_iram_refused)
{
	must_fall_back(self->core, "dma-refused-paths", TO_IRAM, "+++-++", "IRAM");
}

TEST_F(proof, finds_sbuf_folded_at_32k)
{
	must_fall_back(self->core, "dma-sbuf-ignores", 32 * KIB, "+-++++", "SBUF");
}

TEST_F(proof, finds_sbuf_folded_at_64k)
{
	must_fall_back(self->core, "dma-sbuf-ignores", 64 * KIB, "+-++++", "SBUF");
}

TEST_F(proof, is_left_out_if_the_parameter_says_so)
{
	u64 doorbells;

	undo_later("echo 1 >" PARAMETER);
	ASSERT_EQ(0, write_text(PARAMETER, "0"));
	bind_afresh(self->device);
	doorbells = model_get(self->device, "dma-doorbells");
	self->core = core_claim(self->core);
	must_have_verdicts(self->core, "??????", "dma=0");
	must_copy_rightly(self->core);
	EXPECT_EQ(doorbells, model_get(self->device, "dma-doorbells"));
}

/* Only a reset of the whole device ends that abort. */
TEST_F(proof, gives_up_an_aborted_engine_that_its_reset_does_not_cover)
{
	struct core *core = core_claim(self->core);

	model_switch(self->device, "dma-outlives-reset", true);
	model_abort_dma(core, 0);
	ASSERT_EQ(FAILED, write_dram(core, patterned_blob(IMAGE, 1)));
	DO(reset_core(core));
	must_have_verdicts(core, "-?????", "does not copy");
	must_copy_rightly(core);
	EXPECT_LT(0, pinned_pages());

	core_close(core);
	bind_afresh(self->device);
	must_hold_no_pins();
	must_have_verdicts(core_claim(core), "++++++", "");
}

CORE_FIXTURE(copier, claim_quietly);
ON_EACH_GENERATION(copier);

static u64 cpu_accesses(const struct device *device)
{
	return model_accesses(device) + model_get(device, "memory-reads") +
	       model_get(device, "memory-writes");
}

TEST_F(copier, loads_reads_and_scrubs_with_few_accesses_by_the_cpu)
{
	struct blob image = patterned_blob(self->chip->part_size[Q7_IRAM], 1);
	struct blob words = patterned_blob(self->chip->part_size[NX_DRAM], 2);
	u64 before;

	must_have_verdicts(self->core, "++++++", "");
	model_switch(self->device, "count-memory", true);
	before = cpu_accesses(self->device);
	DO(load_q7(self->core, image, image));
	DO(write_dram(self->core, words));
	EXPECT_TRUE(dram_reads_as(self->core, words));
	EXPECT_GT(100, cpu_accesses(self->device) - before);

	model_act(self->core, "fill", 0x55);
	DO(reset_core(self->core));
	EXPECT_GT(10000, cpu_accesses(self->device) - before);
	must_be_wiped(self->core);
}

TEST_F(copier, keeps_the_pages_of_an_aborted_load_until_the_reset)
{
	struct blob image = patterned_blob(IMAGE, 1);

	model_abort_dma(self->core, 1);
	EXPECT_EQ(FAILED, load_nx(self->core, ACT, image, image));
	EXPECT_EQ(0, get_status(self->core, ACT).loaded);
	EXPECT_LT(0, pinned_pages());

	DO(reset_core(self->core));
	must_hold_no_pins();
	must_copy_rightly(self->core);
}

TEST_F(copier, begins_a_scrub_again_in_which_it_aborts)
{
	u64 resets = core_counter(self->core, "resets");

	DO(write_dram(self->core, patterned_blob(IMAGE, 1)));
	leave_secret_in_hbm(self->core);
	model_abort_dma(self->core, 0);
	core_close(self->core);
	self->core = core_claim(self->core);
	EXPECT_EQ(resets + 1, core_counter(self->core, "resets"));
	must_have_verdicts(self->core, "++++++", "");
	must_be_wiped(self->core);
}

/* Here the engine has proved itself before it breaks. */
TEST_F(copier, leaves_the_wipe_to_the_cpu_if_it_keeps_failing)
{
	forget_verdicts_later(self->core);
	leave_secrets(self->core);
	model_fault(self->device, "dma-refused-paths", TO_HBM);
	core_close(self->core);
	device_settle(self->device);
	must_be_wiped(self->core);
	EXPECT_STREQ("refuted", core_attr(self->core, "proof/dma"));
}

TEST_F(copier, does_so_in_an_unbind_too)
{
	rebind_later(self->device);
	leave_secrets(self->core);
	model_fault(self->device, "dma-refused-paths", TO_HBM);
	device_unbind(self->device);
	must_be_wiped(self->core);
}

TEST_F(copier, needs_no_completion_heads_while_all_goes_well)
{
	model_switch(self->device, "dma-no-completions", true);
	DO(reset_core(self->core));
	must_copy_rightly(self->core);
	must_have_verdicts(self->core, "++++++", "");
}

CORE_FIXTURE(neighbour, claim_quietly);
ON_SUNDA(neighbour);

/* The other core's reset lasts until a while after the next copy has begun. */
static struct core *hang_by_a_reset(const struct core *core, u64 kind)
{
	const struct device *device = core->device;
	struct core *other = core_claim(core_at(device, core->number ^ 1));
	u64 resets = model_resets(device), doorbells;

	model_fault(device, "dma-reset-hangs", kind);
	model_switch(device, "reset-hangs", true);
	start_reset(other);
	MUST(EVENTUALLY(model_resets(device) > resets));
	doorbells = model_get(device, "dma-doorbells");
	if (!fork()) {
		MUST(EVENTUALLY(model_get(device, "dma-doorbells") > doorbells));
		sleep_ns(250 * MSEC);
		model_switch(device, "reset-hangs", false);
		_exit(0);
	}
	return other;
}

TEST_F(neighbour, in_reset_only_delays_a_copy)
{
	struct blob words = patterned_blob(IMAGE, 1);
	struct core *other = hang_by_a_reset(self->core, 1);

	DO(write_dram(self->core, words));
	EXPECT_TRUE(part_holds(self->core, SP, NX_DRAM, words));
	EXPECT_EQ(0, reset_core(other));
}

TEST_F(neighbour, in_reset_fails_a_copy_if_a_queue_reset_is_no_cure)
{
	struct core *other = hang_by_a_reset(self->core, 2);

	EXPECT_EQ(FAILED, write_dram(self->core, patterned_blob(IMAGE, 1)));
	EXPECT_EQ(0, reset_core(other));
	DO(reset_core(self->core));
	must_copy_rightly(self->core);
}

TEST_HARNESS_MAIN
