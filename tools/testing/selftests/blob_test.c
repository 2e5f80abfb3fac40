// SPDX-License-Identifier: GPL-2.0-only
/* Hostile names and files of firmware. The guest has no xz, so the host packs /root/packed. */
#include "lib/fixture.h"

#define SET		"hostile"
#define EXTRA_DIRECTORY "/sys/module/firmware_class/parameters/path"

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
	const char *text = format("%s\n", read_text("/root/packed/image"));
	const char *plain = put_set_with_a_gap(self->chip);
	const char *const formats[] = { "xz", "zst" };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		const char *path = format("%s.%s", plain, formats[i]);

		ASSERT_EQ(0, symlink(format("/root/packed/bomb.%s", formats[i]), path));
		EXPECT_REFUSED(ENOEXEC, BLOB_EMPTY, load_set(self->core, SP, SET, 0));

		ASSERT_EQ(0, unlink(path));
		ASSERT_EQ(0, symlink(format("/root/packed/image.%s", formats[i]), path));
		ASSERT_EQ(0, load_set(self->core, SP, SET, 0));
		EXPECT_TRUE(part_holds(self->core, SP, NX_IRAM,
				       (struct blob){ (u32 *)text, strlen(text) }));
		ASSERT_EQ(0, unlink(path));
	}
}

/* Or else any owner could push everything else out of it. */
TEST_F(blob, leaves_no_line_in_the_kernel_log_whether_it_loads_or_not)
{
	const char *path = put_set_with_a_gap(self->chip);
	int kernel_log = log_watch();

	EXPECT_EQ(0, load_set(self->core, PE, SET, 0));
	EXPECT_EQ(REFUSAL(ENOENT, BLOB_MISSING), load_set(self->core, SP, SET, 0));
	EXPECT_EQ(REFUSAL(ENOENT, BLOB_MISSING), load_set(self->core, SP, "absent", 0));
	ASSERT_EQ(0, symlink("/root/packed/bomb.xz", format("%s.xz", path)));
	EXPECT_EQ(REFUSAL(ENOEXEC, BLOB_EMPTY), load_set(self->core, SP, SET, 0));
	ASSERT_EQ(0, mkdir(path, 0755));
	EXPECT_EQ(REFUSAL(ENOEXEC, BLOB_EMPTY), load_set(self->core, SP, SET, 0));
	EXPECT_STREQ("", log_next(kernel_log));
}

/* Each file takes the place of those before it. Only root can read them. */
TEST_F(blob, is_found_where_the_kernel_looks_for_firmware)
{
	const char *name = put_set_with_a_gap(self->chip) + strlen("/lib/firmware");
	const char *release = read_text("/proc/sys/kernel/osrelease");
	const char *const places[] = {
		format("/lib/firmware/%s", release),
		"/lib/firmware/updates",
		format("/lib/firmware/updates/%s", release),
		"/root/elsewhere",
	};

	undo_later("echo >" EXTRA_DIRECTORY);
	ASSERT_EQ(0, write_text(EXTRA_DIRECTORY, "/root/elsewhere\n"));
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *path = format("%s%s", places[i], name);
		char *text = format("set%zu", i);

		undo_later(format("rm -r %s", places[i]));
		MUST(!system(format("umask 77 && mkdir -p $(dirname %1$s) && printf %2$s >%1$s",
				    path, text)));
		ASSERT_EQ(0, seteuid(1000));
		EXPECT_EQ(0, load_set(self->core, SP, SET, 0));
		ASSERT_EQ(0, seteuid(0));
		EXPECT_TRUE(part_holds(self->core, SP, NX_IRAM, (struct blob){ (u32 *)text, 4 }));
	}
}

TEST_HARNESS_MAIN
