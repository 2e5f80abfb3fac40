// SPDX-License-Identifier: GPL-2.0-only
/* Every attribute of a core, against its documentation */
#include <fnmatch.h>
#include <ftw.h>

#include "lib/fixture.h"

/* The suite copies this from Documentation/ABI/testing. */
#define ABI_FILE "/root/sysfs-class-neuron_tpb"

CORE_FIXTURE(sysfs, claim_quietly);
ON_EACH_GENERATION(sysfs);

static struct {
	char *pattern;
	bool used;
} entries[128];
static size_t entry_count;
static int root_length;

/* "What: /sys/class/neuron_tpb/NODE/<engine>/state" becomes a pattern for what follows NODE. */
static void read_entries(void)
{
	char *text = read_text(ABI_FILE);

	while (text) {
		char *line = strsep(&text, "\n"), *path = strstr(line, CLASS_DIR "/"), *open;

		if (strncmp(line, "What:", strlen("What:")) || !path)
			continue;
		path = strchr(path + strlen(CLASS_DIR "/"), '/');
		if (!path++)
			continue;
		while ((open = strchr(path, '<')))
			path = format("%.*s*%s", (int)(open - path), path, strchr(open, '>') + 1);
		MUST(entry_count < ARRAY_SIZE(entries));
		entries[entry_count++].pattern = path;
	}
}

static int visit(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
	const char *attribute = path + root_length;
	bool documented = false;

	/* These belong to the driver core. */
	if (kind == FTW_D && walk->level == 1 && !strcmp(attribute, "power"))
		return FTW_SKIP_SUBTREE;
	if (kind == FTW_D || !strcmp(attribute, "dev") || !strcmp(attribute, "uevent"))
		return FTW_CONTINUE;

	for (size_t i = 0; i < entry_count; i++) {
		if (!fnmatch(entries[i].pattern, attribute, FNM_PATHNAME)) {
			entries[i].used = true;
			documented = true;
		}
	}
	if (kind == FTW_SL)
		return FTW_CONTINUE;
	if (!documented)
		fail("%s is not in %s", attribute, ABI_FILE);
	if (file->st_mode & (strcmp(attribute, "trusted") ? 0222 : 0022))
		fail("%s has mode %o", attribute, file->st_mode);
	read_text(path);
	return FTW_CONTINUE;
}

TEST_F(sysfs, every_attribute_is_documented_and_read_without_a_write)
{
	char *root = realpath(core_path(self->core, ""), NULL);
	u64 writes = model_writes(self->device);

	read_entries();
	root_length = strlen(root) + 1;
	ASSERT_EQ(0, nftw(root, visit, 8, FTW_PHYS | FTW_ACTIONRETVAL));
	EXPECT_EQ(writes, model_writes(self->device));

	/* Mariana has all that there is. */
	for (size_t i = 0; self->chip == &mariana_chip && i < entry_count; i++)
		if (!entries[i].used)
			fail("%s is documented but does not exist", entries[i].pattern);
}

TEST_F(sysfs, only_the_parts_that_an_engine_has_are_shown_and_without_an_access)
{
	u64 accesses = model_core_count(self->core, "accesses");

	for (int engine = 0; engine < ENGINES; engine++) {
		const char *name = engine_names[engine];

		EXPECT_STREQ("stalled", core_attr(self->core, format("%s/state", name)));
		for (int part = 0; part < PARTS; part++) {
			char *path = format("%s/firmware/%s", name, part_names[part]);

			EXPECT_STREQ(has_part(self->chip, engine, part) ? "none" : "absent",
				     try_read_text(core_path(self->core, path)) ?: "absent");
		}
	}
	EXPECT_EQ(accesses, model_core_count(self->core, "accesses"));
}

TEST_HARNESS_MAIN
