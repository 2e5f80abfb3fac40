// SPDX-License-Identifier: GPL-2.0-only
/* Hostile names and files of firmware. The guest has no xz, so the host packs /root/packed. */
#include "lib/fixture.h"

#define SET	"hostile"
#define REPEATS 30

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

static bool keeps_giving(const struct core *core, int outcome)
{
	for (int i = 0; i < REPEATS; i++)
		if (load_set(core, SP, SET, 0) != outcome)
			return false;
	return true;
}

/* Or else any owner could push everything else out of it. */
TEST_F(blob, that_fails_again_and_again_leaves_few_lines_in_the_kernel_log)
{
	const char *path = put_set_with_a_gap(self->chip);
	int kernel_log = log_watch(), lines = 0;

	EXPECT_TRUE(keeps_giving(self->core, REFUSAL(ENOENT, BLOB_MISSING)));
	ASSERT_EQ(0, close(creat(path, 0644)));
	EXPECT_TRUE(keeps_giving(self->core, REFUSAL(ENOEXEC, BLOB_EMPTY)));
	ASSERT_EQ(0, truncate(path, MIB));
	EXPECT_TRUE(keeps_giving(self->core, REFUSAL(EFBIG, BLOB_OVERSIZE)));
	ASSERT_EQ(0, unlink(path) || mkdir(path, 0755));
	EXPECT_TRUE(keeps_giving(self->core, REFUSAL(ENOEXEC, BLOB_EMPTY)));
	while (*log_next(kernel_log))
		lines++;
	EXPECT_GT(REPEATS, lines);
}

/* The loader reads with the kernel's rights, so such a directory still serves every owner. */
TEST_F(blob, that_is_missing_from_a_private_directory_leaves_few_lines_too)
{
	int kernel_log = log_watch(), lines = 0;

	put_set_with_a_gap(self->chip);
	undo_later("chmod 755 /lib/firmware/neuron_tpb");
	ASSERT_EQ(0, chmod("/lib/firmware/neuron_tpb", 0700));
	ASSERT_EQ(0, seteuid(1000));
	EXPECT_TRUE(keeps_giving(self->core, REFUSAL(ENOENT, BLOB_MISSING)));
	ASSERT_EQ(0, seteuid(0));
	while (*log_next(kernel_log))
		lines++;
	EXPECT_GT(REPEATS, lines);
}

TEST_F(blob, is_still_found_in_each_standard_directory_after_many_failures)
{
	const char *name = put_set_with_a_gap(self->chip) + strlen("/lib/firmware");
	const char *release = read_text("/proc/sys/kernel/osrelease");
	const char *const places[] = {
		format("/lib/firmware/%s", release),
		"/lib/firmware/updates",
		format("/lib/firmware/updates/%s", release),
	};

	ASSERT_TRUE(keeps_giving(self->core, REFUSAL(ENOENT, BLOB_MISSING)));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *path = format("%s%s", places[i], name);

		undo_later(format("rm -r %s", places[i]));
		MUST(!system(format("mkdir -p $(dirname %1$s) && printf word >%1$s", path)));
		EXPECT_EQ(0, load_set(self->core, SP, SET, 0));
		ASSERT_EQ(0, unlink(path));
	}
}

TEST_HARNESS_MAIN
