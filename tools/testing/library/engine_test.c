// SPDX-License-Identifier: GPL-2.0-only
/* Firmware, windows, data, programs and registers. */
#include <sys/mman.h>

#include "fixture.h"

#define HAS(feature) (self->info->features & NEURON_TPB_FEATURE_##feature)

static const struct ntpb_firmware idle = { .set = "idle" };

/* One instance of a register of POOL, or a negative errno */
static long long csr(struct ntpb_core *core, const char *bundle, const char *name, int instance)
{
	int number = ntpb_csr_find(core, bundle, name);
	uint32_t value;
	int err = number < 0 ? number : ntpb_csr_read(core, POOL, number, instance, &value, 1);

	return err ? (long long)err : value;
}

TEST(instructions_have_the_documented_bytes)
{
	static const uint8_t wait[NEURON_TPB_INSTRUCTION_SIZE] = {
		0xa0, 0x10, [0x20] = 0x05, 200, 0x14, 200, 0x04, 0x03, 0x02, 0x01, 0x01,
	};
	static const uint8_t notify[NEURON_TPB_INSTRUCTION_SIZE] = { 0xa6, 0x10 };
	struct ntpb_instruction built;

	memset(&built, 0xff, sizeof(built));
	ASSERT_OK(ntpb_build_wait(&built, 200, 0x01020304, 1));
	EXPECT_REFUSAL(ntpb_build_wait(&built, 256, 1, 1), EINVAL, "below 256");
	EXPECT_EQ(0, memcmp(wait, &built, sizeof(built)));
	ntpb_build_notify(&built);
	EXPECT_EQ(0, memcmp(notify, &built, sizeof(built)));
}

TEST(copies_take_whole_words_from_any_host_address)
{
	static const char text[] = "-nine words make one turn of the loop, and one more";
	uint32_t chip[10] = { 0 };
	char back[40] = "";

	ASSERT_OK(ntpb_copy_to(chip, text + 1, 36));
	EXPECT_EQ(0, chip[9]);
	ASSERT_OK(ntpb_copy_from(back + 1, chip, 36));
	EXPECT_STREQ("nine words make one turn of the loop", back + 1);
	EXPECT_REFUSAL(ntpb_copy_to(chip, text, 6), EINVAL, "multiples of 4");
	EXPECT_REFUSAL(ntpb_copy_from(back, (char *)chip + 2, 4), EINVAL, "multiples of 4");
}

TEST_F(core, a_refused_load_names_the_file_or_blob)
{
	static uint32_t huge[1 << 18];
	struct ntpb_firmware firmware = { .set = "absent" };
	char text[128];

	snprintf(text, sizeof(text), "pool: neuron_tpb/%s/absent/pool_nx_iram.bin: no such file",
		 variant->arch);
	EXPECT_REFUSAL(ntpb_bring_up(self->core, &firmware, 0, 0, 0), ENOENT, text);
	EXPECT_REFUSAL(ntpb_load(self->core, POOL, &firmware, 0), ENOENT, text);
	EXPECT_EQ(NEURON_TPB_WHY_BLOB_MISSING, ntpb_error_why()->reason);
	EXPECT_EQ(POOL, ntpb_error_why()->engine);
	if (HAS(CAM))
		EXPECT_REFUSAL(ntpb_cam_load(self->core, POOL, &firmware, 0), ENOENT,
			       "pool_cam.bin");
	else
		EXPECT_REFUSAL(ntpb_cam_load(self->core, POOL, NULL, 0), EOPNOTSUPP,
			       "chip is sunda");

	firmware.set = "../idle";
	EXPECT_REFUSAL(ntpb_load(self->core, POOL, &firmware, 0), EINVAL, "\"../idle\": bad name");
	snprintf(text, sizeof(text), "%064d", 0);
	firmware.set = text;
	EXPECT_REFUSAL(ntpb_load(self->core, POOL, &firmware, 0), EINVAL, "at most 63 characters");

	firmware.set = NULL;
	firmware.blobs[SP][NEURON_TPB_PART_NX_IRAM] = (struct ntpb_blob){ huge, 4 };
	firmware.blobs[SP][NEURON_TPB_PART_NX_DRAM] = (struct ntpb_blob){ huge, sizeof(huge) };
	EXPECT_REFUSAL(ntpb_load(self->core, SP, &firmware, NEURON_TPB_FROM_MEMORY), EFBIG,
		       "sp: the nx_dram blob: it is larger than its memory of ");
	EXPECT_REFUSAL(ntpb_load(self->core, 1000, &firmware, NEURON_TPB_FROM_MEMORY), EINVAL,
		       "no such engine");
	EXPECT_REFUSAL(ntpb_load(self->core, POOL, &firmware, NEURON_TPB_FROM_MEMORY), ENOEXEC,
		       "pool: the nx_iram blob: it is empty or was not given");
	EXPECT_REFUSAL(ntpb_bring_up(self->core, NULL, 1 << SP, 1 << POOL, 0), EINVAL,
		       "named for hardware decoding but not brought up");
	EXPECT_REFUSAL(ntpb_release(self->core, POOL, 0, 0), ENODATA, "load it first");
}

TEST_F(core, blobs_from_memory_reach_their_engines)
{
	static const uint32_t nx[] = { NEURON_TPB_SENTINEL_BOOT, 11 }, q7[] = { 22, 33 };
	static const uint32_t code[] = { 1 }, slot[] = { 0, 0, 1, 0 }, record[32];
	const uint32_t from_memory = NEURON_TPB_FROM_MEMORY, patch = 44;
	struct ntpb_firmware firmware = { 0 };
	struct ntpb_blob *blobs = firmware.blobs[POOL];
	uint32_t words[2];

	blobs[NEURON_TPB_PART_NX_IRAM] = (struct ntpb_blob){ code, sizeof(code) };
	blobs[NEURON_TPB_PART_NX_DRAM] = (struct ntpb_blob){ nx, sizeof(nx) };
	blobs[NEURON_TPB_PART_Q7_IRAM] = (struct ntpb_blob){ code, sizeof(code) };
	blobs[NEURON_TPB_PART_Q7_DRAM] = (struct ntpb_blob){ q7, sizeof(q7) };
	blobs[NEURON_TPB_PART_CAM] = (struct ntpb_blob){ slot, sizeof(slot) };
	blobs[NEURON_TPB_PART_TABLE] = (struct ntpb_blob){ record, sizeof(record) };
	memcpy(firmware.blobs[SP], blobs, 2 * sizeof(*blobs));

	ASSERT_EQ(0xf, ntpb_load(self->core, POOL, &firmware, from_memory));
	ASSERT_OK(ntpb_mem_write(self->core, POOL, 5, 4, &patch, sizeof(patch)));
	ASSERT_OK(ntpb_mem_read(self->core, POOL, 5, 0, words, sizeof(words)));
	EXPECT_TRUE(words[0] == 22 && words[1] == 44);
	ASSERT_OK(ntpb_mem_read(self->core, POOL, 0, 4, words, 4));
	EXPECT_EQ(33, words[0]);
	EXPECT_REFUSAL(ntpb_mem_read(self->core, POOL, 8, 0, words, 4), EINVAL, "0 to 7");
	if (HAS(CAM)) {
		ASSERT_OK(ntpb_cam_load(self->core, POOL, &firmware, from_memory));
		EXPECT_EQ(1, csr(self->core, "hw_decode", "control", 0) & 1);
	}

	ASSERT_OK(ntpb_bring_up(self->core, &firmware, 1 << SP, 0, from_memory));
	ASSERT_OK(ntpb_mem_read(self->core, SP, NTPB_NX, 0, words, sizeof(words)));
	EXPECT_TRUE(words[0] == NEURON_TPB_SENTINEL_CLAIMED && words[1] == 11);
	EXPECT_REFUSAL(ntpb_load(self->core, SP, &idle, 0), EBUSY, "reset the core");
	ASSERT_OK(ntpb_reset(self->core));
	EXPECT_EQ(0x3, ntpb_load(self->core, SP, &idle, 0));
}

TEST_F(core, a_refused_window_is_named_with_its_rule)
{
	struct neuron_tpb_window windows[] = {
		{ .index = 8, .size_mib = 64, .at = 0x80000000, .target = self->info->sbuf_addr },
		{ .index = 9, .size_mib = 64, .at = 0x84000000, .target = 1ULL << 50 },
	};

	EXPECT_REFUSAL(ntpb_window_set(self->core, POOL, windows, 2), EACCES,
		       "window 9 (64 MiB at 0x84000000 to 0x4000000000000): the target is outside");
	EXPECT_EQ(1, ntpb_error_why()->item);
	EXPECT_REFUSAL(ntpb_window_clear(self->core, POOL, 256 + 8), EINVAL, "no such window");
	EXPECT_EQ(-EFAULT, ntpb_window_set(self->core, POOL, NULL, 1));
	ASSERT_OK(ntpb_window_set(self->core, POOL, windows, 1));

	windows[0].index = 2;
	if (!HAS(FREE_WINDOWS)) {
		EXPECT_REFUSAL(ntpb_window_set(self->core, POOL, windows, 1), EINVAL,
			       "fixed address");
		return;
	}
	EXPECT_REFUSAL(ntpb_window_set(self->core, POOL, windows, 1), EADDRINUSE,
		       "overlaps window 8");
	ASSERT_OK(ntpb_window_clear(self->core, POOL, 8));
	ASSERT_OK(ntpb_window_set(self->core, POOL, windows, 1));
}

TEST_F(core, each_buffer_has_its_own_lasting_mapping)
{
	struct ntpb_buffer first, second, found;
	void *memory[3];
	uint32_t word = 7;

	ASSERT_OK(ntpb_hbm_alloc(self->core, 1, &first));
	ASSERT_OK(ntpb_hbm_alloc(self->core, 1, &second));
	ASSERT_OK(ntpb_hbm_query(self->core, 1, &found));
	EXPECT_TRUE(found.index == 1 && found.addr == second.addr && found.size == second.size);
	EXPECT_NE(first.addr, second.addr);

	for (int i = 0; i < 3; i++)
		ASSERT_OK(ntpb_hbm_map(self->core, i % 2, &memory[i]));
	EXPECT_EQ(memory[0], memory[2]);
	ASSERT_OK(ntpb_copy_to((char *)memory[0] + first.size - 4, &word, 4));
	ASSERT_OK(ntpb_copy_from(&word, (char *)memory[1] + first.size - 4, 4));
	EXPECT_EQ(0, word);
	EXPECT_REFUSAL(ntpb_hbm_map(self->core, 2, memory), EINVAL, "no such buffer");
	EXPECT_REFUSAL(ntpb_hbm_map(self->core, ~0U, memory), EINVAL, "no such buffer");
}

TEST_F(core, freeing_a_buffer_unmaps_it_and_no_other)
{
	struct ntpb_buffer buffer, found;
	void *memory[300], *again;

	for (unsigned int i = 0; i < 300; i++) {
		ASSERT_OK(ntpb_hbm_alloc_aligned(self->core, 1001, 1, &buffer));
		ASSERT_OK(ntpb_hbm_map(self->core, i, &memory[i]));
	}
	for (unsigned int i = 0; i < 299; i += 2)
		ASSERT_OK(ntpb_hbm_free(self->core, i));
	for (unsigned int i = 0; i < 300; i++) {
		EXPECT_EQ(i % 2 ? 0 : -1, msync(memory[i], buffer.size, MS_ASYNC));
		EXPECT_EQ(i % 2 ? 0 : -EINVAL, ntpb_hbm_map(self->core, i, &again));
		EXPECT_EQ(i % 2 ? memory[i] : NULL, again);
	}

	EXPECT_REFUSAL(ntpb_hbm_free(self->core, 0), EINVAL, "has been freed");
	EXPECT_TRUE(ntpb_hbm_next(self->core, 298, &found) == 1 && found.index == 299);
	EXPECT_EQ(0, ntpb_hbm_next(self->core, 300, &found));
	EXPECT_TRUE(ntpb_hbm_at(self->core, buffer.addr + 1000, &found) == 1 && found.index == 299);
	EXPECT_EQ(0, ntpb_hbm_at(self->core, buffer.addr - 1, &found));
}

TEST_F(core, the_fence_can_be_switched)
{
	struct neuron_tpb_info info;

	ASSERT_EQ(NEURON_TPB_FENCE_ON, self->info->fence);
	ASSERT_OK(ntpb_fence_set(self->core, NEURON_TPB_FENCE_OFF));
	ASSERT_OK(ntpb_get_info(self->core, &info));
	EXPECT_EQ(NEURON_TPB_FENCE_OFF, info.fence);
}

TEST_F(core, the_driver_tells_the_fence_and_the_fixed_windows)
{
	struct neuron_tpb_range ranges[NEURON_TPB_FENCE_ENTRIES];
	struct neuron_tpb_window window;

	ASSERT_OK(ntpb_fence_get(self->core, ranges));
	EXPECT_EQ(self->info->sbuf_addr, ranges[0].addr);
	EXPECT_EQ(0, ranges[NEURON_TPB_FENCE_ENTRIES - 1].size);
	if (self->info->features & NEURON_TPB_FEATURE_FREE_WINDOWS) {
		EXPECT_REFUSAL(ntpb_window_place(self->core, 9, &window), EOPNOTSUPP, "place");
		return;
	}
	ASSERT_OK(ntpb_window_place(self->core, 9, &window));
	EXPECT_EQ(0x84000000, window.at);
	EXPECT_EQ(64, window.size_mib);
	EXPECT_REFUSAL(ntpb_window_place(self->core, 256, &window), EINVAL, "no such window");
}

TEST_F(core, settings_land_in_their_registers)
{
	static const struct {
		uint32_t setting, value;
		const char *bundle, *name;
	} settings[] = {
		{ NEURON_TPB_CONFIG_NX_INTERRUPTS, 0x5, "nx", "intr_ctrl" },
		{ NEURON_TPB_CONFIG_Q7_INTERRUPTS, 0x12345678, "q7", "intr_ctrl" },
		{ NEURON_TPB_CONFIG_TIMESTAMP_STEP, 0x4321, "notific", "cfg_timestamp_inc" },
		{ NEURON_TPB_CONFIG_CAM_SEARCH, 0x04030201, "HW_DECODE",
		  "profile_cam_search_vector" },
	};
	static const uint16_t step[] = { 1, 2, 3, 4 }, count[] = { 5, 6, 7, 8 };
	struct ntpb_core *core = self->core;
	uint32_t value;

	EXPECT_REFUSAL(ntpb_csr_find(core, "nx", "absent"), EINVAL, "has no register nx/absent");
	EXPECT_REFUSAL(ntpb_configure(core, POOL, 3, 0), EINVAL, "not one NEURON_TPB_CONFIG_");
	if (!HAS(REGISTERS)) {
		EXPECT_EQ(1, csr(core, "nx", "release_run_stall", 0));
		EXPECT_REFUSAL(ntpb_lr_set(core, POOL, 50, 1), EOPNOTSUPP, "the chip is sunda");
		return;
	}

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		ASSERT_OK(ntpb_configure(core, POOL, settings[i].setting, settings[i].value));
		EXPECT_EQ(settings[i].value, csr(core, settings[i].bundle, settings[i].name, 0));
	}
	ASSERT_OK(ntpb_configure(core, POOL, NEURON_TPB_CONFIG_Q7_NOTIFY, 0x0f));
	EXPECT_EQ(-EINVAL, ntpb_configure(core, POOL, NEURON_TPB_CONFIG_Q7_NOTIFY, 0x100));
	ASSERT_OK(ntpb_lr_set(core, POOL, 50, 0xabcd));
	EXPECT_EQ(0xabcd, csr(core, "general", "lr", 50));
	EXPECT_REFUSAL(csr(core, "general", "lr", 60), EINVAL, "fewer instances");
	ASSERT_OK(ntpb_tensor_set(core, POOL, 31, step, count));
	EXPECT_EQ(0x40003, csr(core, "tensor_replace", "tensor_4d_dim_1", 31));
	EXPECT_EQ(0x60005, csr(core, "tensor_replace", "tensor_4d_dim_2", 31));

	if (HAS(ATOMICS)) {
		ASSERT_OK(ntpb_atomic_write(core, POOL, NEURON_TPB_ATOMIC_RDWR, 63, 99));
		ASSERT_OK(ntpb_atomic_read(core, POOL, NEURON_TPB_ATOMIC_RDWR, 63, &value));
		EXPECT_EQ(99, value);
		EXPECT_REFUSAL(csr(core, "atomic_inc", "atomic_inc", 0), EINVAL,
			       "which a read may change");
	}
}

TEST_F(core, a_program_stops_at_an_opcode_and_on_request)
{
	const uint64_t start = self->info->sbuf_addr;
	struct ntpb_instruction program[4];
	struct neuron_tpb_status status;
	void *sbuf;

	EXPECT_REFUSAL(ntpb_break_at(self->core, SP, 2, start), EINVAL, "the slots are 0 and 1");
	if (!HAS(BREAKPOINTS)) {
		EXPECT_REFUSAL(ntpb_halt(self->core, SP), EOPNOTSUPP, "the chip is sunda");
		return;
	}

	for (int i = 0; i < 3; i++)
		ntpb_build_notify(&program[i]);
	ASSERT_OK(ntpb_build_wait(&program[3], 0, 1, 1));
	ASSERT_OK(ntpb_sbuf_map(self->core, &sbuf));
	ASSERT_OK(ntpb_copy_to(sbuf, program, sizeof(program)));
	ASSERT_OK(ntpb_bring_up(self->core, &idle, 1 << SP, 0, 0));

	EXPECT_REFUSAL(ntpb_break_on_opcode(self->core, SP, 0, 0xa6, 0xf0, 1), EINVAL,
		       "bits outside the mask");
	EXPECT_REFUSAL(ntpb_break_on_opcode(self->core, SP, 0, 0, 0, 0), EINVAL, "at least 1");
	EXPECT_REFUSAL(ntpb_start(self->core, SP, start, 0, 0), EINVAL, "NEURON_TPB_START_AT");
	ASSERT_OK(ntpb_break_on_opcode(self->core, SP, 1, program[0].bytes[0], 0xff, 2));
	ASSERT_OK(ntpb_break_at(self->core, SP, 1, start));
	ASSERT_OK(ntpb_break_clear(self->core, SP, NEURON_TPB_BREAK_ADDR1));
	ASSERT_OK(ntpb_start(self->core, SP, start, 0, NEURON_TPB_START_AT));
	ASSERT_OK(ntpb_status(self->core, SP, PATIENCE, &status));
	EXPECT_EQ(start + 2 * sizeof(*program), status.pc);

	ASSERT_OK(ntpb_break_clear(self->core, SP, NEURON_TPB_BREAK_COUNT1));
	ASSERT_OK(ntpb_start(self->core, SP, 0, 0, 0));
	EXPECT_REFUSAL(ntpb_start(self->core, SP, 0, 0, 0), EBUSY, "sp: the engine is running");
	ASSERT_OK(ntpb_halt(self->core, SP));
	ASSERT_OK(ntpb_status(self->core, SP, 0, &status));
	EXPECT_EQ(NEURON_TPB_RUN_HALTED, status.run);
}

TEST_HARNESS_MAIN
