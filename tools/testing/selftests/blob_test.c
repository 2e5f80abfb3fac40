// SPDX-License-Identifier: GPL-2.0-only
/* Hostile names and files of firmware. The guest has no xz, so the host packs /root/packed. */
#include "lib/fixture.h"

#define SET "hostile"

CORE_FIXTURE(blob, claim_quietly);
ON_EACH_GENERATION(blob);

/* A whole set, but for SP's code; where that would be */
static char *put_set_with_a_gap(const struct chip *chip)
{
	char *path = firmware_path(chip, SET, SP, NX_IRAM);

	undo_later(format("rm -r /lib/firmware/neuron_tpb/%s/" SET, chip->name));
	firmware_put_set(chip, SET);
	MUST(!unlink(path));
	return path;
}

/* The firmware loader logs each file that it misses, so silence shows that it was not asked. */
TEST_F(blob, names_that_leave_the_directory_reach_no_file)
{
	const char *set = stock_set(self->chip);
	const char *const names[] = {
		"..",
		".",
		"/",
		"a/b",
		"a\\b",
		"a b",
		"%s%n",
		"a\n",
		"\xc3\xa4",
		"/etc/passwd",
		format("%s/", set),
		format("./%s", set),
		format("../%s/%s", self->chip->name, set),
		memset(zalloc(NEURON_TPB_SET_NAME_SIZE + 1), 'a', NEURON_TPB_SET_NAME_SIZE),
	};
	u64 writes = model_writes(self->device);
	int kernel_log = log_watch();

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		size_t length = strlen(names[i]);
		struct neuron_tpb_cam_load cam = {};
		struct neuron_tpb_bring_up up = {};
		struct neuron_tpb_load load = {};

		memcpy(load.set, names[i], length);
		memcpy(cam.set, names[i], length);
		memcpy(up.set, names[i], length);
		EXPECT_EQ(REFUSAL(EINVAL, SET_NAME), CALL(self->core, LOAD, &load));
		EXPECT_EQ(REFUSAL(EINVAL, SET_NAME), CALL(self->core, BRING_UP, &up));
		if (!is_sunda(self->chip))
			EXPECT_EQ(REFUSAL(EINVAL, SET_NAME), CALL(self->core, CAM_LOAD, &cam));
	}
	EXPECT_EQ(writes, model_writes(self->device));
	EXPECT_STREQ("", log_next(kernel_log));
}

TEST_F(blob, of_a_gibibyte_is_refused_in_little_memory)
{
	int file = creat(put_set_with_a_gap(self->chip), 0644);
	void *zeros = mmap(NULL, GIB, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct blob huge = { zeros, GIB };
	u64 free_pages = sysconf(_SC_AVPHYS_PAGES);
	const char *group;

	ASSERT_EQ(0, ftruncate(file, GIB));
	ASSERT_EQ(0, close(file));
	/* Nothing could have read it whole. */
	ASSERT_GT(GIB, free_pages * getpagesize());
	group = enter_cgroup("max");

	EXPECT_REFUSED(EFBIG, BLOB_OVERSIZE, load_set(self->core, SP, SET, 0));
	EXPECT_REFUSED(EFBIG, BLOB_OVERSIZE, bring_up_set(self->core, 0, SET, 0));
	EXPECT_EQ(SP, last_why.engine);
	EXPECT_EQ(NX_IRAM, last_why.part);
	EXPECT_REFUSED(EFBIG, BLOB_OVERSIZE, load_nx(self->core, SP, huge, huge));
	EXPECT_GT(8 * MIB, cgroup_number(group, "memory.peak"));
}

TEST_F(blob, that_is_compressed_loads_unless_it_unpacks_too_far)
{
	const char *path = format("%s.xz", put_set_with_a_gap(self->chip));
	const char *text = format("%s\n", read_text("/root/packed/image"));

	ASSERT_EQ(0, symlink("/root/packed/bomb.xz", path));
	EXPECT_REFUSED(ENOEXEC, BLOB_EMPTY, load_set(self->core, SP, SET, 0));

	ASSERT_EQ(0, unlink(path));
	ASSERT_EQ(0, symlink("/root/packed/image.xz", path));
	ASSERT_EQ(0, load_set(self->core, SP, SET, 0));
	EXPECT_TRUE(part_holds(self->core, SP, NX_IRAM,
			       (struct blob){ (u32 *)text, strlen(text) }));
}

TEST_HARNESS_MAIN
